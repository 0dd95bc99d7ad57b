package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
)

// cluster is a healthy cluster and what happens in it, as commands for the lab. It is drawn from the settings that Hadoop
// documents, with no regard to what the exporter knows.
type cluster struct {
	*rand.Rand
	release, scheduler string
	commands           []string
	// traits says in a few words what was drawn.
	traits []string

	ha, async, constraints, gpus bool
	leaves                       []leaf
	// labels has the node labels. The label "lent" is not exclusive.
	labels []string
	// hosts has the nodes that may still leave. The first node of the cluster stays.
	hosts            []string
	nodes, unhealthy int
	// memory and vcores are those of the default partition at the start.
	memory, vcores int
	submitted      int
	running        []string
}

func (c *cluster) String() string {
	return strings.Join(append([]string{c.release, c.scheduler}, c.traits...), " ")
}

type leaf struct {
	path   string
	labels []string
}

// spareLeaf is in every cluster, and gets work only when a stall is injected.
const spareLeaf = "spare"

func pick[T any](c *cluster, choices ...T) T { return choices[c.IntN(len(choices))] }

// chance is true once in so many times.
func (c *cluster) chance(times int) bool { return c.IntN(times) == 0 }

func (c *cluster) do(format string, args ...any) {
	c.commands = append(c.commands, strings.Join(strings.Fields(fmt.Sprintf(format, args...)), " "))
}

// maybe sets a property to one of some values, once in so many times.
func (c *cluster) maybe(times int, property string, values ...any) bool {
	if !c.chance(times) {
		return false
	}
	c.do("set %s %v", property, pick(c, values...))
	return true
}

func (c *cluster) trait(has bool, name string) bool {
	if has {
		c.traits = append(c.traits, name)
	}
	return has
}

func (c *cluster) from(release string) bool { return c.release[0] == '3' && c.release >= release }

func hasStall(seed uint64) bool { return seed%5 == 0 }

func draw(seed uint64) *cluster {
	c := &cluster{Rand: rand.New(rand.NewPCG(seed, 1))}
	c.release = pick(c, "2.9.2", "2.10.2", "3.3.6", "3.3.6", "3.4.1", "3.4.1", "3.5.0")
	c.scheduler = pick(c, "capacity", "capacity", "capacity", "fair")
	// The exporter says that it cannot find a stall under FIFO.
	if c.chance(25) && !hasStall(seed) {
		c.scheduler = "fifo"
	}
	c.ha, c.gpus = c.trait(c.chance(5), "ha"), c.trait(c.from("3.3") && c.chance(8), "gpus")
	if c.gpus {
		c.do("set yarn.resource-types yarn.io/gpu")
	}
	c.maybe(4, "yarn.scheduler.minimum-allocation-mb", 256, 512, 2048)
	c.maybe(5, "yarn.resourcemanager.nodemanagers.heartbeat-interval-ms", 500, 3000)
	c.maybe(2, "yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms", 5000, 45000)
	c.maybe(2, "yarn.nm.liveness-monitor.expiry-interval-ms", 30000)
	c.maybe(4, "yarn.cluster.max-application-priority", 10)
	nodes := c.drawNodes()
	switch c.scheduler {
	case "capacity":
		c.drawCapacity(hasStall(seed))
	case "fair":
		c.drawFair()
	default:
		c.do("set yarn.resourcemanager.scheduler.class org.apache.hadoop.yarn.server.resourcemanager.scheduler.fifo.FifoScheduler")
		c.leaves = []leaf{{path: "root.default"}}
	}
	c.do("start %s %s", map[bool]string{true: "ha"}[c.ha], map[bool]string{true: "debug"}[hasStall(seed)])
	c.commands = append(c.commands, nodes...)
	for _, label := range c.labels {
		c.commands = append(c.commands, c.node("label="+label+map[bool]string{true: " shared"}[label == "lent"]))
	}
	c.drawEvents()
	return c
}

func (c *cluster) drawNodes() []string {
	c.nodes, c.memory, c.vcores = 1, 16384, 16
	commands := []string{"node 16384 16" + map[bool]string{true: " gpus=2"}[c.gpus]}
	// On a small cluster the nodes fill, and on a larger one the limits hold the work.
	for range pick(c, 1, 3, 6, 9, 12, 15) {
		commands = append(commands, c.node(""))
	}
	return commands
}

func (c *cluster) node(options string) string {
	memory, vcores := pick(c, 4096, 8192, 12288, 16384, 30720), pick(c, 4, 8, 8, 16, 32)
	if c.nodes++; options == "" {
		c.memory, c.vcores = c.memory+memory, c.vcores+vcores
	}
	c.hosts = append(c.hosts, fmt.Sprintf("n%d.lab", c.nodes))
	return strings.TrimSpace(fmt.Sprintf("node %d %d rack=/r%d %s", memory, vcores, c.IntN(2), options))
}

// name is how applications name a queue. Hadoop 2's Capacity scheduler takes only the leaf's own name.
func (c *cluster) name(l leaf) string {
	if c.scheduler == "fair" || strings.Contains(l.path, "auto") {
		return l.path
	}
	return l.path[strings.LastIndexByte(l.path, '.')+1:]
}

// stall gives the commands for a real stall. Dead scheduling threads do harm only once there is work and room for it.
func (c *cluster) stall() (kind string, commands []string) {
	kind = "frozen event thread"
	if c.async {
		kind = pick(c, kind, "frozen scheduling threads", "ended scheduling threads", "ended committer")
	}
	return kind, slices.Concat([]string{map[string]string{
		"frozen event thread":       "freeze SchedulerEventDispatcher.*",
		"frozen scheduling threads": "freeze .*AsyncScheduleThread",
		"ended scheduling threads":  "interrupt .*AsyncScheduleThread",
		"ended committer":           "interrupt .*ResourceCommitterService",
	}[kind]}, []string{"node 65536 64 count=2", "submit late user=zoe queue=" + spareLeaf})
}
