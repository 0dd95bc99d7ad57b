package main

import (
	"fmt"
	"strings"
)

func (c *cluster) drawFair() {
	const fair = "yarn.scheduler.fair."
	c.do("set %suser-as-default-queue false", fair)
	c.maybe(3, fair+"assignmultiple", true)
	c.maybe(5, fair+"sizebasedweight", true)
	c.maybe(4, fair+"locality.threshold.node", 0.5, 1)
	c.trait(c.maybe(6, fair+"continuous-scheduling-enabled", true), "continuous")
	c.do("set %scontinuous-scheduling-sleep-ms 50", fair)
	xml := c.element(2, "defaultQueueSchedulingPolicy", "drf") + c.element(3, "queueMaxAMShareDefault", 0.2, 0.8, -1) +
		c.element(6, "queueMaxResourcesDefault", c.fairAmount()) + c.element(6, "queueMaxAppsDefault", 3, 6) +
		c.element(6, "userMaxAppsDefault", 1, 3)
	if c.trait(c.maybe(4, fair+"preemption", true), "preemption") {
		xml += c.element(1, "defaultFairSharePreemptionTimeout", 5, 20)
	}
	if c.chance(6) {
		xml += `<user name="user0">` + c.element(1, "maxRunningApps", 1, 2) + "</user>"
	}
	c.do(`allocations %s%s<queue name="%s"/>`, xml, c.fairQueues("root"), spareLeaf)
}

// element gives one with one of some values, once in so many times.
func (c *cluster) element(times int, tag string, values ...any) string {
	if !c.chance(times) {
		return ""
	}
	return fmt.Sprintf("<%s>%v</%[1]s>", tag, pick(c, values...))
}

func (c *cluster) fairAmount() string {
	if c.chance(4) {
		return fmt.Sprintf("%d%%", pick(c, 10, 25, 50))
	}
	return fmt.Sprintf("%d mb,%d vcores", c.memory/pick(c, 2, 4, 8), c.vcores/pick(c, 1, 2, 4, 8))
}

func (c *cluster) fairQueues(parent string) (xml string) {
	for i := range 1 + c.IntN(3) {
		name := fmt.Sprint("q", i)
		inside := c.element(2, "maxResources", c.fairAmount()) + c.element(4, "weight", 0.5, 2, 5) +
			c.element(5, "maxRunningApps", 1, 2, 4) + c.element(6, "minResources", "2048 mb,1 vcores")
		if path := parent + "." + name; strings.Count(path, ".") < 3 && c.chance(3) {
			inside += c.fairQueues(path)
		} else {
			inside += c.element(4, "maxAMShare", 0.1, 0.3, 1, -1) + c.element(4, "schedulingPolicy", "fifo", "fair")
			c.leaves = append(c.leaves, leaf{path: path})
		}
		xml += fmt.Sprintf(`<queue name="%s">%s</queue>`, name, inside)
	}
	return xml
}
