package exporter

import (
	"fmt"
	"math"
	"strings"
	"time"

	"yarn_exporter/internal/snapshot"
)

// chart is the one-minute rate, drawn in a box of 100 by 100 that ends now.
type chart struct {
	Path    string
	Top     float64
	Minutes int
}

func newChart(s *snapshot.Snapshot) *chart {
	if len(s.History) < 2 {
		return nil
	}
	highest := 1.0
	for _, past := range s.History {
		highest = max(highest, past.PerSecond)
	}
	step := math.Pow10(int(math.Floor(math.Log10(highest))))
	c := &chart{Top: math.Ceil(1.05*highest/step) * step, Minutes: int(math.Ceil(s.Taken.Sub(s.History[0].At).Minutes()))}
	var path strings.Builder
	for i, past := range s.History {
		// A gap in what is known is a gap in the line.
		command := 'L'
		if i == 0 || past.At.Sub(s.History[i-1].At) > 3*snapshot.HistoryStep {
			command = 'M'
		}
		fmt.Fprintf(&path, "%c%.2f %.2f", command, 100-100*float64(s.Taken.Sub(past.At))/float64(time.Duration(c.Minutes)*time.Minute), 100-100*past.PerSecond/c.Top)
	}
	c.Path = path.String()
	return c
}
