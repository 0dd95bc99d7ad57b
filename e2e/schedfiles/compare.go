package main

import (
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"
	"strings"

	"example.com/yarn_exporter.git/e2e/lab"
)

// compareRelease compares the verdicts on one release, and prints each disagreement. The held-out seeds get a result of their own.
func compareRelease(release string, chosen selection) (results []result, err error) {
	hadoop, err := newVerdicts(release)
	if err != nil {
		return nil, err
	}
	thorough := lab.NewJudge(release, "--thorough")
	defer func() { err = errors.Join(err, hadoop.judge.Stop(), thorough.Stop()) }()
	for _, seed := range chosen.seeds {
		e := draw(release, seed)
		if chosen.scheduler != "" && chosen.scheduler != e.scheduler {
			continue
		}
		dir := filepath.Join(chosen.dir, release, strconv.FormatUint(seed, 10))
		if err := e.writeTo(dir); err != nil {
			return nil, err
		}
		verdict, err := hadoop.of(e, dir)
		if err == nil && chosen.thorough {
			err = confirm(verdict, thorough, dir)
		}
		if err != nil {
			return nil, err
		}
		ours, err := ourErrors(e, dir, verdict.Old == "")
		if err != nil {
			return nil, err
		}
		if verdict.Refused() != (len(ours) > 0) {
			printDisagreement(e, dir, verdict, ours)
		}
		resultFor(&results, release, seed).count(seed, e, verdict.Refused(), len(ours) > 0)
	}
	return results, nil
}

// confirm returns an error if the thorough judge does not give the same verdict as the quick judge.
func confirm(quick lab.Verdict, thorough *lab.Judge, dir string) error {
	whole, err := thorough.Verdict(dir)
	if err != nil {
		return err
	}
	refusals := func(v lab.Verdict) [3]bool { return [3]bool{v.Start != "", v.Old != "", v.Refresh != ""} }
	if refusals(quick) != refusals(whole) {
		return fmt.Errorf("%s: the quick verdict is %+v, but the thorough verdict is %+v", dir, quick, whole)
	}
	return nil
}

func printDisagreement(e *example, dir string, verdict lab.Verdict, ours []string) {
	hadoops := cmp.Or(verdict.Start, "accepted")
	if verdict.Start == "" && verdict.Refresh != "" {
		hadoops = "at the refresh: " + verdict.Refresh
	}
	fmt.Printf("%s (%s)\n    Hadoop: %s\n    check:  %s\n", filepath.Join(dir, e.fileName()), strings.Join(e.traits, "; "),
		hadoops, cmp.Or(strings.Join(ours, "\n            "), "accepted"))
}
