package main

import (
	"fmt"
	"path/filepath"

	"example.com/yarn_exporter.git/internal/check"
	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
)

// ourErrors returns the errors that check finds in a case that has been written to a directory.
// It judges the refresh only if Hadoop starts with the old file, since otherwise there is no refresh.
func ourErrors(e *example, dir string, oldFileStarts bool) (messages []string, err error) {
	// Where a case has no yarn-site.xml, Hadoop's defaults do apply. So the site is always known.
	cluster := queuefile.Cluster{SiteKnown: true}
	if cluster.Release, err = queuefile.ParseRelease(e.release); err != nil {
		return nil, err
	}
	if cluster.Site, _, err = check.ReadSite(dir); err != nil {
		return nil, err
	}
	file, err := check.Read(filepath.Join(dir, e.fileName()), cluster)
	if err != nil {
		return []string{fmt.Sprint("unreadable: ", err)}, nil
	}
	problems := file.Problems
	if e.hasOldFile() && oldFileStarts && !problem.Refused(problems) {
		old, err := check.Read(filepath.Join(dir, "old", e.fileName()), cluster)
		if err != nil {
			return []string{fmt.Sprint("the old file is unreadable: ", err)}, nil
		}
		problems = append(problems, file.Refresh(old.InForce())...)
	}
	for _, p := range problems {
		if p.Check.Severity == problem.Error {
			messages = append(messages, fmt.Sprintf("line %d: %s: %s", p.Line, p.Check.ID, p.Summary))
		}
	}
	return messages, nil
}
