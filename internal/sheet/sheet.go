// Package sheet holds what all files for a spreadsheet share.
package sheet

import (
	"regexp"
	"slices"
)

// formulaStart matches where a spreadsheet would begin a formula. Where a semicolon or a tab parts the columns, as in much of Europe,
// a spreadsheet also begins a cell after that character, or after the end of a line.
var formulaStart = regexp.MustCompile(`(^|[;\t\r\n])([\p{Z}"]*[=+\-@＝＋－＠])`)

// OnlyGaps returns the row of a table that has gaps and nothing else. A cluster's name, unless it is empty, is the first cell.
func OnlyGaps(columns []string, cluster string) []string {
	cells := make([]string, len(columns))
	cells[0] = cluster
	cells[slices.Index(columns, "has_gaps")] = "true"
	return cells
}

// Defuse puts an apostrophe before each formula in a row's cells, and returns the row. No number of ours is negative, so none gets one.
func Defuse(cells []string) []string {
	for i, cell := range cells {
		cells[i] = formulaStart.ReplaceAllString(cell, "$1'$2")
	}
	return cells
}
