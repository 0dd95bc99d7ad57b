package main

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// The ways to write a queue's capacity.
const (
	percentages = "percentages"
	weights     = "weights"
	amounts     = "amounts"
	vectors     = "vectors"
)

func (c *cluster) drawMode() {
	switch {
	case c.release >= "3.4":
		c.mode = pick(c, percentages, weights, amounts, vectors)
	case c.release >= "3":
		c.mode = pick(c, percentages, amounts)
	default:
		c.mode = percentages
	}
	for _, leaf := range c.leaves() {
		leaf.createsQueues = c.mode == weights && !leaf.hasLabel && c.oneIn(4)
	}
}

// tuneCapacity draws each of the Capacity scheduler's limits anew with a probability of 1/n.
// Root's settings that begin with "/" stand for settings of the whole scheduler.
func (c *cluster) tuneCapacity(n int) {
	c.tuneSetting(n, c.root, "/maximum-am-resource-percent", "", "0.05", "0.2", "0.5")
	c.tuneSetting(n, c.root, "/maximum-applications", "", "2000", "5000")
	if c.oneIn(n) {
		c.divide(c.root, "", c.sizes[""], c.sizes[""])
	}
	if c.hasLabel && c.oneIn(n) {
		c.divide(c.root, "accessible-node-labels."+label+".", c.sizes[label], c.sizes[label])
	}
	for _, q := range c.root.tree()[1:] {
		if c.release >= "3" {
			c.tuneSetting(n, q, "max-parallel-apps", "", "", "", "", "1", "2", "4")
		}
		if len(q.children) > 0 {
			continue
		}
		prefix := q.leafPrefix()
		factors := []string{"", "", "0.5", "1.5", "2", "10"}
		if c.release >= "3.4" {
			factors = append(factors, "-1")
		}
		c.tuneSetting(n, q, prefix+"user-limit-factor", factors...)
		c.tuneSetting(n, q, prefix+"minimum-user-limit-percent", "", "", "25", "50")
		c.tuneSetting(n, q, prefix+"maximum-am-resource-percent", "", "", "0.05", "0.3", "1")
		c.tuneSetting(n, q, prefix+"maximum-applications", "", "", "", "200")
	}
}

// leafPrefix begins the keys of a leaf's settings. The leaves that Hadoop creates have theirs in a template.
func (q *queue) leafPrefix() string {
	if q.createsQueues {
		return "auto-queue-creation-v2.leaf-template."
	}
	return ""
}

func (c *cluster) relieveCapacity(q *queue) {
	if c.release >= "3" {
		c.tuneSetting(1, q, "max-parallel-apps", q.settings["max-parallel-apps"], "4", "")
	}
	if len(q.children) == 0 {
		c.tuneSetting(2, q, "maximum-capacity", "")
		c.tuneSetting(1, q, q.leafPrefix()+"user-limit-factor", q.settings[q.leafPrefix()+"user-limit-factor"], "2", "10")
		c.tuneSetting(1, q, q.leafPrefix()+"maximum-am-resource-percent", "0.2", "0.5", "1")
	}
}

// divide draws the capacities and maximums of all queues below a parent, in the partition that the keys' prefix names.
// It takes the parent's guarantee and maximum, as far as amounts need them.
func (c *cluster) divide(parent *queue, prefix string, guarantee, maximum size) {
	children := slices.DeleteFunc(slices.Clone(parent.children), func(q *queue) bool { return prefix != "" && !q.hasLabel })
	if len(children) == 0 {
		return
	}
	percents := slices.Clone(pick(c, map[int][][]float64{
		1: {{100}},
		2: {{50, 50}, {20, 80}, {35, 65}, {12.5, 87.5}},
		3: {{10, 30, 60}, {25, 25, 50}, {33.3, 33.3, 33.4}},
	}[len(children)]...))
	c.Shuffle(len(percents), func(i, j int) { percents[i], percents[j] = percents[j], percents[i] })
	for i, child := range children {
		percent := percents[i]
		limit := pick(c, 100, 100, percent, min(100, percent+15))
		share, most := guarantee.times(percent/100), maximum.times(limit/100)
		child.settings[prefix+"capacity"] = c.capacity(percent, share)
		delete(child.settings, prefix+"maximum-capacity")
		if limit < 100 && c.mode == amounts {
			child.settings[prefix+"maximum-capacity"] = amount(most)
		} else if limit < 100 {
			child.settings[prefix+"maximum-capacity"] = fmt.Sprint(limit)
		}
		c.divide(child, prefix, share, most)
	}
}

func (c *cluster) capacity(percent float64, share size) string {
	weight := fmt.Sprintf("%.3gw", percent/10)
	switch c.mode {
	case weights:
		return weight
	case amounts:
		return amount(share)
	case vectors:
		return pick(c, fmt.Sprint(percent), weight, amount(share),
			fmt.Sprintf("[memory=%d,vcores=%s]", int(share.mb), weight), fmt.Sprintf("[memory=%s,vcores=%v%%]", weight, percent))
	}
	return fmt.Sprint(percent)
}

func amount(s size) string { return fmt.Sprintf("[memory=%d,vcores=%d]", int(s.mb), int(s.vcores)) }

func (c *cluster) capacityFile() string {
	// The first two settings let the cluster settle quickly, and spare the CPU.
	all := map[string]string{
		"per-node-heartbeat.maximum-offswitch-assignments": "10",
		"schedule-asynchronously.scheduling-interval-ms":   "100",
	}
	if c.countsVCores {
		all["resource-calculator"] = "org.apache.hadoop.yarn.util.resource.DominantResourceCalculator"
	}
	if c.mode == vectors {
		all["legacy-queue-mode.enabled"] = "false"
	}
	if c.hasLabel {
		all["root.accessible-node-labels."+label+".capacity"] = "100"
	}
	for _, q := range c.root.tree() {
		for key, value := range q.settings {
			all[strings.TrimPrefix(q.path+"."+key, "root./")] = value
		}
		for _, child := range q.children {
			all[q.path+".queues"] = strings.TrimPrefix(all[q.path+".queues"]+","+child.name(), ",")
			if child.hasLabel {
				all[child.path+".accessible-node-labels"] = label
			} else if c.hasLabel {
				all[child.path+".accessible-node-labels"] = " "
			}
		}
		if q.createsQueues {
			all[q.path+".auto-queue-creation-v2.enabled"] = "true"
		}
	}
	var text strings.Builder
	for _, key := range slices.Sorted(maps.Keys(all)) {
		fmt.Fprintf(&text, "  <property><name>yarn.scheduler.capacity.%s</name><value>%s</value></property>\n", key, all[key])
	}
	return "<configuration>\n" + text.String() + "</configuration>\n"
}
