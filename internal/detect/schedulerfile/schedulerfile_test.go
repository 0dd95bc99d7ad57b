package schedulerfile

import (
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/observe"
	"example.com/yarn_exporter.git/internal/yarn"
)

const (
	differs   = "scheduler_file not_applied"
	isBroken  = "scheduler_file refused"
	perMinute = int(time.Minute / detecttest.PollInterval)
)

// host is a cluster with the leaf root.a, and a copy of its file.
type host struct {
	*detecttest.Rig
	t       *testing.T
	isNamed bool
	file    *observe.SchedulerFile
}

func newHost(t *testing.T, isNamed bool) *host {
	return &host{Rig: detecttest.New(detecttest.NewWorld(detecttest.GiB(8)), Detector), t: t, isNamed: isNamed}
}

// write gives the host a file that has the live queues, but for an edit of root.a.
func (h *host) write(age time.Duration, edit func(*yarn.Queue)) *host {
	loaded := &queuefile.File{Kind: yarn.CapacityScheduler}
	for _, queue := range h.Queues[:2] {
		loaded.Queues = append(loaded.Queues, queuefile.Queue{Queue: *queue})
	}
	edit(&loaded.Queues[1].Queue)
	h.file = &observe.SchedulerFile{
		Path: "/etc/hadoop/conf/capacity-scheduler.xml", IsNamed: h.isNamed, Loaded: loaded,
		Digest: fmt.Sprint(loaded.Queues), Modified: h.Now.Add(-age),
	}
	return h
}

func unchanged(*yarn.Queue) {}

func newFactor(q *yarn.Queue) { q.UserLimitFactor = 2 }

func (h *host) breakFile(age time.Duration) *host {
	h.write(age, unchanged)
	h.file.Digest = "broken"
	h.file.Loaded = &queuefile.File{Problems: []problem.Problem{{Check: problem.BadXML, Summary: "It is cut."}}}
	return h
}

func (h *host) after(minutes int, want string) *host {
	h.t.Helper()
	h.Runner.Cluster.SchedulerFile = h.file
	if got := h.Poll(minutes * perMinute).Found(); got != want {
		h.t.Errorf("after %d more minutes: got %q, want %q", minutes, got, want)
	}
	return h
}

func TestAnEditThatIsNotAppliedIsReportedAfterTenMinutes(t *testing.T) {
	h := newHost(t, false).write(48*time.Hour, unchanged).after(1, "")
	h.write(0, newFactor).after(9, "").after(2, differs)
	if got := h.Report.Findings[0].Evidence[0].String(); got != "root.a: user-limit-factor is 2 in the file, and 1 in force" {
		t.Error(got)
	}
	h.write(0, func(q *yarn.Queue) { q.UserLimitFactor = 3 }).after(1, differs)
	h.Queues[1].UserLimitFactor = 3
	h.after(1, "")
	if h.Asked["site_settings"] > 1 {
		t.Errorf("asked %v", h.Asked)
	}
}

func TestTheTenMinutesOutliveTheExporterButNotAFailover(t *testing.T) {
	h := newHost(t, true).write(0, newFactor).after(11, differs)
	h.Runner.Reset(h.Runner.Cluster.StartedOn)
	h.after(1, differs)
	h.Runner.Reset(yarn.Seconds(h.Now))
	h.after(9, "").after(2, differs)
}

func TestARefusedFileIsReportedAfterAMinute(t *testing.T) {
	h := newHost(t, false).breakFile(0).after(1, "").after(1, isBroken)
	h.breakFile(0).file.Digest = "broken in another way"
	h.after(1, isBroken).after(20, isBroken)
	h.write(0, newFactor).after(9, "")
	h.write(0, unchanged).after(1, "")
}

func TestAStrayCopyIsNoFault(t *testing.T) {
	stock := func(q *yarn.Queue) { q.Path = "root.default" }
	newHost(t, false).write(0, stock).after(20, "")
	newHost(t, true).write(0, stock).after(20, differs)
	// The ResourceManager has become active since these files were written, so it does not read them.
	newHost(t, false).write(48*time.Hour, newFactor).after(20, "")
	newHost(t, false).breakFile(48*time.Hour).after(20, "")
	newHost(t, false).write(0, newFactor).after(20, differs)

	h := newHost(t, false).write(0, unchanged).after(1, "")
	h.Queues[1].UserLimitFactor = 5
	h.after(20, "").write(0, newFactor).after(20, "")
}

func TestWhatARefreshLeavesBehindIsNoDifference(t *testing.T) {
	h := newHost(t, true)
	h.Queues[1].State = "draining"
	h.write(0, func(q *yarn.Queue) { q.State = "running" })
	h.AddQueue("root.created", detecttest.GiB(1)).Creation = "dynamicFlexible"
	h.AddQueue("root.retired", detecttest.GiB(1)).State = "stopped"
	h.after(20, "")
}

func TestAFindingNamesNobodyInAnACL(t *testing.T) {
	h := newHost(t, true)
	h.Queues[1].Settings = &yarn.QueueSettings{SubmitACL: "ann "}
	h.write(0, func(q *yarn.Queue) { q.Settings = &yarn.QueueSettings{SubmitACL: "bob "} }).after(11, differs)
	if got := fmt.Sprint(h.Report.Findings[0].Evidence); !strings.Contains(got, "acl_submit_applications differs") || strings.Contains(got, "bob") {
		t.Error(got)
	}
}

func TestOnlyANamedFileIsABlindSpot(t *testing.T) {
	for isNamed, want := range map[bool]string{true: "blind: scheduler_file", false: ""} {
		h := newHost(t, isNamed)
		h.file = &observe.SchedulerFile{IsNamed: isNamed, Err: errors.New("permission denied")}
		h.after(1, want)
	}
}
