package main

import (
	"crypto/sha256"
	"fmt"
	"os"
	"strings"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/yarntest"
)

const (
	// firstHeldOut is the first of the seeds that nobody runs while the checks are written.
	firstHeldOut = 1501
	// targetPerMille is the least share of verdicts that must agree.
	targetPerMille = 995
	// enoughForARatio is how many files a ratio needs before it can fail a run.
	enoughForARatio = 200
)

// result is how check did on a range of seeds on one release.
type result struct {
	Release string `json:"release"`
	First   uint64 `json:"first_seed"`
	Last    uint64 `json:"last_seed"`
	// Digest is a hash of all the cases. It shows whether the seeds still draw the same files.
	Digest    string `json:"digest"`
	Files     int    `json:"files"`
	Refreshes int    `json:"refreshes"`
	// Refused counts the files that Hadoop refuses.
	Refused int `json:"refused"`
	// Missed has the seeds of the files that only Hadoop refuses, and FalseErrors of those that only check refuses.
	Missed      []uint64 `json:"missed,omitempty"`
	FalseErrors []uint64 `json:"false_errors,omitempty"`
}

// resultFor returns the result that counts a seed, and adds that result to the list if it is new.
func resultFor(results *[]result, release string, seed uint64) *result {
	for i, r := range *results {
		if r.isHeldOut() == (seed >= firstHeldOut) {
			return &(*results)[i]
		}
	}
	*results = append(*results, result{Release: release, First: seed})
	return &(*results)[len(*results)-1]
}

func (r *result) count(seed uint64, e *example, hadoopRefuses, checkRefuses bool) {
	r.Last = seed
	r.Digest = chained(r.Digest, e)
	r.Files++
	if e.hasOldFile() {
		r.Refreshes++
	}
	if hadoopRefuses {
		r.Refused++
	}
	if hadoopRefuses && !checkRefuses {
		r.Missed = append(r.Missed, seed)
	}
	if checkRefuses && !hadoopRefuses {
		r.FalseErrors = append(r.FalseErrors, seed)
	}
}

// chained adds a case to a hash of cases.
func chained(digest string, e *example) string {
	return fmt.Sprintf("%.8x", sha256.Sum256([]byte(digest+e.digest())))
}

func (r *result) isHeldOut() bool { return r.First >= firstHeldOut }

func (r *result) agreed() int { return r.Files - len(r.Missed) - len(r.FalseErrors) }

func (r *result) meetsTarget() bool {
	return r.Files < enoughForARatio || 1000*r.agreed() >= targetPerMille*r.Files
}

// table writes the results in Markdown.
func table(results []result) string {
	var text strings.Builder
	text.WriteString("| Release | Seeds | With a refresh | Hadoop refuses | Only Hadoop refuses | Only `check` refuses |")
	text.WriteString(" The same verdict |\n")
	text.WriteString("|---|---|--:|--:|--:|--:|--:|\n")
	for _, r := range results {
		seeds := fmt.Sprintf("%d to %d", r.First, r.Last)
		if r.isHeldOut() {
			seeds += ", held out"
		}
		fmt.Fprintf(&text, "| %s | %s | %d | %d | %d | %d | %d of %d (%.1f%%) |\n", r.Release, seeds, r.Refreshes, r.Refused,
			len(r.Missed), len(r.FalseErrors), r.agreed(), r.Files, float64(1000*r.agreed()/r.Files)/10)
	}
	return text.String()
}

// publishTable writes the table of the saved results into the scorecard.
// The table reports a past run, and proves nothing about the present code.
func publishTable() error {
	results, err := lab.LoadLines[result](lab.Path("e2e", "schedfiles", "results.jsonl"))
	if err != nil {
		return err
	}
	for _, r := range results {
		digest := ""
		for seed := r.First; seed <= r.Last; seed++ {
			digest = chained(digest, draw(r.Release, seed))
		}
		if digest != r.Digest {
			return fmt.Errorf("the seeds %d to %d now draw other files for %s: run the seeds again", r.First, r.Last, r.Release)
		}
	}
	path := lab.Path("docs", "scorecard.md")
	page, err := yarntest.WithSection(path, "scheduler files", table(results))
	if err != nil {
		return err
	}
	return os.WriteFile(path, []byte(page), 0o600)
}
