package main

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"example.com/yarn_exporter.git/internal/yarn"
)

// cluster is a cluster with work in it, its scheduler file, and a change to that file. It takes no account of what check knows.
//
// The order of the random draws decides which cluster a seed gives. If you change that order, results.jsonl must be made again.
type cluster struct {
	*rand.Rand
	release, scheduler string
	// mode is how the Capacity scheduler's capacities are written.
	mode                   string
	hasLabel, countsVCores bool
	minimumMB              int
	sizes                  map[string]size
	root                   *queue
	// busy has the leaves that get applications.
	busy                     []*queue
	oldFile, newFile         string
	site, nodes, submissions []string
}

// size is an amount of memory and vcores.
type size struct{ mb, vcores float64 }

func (s size) plus(other size) size {
	return size{mb: s.mb + other.mb, vcores: s.vcores + other.vcores}
}

func (s size) times(factor float64) size { return size{mb: s.mb * factor, vcores: s.vcores * factor} }

// label is the only node label.
const label = "fast"

type queue struct {
	path     string
	children []*queue
	settings map[string]string
	// hasLabel is set if the queue may use the label, and createsQueues if Hadoop creates its children.
	hasLabel, createsQueues bool
}

func (q *queue) name() string { return q.path[strings.LastIndexByte(q.path, '.')+1:] }

// tree returns the queue and its descendants, parents first.
func (q *queue) tree() []*queue {
	queues := []*queue{q}
	for _, child := range q.children {
		queues = append(queues, child.tree()...)
	}
	return queues
}

func (c *cluster) String() string {
	words := []string{c.release, c.scheduler, c.mode}
	if c.countsVCores {
		words = append(words, "vcores")
	}
	if c.hasLabel {
		words = append(words, "labels")
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func (c *cluster) isFair() bool { return c.scheduler == yarn.FairScheduler }

// pick draws one of the choices. A choice that is listed twice is twice as likely.
func pick[T any](c *cluster, choices ...T) T { return choices[c.IntN(len(choices))] }

// oneIn is true with a probability of 1/n.
func (c *cluster) oneIn(n int) bool { return c.IntN(n) == 0 }

// draw returns the cluster of a seed.
func draw(seed uint64) *cluster {
	c := &cluster{Rand: rand.New(rand.NewPCG(seed, 2)), sizes: map[string]size{}}
	c.release = pick(c, "2.9.2", "2.10.2", "3.3.6", "3.3.6", "3.4.1", "3.4.1", "3.4.1", "3.5.0", "3.5.0")
	c.scheduler = pick(c, yarn.CapacityScheduler, yarn.CapacityScheduler, yarn.FairScheduler)
	c.countsVCores = c.oneIn(2)
	c.hasLabel = !c.isFair() && c.oneIn(3)
	c.minimumMB = pick(c, 512, 1024, 1024)
	c.site = []string{
		"jmx-cache 1",
		"set yarn.resourcemanager.nodemanagers.heartbeat-interval-ms 250",
		fmt.Sprint("set yarn.scheduler.minimum-allocation-mb ", c.minimumMB),
		fmt.Sprint("set yarn.node-labels.enabled ", c.hasLabel),
	}
	c.drawNodes()
	c.root = &queue{path: "root", settings: map[string]string{}, hasLabel: c.hasLabel}
	c.drawChildren(c.root)
	tune, write := c.tuneCapacity, c.capacityFile
	if c.isFair() {
		tune, write = c.tuneFair, c.fairFile
		c.site = append(c.site, "set yarn.scheduler.fair.assignmultiple true", "set yarn.scheduler.fair.user-as-default-queue false")
	} else {
		c.drawMode()
	}
	tune(1)
	c.oldFile = write()
	c.drawApplications()
	for c.newFile = c.oldFile; c.newFile == c.oldFile; c.newFile = write() {
		tune(pick(c, 2, 4, 4))
		if !c.oneIn(3) {
			c.relieve()
		}
	}
	return c
}

func (c *cluster) drawNodes() {
	add := func(partition, option string) {
		mb := pick(c, 16384, 24576, 32768, 30000)
		vcores := mb / pick(c, 1024, 2048)
		c.nodes = append(c.nodes, fmt.Sprintf("node %d %d%s", mb, vcores, option))
		c.sizes[partition] = c.sizes[partition].plus(size{mb: float64(mb), vcores: float64(vcores)})
	}
	for range 3 + c.IntN(4) {
		add("", "")
	}
	if c.hasLabel {
		add(label, " label="+label)
		add(label, " label="+label)
	}
}

// drawChildren draws the tree below a queue. No two queues have one name, since Hadoop 2 forbids that.
func (c *cluster) drawChildren(parent *queue) {
	for i := range pick(c, 2, 2, 3) {
		name := fmt.Sprint(strings.Replace(parent.name(), "root", "q", 1), i)
		child := &queue{path: parent.path + "." + name, settings: map[string]string{}, hasLabel: parent.hasLabel && (i == 0 || c.oneIn(2))}
		parent.children = append(parent.children, child)
		if parent == c.root && c.oneIn(3) {
			c.drawChildren(child)
		}
	}
}

// leaves returns the queues that take applications. Hadoop may still have to create them.
func (c *cluster) leaves() (leaves []*queue) {
	for _, q := range c.root.tree() {
		if q.createsQueues {
			leaves = append(leaves, &queue{path: q.path + ".made"})
		} else if len(q.children) == 0 {
			leaves = append(leaves, q)
		}
	}
	return leaves
}

// submission returns the lab's command that submits an application to a leaf.
func (c *cluster) submission(name string, leaf *queue, options string) string {
	queueName := leaf.path
	if !c.isFair() && c.release < "3" {
		queueName = leaf.name()
	}
	return fmt.Sprintf("submit %s queue=%s path=%s %s", name, queueName, leaf.path, options)
}

// drawApplications draws work for some of the leaves. Some applications get all they want, and the others meet some limit.
func (c *cluster) drawApplications() {
	leaves := c.leaves()
	c.busy = []*queue{pick(c, leaves...), pick(c, leaves...), pick(c, leaves...)}
	for i := range 5 + c.IntN(6) {
		name := fmt.Sprint("a", i)
		leaf := pick(c, c.busy...)
		options := fmt.Sprintf("user=%s am=%d", pick(c, "alice", "alice", "bob", "carol"), pick(c, 1024, 2048, 2048, 4096))
		ask := fmt.Sprintf("ask %s %d %d %d", name, pick(c, 1, 2, 4, 8, 16), pick(c, 1024, 2048, 2048, 4096), pick(c, 1, 1, 2))
		if leaf.hasLabel && c.oneIn(2) {
			ask += " label=" + label
		}
		c.submissions = append(c.submissions, c.submission(name, leaf, options), ask)
	}
}

// relieve raises some limits on the way to each busy leaf, as an operator does who wants to end a wait.
// A change that is drawn only at random leaves most applications waiting, which is too easy to predict.
func (c *cluster) relieve() {
	for _, q := range c.root.tree()[1:] {
		if !slices.ContainsFunc(c.busy, func(leaf *queue) bool { return strings.HasPrefix(leaf.path+".", q.path+".") }) {
			continue
		}
		if c.isFair() {
			c.relieveFair(q)
		} else {
			c.relieveCapacity(q)
		}
	}
}

// tuneSetting draws a setting anew with a probability of 1/n. The value "" removes the setting.
func (c *cluster) tuneSetting(n int, q *queue, key string, values ...string) {
	if !c.oneIn(n) {
		return
	}
	q.settings[key] = pick(c, values...)
	if q.settings[key] == "" {
		delete(q.settings, key)
	}
}
