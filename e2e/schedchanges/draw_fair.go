package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// tuneFair draws each of the FairScheduler's limits anew with a probability of 1/n. Root's settings are the file's defaults.
func (c *cluster) tuneFair(n int) {
	if c.countsVCores {
		c.root.settings["defaultQueueSchedulingPolicy"] = "drf"
	}
	c.tuneSetting(n, c.root, "queueMaxAMShareDefault", "", "", "0.1", "0.8", "-1")
	c.tuneSetting(n, c.root, "queueMaxAppsDefault", "", "", "", "", "6")
	c.tuneSetting(n, c.root, "userMaxAppsDefault", "", "", "", "2", "4")
	c.tuneSetting(n, c.root, "queueMaxResourcesDefault", "", "", "", "", c.fairAmount(2))
	for _, q := range c.root.tree()[1:] {
		c.tuneSetting(n, q, "maxResources", "", c.fairAmount(2), c.fairAmount(4), c.fairAmount(8))
		c.tuneSetting(n, q, "minResources", "", "", "4096 mb, 2 vcores")
		c.tuneSetting(n, q, "weight", "", "0.5", "2", "5")
		c.tuneSetting(n, q, "maxRunningApps", "", "", "", "1", "2", "4")
		if len(q.children) == 0 {
			c.tuneSetting(n, q, "maxAMShare", "", "", "0.1", "0.3", "1.0", "-1")
		}
	}
}

func (c *cluster) relieveFair(q *queue) {
	c.tuneSetting(1, q, "maxResources", q.settings["maxResources"], c.fairAmount(2), c.fairAmount(1))
	c.tuneSetting(1, q, "maxRunningApps", q.settings["maxRunningApps"], "4", "20")
	c.tuneSetting(2, c.root, "userMaxAppsDefault", "", "4")
	if len(q.children) == 0 {
		c.tuneSetting(2, q, "maxAMShare", "0.6", "1.0", "-1")
	}
}

// fairAmount writes one nth of the cluster, in a form that the release knows.
func (c *cluster) fairAmount(n float64) string {
	part := c.sizes[""].times(1 / n)
	forms := []string{fmt.Sprintf("%d mb, %d vcores", int(part.mb), int(part.vcores)), fmt.Sprint(100/n, "%")}
	if c.release >= "3" {
		forms = append(forms, fmt.Sprintf("memory-mb=%d, vcores=%d", int(part.mb), int(part.vcores)))
	}
	return pick(c, forms...)
}

func (c *cluster) fairFile() string {
	return "<allocations>\n" + fairElements(c.root) + "</allocations>\n"
}

// fairElements writes a queue's settings and children.
func fairElements(q *queue) string {
	var text strings.Builder
	margin := strings.Repeat("  ", 1+strings.Count(q.path, "."))
	for _, tag := range slices.Sorted(maps.Keys(q.settings)) {
		fmt.Fprintf(&text, "%s<%s>%s</%[2]s>\n", margin, tag, q.settings[tag])
	}
	for _, child := range q.children {
		fmt.Fprintf(&text, "%s<queue name=%q>\n%s%[1]s</queue>\n", margin, child.name(), fairElements(child))
	}
	return text.String()
}
