package main

import (
	"slices"
	"strconv"
	"strings"
)

// capacitySlips are the mistakes that people make with the Capacity scheduler's settings. Hadoop refuses only some of them.
var capacitySlips = []edit[*capacityFile]{
	{"an odd global value", 6, func(f *capacityFile) { f.globals.set(f.oddOption(globalOptions)) }},
	{"an odd value for a queue", 8, func(f *capacityFile) { f.anyQueue().set(f.oddOption(queueOptions)) }},
	{"an odd value for a leaf", 10, func(f *capacityFile) { f.anyLeaf().set(f.oddOption(leafOptions)) }},
	{"an odd value for a parent", 2, func(f *capacityFile) { f.anyParent().set(f.oddOption(parentOptions)) }},
	{"a leaf's setting on a parent", 3, func(f *capacityFile) { f.anyParent().set(f.usualOption(leafOptions)) }},
	{"an odd leaf's setting on a parent", 1, func(f *capacityFile) { f.anyParent().set(f.oddOption(leafOptions)) }},
	{"a queue's setting without a queue", 1, func(f *capacityFile) { f.globals.set(f.usualOption(leafOptions)) }},
	{"one capacity changed", 8, (*capacityFile).nudgeCapacity},
	{"an odd capacity", 6, func(f *capacityFile) { f.anyQueue().set("capacity", f.oneOf(oddCapacities)) }},
	{"an odd maximum", 6, func(f *capacityFile) { f.anyQueue().set("maximum-capacity", f.oneOf(oddCapacities)) }},
	{"no capacity", 3, func(f *capacityFile) { f.anyChild().remove("capacity") }},
	{"a capacity of another mode", 4, func(f *capacityFile) {
		f.anyChild().set("capacity", f.capacityIn(pick(f.example, percentages, weights, amounts, vectors), 20, 16))
	}},
	{"children of another mode", 3, func(f *capacityFile) {
		f.mode = pick(f.example, percentages, weights, amounts)
		f.divide(f.anyParent(), "")
	}},
	{"children without capacity", 2, func(f *capacityFile) {
		for _, child := range f.anyParent().children {
			child.set("capacity", 0)
		}
	}},
	{"a queue added without a share of the others", 3, func(f *capacityFile) {
		f.addLeaf(f.anyParent()).set("capacity", f.capacityIn(f.mode, pick(f.example, 0.0, 10, 25), 512))
	}},
	{"a wrong list of queues", 5, (*capacityFile).mislistQueues},
	{"an odd name", 3, func(f *capacityFile) { f.anyChild().name = pick(f.example, oddQueueNames...) }},
	{"one name twice", 3, func(f *capacityFile) { f.anyChild().name = f.anyChild().name }},
	{"running under a stopped parent", 2, func(f *capacityFile) {
		parent := f.anyParent()
		parent.set("state", "STOPPED")
		pick(f.example, parent.tree()...).set("state", "RUNNING")
	}},
	{"lifetimes", 2, func(f *capacityFile) {
		leaf := f.anyLeaf()
		pick(f.example, leaf, leaf, f.root).set("maximum-application-lifetime", f.oneOf("3600|600|0|-1"))
		pick(f.example, leaf, leaf, f.root).set("default-application-lifetime", f.oneOf("7200|3600|-1"))
	}},
	{"a heavy user", 2, func(f *capacityFile) {
		leaf := f.anyLeaf()
		leaf.set("minimum-user-limit-percent", f.oneOf("100|50|25"))
		pick(f.example, leaf, leaf, f.root).set("user-settings."+f.oneOf("bob|first.last")+".weight", f.oneOf("1.5|2|4|5"))
	}},
	{"a container above the cluster's maximum", 2, func(f *capacityFile) { f.anyQueue().set("maximum-allocation-mb", f.maxMB+1024) }},
	{"a slip with labels", 8, (*capacityFile).slipWithLabels},
	{"a wrong mapping", 7, (*capacityFile).slipInMappings},
	{"a wrong JSON mapping", 4, (*capacityFile).slipInJSONMappings},
	{"a wrong workflow mapping", 1, func(f *capacityFile) {
		leaf := f.anyLeaf().name
		f.globals.set("workflow-priority-mappings", pick(f.example, "nightly:"+leaf,
			"nightly:"+leaf+":high", "nightly:gone:1", "nightly:root:1"))
	}},
	{"a slip with auto-creation", 6, (*capacityFile).slipInCreation},
	{"a slip with reservations", 2, func(f *capacityFile) {
		f.site.set("yarn.resourcemanager.reservation-system.enable", true)
		q := f.anyQueue()
		q.set("reservable", true)
		if f.oneIn(2) {
			q.set(f.oddOption(reservationOptions))
		}
	}},
	{"a slip with multi-node placement", 1, func(f *capacityFile) {
		f.drawMultiNodePlacement()
		f.globals.remove("multi-node-sorting.policy." + f.oneOf("names|usage"))
	}},
	{"the legacy mode switched", 1, func(f *capacityFile) { f.globals.set("legacy-queue-mode.enabled", f.mode == vectors) }},
	{"GPUs without their calculator", 1, func(f *capacityFile) {
		f.resourceTypes.set("yarn.resource-types", "yarn.io/gpu")
		f.globals.remove("resource-calculator")
	}},
}

const oddCapacities = "0|-1|5|100|101|150|0.5|50%|100%|33,3|1w|0w|-1w|20000w|2W|w|auto|[memory=4096]|[vcores=4]|[memory=4096, vcores=4]|" +
	"[mem=4096,vcores=4]|[memory-mb=4096,vcores=4]|[memory=4G,vcores=4]|[memory=4GB,vcores=4]|[memory=1.5Gi,vcores=1]|" +
	"memory=4096,vcores=4|[memory=4096,vcores=4|[memory=9Ti,vcores=9000]|[memory=0,vcores=0]|" +
	"[memory=4096,vcores=4,yarn.io/gpu=1]|[memory=50%,vcores=50%]|[]|" +
	"[memory:4096,vcores:4]|4096 mb, 4 vcores"

// nudgeCapacity changes one capacity, and forgets the siblings.
func (f *capacityFile) nudgeCapacity() {
	q := f.anyChild()
	if percent, err := strconv.ParseFloat(q.get("capacity"), 64); err == nil {
		q.set("capacity", strconv.FormatFloat(percent+pick(f.example, 10, -5, 5, 1, -1, 0.1, -0.1, 0.04, -0.01), 'f', 2, 64))
		return
	}
	q.set("capacity", f.capacityIn(f.mode, 50, pick(f.example, q.gib*2, q.gib+1, q.gib/2, 2048)))
}

func (f *capacityFile) mislistQueues() {
	parent := f.anyParent()
	var names []string
	for _, child := range parent.children {
		names = append(names, child.name)
	}
	if len(names) == 0 {
		return
	}
	list := strings.Join(names, ",")
	last := names[len(names)-1]
	butLast := strings.TrimSuffix(list, last)
	parent.set("queues", pick(f.example, strings.TrimSuffix(butLast, ","), list+",extra", list+","+last, list+",", ","+list, "",
		butLast+f.misspell(last), butLast+parent.path()+"."+last, strings.Join(names, " "), strings.Join(names, ";"),
		strings.Join(names, ",\n      "), "\n      "+list+"\n    "))
}

func (f *capacityFile) slipWithLabels() {
	hasLabels := func(q *queue) bool { return q.get(labelsKey) != "" && q.parent != nil }
	if f.queueWhere(hasLabels) == f.root && !f.oneIn(4) {
		f.drawLabels()
	}
	q := pick(f.example, f.queueWhere(hasLabels), f.queueWhere(hasLabels), f.anyChild())
	label, _, _ := strings.Cut(f.queueWhere(hasLabels).get(labelsKey)+",", ",")
	if label == "" || label == "*" {
		label = "gpu"
	}
	capacityKey := labelsKey + "." + label + ".capacity"
	switch f.IntN(8) {
	case 0:
		q.set(labelsKey, pick(f.example, "ssd", "*", " ", "", label+",ssd", label+" ssd", strings.ToUpper(label)))
	case 1:
		q.set("default-node-label-expression", pick(f.example, "ssd", label, " ", "*", label+",ssd", label+"&&ssd"))
	case 2:
		q.set(capacityKey, f.oneOf("100|50|10"))
	case 3:
		q.set(capacityKey, f.oneOf(oddCapacities))
	case 4:
		q.set(labelsKey+"."+label+".maximum-capacity", f.oneOf(oddCapacities))
	case 5:
		pick(f.example, q, f.root).remove(capacityKey)
	case 6:
		q.settings = slices.DeleteFunc(q.settings, func(s setting) bool { return s.key == labelsKey })
	default:
		q.set(labelsKey+"."+label+".maximum-am-resource-percent", f.oneOf(oddShares))
	}
}

func (f *capacityFile) slipInMappings() {
	leaf, parent := f.anyLeaf(), f.anyParent()
	wrong := pick(f.example, "u:alice:gone", "u:alice:"+f.misspell(leaf.name), "u:alice:"+parent.name, "g:ops:"+parent.path(),
		"u:alice:"+leaf.path(), "u:alice:"+strings.TrimPrefix(leaf.path(), "root."),
		"u:alice:root."+leaf.name, "alice:"+leaf.name, "u:alice",
		"user:alice:"+leaf.name, "U:alice:"+leaf.name, "u::"+leaf.name, "u:alice:",
		"u:alice,bob:"+leaf.name, "u:alice:"+leaf.name+";u:bob:"+leaf.name,
		"u:%user:"+leaf.name+".%user", "u:%user:"+parent.path()+".%user", "u:%user:gone.%user", "u:%user:root.gone.%user", "u:%user:%group",
		"g:%group:%group", "g:ops:%user", "u:%user:%primary_group.%user", "u:alice:"+parent.path()+".new", "u:alice:root.."+leaf.name,
		"u : alice : "+leaf.name, "u:*:"+leaf.name, "u:%user:"+f.creator().path()+".%primary_group.%user")
	f.globals.set("queue-mappings", strings.TrimPrefix(f.globals.get("queue-mappings")+","+wrong, ","))
	if f.oneIn(12) {
		f.site.set(schedulerPrefix+"queue-placement-rules", f.oneOf("user-group,user-group|usergroup|app-name"))
	}
}

func (f *capacityFile) slipInJSONMappings() {
	rules := f.drawJSONRules()
	rule := pick(f.example, rules...)
	kind := f.IntN(8)
	switch kind {
	case 0:
		delete(rule, f.oneOf("type|matches|policy|customPlacement|value"))
	case 1:
		key := f.oneOf("type|policy|fallbackResult")
		rule[key] = f.oneOf("User|queue|primary_group|default|")
	case 2:
		rule["policy"] = "custom"
		rule["customPlacement"] = pick(f.example, "root.gone", f.anyParent().path(),
			f.anyLeaf().path()+".%user", "root.%unknown", "", "root..a")
	case 3:
		rule["parentQueue"] = pick(f.example, "root.gone", f.anyLeaf().path(), f.anyParent().name)
	case 4:
		extra := pick(f.example, setting{"parent", "root"}, setting{"create", "yes"}, setting{"create", "true"}, setting{"matches", ""},
			setting{"matches", "*"})
		rule[extra.key] = extra.value
	}
	f.setJSONRules(rules)
	text := f.globals.get("mapping-rule-json")
	switch kind {
	case 5, 6:
		f.globals.set("mapping-rule-json", pick(f.example, text[:len(text)-1], strings.ReplaceAll(text,
			`"`, "'"), strings.Replace(text, ",", "", 1),
			strings.Replace(text, "]", ",]", 1), strings.Replace(text, "rules", "rule", 1), text[strings.Index(text, "["):len(text)-1], ""))
	case 7:
		f.globals.set("mapping-rule-format", f.oneOf("JSON|legacy|yaml|"))
	}
}

func (f *capacityFile) slipInCreation() {
	if !f.creator().createsQueues {
		pick(f.example, f.drawLegacyCreation, f.drawCreation)()
	}
	q := f.creator()
	template := legacyTemplate
	if q.get(creation+"enabled") != "" {
		template = creation + f.oneOf("template.|leaf-template.")
	}
	switch f.IntN(7) {
	case 0:
		f.anyQueue().set(pick(f.example, creation, legacyCreation)+"enabled", true)
	case 1:
		q.set(pick(f.example, creation, legacyCreation)+"enabled", f.oneOf("true|false|yes"))
	case 2, 3:
		q.set(template+f.oneOf("capacity|capacity|maximum-capacity"), f.oneOf(oddCapacities))
	case 4:
		key, value := f.oddOption(templateOptions)
		q.set(template+key, value)
	case 5:
		q.set(template+labelsKey, "ssd")
		q.set(template+labelsKey+".ssd.capacity", 50)
	default:
		q.set(f.oddOption([]option{
			{key: legacyCreation + "max-queues", odd: oddCounts},
			{key: creation + "max-queues", odd: oddCounts},
			{key: creation + "maximum-queue-depth", odd: oddCounts},
			{key: legacyCreation + "management-policy", odd: "GuaranteedOrZeroCapacityOverTimePolicy"},
		}))
	}
}
