// Command schedchanges draws busy clusters from seeds, and a change to each one's scheduler file. It asks "yarn_exporter check" what
// the change will do, applies the change on a real ResourceManager, and compares.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/yarn_exporter.git/e2e/lab"
)

func main() {
	seedList := flag.String("seeds", "1-5", "seeds and ranges of them, such as 1-70,201")
	jobs := flag.Int("jobs", 3, "clusters at a time; each takes about 1 GiB")
	dir := flag.String("dir", "bin/schedchanges", "where each cluster's files and replies go, and results.jsonl")
	table := flag.Bool("table", false, "run no cluster: write the table of e2e/schedchanges/results.jsonl into docs/scorecard.md")
	flag.Parse()
	var err error
	if *table {
		err = publishTable()
	} else {
		err = judgeSeeds(*seedList, *jobs, *dir)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// judgeSeeds runs a cluster for each seed, and prints the table. It returns an error if a target is missed or a cluster did not run.
func judgeSeeds(seedList string, jobs int, dir string) error {
	seeds, err := lab.ParseSeeds(seedList)
	if err != nil {
		return fmt.Errorf("-seeds: %w", err)
	}
	results := runAll(seeds, jobs, dir)
	if err := lab.SaveLines(filepath.Join(dir, "results.jsonl"), results); err != nil {
		return err
	}
	fmt.Print(table(results))
	if len(results) < len(seeds) {
		return fmt.Errorf("only %d of %d clusters ran; see %s", len(results), len(seeds), dir)
	}
	if !meetsTargets(results) {
		return fmt.Errorf("a target is missed; see %s", dir)
	}
	return nil
}

// runAll returns the results of the clusters that ran to their end, in the order of their seeds.
func runAll(seeds []uint64, jobs int, dir string) (results []result) {
	var resultsMutex sync.Mutex
	lab.InParallel(seeds, jobs, func(seed uint64, started func()) {
		t := newTrial(seed, filepath.Join(dir, strconv.FormatUint(seed, 10)))
		if err := t.run(started); err != nil {
			t.note("FAILED to run: %v", err)
		} else {
			resultsMutex.Lock()
			results = append(results, t.result)
			resultsMutex.Unlock()
		}
		summary := fmt.Sprintf("seed %d, %s: limits %s, effects %s", seed, t.cluster, t.result.Limits.total(), t.result.Effects.total())
		log.Print(strings.Join(append([]string{summary}, t.notes...), "\n    "))
	})
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.Seed, b.Seed) })
	return results
}
