package main

import (
	"fmt"
	"slices"
)

func (c *cluster) drawEvents() {
	c.do("wait 2")
	for range 3 + c.IntN(4) {
		c.submit()
	}
	for round := range 6 {
		c.do("wait %d", pick(c, 2, 4, 8))
		if c.ha && round == 2 {
			c.do("failover")
			c.do("wait 4")
		}
		for range 1 + c.IntN(2) {
			pick(c, c.submit, c.submit, c.submit, c.kill, c.move, c.refresh, c.changeNodes)()
		}
	}
}

func (c *cluster) submit() {
	c.submitted++
	app, queue := fmt.Sprint("app", c.submitted), pick(c, c.leaves...)
	c.running = append(c.running, app)
	spread, options := c.constraints && c.chance(3), ""
	if spread {
		options = "spread"
	} else if len(queue.labels) > 0 && c.chance(6) {
		options = "label=" + pick(c, queue.labels...)
	}
	c.do("try submit %s queue=%s user=user%d am=%d priority=%d beat=1000 %s",
		app, c.name(queue), c.IntN(3), pick(c, 1024, 1024, 2048, 4096), pick(c, 0, 0, 0, 5), options)
	// A blacklist that comes before every request cannot hold a node that the application has reserved.
	if c.chance(6) {
		c.do("blacklist %s n%d.lab", app, 1+c.IntN(c.nodes))
	}
	for range pick(c, 0, 1, 1, 1, 2) {
		options := pick(c, "", "", "", "", "seconds=15", "seconds=5 repeat")
		switch {
		case spread:
		case len(queue.labels) > 0 && c.chance(3):
			options += " label=" + pick(c, queue.labels...)
		case c.chance(6):
			options += fmt.Sprintf(" label= node=n%d.lab %s", 1+c.IntN(c.nodes), pick(c, "", "strict"))
		case c.gpus && c.chance(3):
			options += " gpus=1"
		}
		c.do("ask %s %d %d %d %s",
			app, pick(c, 1, 2, 3, 5, 8, 20), pick(c, 1024, 1024, 1536, 2048, 4096, 7168), pick(c, 1, 1, 2, 4), options)
	}
}

func (c *cluster) kill() {
	if len(c.running) > 1 {
		i := c.IntN(len(c.running))
		c.do("try kill %s", c.running[i])
		c.running = slices.Delete(c.running, i, i+1)
	}
}

func (c *cluster) move() { c.do("try move %s %s", pick(c, c.running...), c.name(pick(c, c.leaves...))) }

// refresh changes a limit, and may put it below what is in use.
func (c *cluster) refresh() {
	path := pick(c, c.leaves...).path
	switch c.scheduler {
	case "fair":
		c.do("set-queue %s %s", path, pick(c, "maxResources "+c.fairAmount(), "maxRunningApps 1", "weight 3"))
	case "capacity":
		c.do("set %s%s.%s", capacity, path, pick(c, "user-limit-factor 0.5", "user-limit-factor 5", "maximum-am-resource-percent 0.05"))
	default:
		return
	}
	c.do("try refresh")
}

func (c *cluster) changeNodes() {
	if len(c.hosts) < 2 || c.chance(3) {
		c.commands = append(c.commands, c.node(""))
		return
	}
	i, how := c.IntN(len(c.hosts)), pick(c, "silence", "stop", "try drain", "unhealthy")
	// Many unhealthy nodes are a fault, which rightly pages.
	if how == "unhealthy" {
		if c.unhealthy++; c.unhealthy > 2 {
			return
		}
	}
	c.do("%s %s", how, c.hosts[i])
	c.hosts = slices.Delete(c.hosts, i, i+1)
}
