package yarntest

import (
	"cmp"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"
)

// Promtool runs promtool, and fails the test if it does. It skips where there is none, which "make test" prevents.
func Promtool(t *testing.T, stdin string, args ...string) {
	t.Helper()
	program, err := exec.LookPath(cmp.Or(os.Getenv("PROMTOOL"), "promtool"))
	if err != nil && os.Getenv("PROMTOOL") == "" {
		t.Skip("there is no promtool: run make test")
	}
	command := exec.Command(program, args...)
	command.Stdin = strings.NewReader(stdin)
	if output, err := command.CombinedOutput(); err != nil {
		t.Errorf("promtool %s: %v\n%s", strings.Join(args, " "), err, output)
	}
}

// Golden compares a text with a file, or with UPDATE=1 writes it there.
func Golden(t *testing.T, path, text string) {
	t.Helper()
	if os.Getenv("UPDATE") != "" {
		if err := cmp.Or(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, []byte(text), 0o600)); err != nil {
			t.Fatal(err)
		}
	}
	if stored, err := os.ReadFile(path); err != nil || string(stored) != text {
		t.Errorf("%s is stale: run make generated, and read the difference (%v)", path, err)
	}
}

// Shared reads other people's replies from a folder "shared" beside the project, and skips where that is absent.
func Shared(t *testing.T, path string) string {
	t.Helper()
	text, err := os.ReadFile(filepath.Join(SharedDir(t), path))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// SharedDir is that folder.
func SharedDir(t *testing.T) string {
	t.Helper()
	_, source, _, _ := runtime.Caller(0)
	dir := filepath.Join(filepath.Dir(source), "..", "..", "..", "shared")
	if _, err := os.Stat(filepath.Join(dir, "payloads")); err != nil {
		t.Skip("there is no ../shared")
	}
	return dir
}
