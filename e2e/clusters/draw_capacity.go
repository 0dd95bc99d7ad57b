package main

import (
	"fmt"
	"slices"
	"strings"
)

const capacity = "yarn.scheduler.capacity."

func (c *cluster) drawCapacity(stalls bool) {
	dominant := c.trait(c.gpus || c.chance(2), "vcores")
	if dominant {
		c.do("set %sresource-calculator org.apache.hadoop.yarn.util.resource.DominantResourceCalculator", capacity)
	}
	c.async = c.trait(c.chance(4) || (stalls || c.release == "3.5.0") && !c.chance(4), "async")
	c.do("set %sschedule-asynchronously.enable %v", capacity, c.async)
	c.maybe(1, capacity+"schedule-asynchronously.scheduling-interval-ms", 20, 50)
	c.maybe(4, capacity+"schedule-asynchronously.maximum-threads", 2)
	c.maybe(1, capacity+"maximum-am-resource-percent", 0.1, 0.1, 0.2, 0.5, 1)
	c.maybe(3, capacity+"node-locality-delay", -1, 5, 40)
	c.maybe(5, capacity+"per-node-heartbeat.multiple-assignments-enabled", false)
	// Before 3.4, this setting beside vcores is the defect YARN-8513, and no healthy cluster.
	if !dominant || c.from("3.4") {
		c.maybe(5, capacity+"reservations-continue-look-all-nodes", false)
	}
	if c.trait(c.maybe(4, "yarn.resourcemanager.scheduler.monitor.enable", true), "preemption") {
		c.maybe(1, "yarn.resourcemanager.monitor.capacity.preemption.max_wait_before_kill", 3000, 15000)
		c.maybe(3, "yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled", true)
	}
	if c.from("3.3") {
		c.drawFromHadoop3()
	}
	if c.trait(c.chance(3), "labels") {
		c.do("set yarn.node-labels.enabled true")
		c.labels = pick(c, []string{"fast"}, []string{"lent"}, []string{"fast", "lent"})
		for _, label := range c.labels {
			c.do("set %sroot.accessible-node-labels.%s.capacity 100", capacity, label)
		}
	}
	mode := "percent"
	if c.from("3.4") {
		mode = pick(c, "percent", "absolute", "weight")
	} else if c.from("3.3") && c.chance(3) {
		mode = "absolute"
	}
	c.trait(true, mode)
	c.drawChildren(parent{path: "root", mode: mode, labels: c.labels, share: 1, maximum: 1})
}

func (c *cluster) drawFromHadoop3() {
	c.constraints = c.trait(c.maybe(5, "yarn.resourcemanager.placement-constraints.handler", "scheduler"), "constraints")
	c.maybe(8, capacity+"user.user0.max-parallel-apps", 1, 2)
	if !c.ha {
		c.trait(c.maybe(6, "yarn.scheduler.configuration.store.class", "memory"), "store")
	}
	if c.trait(c.maybe(6, capacity+"multi-node-placement-enabled", true), "multi-node") {
		c.do("set %smulti-node-sorting.policy.names usage", capacity)
		c.do("set %smulti-node-sorting.policy usage", capacity)
		c.do("set %smulti-node-sorting.policy.usage.class "+
			"org.apache.hadoop.yarn.server.resourcemanager.scheduler.placement.ResourceUsageMultiNodeLookupPolicy", capacity)
	}
}

// parent is a queue whose children are to be drawn. Its share and maximum are parts of the cluster.
type parent struct {
	path, mode     string
	labels         []string
	share, maximum float64
}

func (c *cluster) drawChildren(p parent) {
	percents := pick(c, []int{50, 50}, []int{20, 80}, []int{10, 30, 60}, []int{25, 25, 50})
	if p.path == "root" {
		percents = pick(c, []int{90, 10}, []int{30, 60, 10}, []int{45, 45, 10}, []int{10, 20, 60, 10})
	}
	var names []string
	for i, percent := range percents {
		name, spare := fmt.Sprint(strings.TrimPrefix(p.path[strings.LastIndexByte(p.path, '.')+1:], "roo"), i), false
		if spare = p.path == "root" && i == len(percents)-1; spare {
			name = spareLeaf
		}
		child := p
		child.path, child.share = p.path+"."+name, p.share*float64(percent)/100
		names = append(names, name)
		c.drawCapacities(&child, percent, !spare && c.chance(2))
		switch {
		case spare:
		case strings.Count(child.path, ".") < 3 && c.chance(3):
			c.maybe(4, capacity+child.path+".ordering-policy", "priority-utilization")
			c.drawChildren(child)
		case p.mode == "weight" && len(p.labels) == 0 && c.chance(3):
			c.do("set %s%s.auto-queue-creation-v2.enabled true", capacity, child.path)
			c.maybe(2, capacity+child.path+".auto-queue-creation-v2.leaf-template.maximum-capacity", 20, 50)
			c.leaves = append(c.leaves, leaf{path: child.path + ".auto1"}, leaf{path: child.path + ".auto2"})
		default:
			c.drawLeaf(child)
		}
		if c.from("3.3") && !spare {
			c.maybe(6, capacity+child.path+".max-parallel-apps", 1, 2, 3)
		}
	}
	c.do("set %s%s.queues %s", capacity, p.path, strings.Join(names, ","))
}

func (c *cluster) drawCapacities(q *parent, percent int, capped bool) {
	prefix := capacity + q.path + "."
	limit := pick(c, slices.DeleteFunc([]int{percent, percent, 15, 30, 50, 70}, func(limit int) bool { return limit < percent })...)
	amount := func(memory, vcores float64) string {
		return fmt.Sprintf("[memory=%d,vcores=%d]", int(memory*float64(c.memory)), int(vcores*float64(c.vcores)))
	}
	switch q.mode {
	case "absolute":
		c.do("set %scapacity %s", prefix, amount(q.share, q.share))
	case "weight":
		c.do("set %scapacity %dw", prefix, percent/5)
	default:
		c.do("set %scapacity %d", prefix, percent)
	}
	if capped && q.mode == "absolute" {
		// Its two amounts need not be in proportion.
		vcores := q.maximum * float64(pick(c, limit, limit, percent)) / 100
		memory := q.maximum * float64(pick(c, limit, limit, 100)) / 100
		q.maximum = max(q.share, min(memory, vcores))
		c.do("set %smaximum-capacity %s", prefix, amount(max(memory, q.share), max(vcores, q.share)))
	} else if capped {
		c.do("set %smaximum-capacity %d", prefix, limit)
	}
	for _, label := range q.labels {
		value := map[string]string{"percent": fmt.Sprint(percent), "weight": fmt.Sprint(percent/5, "w")}[q.mode]
		if q.mode == "absolute" {
			value = fmt.Sprintf("[memory=%d,vcores=%d]", int(q.share*4096), int(q.share*4))
		} else {
			c.maybe(3, prefix+"accessible-node-labels."+label+".maximum-capacity", limit)
		}
		c.do("set %saccessible-node-labels.%s.capacity %s", prefix, label, value)
	}
}

func (c *cluster) drawLeaf(q parent) {
	prefix := capacity + q.path + "."
	c.leaves = append(c.leaves, leaf{q.path, q.labels})
	if c.from("3.4") && c.chance(5) {
		c.do("set %suser-limit-factor -1", prefix)
	} else {
		c.maybe(2, prefix+"user-limit-factor", 0.5, 2, 10, 10)
	}
	c.maybe(3, prefix+"minimum-user-limit-percent", 10, 25, 50)
	c.maybe(4, prefix+"maximum-am-resource-percent", 0.05, 0.3, 1)
	c.maybe(4, prefix+"ordering-policy", "fair")
	c.maybe(6, prefix+"priority", 1, 5)
	c.maybe(8, prefix+"user-settings.user1.weight", 0.5, 1)
	c.maybe(8, prefix+"disable_preemption", true)
}
