// Command schedfiles draws scheduler files from seeds, and compares the verdicts of "yarn_exporter check" with those of real Hadoop.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"strings"

	"example.com/yarn_exporter.git/e2e/lab"
)

// selection is what a run compares.
type selection struct {
	seeds     []uint64
	releases  []string
	scheduler string
	// dir is where the cases go.
	dir string
	// thorough also compares each of the judge's quick verdicts with a thorough verdict.
	thorough bool
}

func main() {
	seeds := flag.String("seeds", "1-100", "seeds and ranges of them, such as 1-70,201")
	releases := flag.String("releases", "", "which releases, with commas or spaces between them (default all)")
	scheduler := flag.String("scheduler", "", "only the files of this scheduler: capacity or fair")
	dir := flag.String("dir", "bin/schedfiles", "where the cases go, and results.jsonl")
	thorough := flag.Bool("thorough", false, "test the judge: fail if a whole start in fresh classes gives another verdict")
	strict := flag.Bool("strict", false, "fail on any disagreement")
	table := flag.Bool("table", false, "judge no file: write the table of e2e/schedfiles/results.jsonl into docs/scorecard.md")
	flag.Parse()
	if *table {
		exitOn(publishTable())
		return
	}
	seedList, err := lab.ParseSeeds(*seeds)
	exitOn(err)
	chosen := selection{seeds: seedList, releases: lab.Releases(), scheduler: *scheduler, dir: *dir, thorough: *thorough}
	if *releases != "" {
		chosen.releases = strings.Fields(strings.ReplaceAll(*releases, ",", " "))
	}
	exitOn(run(chosen, *strict))
}

func exitOn(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

// run prints each disagreement and the table. It returns an error if the target is missed.
func run(chosen selection, strict bool) error {
	if err := os.MkdirAll(chosen.dir, 0o750); err != nil {
		return err
	}
	var results []result
	for _, release := range chosen.releases {
		compared, err := compareRelease(release, chosen)
		if err != nil {
			return err
		}
		results = append(results, compared...)
	}
	if err := lab.SaveLines(filepath.Join(chosen.dir, "results.jsonl"), results); err != nil {
		return err
	}
	fmt.Print(table(results))
	for _, r := range results {
		if !r.meetsTarget() || strict && r.agreed() < r.Files {
			return fmt.Errorf("too many verdicts differ on %s; see %s", r.Release, chosen.dir)
		}
	}
	return nil
}
