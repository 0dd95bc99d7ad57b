package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"slices"
	"strings"
)

// result is how the exporter did on one cluster.
type result struct {
	Seed    uint64 `json:"seed"`
	Cluster string `json:"cluster"`
	// Pages counts critical findings and critical alerts while it was healthy.
	Pages     int `json:"pages"`
	Suspected int `json:"suspected_stalls"`
	// Waits counts the lasting ones, by the lab's own knowledge. One without a finding is not explained.
	Waits       int `json:"waits"`
	Explained   int `json:"explained"`
	WithChanges int `json:"with_changes"`
	Applied     int `json:"changes_applied"`
	Worked      int `json:"changes_worked"`
	// FoundAfter is the seconds to a critical finding that pages. It is zero if there was none.
	Stall      string  `json:"stall,omitempty"`
	FoundAfter float64 `json:"found_after,omitempty"`
}

func saveResults(path string, results []result) error {
	var lines bytes.Buffer
	for _, r := range results {
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}

// enoughForRatios is how many cases it takes before a ratio can fail a run.
const enoughForRatios = 30

// scorecard gives the table, and whether every target is met.
func scorecard(results []result) (table string, met bool) {
	var sum result
	var times []float64
	stalls := 0
	for _, r := range results {
		sum.Pages, sum.Suspected, sum.WithChanges = sum.Pages+r.Pages, sum.Suspected+r.Suspected, sum.WithChanges+r.WithChanges
		sum.Waits, sum.Explained = sum.Waits+r.Waits, sum.Explained+r.Explained
		sum.Applied, sum.Worked = sum.Applied+r.Applied, sum.Worked+r.Worked
		if r.Stall != "" {
			stalls++
		}
		if r.FoundAfter > 0 && r.FoundAfter <= 60 {
			times = append(times, r.FoundAfter)
		}
	}
	ratio := func(part, all int) string {
		return fmt.Sprintf("%d of %d (%.0f%%)", part, all, 100*float64(part)/float64(max(1, all)))
	}
	reaches := func(part, all, percent int) bool { return all < enoughForRatios || 100*part >= percent*all }
	var text strings.Builder
	fmt.Fprintf(&text, "| On %d generated clusters | Measured | Target |\n|---|---|---|\n", len(results))
	fmt.Fprintf(&text, "| Pages while healthy | %d | 0 |\n| Suspected stalls while healthy | %d | 0 |\n", sum.Pages, sum.Suspected)
	fmt.Fprintf(&text, "| Lasting waits with a reason | %s | 95%% |\n", ratio(sum.Explained, sum.Waits))
	fmt.Fprintf(&text, "| Lasting waits with `changes` | %s | |\n", ratio(sum.WithChanges, sum.Waits))
	fmt.Fprintf(&text, "| Applied `changes` that worked | %s | 90%% |\n", ratio(sum.Worked, sum.Applied))
	fmt.Fprintf(&text, "| Injected stalls that were critical within a minute | %d of %d, the slowest in %.0f s | all |\n",
		len(times), stalls, slices.Max(append(times, 0)))
	ratiosMet := reaches(sum.Explained, sum.Waits, 95) && reaches(sum.Worked, sum.Applied, 90)
	return text.String(), sum.Pages+sum.Suspected == 0 && len(times) == stalls && ratiosMet
}
