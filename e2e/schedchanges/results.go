package main

import (
	"fmt"
	"os"
	"slices"
	"strings"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/yarntest"
)

const (
	// firstHeldOut is the first of the seeds that are not used to correct check.
	firstHeldOut = 151
	// happenedPercent is the target for the share of predicted effects that happen.
	happenedPercent = 95
	// enoughForARatio is how many effects the ratio needs before it can fail a run.
	enoughForARatio = 30
)

// result is how check did on one cluster.
type result struct {
	Seed    uint64  `json:"seed"`
	Cluster string  `json:"cluster"`
	Limits  tallies `json:"limits"`
	Effects tallies `json:"effects"`
}

// tally counts check's statements of one kind.
type tally struct {
	Stated int `json:"stated"`
	Right  int `json:"right"`
	// Unpredicted counts the effects that happened, and that check had not stated.
	Unpredicted int `json:"unpredicted,omitempty"`
}

func (t *tally) add(other *tally) {
	t.Stated += other.Stated
	t.Right += other.Right
	t.Unpredicted += other.Unpredicted
}

func (t *tally) String() string {
	return fmt.Sprintf("%d of %d (%.1f%%)", t.Right, t.Stated, float64(1000*t.Right/max(1, t.Stated))/10)
}

// tallies holds a tally for each kind of limit or effect.
type tallies map[string]*tally

func (t tallies) of(kind string) *tally {
	if t[kind] == nil {
		t[kind] = &tally{}
	}
	return t[kind]
}

// count counts a statement, and returns whether it is right.
func (t tallies) count(kind string, isRight bool) bool {
	t.of(kind).Stated++
	if isRight {
		t.of(kind).Right++
	}
	return isRight
}

func (t tallies) add(other tallies) {
	for kind, counted := range other {
		t.of(kind).add(counted)
	}
}

func (t tallies) total() *tally {
	total := &tally{}
	for _, counted := range t {
		total.add(counted)
	}
	return total
}

func sum(results []result) (limits, effects tallies) {
	limits, effects = tallies{}, tallies{}
	for _, r := range results {
		limits.add(r.Limits)
		effects.add(r.Effects)
	}
	return limits, effects
}

func meetsTargets(results []result) bool {
	limits, effects := sum(results)
	l, e := limits.total(), effects.total()
	return l.Right == l.Stated && (e.Stated < enoughForARatio || 100*e.Right >= happenedPercent*e.Stated)
}

// table writes the totals beside their targets, in Markdown.
func table(results []result) string {
	limits, effects := sum(results)
	var text strings.Builder
	fmt.Fprintf(&text, "| On %d generated clusters | Right | Happened, but not predicted | Target |\n|---|--:|--:|--:|\n", len(results))
	for _, limit := range []string{guaranteed, maximum, amLimit, limitOfUser, maxApplications, maxRunning} {
		fmt.Fprintf(&text, "| The limit `%s` | %s | | all |\n", limit, limits.of(limit))
	}
	for _, effect := range []string{starts, gains, stillWaits, overLimit} {
		fmt.Fprintf(&text, "| The effect `%s` | %s | %d | |\n", effect, effects.of(effect), effects.of(effect).Unpredicted)
	}
	fmt.Fprintf(&text, "| All effects | %s | %d | %d%% |\n", effects.total(), effects.total().Unpredicted, happenedPercent)
	return text.String()
}

// publishTable writes the table of the saved results into the scorecard.
// The table reports a past run, and proves nothing about the present code.
func publishTable() error {
	results, err := lab.LoadLines[result](lab.Path("e2e", "schedchanges", "results.jsonl"))
	if err != nil {
		return err
	}
	for _, r := range results {
		if drawn := draw(r.Seed).String(); drawn != r.Cluster {
			return fmt.Errorf("seed %d now draws %q, but its saved result is of %q: run the seeds again", r.Seed, drawn, r.Cluster)
		}
	}
	path := lab.Path("docs", "scorecard.md")
	heldOut := slices.IndexFunc(results, func(r result) bool { return r.Seed >= firstHeldOut })
	tables := table(results)
	if heldOut > 0 {
		tables = table(results[:heldOut]) + "\nThe held-out seeds:\n\n" + table(results[heldOut:])
	}
	page, err := yarntest.WithSection(path, "changed files", tables)
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(page), 0o600)
}
