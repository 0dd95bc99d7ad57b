// Command clusters draws healthy clusters from seeds, runs each on a real ResourceManager, and judges the exporter on them.
package main

import (
	"cmp"
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"

	"example.com/yarn_exporter.git/e2e/lab"
)

func main() {
	seedList := flag.String("seeds", "1-5", "seeds and ranges of them, such as 1-70,201")
	jobs := flag.Int("jobs", 10, "clusters at a time; each takes about 1 GiB")
	dir := flag.String("dir", "bin/clusters", "where each cluster's scenario and recording go, and results.jsonl")
	table := flag.Bool("table", false, "run no cluster: write the table of e2e/clusters/results.jsonl into docs/scorecard.md")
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
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return err
	}
	results := runAll(seeds, jobs, dir)
	if err := lab.SaveLines(filepath.Join(dir, "results.jsonl"), results); err != nil {
		return err
	}
	total := sum(results)
	fmt.Print(total.table())
	if len(results) < len(seeds) {
		return fmt.Errorf("only %d of %d clusters ran; see %s", len(results), len(seeds), dir)
	}
	if !total.meetsTargets() {
		return fmt.Errorf("a target is missed; see %s", dir)
	}
	return nil
}

// runAll returns the results of the clusters that ran to their end, in the order of their seeds.
func runAll(seeds []uint64, jobs int, dir string) (results []result) {
	var resultsMutex sync.Mutex
	lab.InParallel(seeds, jobs, func(seed uint64, started func()) {
		t := newTrial(seed)
		if err := t.run(filepath.Join(dir, strconv.FormatUint(seed, 10)), started); err != nil {
			t.note("FAILED to run: %v", err)
		} else {
			resultsMutex.Lock()
			results = append(results, t.result)
			resultsMutex.Unlock()
		}
		lines := append([]string{fmt.Sprintf("%+v", t.result)}, t.notes...)
		log.Print(strings.Join(lines, "\n    "))
	})
	slices.SortFunc(results, func(a, b result) int { return cmp.Compare(a.Seed, b.Seed) })
	return results
}
