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
)

func main() {
	list := flag.String("seeds", "1-5", "seeds and ranges of them, such as 1-70,201")
	jobs := flag.Int("jobs", 10, "clusters at a time; each takes about 1 GiB")
	dir := flag.String("dir", "bin/clusters", "where each cluster's scenario and recording go, and results.jsonl")
	flag.Parse()
	seeds, err := parseSeeds(*list)
	if err != nil {
		log.Fatalf("-seeds: %v", err)
	}
	if err := os.MkdirAll(*dir, 0o750); err != nil {
		log.Fatal(err)
	}
	results := runAll(seeds, *jobs, *dir)
	if err := saveResults(filepath.Join(*dir, "results.jsonl"), results); err != nil {
		log.Fatal(err)
	}
	table, met := scorecard(results)
	if fmt.Print(table); !met || len(results) < len(seeds) {
		log.Fatalf("a target is missed, or only %d of %d clusters ran; see %s", len(results), len(seeds), *dir)
	}
}

func parseSeeds(list string) (seeds []uint64, err error) {
	for part := range strings.SplitSeq(list, ",") {
		from, to, _ := strings.Cut(part, "-")
		first, firstErr := strconv.ParseUint(from, 10, 32)
		last, lastErr := strconv.ParseUint(cmp.Or(to, from), 10, 32)
		if err := cmp.Or(firstErr, lastErr); err != nil {
			return nil, err
		}
		for seed := first; seed <= last; seed++ {
			seeds = append(seeds, seed)
		}
	}
	return seeds, nil
}

func runAll(seeds []uint64, jobs int, dir string) (results []result) {
	var trials sync.WaitGroup
	var starting, finishing sync.Mutex
	slots := make(chan struct{}, jobs)
	for _, seed := range seeds {
		slots <- struct{}{}
		// JVMs start one at a time, so as not to starve the clusters that are being judged.
		starting.Lock()
		trials.Go(func() {
			started := sync.OnceFunc(starting.Unlock)
			defer func() { started(); <-slots }()
			r, notes, err := run(seed, filepath.Join(dir, strconv.FormatUint(seed, 10)), started)
			finishing.Lock()
			defer finishing.Unlock()
			if err != nil {
				notes = append(notes, "FAILED to run: "+err.Error())
			} else {
				results = append(results, r)
			}
			log.Printf("%+v%s", r, strings.Join(append([]string{""}, notes...), "\n    "))
		})
	}
	trials.Wait()
	return slices.SortedFunc(slices.Values(results), func(a, b result) int { return cmp.Compare(a.Seed, b.Seed) })
}
