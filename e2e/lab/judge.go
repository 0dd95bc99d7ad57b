package lab

import (
	"bufio"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
)

// Verdict is what a ResourceManager makes of a scheduler file. Each refusal is Hadoop's root cause, or "" if there is none.
type Verdict struct {
	// Start is the refusal of a start with the file.
	Start string `json:"start,omitempty"`
	// Old is the refusal of a start with the old file. No refresh is then tried.
	Old string `json:"old,omitempty"`
	// Refresh is the refusal of a refresh from the old file to the new file.
	Refresh string `json:"refresh,omitempty"`
	// Seconds is how long the start took.
	Seconds float64 `json:"seconds"`
}

// Refused tells whether a start or a refresh refuses the file.
func (v Verdict) Refused() bool { return v.Start != "" || v.Refresh != "" }

// Judge asks one release of Hadoop for its verdicts. Its JVM starts at the first question.
type Judge struct {
	process *exec.Cmd
	in      io.WriteCloser
	out     *bufio.Reader
}

// NewJudge takes the options of the script e2e/lab/judge.
func NewJudge(release string, options ...string) *Judge {
	process := exec.Command(Path("e2e", "lab", "judge"), append([]string{release, "--json"}, options...)...)
	process.Stderr = os.Stderr
	return &Judge{process: process}
}

// Verdict judges a scheduler file, or a directory of Hadoop's configuration.
func (j *Judge) Verdict(path string) (verdict Verdict, err error) {
	if j.process.Process == nil {
		if err := j.start(); err != nil {
			return verdict, err
		}
	}
	if _, err := fmt.Fprintln(j.in, path); err != nil {
		return verdict, fmt.Errorf("judge: %s: %w", path, err)
	}
	line, _ := j.out.ReadBytes('\n')
	if err := json.Unmarshal(line, &verdict); err != nil {
		return verdict, fmt.Errorf("judge: %s: answered %q", path, line)
	}
	return verdict, nil
}

func (j *Judge) start() error {
	in, inErr := j.process.StdinPipe()
	out, outErr := j.process.StdoutPipe()
	if err := errors.Join(inErr, outErr); err != nil {
		return err
	}
	j.in = in
	j.out = bufio.NewReader(out)
	return j.process.Start()
}

// Stop ends the JVM, if it has been started.
func (j *Judge) Stop() error {
	if j.process.Process == nil {
		return nil
	}
	return errors.Join(j.in.Close(), j.process.Wait())
}
