// Command record plays the lab's scenarios on real Hadoop, and saves what "yarn_exporter record" makes of each.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"yarn_exporter/e2e/lab"
)

func main() {
	binary := flag.String("binary", "bin/yarn_exporter", "the exporter")
	globs := flag.String("scenarios", "*", "which scenarios, as globs apart by spaces")
	only := flag.String("releases", "", "which releases, apart by spaces (default all)")
	jobs := flag.Int("jobs", 6, "labs at a time; each takes about 1 GiB")
	flag.Parse()

	var scenarios []lab.Scenario
	for glob := range strings.FieldsSeq(*globs) {
		matches, err := lab.Scenarios(glob)
		if err != nil || len(matches) == 0 {
			log.Fatalf("no scenario is named %s (%v)", glob, err)
		}
		scenarios = append(scenarios, matches...)
	}
	var labs sync.WaitGroup
	var starting sync.Mutex
	slots, failures := make(chan struct{}, *jobs), make(chan error, len(scenarios)*len(lab.Releases()))
	for _, scenario := range scenarios {
		for _, release := range scenario.Releases {
			if *only != "" && !slices.Contains(strings.Fields(*only), release) {
				continue
			}
			slots <- struct{}{}
			// JVMs start one at a time, so as not to starve the labs that are being recorded.
			starting.Lock()
			labs.Go(func() {
				started := sync.OnceFunc(starting.Unlock)
				defer func() { started(); <-slots }()
				if err := record(*binary, scenario, release, started); err != nil {
					log.Printf("FAILED %s on %s: %v", scenario.Name, release, err)
					failures <- err
				} else {
					log.Printf("recorded %s on %s", scenario.Name, release)
				}
			})
		}
	}
	labs.Wait()
	if len(failures) > 0 {
		log.Fatalf("%d recordings failed", len(failures))
	}
}

func record(binary string, scenario lab.Scenario, release string, started func()) (err error) {
	l, err := lab.Start(release)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, l.Stop()) }()
	path, timeline := scenario.RecordingPath(release), scenario.TimelinePath(release)
	draft := path + ".new"
	if err := errors.Join(os.MkdirAll(filepath.Dir(timeline), 0o750), os.RemoveAll(draft)); err != nil {
		return err
	}
	defer os.Remove(draft)

	var exporter *exec.Cmd
	for _, command := range scenario.Commands {
		if _, err = l.Do(command); err != nil {
			break
		}
		if exporter == nil && l.URLs != nil {
			started()
			exporter = exec.Command(binary, append([]string{"record", draft, "--log.level=error", "--yarn.url=" + strings.Join(l.URLs, ",")}, scenario.Flags...)...)
			exporter.Stderr = os.Stderr
			if err := exporter.Start(); err != nil {
				return err
			}
		}
	}
	if exporter == nil {
		return fmt.Errorf("the ResourceManager did not start: %w", err)
	}
	if err := errors.Join(err, exporter.Process.Signal(os.Interrupt), exporter.Wait()); err != nil {
		return err
	}
	return errors.Join(os.Rename(draft, path), l.Timeline.Save(timeline))
}
