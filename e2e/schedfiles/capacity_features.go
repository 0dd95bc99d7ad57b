package main

import (
	"encoding/json"
	"slices"
	"strings"
)

const (
	labelsKey      = "accessible-node-labels"
	legacyCreation = "auto-create-child-queue."
	legacyTemplate = "leaf-queue-template."
	creation       = "auto-queue-creation-v2."
)

// drawFeatures adds some of the scheduler's larger features, as its manual describes them.
func (f *capacityFile) drawFeatures() {
	for _, feature := range []struct {
		name, since string
		rarity      int
		draw        func()
	}{
		{"labels", "", 4, f.drawLabels},
		{"legacy auto-creation", "3", 6, f.drawLegacyCreation},
		{"flexible auto-creation", "3.4", 5, f.drawCreation},
		{"reservations", "", 14, f.drawReservations},
		{"mappings", "", 3, f.drawMappings},
		{"JSON mappings", "3.4", 6, f.drawJSONMappings},
		{"workflow mappings", "2.10", 14, f.drawWorkflowMappings},
		{"multi-node placement", "3", 20, f.drawMultiNodePlacement},
		{"a stopped queue", "", 10, func() { f.stop(f.anyChild()) }},
		{"preemption", "", 8, func() { f.site.set("yarn.resourcemanager.scheduler.monitor.enable", true) }},
	} {
		if f.knows(feature.since) && f.oneIn(feature.rarity) {
			f.note(feature.name)
			feature.draw()
		}
	}
}

func (f *capacityFile) stop(top *queue) {
	for _, q := range top.tree() {
		q.remove("state")
	}
	top.set("state", "STOPPED")
}

func (f *capacityFile) drawLabels() {
	f.site.set("yarn.node-labels.enabled", true)
	labels := some(f.example, 1+f.IntN(2), []string{"gpu", "highmem", "CORE", "spot"})
	if f.oneIn(2) {
		f.root.set(labelsKey, pick(f.example, "*", strings.Join(labels, ",")))
	}
	for _, label := range labels {
		if f.mode == amounts && f.oneIn(2) {
			f.root.set(labelsKey+"."+label+".capacity", f.amount(f.root.gib))
		} else if !f.oneIn(6) {
			f.root.set(labelsKey+"."+label+".capacity", 100)
		}
		f.shareLabel(f.root, label)
	}
}

// shareLabel gives some of a parent's children access to a label, and a share of it.
func (f *capacityFile) shareLabel(parent *queue, label string) {
	if len(parent.children) == 0 {
		if parent.isLeaf() && f.oneIn(3) {
			parent.set("default-node-label-expression", label)
		}
		return
	}
	sharers := some(f.example, 1+f.IntN(len(parent.children)), parent.children)
	f.divideAmong(parent, sharers, labelsKey+"."+label+".")
	for _, child := range sharers {
		child.set(labelsKey, strings.TrimPrefix(child.get(labelsKey)+","+label, ","))
		f.shareLabel(child, label)
	}
}

func (f *capacityFile) drawLegacyCreation() {
	q := f.anyLeaf()
	q.createsQueues = true
	q.remove("ordering-policy")
	q.set(legacyCreation+"enabled", true)
	if f.mode == amounts {
		q.set(legacyTemplate+"capacity", f.amount(q.gib/4))
	} else if !f.oneIn(5) {
		q.set(legacyTemplate+"capacity", f.oneOf("5|10|25|100"))
		q.set(legacyTemplate+"maximum-capacity", f.oneOf("100|100|50"))
	}
	if label, _, _ := strings.Cut(q.get(labelsKey), ","); label != "" && f.oneIn(2) {
		q.set(legacyTemplate+labelsKey, label)
		q.set(legacyTemplate+labelsKey+"."+label+".capacity", q.get(legacyTemplate+"capacity"))
	}
	f.drawOptions(templateOptions, func(key string, value any) { q.set(legacyTemplate+key, value) })
	f.drawOptions([]option{
		{key: legacyCreation + "max-queues", rarity: 4, usual: "10|1000"},
		{key: legacyCreation + "fail-on-exceeding-parent-capacity", rarity: 4, usual: booleans},
	}, q.set)
}

func (f *capacityFile) drawCreation() {
	q := f.queueWhere(func(q *queue) bool { return !q.createsQueues && (f.mode == weights || q.isLeaf()) })
	q.createsQueues = true
	q.remove("ordering-policy")
	q.set(creation+"enabled", true)
	template := creation + f.oneOf("template.|leaf-template.|leaf-template.|parent-template.")
	if f.oneIn(4) {
		template = "*." + template
	}
	f.drawOptions(templateOptions, func(key string, value any) { q.set(template+key, value) })
	f.drawOptions([]option{
		{key: template + "capacity", rarity: 2, usual: "1w|2w"},
		{key: template + "maximum-capacity", rarity: 3, usual: "50|100"},
		{key: creation + "max-queues", rarity: 4, usual: "10|1000"},
		{key: creation + "maximum-queue-depth", rarity: 6, usual: "1|2|3"},
	}, q.set)
}

func (f *capacityFile) drawReservations() {
	f.site.set("yarn.resourcemanager.reservation-system.enable", !f.oneIn(4))
	q := f.anyLeaf()
	q.set("reservable", true)
	f.drawOptions(reservationOptions, q.set)
}

// nameOf returns a name by which a mapping can refer to a queue.
func (f *capacityFile) nameOf(q *queue) string {
	if f.knows("3") && f.oneIn(2) {
		return q.path()
	}
	return q.name
}

// creator draws a queue below which Hadoop creates queues, or else any parent.
func (f *capacityFile) creator() *queue {
	if q := f.queueWhere(func(q *queue) bool { return q.createsQueues }); q.createsQueues {
		return q
	}
	return f.anyParent()
}

func (f *capacityFile) drawMappings() {
	var mappings []string
	for range 1 + f.IntN(3) {
		leaf := f.nameOf(f.anyLeaf())
		choices := []string{"u:alice:" + leaf, "u:bob:" + leaf, "g:analysts:" + leaf, "u:%user:" + leaf, "u:%user:%user",
			"u:%user:%primary_group"}
		if parent := f.creator(); parent.createsQueues {
			choices = append(choices, "u:%user:"+f.nameOf(parent)+".%user", "g:ops:"+f.nameOf(parent)+".%user",
				"u:carol:"+f.nameOf(parent)+".carol")
		}
		if f.knows("3") {
			choices = append(choices, f.oneOf("u:%user:%primary_group.%user|u:%user:%secondary_group"))
		}
		mappings = append(mappings, pick(f.example, choices...))
	}
	f.globals.set("queue-mappings", strings.Join(mappings, pick(f.example, ",", ",", ", ", ",\n      ")))
	if f.knows("3") && f.oneIn(5) {
		f.site.set(schedulerPrefix+"queue-placement-rules", f.oneOf("app-name|user-group,app-name|user-group"))
		f.site.set(schedulerPrefix+"queue-placement-rules.app-name", pick(f.example, "nightly:"+f.nameOf(f.anyLeaf()),
			"%application:%application"))
	}
}

type jsonRule map[string]any

func (f *capacityFile) drawJSONMappings() { f.setJSONRules(f.drawJSONRules()) }

func (f *capacityFile) drawJSONRules() (rules []jsonRule) {
	for range 1 + f.IntN(3) {
		rule := pick(f.example, jsonRule{"type": "user", "matches": "*"}, jsonRule{"type": "user", "matches": "alice"},
			jsonRule{"type": "group", "matches": "ops"}, jsonRule{"type": "application", "matches": "nightly"})
		policy := f.oneOf("specified|reject|defaultQueue|user|user|primaryGroup|secondaryGroup|primaryGroupUser|applicationName|" +
			"setDefaultQueue|custom|custom")
		rule["policy"] = policy
		switch {
		case policy == "custom":
			rule["customPlacement"] = pick(f.example, f.anyLeaf().path(), f.anyLeaf().path(), f.creator().path()+".%user")
		case policy == "setDefaultQueue":
			rule["value"] = f.anyLeaf().path()
		case !slices.Contains([]string{"specified", "reject", "defaultQueue"}, policy) && !f.oneIn(3):
			rule["parentQueue"] = f.creator().path()
		}
		if f.oneIn(2) {
			rule["fallbackResult"] = f.oneOf("skip|reject|placeDefault")
		}
		if f.oneIn(3) {
			rule["create"] = f.oneIn(2)
		}
		rules = append(rules, rule)
	}
	return rules
}

func (f *capacityFile) setJSONRules(rules []jsonRule) {
	text, _ := json.MarshalIndent(map[string]any{"rules": rules}, "    ", "  ")
	f.globals.set("mapping-rule-format", "json")
	f.globals.set("mapping-rule-json", string(text))
}

func (f *capacityFile) drawWorkflowMappings() {
	f.globals.set("workflow-priority-mappings", "nightly:"+f.nameOf(f.anyLeaf())+":2,hourly:"+f.anyLeaf().path()+":1")
}

func (f *capacityFile) drawMultiNodePlacement() {
	f.globals.set("multi-node-placement-enabled", true)
	f.globals.set("multi-node-sorting.policy.names", "usage")
	f.globals.set("multi-node-sorting.policy", "usage")
	f.globals.set("multi-node-sorting.policy.usage.class", serverPackage+"scheduler.placement.ResourceUsageMultiNodeLookupPolicy")
}
