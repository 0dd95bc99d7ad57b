package main

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"example.com/yarn_exporter.git/e2e/lab"
)

// judgeRevision is part of the cache's path. Raise it if a change to the judge can change a verdict.
const judgeRevision = "1"

// verdicts gives Hadoop's verdicts on one release, from the lab's cache where it can.
type verdicts struct {
	judge *lab.Judge
	cache string
}

func newVerdicts(release string) (*verdicts, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return nil, err
	}
	labCache := cmp.Or(os.Getenv("LAB_CACHE"), filepath.Join(userCache, "yarn-lab"))
	v := &verdicts{judge: lab.NewJudge(release), cache: filepath.Join(labCache, "verdicts-"+judgeRevision, release)}
	return v, os.MkdirAll(v.cache, 0o750)
}

// of returns the verdict on a case that has been written to a directory.
func (v *verdicts) of(e *example, dir string) (verdict lab.Verdict, err error) {
	path := filepath.Join(v.cache, e.digest()+".json")
	// A missing entry gives no JSON. Nor does an entry that another run is still writing.
	text, _ := os.ReadFile(path)
	if json.Unmarshal(text, &verdict) == nil {
		return verdict, nil
	}
	verdict, err = v.judge.Verdict(dir)
	if err != nil {
		return verdict, err
	}
	text, err = json.Marshal(verdict)
	return verdict, errors.Join(err, os.WriteFile(path, text, 0o600))
}

// digest is a hash of the case's files.
func (e *example) digest() string {
	hash := sha256.New()
	for _, name := range slices.Sorted(maps.Keys(e.files)) {
		fmt.Fprintf(hash, "%s %d %s", name, len(e.files[name]), e.files[name])
	}
	return fmt.Sprintf("%.16x", hash.Sum(nil))
}

// writeTo replaces a directory by the case's files.
func (e *example) writeTo(dir string) error {
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	for name, content := range e.files {
		path := filepath.Join(dir, name)
		if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o750), os.WriteFile(path, content, 0o600)); err != nil {
			return err
		}
	}
	return nil
}
