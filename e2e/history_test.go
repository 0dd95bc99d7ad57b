package e2e

import (
	"archive/zip"
	"bytes"
	"io"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/collectors"
	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/incident"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/replay"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/state"
	"example.com/yarn_exporter.git/internal/ticket"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

// listed returns a history's incidents or events, the newest first.
func listed[T record.Entry[T]](t *testing.T, history *incident.History, filter record.EntryFilter) []T {
	t.Helper()
	return must(record.ListEntries[T](t.Context(), record.EntryQuery{EntryFilter: filter, Limit: 100_000}, history.Record())).Entries
}

// checkTheSpin wants one incident of a spinning scheduler, with its frame and a recording that shows it again.
func checkTheSpin(t *testing.T, stateDir string) {
	t.Helper()
	history := incident.New("default", must(state.Read(stateDir))["default"])
	stalls := listed[record.Incident](t, history, record.EntryFilter{Kind: finding.SchedulerStalled.Name})
	if len(stalls) != 1 || stalls[0].Cause != finding.CommitLoop || len(stalls[0].Threads) == 0 {
		t.Fatalf("%+v", stalls)
	}
	spinning := stalls[0].Threads[0]
	// Hadoop cuts about one stack in 15 before this frame. Two dumps that reach it prove that the thread stays there.
	const loop = "CapacityScheduler.allocateContainersToNode"
	dumpsWithLoop := 0
	for _, name := range stalls[0].Dumps {
		file := must(history.OpenFile(name))
		if strings.Contains(string(must(io.ReadAll(file))), loop) {
			dumpsWithLoop++
		}
		_ = file.Close()
	}
	if dumpsWithLoop >= 2 && !strings.Contains(strings.Join(spinning.SharedFrames, "\n"), loop) {
		t.Errorf("%+v", spinning)
	}
	var zipped bytes.Buffer
	if err := ticket.Write(t.Context(), &zipped, history, stalls[0], false); err != nil {
		t.Fatal(err)
	}
	archive := must(zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len())))
	if len(archive.File) != 3+len(spinning.States) {
		t.Errorf("the ticket has %d files", len(archive.File))
	}
	player := must(replay.NewPlayer(bytes.NewReader(must(io.ReadAll(must(archive.Open(stalls[0].ID+"/recording.rec"))))), rest.DefaultMaxReplyBytes))
	var last *snapshot.Snapshot
	_ = player.Play(t.Context(), player.Header.Started, collectors.Options{}, func(s *snapshot.Snapshot, _ bool) { last = s })
	if found := last.Of(finding.SchedulerStalled); len(found) != 1 || found[0].Cause != finding.CommitLoop {
		t.Errorf("the replay has %+v", last.Report)
	}
}

// The directory was written by the first release that had one. It must never be changed.
func TestStateOfFormatOneOpens(t *testing.T) {
	dir := lab.Path("e2e", "testdata", "state-1")
	checkTheSpin(t, dir)
	history := incident.New("default", must(state.Read(dir))["default"])
	apps := must(history.Record().Applications(t.Context(), record.ApplicationQuery{Limit: 100}))
	apps = slices.DeleteFunc(apps, func(a record.Application) bool { return a.Waited() == 0 })
	if events := listed[record.Event](t, history, record.EntryFilter{}); len(apps) == 0 || len(events) < 2 {
		t.Errorf("%v, %v", apps, events)
	}
}

// checkFailoverAndRestartEvents wants one event in the history for the failover, and one for the restart.
func checkFailoverAndRestartEvents(t *testing.T, r replayed) {
	history := incident.New("", nil)
	for _, s := range r.snapshots {
		history.Observe(s)
	}
	events := listed[record.Event](t, history, record.EntryFilter{})
	events = slices.DeleteFunc(events, func(e record.Event) bool { return e.Kind != record.Failover && e.Kind != record.Restart })
	if len(events) != 2 || events[1].Kind != "failover" {
		t.Errorf("%+v", events)
	}
}

// checkQueueEvents expects that settings change only in a scenario that changes them. The FairScheduler's created queues come and go.
func checkQueueEvents(t *testing.T, r replayed) {
	changesSettings := regexp.MustCompile(`(?m)^(try )?(refresh|apply|set-queue|set-user)\b`)
	if changesSettings.Match(must(os.ReadFile(lab.Path("e2e", "scenarios", r.scenario.Name+".lab")))) {
		return
	}
	history := incident.New("", nil)
	for _, s := range r.snapshots {
		history.Observe(s)
	}
	for _, event := range listed[record.Event](t, history, record.EntryFilter{Kind: record.QueuesChanged}) {
		if summary := event.Summary.String(); strings.Contains(summary, " from ") || strings.Contains(summary, " is now ") {
			t.Error(summary)
		}
	}
}

func TestAJobThatDeadNodesDelayedIsLinkedToTheirIncidentsOnly(t *testing.T) {
	t.Parallel()
	history := incident.New("", nil)
	r := playScenario(t, must(lab.Scenarios("nodes-lost-busy"))[0], "3.4.1", collectors.Options{})
	deadlock := finding.Deadlock.New(finding.Finding{Queue: "root.other", Applications: []string{"application_1_9999"}})
	for _, s := range r.snapshots {
		withDeadlock := *s
		withDeadlock.Findings = append(slices.Clone(s.Findings), deadlock)
		history.Observe(&withDeadlock)
	}
	apps := must(r.record.Applications(t.Context(), record.ApplicationQuery{Limit: 100}))
	var lost []string
	for _, i := range must(history.Touched(t.Context(), apps[0])) {
		switch i.Kind {
		case finding.NodeLost.Name:
			lost = append(lost, i.Node)
		case finding.Deadlock.Name:
			t.Errorf("it is linked to %+v", i)
		}
	}
	if slices.Sort(lost); !slices.Equal(lost, []string{"n3.lab", "n4.lab", "n5.lab"}) {
		t.Errorf("%+v is linked to the lost nodes %v", apps[0], lost)
	}
}
