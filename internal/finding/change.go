package finding

import (
	"fmt"
	"html"
	"slices"
	"strings"
)

// The files that a Change can be for.
const (
	CapacityFile = "capacity-scheduler.xml"
	FairFile     = "fair-scheduler.xml"
)

// Change is a setting with a new value. Its JSON form is public.
type Change struct {
	File string `json:"file"`
	// In the FairScheduler's file, a property belongs to a queue or to a user.
	Queue    string `json:"queue,omitempty"`
	User     string `json:"user,omitempty"`
	Property string `json:"property"`
	Value    string `json:"value"`
	// Parent is set if Queue has children. Without type="parent" in the file, Hadoop would make it a leaf.
	Parent bool `json:"parent,omitempty"`
}

// XML writes changes as they would stand in their file.
func XML(changes []Change) (lines []string) {
	var open []string
	indent := func() string { return strings.Repeat("  ", len(open)) }
	enter := func(path []string) {
		for len(open) > len(path) || !slices.Equal(open, path[:len(open)]) {
			open = open[:len(open)-1]
			lines = append(lines, indent()+"</queue>")
		}
		for _, name := range path[len(open):] {
			line, queue := fmt.Sprintf(`%s<queue name="%s"`, indent(), html.EscapeString(name)), strings.Join(path[:len(open)+1], ".")
			if slices.ContainsFunc(changes, func(c Change) bool { return c.Parent && c.Queue == queue }) {
				line += ` type="parent"`
			}
			lines, open = append(lines, line+">"), append(open, name)
		}
	}
	byQueue := func(a, b Change) int { return strings.Compare(a.Queue, b.Queue) }
	for _, c := range slices.SortedStableFunc(slices.Values(changes), byQueue) {
		property, value := html.EscapeString(c.Property), html.EscapeString(c.Value)
		switch {
		case c.File == CapacityFile:
			lines = append(lines, "<property>", "  <name>"+property+"</name>", "  <value>"+value+"</value>", "</property>")
		case c.User != "":
			lines = append(lines, fmt.Sprintf(`<user name="%s"><%s>%s</%[2]s></user>`, html.EscapeString(c.User), property, value))
		default:
			enter(strings.Split(c.Queue, "."))
			lines = append(lines, fmt.Sprintf("%s<%s>%s</%[2]s>", indent(), property, value))
		}
	}
	enter(nil)
	return lines
}
