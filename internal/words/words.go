// Package words writes numbers, lists and durations for people.
package words

import (
	"fmt"
	"strings"
	"time"
)

// namesShown is how many names of a long list are written.
const namesShown = 5

// Count writes a number with the singular or the plural of its noun, such as "1 node" or "3 nodes".
func Count(n int, singular, plural string) string {
	if n == 1 {
		return "1 " + singular
	}
	return fmt.Sprintf("%d %s", n, plural)
}

// Few writes the first five names of a list, and the number of the other names.
func Few(names []string) string {
	shown := names[:min(namesShown, len(names))]
	list := strings.Join(shown, " ")
	if len(names) > len(shown) {
		return fmt.Sprintf("%s and %d more", list, len(names)-len(shown))
	}
	return list
}

// Duration writes a duration in at most two units, such as "45 s", "1 min 15 s", "2 h" or "3 days".
// A negative duration, which clocks that disagree can cause, is written as "0 s".
func Duration(d time.Duration) string {
	const day = 24 * time.Hour
	d = max(0, d.Round(time.Second))
	switch {
	case d < time.Minute:
		return fmt.Sprintf("%d s", d/time.Second)
	case d < time.Hour:
		return twoUnits(int(d/time.Minute), "min", int(d%time.Minute/time.Second), "s")
	case d < 2*day:
		return twoUnits(int(d/time.Hour), "h", int(d%time.Hour/time.Minute), "min")
	}
	return fmt.Sprintf("%d days", d/day)
}

// twoUnits writes an amount in a large and a small unit. The small unit is left out if its number is zero.
func twoUnits(large int, largeUnit string, small int, smallUnit string) string {
	if small == 0 {
		return fmt.Sprintf("%d %s", large, largeUnit)
	}
	return fmt.Sprintf("%d %s %d %s", large, largeUnit, small, smallUnit)
}
