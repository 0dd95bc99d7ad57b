package main

import "slices"

// fairSlips are the mistakes that people make in an allocation file. Hadoop refuses only some of them.
var fairSlips = []edit[*fairFile]{
	{"an odd default", 6, func(f *fairFile) { f.top.set(f.oddOption(fairDefaults)) }},
	{"an odd value for a queue", 14, func(f *fairFile) { f.anyQueue().set(f.oddOption(fairQueueOptions)) }},
	{"odd resources", 5, func(f *fairFile) { f.anyQueue().set(f.oneOf("minResources|maxResources"), f.oneOf(oddResources)) }},
	{"an odd value for a leaf", 3, func(f *fairFile) { f.anyLeaf().set(f.oddOption(fairLeafOptions)) }},
	{"an odd value for a parent", 2, func(f *fairFile) { f.anyParent().set(f.oddOption(fairParentOptions)) }},
	{"a mistyped value", 8, func(f *fairFile) {
		el := f.anySetting()
		el.text = f.mistype(el.text)
	}},
	{"an empty element", 3, func(f *fairFile) { f.anySetting().text = "" }},
	{"a misspelt element", 5, func(f *fairFile) {
		el := pick(f.example, f.anySetting(), f.anySetting(), f.anySetting(), f.anyQueue(), f.top)
		el.name = f.misspell(el.name)
	}},
	{"a repeated element", 1, func(f *fairFile) {
		q := f.anyQueue()
		q.set("weight", f.oneOf("1|heavy"))
		q.add(&element{name: "weight", text: "2"})
	}},
	{"a value as an attribute", 1, func(f *fairFile) { f.anyQueue().attributes.set("weight", 2) }},
	{"a value in an element of its own", 1, func(f *fairFile) {
		el := f.anySetting()
		el.set("value", el.text)
		el.text = ""
	}},
	{"a leaf's setting on a parent", 4, func(f *fairFile) { f.anyParent().set(f.usualOption(fairLeafOptions)) }},
	{"a default in a queue", 2, func(f *fairFile) { f.anyQueue().set(f.usualOption(fairDefaults)) }},
	{"a queue's setting at the top", 1, func(f *fairFile) { f.top.set(f.usualOption(fairQueueOptions)) }},
	{"a reservation anywhere", 2, func(f *fairFile) { f.anyQueue().child("reservation") }},
	{"an odd type", 2, func(f *fairFile) { f.anyQueue().attributes.set("type", f.oneOf("parent|parent|leaf|Parent")) }},
	{"an odd name", 4, func(f *fairFile) { f.anyQueue().attributes.set("name", pick(f.example, oddQueueNames...)) }},
	{"no name", 1, func(f *fairFile) { f.anyQueue().attributes = nil }},
	{"one name twice", 2, func(f *fairFile) { f.anyQueue().attributes.set("name", f.anyQueue().attributes.get("name")) }},
	{"a queue beside root", 2, func(f *fairFile) { f.top.add(named("queue", f.oneOf("extra|root|ROOT"))) }},
	{"a minimum above the maximum", 1, func(f *fairFile) {
		q := f.anyQueue()
		q.set("minResources", "20480 mb, 10 vcores")
		q.set("maxResources", "10240 mb, 5 vcores")
	}},
	{"a slip with a user", 2, func(f *fairFile) {
		user := f.top.add(named("user", f.oneOf("carol|carol|")))
		user.set(f.oneOf("maxRunningApps|maxRunningApps|maxResources"), f.oneOf(oddCounts+"|"))
	}},
	{"a slip in the placement rules", 14, (*fairFile).slipInPlacement},
	{"placement rules in a queue", 1, func(f *fairFile) {
		policy := f.drawPlacement()
		f.top.remove(policy)
		f.anyQueue().add(policy)
	}},
	{"a Hadoop property", 1, func(f *fairFile) { f.top.add(property(fairPrefix+"preemption", "true")) }},
	{"an include", 1, func(f *fairFile) {
		f.files["more.xml"] = []byte(plainStyle.document(named("queue", "more")))
		f.top.attributes.set("xmlns:xi", "http://www.w3.org/2001/XInclude")
		f.root.add(&element{name: "xi:include", attributes: settings{{"href", f.oneOf("more.xml|missing.xml")}}})
	}},
	{"Spark's pools", 1, func(f *fairFile) {
		pool := f.root.add(named("pool", "production"))
		pool.set("schedulingMode", f.oneOf("FAIR|FIFO"))
		pool.set("minShare", 2)
	}},
}

func (f *fairFile) slipInPlacement() {
	policy := f.drawPlacement()
	rule := pick(f.example, policy.children...)
	last := policy.children[len(policy.children)-1]
	switch f.IntN(11) {
	case 0:
		slices.Reverse(policy.children)
	case 1:
		policy.remove(last)
	case 2:
		policy.add(named("rule", f.oneOf("default|reject|specified")))
	case 3:
		rule.attributes.set("name", f.misspell(rule.attributes.get("name")))
	case 4:
		rule.attributes.remove(f.oneOf("name|create"))
	case 5:
		pick(f.example, rule, last).attributes.set("create", f.oneOf("true|false|false|no|False|"))
	case 6:
		last.attributes = settings{{"name", "default"}, {"queue", f.oneOf("gone|root|root.|a.b|a..b| etl|")}}
	case 7:
		rule.name = f.oneOf("Rule|rules|policy")
	case 8:
		rule.add(named("rule", f.oneOf("primaryGroup|default|user")))
	default:
		nested := named("rule", "nestedUserQueue")
		for range pick(f.example, 0, 1, 1, 1, 2) {
			nested.add(named("rule", f.oneOf("primaryGroup|default|user|specified|reject|nestedUserQueue|secondaryGroupExistingQueue")))
		}
		policy.children = slices.Insert(policy.children, f.IntN(len(policy.children)+1), nested)
	}
}
