package main

import (
	"fmt"
	"slices"
	"strings"
)

// The ways to write a queue's capacity.
const (
	percentages = "percentages"
	weights     = "weights"
	amounts     = "amounts"
	vectors     = "mixed vectors"
)

// capacityFile is a capacity-scheduler.xml that is being written. Its keys lack capacityPrefix.
type capacityFile struct {
	*example
	mode    string
	globals settings
	root    *queue
	// spareNames has the names that no queue has yet.
	spareNames []string
}

type queue struct {
	name     string
	parent   *queue
	children []*queue
	settings
	// gib is the queue's guarantee, where amounts are used.
	gib int
	// createsQueues is set if Hadoop may create queues below this queue.
	createsQueues bool
}

func (q *queue) path() string {
	if q.parent == nil {
		return q.name
	}
	return q.parent.path() + "." + q.name
}

func (q *queue) isLeaf() bool { return len(q.children) == 0 && !q.createsQueues }

// tree returns the queue and its descendants.
func (q *queue) tree() []*queue {
	queues := []*queue{q}
	for _, child := range q.children {
		queues = append(queues, child.tree()...)
	}
	return queues
}

// queueWhere draws a queue that passes the test. If there is none, it returns root.
func (f *capacityFile) queueWhere(passes func(*queue) bool) *queue {
	queues := slices.DeleteFunc(f.root.tree(), func(q *queue) bool { return !passes(q) })
	if len(queues) == 0 {
		return f.root
	}
	return pick(f.example, queues...)
}

func (f *capacityFile) anyQueue() *queue { return pick(f.example, f.root.tree()...) }
func (f *capacityFile) anyLeaf() *queue  { return f.queueWhere((*queue).isLeaf) }
func (f *capacityFile) anyChild() *queue {
	return f.queueWhere(func(q *queue) bool { return q.parent != nil })
}
func (f *capacityFile) anyParent() *queue {
	return f.queueWhere(func(q *queue) bool { return len(q.children) > 0 })
}

func (e *example) drawCapacityCase(hasRefresh bool, slips int) {
	f := e.drawCapacityFile()
	if hasRefresh {
		f.save("old/", 0, 0)
		for range pick(e, 1, 1, 2) {
			applyOne(e, f, capacityChanges)
		}
	}
	var propertySlips, textSlips int
	for range slips {
		switch kind := e.IntN(100); {
		case kind < 8:
			textSlips++
		case kind < 26:
			propertySlips++
		case kind < 29 && !hasRefresh:
			e.slipInSite()
		default:
			applyOne(e, f, capacitySlips)
		}
	}
	f.save("", propertySlips, textSlips)
}

func (e *example) drawCapacityFile() *capacityFile {
	f := &capacityFile{example: e, mode: percentages, root: &queue{name: "root", gib: 1024}, spareNames: some(e, len(queueNames),
		queueNames)}
	switch {
	case e.knows("3.4"):
		f.mode = pick(e, percentages, percentages, percentages, weights, weights, amounts, amounts, vectors)
	case e.knows("3"):
		f.mode = pick(e, percentages, percentages, amounts)
	}
	e.note(f.mode)
	e.drawOptions(globalOptions, f.globals.set)
	if e.hasGPUs {
		f.globals.set("resource-calculator", dominantCalculator)
	}
	if f.mode == vectors || e.knows("3.4") && e.oneIn(8) {
		f.globals.set("legacy-queue-mode.enabled", false)
	}
	if e.oneIn(4) {
		f.root.set("capacity", 100)
	}
	e.drawOptions(queueOptions[:3], f.root.set)
	f.drawChildren(f.root, pick(e, 1, 2, 2, 3, 3, 4, 5))
	f.drawFeatures()
	return f
}

// drawChildren gives a queue children, and perhaps grandchildren.
func (f *capacityFile) drawChildren(parent *queue, count int) {
	for range count {
		f.addLeaf(parent)
	}
	if parent == f.root && !f.oneIn(5) {
		parent.children[0].name = "default"
	}
	f.divide(parent, "")
	f.drawOptions(parentOptions, parent.set)
	for _, child := range parent.children {
		mayBeParent := child.name != "default" && strings.Count(child.path(), ".") < 3 && len(f.spareNames) > 12
		if mayBeParent && f.oneIn(4) {
			f.drawChildren(child, pick(f.example, 1, 2, 2, 3))
		} else {
			f.drawOptions(leafOptions, child.set)
		}
	}
}

func (f *capacityFile) addLeaf(parent *queue) *queue {
	leaf := &queue{name: f.spareNames[0], parent: parent}
	f.spareNames = f.spareNames[1:]
	f.drawOptions(queueOptions, leaf.set)
	parent.children = append(parent.children, leaf)
	return leaf
}

// divide shares a parent's capacity out among its children. The prefix of the keys names a label, or is "".
func (f *capacityFile) divide(parent *queue, prefix string) {
	f.divideAmong(parent, parent.children, prefix)
}

func (f *capacityFile) divideAmong(parent *queue, children []*queue, prefix string) {
	if len(children) == 0 {
		return
	}
	percents := f.drawPercents(len(children))
	// The manual allows -1 for "no maximum", but not for a label.
	noMaximum := 100.0
	if prefix == "" {
		noMaximum = -1
	}
	for i, child := range children {
		if prefix == "" {
			child.gib = int(float64(parent.gib) * percents[i] / 100)
		}
		mode := f.mode
		if mode == vectors {
			mode = pick(f.example, percentages, weights, amounts, vectors)
		}
		child.set(prefix+"capacity", f.capacityIn(mode, percents[i], child.gib))
		if child.get(prefix+"maximum-capacity") == "" && !f.oneIn(2) {
			continue
		}
		if mode == amounts {
			child.set(prefix+"maximum-capacity", f.amount(pick(f.example, child.gib, parent.gib)))
		} else {
			child.set(prefix+"maximum-capacity", pick(f.example, 100, 100, noMaximum, percents[i], min(100, percents[i]+20)))
		}
	}
}

// drawPercents returns n percentages whose sum is 100, or as near to 100 as people get with a few decimals.
func (f *capacityFile) drawPercents(n int) (percents []float64) {
	if n == 3 && f.oneIn(4) {
		return pick(f.example, []float64{33.3, 33.3, 33.4}, []float64{33.33, 33.33, 33.33}, []float64{33.34, 33.33, 33.33})
	}
	step := pick(f.example, 10, 5, 5, 1, 2.5)
	for _, part := range f.split(int(100/step), n) {
		percents = append(percents, float64(part)*step)
	}
	return percents
}

func (f *capacityFile) capacityIn(mode string, percent float64, gib int) string {
	switch mode {
	case weights:
		return f.oneOf("1w|1w|2w|3w|10w|1.5w|0.5w|100w")
	case amounts:
		return f.amount(gib)
	case vectors:
		memory := pick(f.example, fmt.Sprint(gib*1024), fmt.Sprint(percent, "%"), "2w")
		vcores := pick(f.example, fmt.Sprint(gib/4), fmt.Sprint(percent, "%"), "1w")
		if f.hasGPUs {
			vcores += ",yarn.io/gpu=" + f.oneOf("1|1w|10%")
		}
		return "[memory=" + memory + ",vcores=" + vcores + "]"
	}
	return fmt.Sprint(percent)
}

// amount writes some GiB, with a vcore for every four and perhaps GPUs.
func (f *capacityFile) amount(gib int) string {
	memory := pick(f.example, fmt.Sprint(gib*1024), fmt.Sprint(gib*1024), fmt.Sprint(gib, "Gi"), fmt.Sprint(gib*1024, "Mi"))
	text := fmt.Sprintf("[memory=%s,vcores=%d", memory, gib/4)
	if f.hasGPUs {
		text += fmt.Sprintf(",yarn.io/gpu=%d", gib/64)
	}
	return text + "]"
}

// properties returns the file's properties with their whole keys. A queue's own setting "queues" replaces the list of its children.
func (f *capacityFile) properties() (all settings) {
	for _, s := range f.globals {
		all.set(capacityPrefix+s.key, s.value)
	}
	for _, q := range f.root.tree() {
		var names []string
		for _, child := range q.children {
			names = append(names, child.name)
		}
		if len(names) > 0 {
			all.set(capacityPrefix+q.path()+".queues", strings.Join(names, pick(f.example, ",", ",", ",", ", ")))
		}
		for _, s := range q.settings {
			all.set(capacityPrefix+q.path()+"."+s.key, s.value)
		}
	}
	return all
}
