package families

import (
	"cmp"
	"slices"
	"strings"
)

// Section describes the families of one subject.
type Section struct {
	Subject string
	// Limit is the most things that are exported, or 0.
	Limit    int
	Families []Description
}

// Description describes one family.
type Description struct {
	Name, Type, Help, From, Since string
	Labels                        []string
}

// Reference describes every family.
func Reference() []Section {
	var sections []Section
	for _, t := range slices.Concat(liveTables(nil), bulkTables()) {
		section := t.describe()
		if i := slices.IndexFunc(sections, func(s Section) bool { return s.Subject == section.Subject }); i >= 0 {
			sections[i].Families = append(sections[i].Families, section.Families...)
		} else {
			sections = append(sections, section)
		}
	}
	return sections
}

func (s subject[T]) describe() Section {
	section := Section{Subject: s.name, Limit: s.limit}
	for _, f := range s.families {
		section.Families = append(section.Families, Description{
			Name: f.name, Type: strings.ToLower(f.kind().ToDTO().String()), Help: f.help,
			From: f.from, Since: cmp.Or(f.since, "2.7"), Labels: slices.Concat(s.labels, f.labels),
		})
	}
	return section
}
