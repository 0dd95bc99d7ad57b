// Package words writes numbers, lists and durations for people.
package words

import (
	"fmt"
	"strings"
	"time"
)

// Count writes a number with its noun.
func Count(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Few writes the beginning of a list.
func Few(names []string) string { return FewOf(names, len(names)) }

// FewOf is Few for a list of which only the beginning is at hand.
func FewOf(names []string, all int) string {
	shown := min(5, len(names))
	if all > shown {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:shown], " "), all-shown)
	}
	return strings.Join(names, " ")
}

// Duration writes a duration in whole seconds.
func Duration(d time.Duration) string { return d.Round(time.Second).String() }
