package main

// fairFile is a fair-scheduler.xml that is being written.
type fairFile struct {
	*example
	top *element
	// root holds the queues below root. It is top itself if the file does not name root.
	root *element
	// spareNames has the names that no queue has yet.
	spareNames []string
}

func isQueue(el *element) bool { return el.name == "queue" || el.name == "pool" }

func isParent(el *element) bool {
	return isQueue(el) && (len(el.all(isQueue)) > 1 || el.attributes.get("type") == "parent")
}

// elementWhere draws an element that passes the test. If there is none, it returns the element that holds the queues.
func (f *fairFile) elementWhere(passes func(*element) bool) *element {
	if found := f.top.all(passes); len(found) > 0 {
		return pick(f.example, found...)
	}
	return f.root
}

func (f *fairFile) anyQueue() *element  { return f.elementWhere(isQueue) }
func (f *fairFile) anyParent() *element { return f.elementWhere(isParent) }
func (f *fairFile) anyLeaf() *element {
	return f.elementWhere(func(el *element) bool { return isQueue(el) && !isParent(el) })
}

// anySetting draws an element that has a value.
func (f *fairFile) anySetting() *element {
	return f.elementWhere(func(el *element) bool { return el.name != "" && el.text != "" })
}

func (e *example) drawFairCase(hasRefresh bool, slips int) {
	f := e.drawFairFile()
	if hasRefresh {
		e.files["old/"+e.fileName()] = e.typeOut(f.top, 0)
		for range pick(e, 1, 1, 2) {
			applyOne(e, f, fairChanges)
		}
		slips = pick(e, slips, 1)
	}
	textSlips := 0
	for range slips {
		switch kind := e.IntN(100); {
		case kind < 10:
			textSlips++
		case kind < 12 && !hasRefresh:
			e.slipInSite()
		case kind < 15 && !hasRefresh:
			e.note("an odd value in yarn-site.xml")
			e.site.set(e.oddOption(fairSiteOptions))
		default:
			applyOne(e, f, fairSlips)
		}
	}
	e.files[e.fileName()] = e.typeOut(f.top, textSlips)
}

func (e *example) drawFairFile() *fairFile {
	f := &fairFile{example: e, top: &element{name: "allocations"}, spareNames: some(e, len(queueNames), queueNames)}
	if len(e.site) > 0 {
		e.site.set("yarn.resourcemanager.scheduler.class", serverPackage+"scheduler.fair.FairScheduler")
		e.drawOptions(fairSiteOptions, e.site.set)
	}
	f.root = f.top
	if e.oneIn(2) {
		f.root = f.top.add(named("queue", "root"))
		e.drawOptions(fairQueueOptions[5:], f.root.set)
	}
	if !e.oneIn(4) {
		f.addQueue(f.root, 0).attributes.set("name", "default")
	}
	for range pick(e, 1, 2, 2, 3, 4) {
		f.addQueue(f.root, 2)
	}
	for _, user := range some(e, pick(e, 0, 0, 1, 2), []string{"alice", "bob", "first.last"}) {
		f.top.add(named("user", user)).set("maxRunningApps", e.oneOf("1|30"))
	}
	e.drawOptions(fairDefaults, f.top.set)
	if e.oneIn(15) {
		e.note("reservations")
		e.site.set("yarn.resourcemanager.reservation-system.enable", !e.oneIn(4))
		f.anyLeaf().child("reservation")
	}
	if e.oneIn(2) {
		f.drawPlacement()
	}
	return f
}

// addQueue adds a queue, with at most the given number of levels below it.
func (f *fairFile) addQueue(parent *element, levels int) *element {
	q := parent.add(named("queue", f.spareNames[0]))
	f.spareNames = f.spareNames[1:]
	if f.oneIn(40) {
		q.name = "pool"
	}
	f.drawOptions(fairQueueOptions, q.set)
	if levels == 0 || len(f.spareNames) < 15 || !f.oneIn(3) {
		f.drawOptions(fairLeafOptions, q.set)
		return q
	}
	f.drawOptions(fairParentOptions, q.set)
	children := f.IntN(4)
	if children == 0 || f.oneIn(4) {
		q.attributes.set("type", "parent")
	}
	for range children {
		f.addQueue(q, levels-1)
	}
	return q
}

// drawPlacement replaces the placement policy by a new one, and returns that.
func (f *fairFile) drawPlacement() *element {
	f.top.remove(f.top.child("queuePlacementPolicy"))
	policy := f.top.child("queuePlacementPolicy")
	names := []string{"specified", "user", "primaryGroup", "secondaryGroupExistingQueue", "nestedUserQueue"}
	for _, name := range some(f.example, f.IntN(4), names) {
		rule := policy.add(named("rule", name))
		if name == "user" || name == "primaryGroup" || name == "nestedUserQueue" || f.oneIn(2) {
			rule.attributes.set("create", false)
		}
		if name == "nestedUserQueue" {
			f.addParentRule(rule)
		}
	}
	last := policy.add(named("rule", f.oneOf("default|default|default|reject|user|primaryGroup")))
	if last.attributes.get("name") == "default" && f.oneIn(2) {
		last.attributes.set("queue", f.oneOf("root.|")+f.anyLeaf().attributes.get("name"))
	}
	return policy
}

func (f *fairFile) addParentRule(nested *element) {
	rule := nested.add(named("rule", f.oneOf("primaryGroup|secondaryGroupExistingQueue|default")))
	if rule.attributes.get("name") == "default" {
		rule.attributes.set("queue", f.anyParent().attributes.get("name"))
	} else if f.oneIn(2) {
		rule.attributes.set("create", f.oneIn(2))
	}
}

// fairChanges are what operators do between two reloads.
var fairChanges = []edit[*fairFile]{
	{"a queue added", 2, func(f *fairFile) { f.addQueue(f.anyParent(), 1) }},
	{"a queue removed", 2, func(f *fairFile) {
		q := f.anyQueue()
		for _, el := range f.top.all(func(*element) bool { return true }) {
			el.remove(q)
		}
	}},
	{"a leaf made a parent", 3, func(f *fairFile) {
		q := f.anyLeaf()
		if !f.oneIn(3) {
			q.remove(q.child("maxAMShare"))
		}
		f.addQueue(q, 0)
	}},
	{"a parent made a leaf", 2, func(f *fairFile) {
		q := f.anyParent()
		q.attributes.remove("type")
		q.children = nil
	}},
	{"a new policy", 2, func(f *fairFile) { f.anyQueue().set("schedulingPolicy", f.oneOf("fair|drf|fifo")) }},
	{"a new setting", 3, func(f *fairFile) { f.anyQueue().set(f.usualOption(fairQueueOptions)) }},
	{"a new default", 2, func(f *fairFile) { f.top.set(f.usualOption(fairDefaults)) }},
	{"new placement rules", 2, func(f *fairFile) { f.drawPlacement() }},
}
