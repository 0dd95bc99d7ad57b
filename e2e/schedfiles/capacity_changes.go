package main

import "slices"

// capacityChanges are what operators do between two refreshes. A start takes most of the results, but a refresh does not.
var capacityChanges = []edit[*capacityFile]{
	{"new shares", 3, func(f *capacityFile) { f.divideTree(f.anyParent()) }},
	{"a queue added", 3, func(f *capacityFile) {
		parent := f.anyParent()
		f.addLeaf(parent)
		f.divideTree(parent)
	}},
	{"a queue removed", 3, func(f *capacityFile) { f.detach(f.anyChild()) }},
	{"a stopped queue removed", 2, func(f *capacityFile) { f.detach(f.stoppedQueue()) }},
	{"a queue stopped and removed at once", 2, func(f *capacityFile) {
		q := f.anyChild()
		f.detach(q)
		f.globals.set(q.path()+".state", f.oneOf("STOPPED|STOPPED|stopped"))
	}},
	{"a queue renamed", 1, func(f *capacityFile) { f.anyChild().name += "2" }},
	{"a queue moved", 2, func(f *capacityFile) {
		q := pick(f.example, f.anyLeaf(), f.stoppedQueue())
		if q == f.root {
			return
		}
		f.detach(q)
		q.parent = f.anyParent()
		q.parent.children = append(q.parent.children, q)
		f.divideTree(q.parent)
	}},
	{"a leaf made a parent", 3, func(f *capacityFile) {
		q := pick(f.example, f.anyLeaf(), f.stoppedQueue())
		q.remove("ordering-policy")
		if f.oneIn(3) {
			f.stop(q)
		}
		f.addLeaf(q)
		f.addLeaf(q)
		f.divideTree(q)
	}},
	{"a parent made a leaf", 2, func(f *capacityFile) {
		q := f.queueWhere(func(q *queue) bool { return len(q.children) > 0 && q != f.root })
		q.remove("ordering-policy")
		q.children = nil
	}},
	{"a queue stopped", 2, func(f *capacityFile) { f.stop(f.anyQueue()) }},
	{"a queue started", 1, func(f *capacityFile) { pick(f.example, f.stoppedQueue().tree()...).set("state", "RUNNING") }},
	{"a new largest container", 3, func(f *capacityFile) {
		f.anyQueue().set(f.usualOption([]option{
			{key: "maximum-allocation-mb", usual: "2048|4096|8192"},
			{key: "maximum-allocation-vcores", usual: "1|2|4"},
			{key: "maximum-allocation", usual: "memory-mb=2048,vcores=2|memory-mb=8192,vcores=4"},
		}))
	}},
	{"no largest container", 1, func(f *capacityFile) { f.anyChild().remove("maximum-allocation") }},
	{"legacy auto-creation switched on", 1, (*capacityFile).drawLegacyCreation},
	{"flexible auto-creation switched on", 1, (*capacityFile).drawCreation},
	{"auto-creation switched off", 2, func(f *capacityFile) { f.creator().remove("auto-") }},
	{"another mode", 2, func(f *capacityFile) {
		f.mode = pick(f.example, percentages, weights, amounts)
		f.divideTree(f.root)
	}},
	{"a leaf made reservable", 1, func(f *capacityFile) { f.anyLeaf().set("reservable", true) }},
	{"new labels", 1, (*capacityFile).drawLabels},
	{"new mappings", 1, (*capacityFile).drawMappings},
	{"a new setting for a leaf", 3, func(f *capacityFile) { f.anyLeaf().set(f.usualOption(leafOptions)) }},
	{"a new global setting", 2, func(f *capacityFile) { f.globals.set(f.usualOption(globalOptions)) }},
}

// divideTree draws new capacities for all queues below a queue.
func (f *capacityFile) divideTree(top *queue) {
	for _, q := range top.tree() {
		f.divide(q, "")
	}
}

// stoppedQueue draws a queue that is stopped, or else any leaf.
func (f *capacityFile) stoppedQueue() *queue {
	if q := f.queueWhere(func(q *queue) bool { return q.get("state") == "STOPPED" }); q != f.root {
		return q
	}
	return f.anyLeaf()
}

// detach takes a queue out of the tree, and gives its capacity to its siblings.
func (f *capacityFile) detach(q *queue) {
	if q.parent == nil {
		return
	}
	q.parent.children = slices.DeleteFunc(q.parent.children, func(sibling *queue) bool { return sibling == q })
	f.divideTree(q.parent)
}
