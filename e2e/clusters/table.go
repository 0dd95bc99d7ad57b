package main

import (
	"fmt"
	"os"
	"strings"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/yarntest"
)

const (
	// The targets for the share of waits that are explained, and of applied changes that work.
	explainedPercent = 95
	workedPercent    = 90
	// enoughForRatios is how many cases a ratio needs before it can fail a run.
	enoughForRatios = 30
	// secondsToFindAStall is the target for each injected stall.
	secondsToFindAStall = 60
)

// totals sums up the results of many clusters.
type totals struct {
	clusters, criticalAlarms, suspected int
	waits, explained, withChanges       int
	applied, worked                     int
	stalls, stallsFoundInTime           int
	// slowestFound is the most seconds that a stall took, among the stalls that were found in time.
	slowestFound float64
}

func sum(results []result) totals {
	t := totals{clusters: len(results)}
	for _, r := range results {
		t.criticalAlarms += r.CriticalAlarms
		t.suspected += r.Suspected
		t.waits += r.Waits
		t.explained += r.Explained
		t.withChanges += r.WithChanges
		t.applied += r.Applied
		t.worked += r.Worked
		if r.Stall != "" {
			t.stalls++
		}
		if r.FoundAfter > 0 && r.FoundAfter <= secondsToFindAStall {
			t.stallsFoundInTime++
			t.slowestFound = max(t.slowestFound, r.FoundAfter)
		}
	}
	return t
}

func (t totals) meetsTargets() bool {
	reaches := func(part, all, percent int) bool { return all < enoughForRatios || 100*part >= percent*all }
	wasSilent := t.criticalAlarms == 0 && t.suspected == 0
	ratiosMet := reaches(t.explained, t.waits, explainedPercent) && reaches(t.worked, t.applied, workedPercent)
	return wasSilent && ratiosMet && t.stallsFoundInTime == t.stalls
}

// table writes the totals beside their targets, in Markdown.
func (t totals) table() string {
	ratio := func(part, all int) string {
		return fmt.Sprintf("%d of %d (%.0f%%)", part, all, 100*float64(part)/float64(max(1, all)))
	}
	var text strings.Builder
	fmt.Fprintf(&text, "| On %d generated clusters | Measured | Target |\n|---|---|---|\n", t.clusters)
	fmt.Fprintf(&text, "| Pages while healthy | %d | 0 |\n", t.criticalAlarms)
	fmt.Fprintf(&text, "| Suspected stalls while healthy | %d | 0 |\n", t.suspected)
	fmt.Fprintf(&text, "| Lasting waits with a reason | %s | %d%% |\n", ratio(t.explained, t.waits), explainedPercent)
	fmt.Fprintf(&text, "| Lasting waits with `changes` | %s | |\n", ratio(t.withChanges, t.waits))
	fmt.Fprintf(&text, "| Applied `changes` that worked | %s | %d%% |\n", ratio(t.worked, t.applied), workedPercent)
	fmt.Fprintf(&text, "| Injected stalls that were critical within a minute | %d of %d, the slowest in %.0f s | all |\n",
		t.stallsFoundInTime, t.stalls, t.slowestFound)
	return text.String()
}

// publishTable writes the table of the saved results into the scorecard.
// The table reports a past run, and proves nothing about the present code.
func publishTable() error {
	results, err := lab.LoadLines[result](lab.Path("e2e", "clusters", "results.jsonl"))
	if err != nil {
		return err
	}
	for _, r := range results {
		if drawn := draw(r.Seed).String(); drawn != r.Cluster {
			return fmt.Errorf("seed %d now draws %q, but its saved result is of %q: run the seeds again", r.Seed, drawn, r.Cluster)
		}
	}
	path := lab.Path("docs", "scorecard.md")
	page, err := yarntest.WithSection(path, "clusters", sum(results).table())
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(page), 0o600)
}
