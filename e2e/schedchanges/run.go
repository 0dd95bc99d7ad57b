package main

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/yarn_exporter.git/e2e/lab"
)

// trial runs one drawn cluster on real Hadoop, asks check about the change, applies the change, and compares.
type trial struct {
	*cluster
	lab *lab.Lab
	// dir keeps the files, check's answer and Hadoop's replies.
	dir string
	// answer is the JSON of check.
	answer gjson.Result
	result result
	// notes says what went wrong.
	notes []string
}

func newTrial(seed uint64, dir string) *trial {
	drawn := draw(seed)
	return &trial{cluster: drawn, dir: dir, result: result{Seed: seed, Cluster: drawn.String(), Limits: tallies{}, Effects: tallies{}}}
}

func (t *trial) note(format string, args ...any) {
	t.notes = append(t.notes, fmt.Sprintf(format, args...))
}

func (t *trial) save(name, text string) error {
	return os.WriteFile(filepath.Join(t.dir, name), []byte(text), 0o600)
}

// do runs commands on the lab, and stops at the first error.
func (t *trial) do(commands ...string) error {
	for _, command := range commands {
		if _, err := t.lab.Do(command); err != nil {
			return err
		}
	}
	return nil
}

// run fills in the result. It calls started once Hadoop is up.
func (t *trial) run(started func()) (err error) {
	start := slices.Concat(t.site, []string{"scheduler-file " + filepath.Join(t.dir, "old.xml"), "start"})
	work := slices.Concat(t.nodes, t.submissions)
	scenario := fmt.Sprintf("# releases: %s\n%s\n", t.release, strings.Join(slices.Concat(start, work), "\n"))
	if err := os.MkdirAll(t.dir, 0o750); err != nil {
		return err
	}
	if err := errors.Join(t.save("old.xml", t.oldFile), t.save("new.xml", t.newFile), t.save("scenario.lab", scenario)); err != nil {
		return err
	}
	t.lab, err = lab.Start(t.release)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, t.lab.Stop()) }()
	if err := t.do(start...); err != nil {
		return err
	}
	if err := t.awaitActive(); err != nil {
		return err
	}
	started()
	if err := t.do(work...); err != nil {
		return err
	}
	if err := t.applyAndJudgeEffects(); err != nil {
		return err
	}
	return t.judgeLimits()
}

// askWhenSettled runs check, and returns the truth that held all the while.
func (t *trial) askWhenSettled() (truth, error) {
	for range 3 {
		before, err := t.settle()
		if err != nil {
			return nil, err
		}
		if err := t.ask(); err != nil {
			return nil, err
		}
		if after, err := t.truth(); err != nil || slices.Equal(before, after) {
			return before, err
		}
	}
	return nil, errors.New("the cluster keeps changing while check runs")
}

func (t *trial) ask() error {
	command := exec.Command(lab.Path("bin", "yarn_exporter"), "check", filepath.Join(t.dir, "new.xml"), "--yarn.url="+t.lab.URLs[0],
		"--json")
	command.Stderr = os.Stderr
	output, err := command.Output()
	const onlyWarnings = 1
	if err != nil && command.ProcessState.ExitCode() != onlyWarnings {
		return fmt.Errorf("check: %w: %s", err, gjson.GetBytes(output, "problems"))
	}
	t.answer = gjson.ParseBytes(output)
	return t.save("check.json", string(output))
}
