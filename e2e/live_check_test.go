//go:build e2e

package e2e

import (
	"os/exec"
	"path/filepath"
	"testing"

	"example.com/yarn_exporter.git/e2e/lab"
)

// TestLiveCheckAgreesWithHadoopOnRealFiles compares the verdicts on the stock files, and on public files as people wrote them.
func TestLiveCheckAgreesWithHadoopOnRealFiles(t *testing.T) {
	files := must(filepath.Glob(lab.Path("e2e", "testdata", "schedulers", "*.xml")))
	public := must(filepath.Glob(lab.Path("..", "shared", "cases", "schedulers", "*.xml")))
	if len(public) == 0 {
		t.Log("../shared is absent, so only the stock files are compared")
	}
	files = append(files, public...)
	for _, release := range firstIfShort("3.4.1", "2.9.2", "2.10.2", "3.3.6", "3.5.0") {
		t.Run(release, func(t *testing.T) {
			judge := lab.NewJudge(release)
			defer func() { _ = judge.Stop() }()
			for _, file := range files {
				verdict := must(judge.Verdict(file))
				command := exec.Command(lab.Path("bin", "yarn_exporter"), "check", file, "--hadoop.version="+release)
				output, _ := command.CombinedOutput()
				code := command.ProcessState.ExitCode()
				agrees := code == 0 || code == 1
				if verdict.Refused() {
					agrees = code == 2
				}
				if !agrees {
					t.Errorf("%s: Hadoop's refusal is %q, but check exits with %d:\n%s", file, verdict.Start, code, output)
				}
			}
		})
	}
}
