package record

import (
	"slices"
	"strings"
)

// TextSorts returns the sorts by a text, which both a Browsing and a JobQuery have. The case of ASCII letters does not matter to them.
func TextSorts() []string { return []string{"name", "user", "state"} }

func isTextSort(sort string) bool { return slices.Contains(TextSorts(), sort) }

// SortText returns a text as Position.Text has it.
func SortText(text string) string {
	return strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r + 'a' - 'A'
		}
		return r
	}, text)
}

// sortTextOf returns the expression for one of the TextSorts. The table has the alias, and state is the expression for that sort.
func sortTextOf(sort, alias, state string) string {
	if sort == "state" {
		return state
	}
	return "lower(" + alias + "." + sort + ")"
}
