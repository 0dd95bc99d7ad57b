package shared

import (
	"fmt"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/catalogue"
	"example.com/yarn_exporter.git/internal/cause"
	"example.com/yarn_exporter.git/internal/detect"
	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/redact"
	"example.com/yarn_exporter.git/internal/yarn"
)

func amExit(code int, message string) string {
	return fmt.Sprintf("AM Container for appattempt_1_0001_000001 exited with  exitCode: %d\n%s", code, message)
}

var (
	skew = "Error launching appattempt_1_0001_000001. Got exception: YarnException: Unauthorized request to start container. \n" +
		"This token is expired. current time is 1700000900000 found 1700000600000\nNote: System times on machines may be out of sync."
	noUser   = amExit(-1000, "Application application_1_0001 initialization failed (exitCode=255) with output: User acme not found")
	diskFull = amExit(1, "java.io.IOException: /d1/usercache/acme: No space left on device")
	safeMode = amExit(1, "SafeModeException: Cannot create directory /acme. Name node is in safe mode.")
)

type cluster struct{ *detecttest.Rig }

func newCluster(others ...detect.Detector) cluster {
	return cluster{detecttest.New(detecttest.NewWorld(detecttest.GiB(8)), append(others, Detector)...)}
}

// fail lets one application fail for each USER@HOST.
func (c cluster) fail(diagnostics, where string) cluster {
	for place := range strings.FieldsSeq(where) {
		user, host, _ := strings.Cut(place, "@")
		app := yarn.Ended{ID: fmt.Sprintf("application_1_%04d", len(c.Ended)), User: user, Finished: yarn.Seconds(c.Now)}
		app.AM = yarn.AM{Host: host, Attempt: 1}
		app.Result = yarn.Failed
		app.Exit, app.Cause = cause.OfApplication("SPARK", yarn.Failed, diagnostics)
		c.Ended = append(c.Ended, app)
	}
	return c
}

func (c cluster) found() string {
	var found []string
	for _, f := range c.Report.Of(finding.SharedFailure) {
		found = append(found, f.Error+"@"+f.Node)
	}
	return strings.Join(found, " ")
}

func TestOneCauseForSeveralUsersIsOneWarning(t *testing.T) {
	const three = "al@n1 bo@n1 al@n1"
	for name, c := range map[string]struct {
		cluster cluster
		want    string
	}{
		"a wrong clock":             {newCluster().fail(skew, three), "clock_skew@n1"},
		"missing users":             {newCluster().fail(noUser, three), "os_user_missing@n1"},
		"full disks on two nodes":   {newCluster().fail(diskFull, "al@n1 bo@n2 cy@n1"), "disk_full@"},
		"safe mode is not a node's": {newCluster().fail(safeMode, three), "hdfs_safe_mode@"},
		"two causes":                {newCluster().fail(safeMode, three).fail(skew, "al@n1 bo@n2 cy@n3"), "clock_skew@ hdfs_safe_mode@"},
		"one user":                  {newCluster().fail(diskFull, strings.Repeat("al@n1 ", 50)), ""},
		"two applications":          {newCluster().fail(skew, "al@n1 bo@n1"), ""},
		"three errors":              {newCluster().fail(skew, "al@n1").fail(noUser, "bo@n1").fail(diskFull, "cy@n1"), ""},
		"the owners' own errors":    {newCluster().fail(amExit(1, "java.lang.OutOfMemoryError: Java heap space"), three), ""},
		"an error with many causes": {newCluster().fail(amExit(127, ""), three), ""},
		"full queues":               {newCluster().fail(catalogue.Current().Entry("queue_application_limit").Examples[0], three), ""},
		"limits of threads":         {newCluster().fail(amExit(1, "unable to create native thread"), three), ""},
		"a database's disk":         {newCluster().fail(amExit(1, "SQLException: No space left on device"), three), ""},
		"a lost node":               {newCluster().fail(amExit(-100, "Container released on a *lost* node"), three), ""},
		"an access list":            {newCluster().fail(catalogue.Current().Entry("queue_access_denied").Examples[0], three), ""},
	} {
		if c.cluster.Poll(2); c.cluster.found() != c.want {
			t.Errorf("%s: got %q, want %q", name, c.cluster.found(), c.want)
		}
		for _, f := range c.cluster.Report.Findings {
			if text := redact.New().Sentence(f.Evidence[0].String()); strings.Contains(text, "acme") {
				t.Errorf("%s: a ticket would have %q", name, text)
			}
		}
		if c.cluster.Poll(39); c.cluster.found() != "" {
			t.Errorf("%s: it stays", name)
		}
	}
}

// failingNode stands in for the detector of failing nodes. It blames n1 while the flag is set.
type failingNode struct{ blames *bool }

func (d failingNode) Report(_ detect.Input, out *detect.Output) {
	if *d.blames {
		out.Add(finding.NodeFailingContainers, finding.Finding{Node: "n1"})
	}
}

func TestAFailingNodeIsNeverReportedTwice(t *testing.T) {
	blames := false
	c := newCluster(detect.Detector{
		Kinds: []finding.Kind{finding.NodeFailingContainers},
		New:   func() detect.Reporter { return failingNode{blames: &blames} },
	})
	c.fail(diskFull, "al@n1 bo@n1 cy@n1")
	for _, blames = range []bool{false, true, true, false, false} {
		if c.Poll(1); c.found() != "" {
			t.Fatalf("got %s", c.found())
		}
	}
	blames = true
	if c.fail(safeMode, "al@n1 bo@n1 cy@n1").Poll(1); c.found() != "hdfs_safe_mode@" {
		t.Errorf("the node hides the cluster's fault: got %q", c.found())
	}
}

func TestEachRefusalIsInTheCatalogue(t *testing.T) {
	for _, id := range refusals {
		if entry := catalogue.Current().Entry(id); entry.Error != id {
			t.Errorf("%s is missing", id)
		}
	}
}
