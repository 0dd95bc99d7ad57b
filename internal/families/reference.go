package families

import (
	"cmp"
	"slices"
	"strings"
)

// Section describes the families of one collector or command, or with an empty name those that are always there.
type Section struct {
	Collector string
	Families  []Description
}

// Description describes one family.
type Description struct {
	Name, Type, Help, From, Since string
	Labels                        []string
}

// Reference describes every family.
func Reference() []Section {
	var sections []Section
	for _, t := range slices.Concat(liveTables(), bulkTables(), derivedTables(), usageTables()) {
		section := t.describe()
		if i := slices.IndexFunc(sections, func(s Section) bool { return s.Collector == section.Collector }); i >= 0 {
			sections[i].Families = append(sections[i].Families, section.Families...)
		} else {
			sections = append(sections, section)
		}
	}
	agent := Section{Collector: "yarn_exporter node"}
	for _, t := range nodeTables() {
		agent.Families = append(agent.Families, t.describe().Families...)
	}
	return append(sections, agent)
}

func (s subject[T]) describe() Section {
	section := Section{Collector: s.collector}
	for _, f := range s.families {
		section.Families = append(section.Families, s.describeFamily(f))
	}
	return section
}

func (s subject[T]) describeFamily(f family[T]) Description {
	d := Description{
		Name: f.name, Type: "gauge", Help: f.help, From: f.from, Since: cmp.Or(f.since, "2.7"), Labels: slices.Concat(s.labels, f.labels),
	}
	if strings.HasSuffix(f.name, "_total") {
		d.Type = "counter"
	} else if f.histogram != nil {
		d.Type = "histogram"
	}
	return d
}
