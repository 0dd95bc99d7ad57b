package stall

import (
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/followup"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

var gib = detecttest.GiB

type world = detecttest.World

// threads has so many proposers and committers. The proposers move unless they are still.
func threads(proposers, committers int, still, paused bool) func(time.Time) *yarn.Threads {
	return func(now time.Time) *yarn.Threads {
		dump := &yarn.Threads{Committers: make([]yarn.Thread, committers), Sum: uint32(now.Unix())}
		if still {
			now = time.Time{}
		}
		for range proposers {
			dump.Proposers = append(dump.Proposers, yarn.Thread{Text: now.String(), Paused: paused})
		}
		return dump
	}
}

func unserved(change func(*finding.UnservedWork)) finding.Figures {
	work := finding.UnservedWork{Application: "x", Node: "n1:1", Since: detecttest.Start, UnchangedSince: detecttest.Start, Sure: true}
	if change != nil {
		change(&work)
	}
	return finding.Figures{Waits: &finding.Waits{Unserved: []finding.UnservedWork{work}}}
}

func visited(proposed string) finding.Figures {
	return unserved(func(w *finding.UnservedWork) {
		w.Visited, w.VisitedNode, w.Proposed = detecttest.Start.Add(20*time.Second), w.Node, proposed
	})
}

func poll(change func(*world), figures finding.Figures, polls int) *detecttest.Rig {
	w := detecttest.NewWorld(gib(8))
	w.AddNode(gib(8), gib(1))
	w.AddApp("x", gib(1))
	change(w)
	return detecttest.New(w, detecttest.Fixed(finding.Waiting, func(f *finding.Figures) { *f = figures }), Detector).Poll(polls)
}

func TestCauses(t *testing.T) {
	const allocating, mayBeAllocating = "scheduler_stalled not_allocating", "scheduler_stalled suspected not_allocating"
	release := func(w *world, version string) { w.Managers[0].Info.Version = version }
	rejecting := func(w *world) { w.Rejecting = true }
	hadoop2 := func(dump func(time.Time) *yarn.Threads) func(*world) {
		return func(w *world) { release(w, "2.10.2"); w.NotLooking, w.Threads = true, dump }
	}
	sure, none := unserved(nil), finding.Figures{Waits: &finding.Waits{}}
	unsure := unserved(func(w *finding.UnservedWork) { w.Sure = false })
	pastHeadroom := finding.Figures{Waits: &finding.Waits{AtQueueMax: true, PastHeadroom: "x"}}
	for name, c := range map[string]struct {
		change  func(*world)
		figures finding.Figures
		want    string
	}{
		"idle":                    {func(*world) {}, none, ""},
		"frozen":                  {func(w *world) { w.Frozen, w.NotLooking = true, true }, sure, "scheduler_stalled not_processing"},
		"no heartbeats to handle": {func(w *world) { w.NoHeartbeats = true }, none, ""},
		"spinning":                {func(w *world) { w.Frozen, w.Rejecting = true, true }, none, "scheduler_stalled commit_loop"},
		"frozen, and its lists hang": {
			func(w *world) { w.Frozen, w.Drop = true, func(c *yarn.Cluster) { c.Scheduler = nil } }, finding.Figures{},
			"scheduler_stalled not_processing; blind: scheduler_stalled",
		},

		"rejecting at a queue's maximum":    {rejecting, finding.Figures{Waits: &finding.Waits{AtQueueMax: true}}, ""},
		"rejecting in another's turn":       {rejecting, visited("other"), "scheduler_stalled rejecting"},
		"rejecting by a rule unknown to us": {rejecting, visited("x"), ""},
		"rejecting, and no visit is seen":   {rejecting, sure, "scheduler_stalled suspected rejecting"},
		"rejecting for a stuck reservation": {rejecting, finding.Figures{Waits: sure.Waits, ReservationMayBeStuck: true}, ""},
		"YARN-8513":                         {func(w *world) { rejecting(w); release(w, "3.3.6") }, pastHeadroom, "scheduler_stalled rejecting"},
		"its shape on a release without it": {rejecting, pastHeadroom, ""},

		"it looks, and refuses":              {func(*world) {}, sure, ""},
		"the FairScheduler always looks":     {func(w *world) { w.Fair, w.NotLooking = true, true }, sure, ""},
		"it visits no node":                  {func(w *world) { w.NotLooking = true }, sure, allocating},
		"it visits none, and work is unsure": {func(w *world) { w.NotLooking = true }, unsure, allocating},
		"it visits no dead node": {func(w *world) {
			w.NotLooking, w.Nodes[0].HealthReport = true, detecttest.Dead
			w.AddNode(gib(1), gib(1))
		}, unsure, ""},
		"probes are off":                      {func(w *world) { w.NoActivities = true }, sure, mayBeAllocating},
		"probes are off, and work is unsure":  {func(w *world) { w.NoActivities = true }, unsure, ""},
		"a pause of unknown length":           {func(w *world) { w.NotLooking, w.Assigned, w.Settings = true, 0, nil }, sure, mayBeAllocating},
		"Hadoop 2 without thread dumps":       {hadoop2(nil), sure, mayBeAllocating},
		"Hadoop 2 with threads that run":      {hadoop2(threads(2, 1, false, false)), sure, ""},
		"Hadoop 2 with threads that stand":    {hadoop2(threads(2, 1, true, false)), sure, allocating},
		"Hadoop 2 with threads that idle":     {hadoop2(threads(1, 1, false, true)), sure, allocating},
		"Hadoop 2 behind a cache":             {hadoop2(func(time.Time) *yarn.Threads { return threads(1, 1, false, false)(time.Time{}) }), sure, mayBeAllocating},
		"Hadoop 2 without proposers":          {hadoop2(threads(0, 1, false, false)), sure, allocating},
		"Hadoop 2 without a committer":        {hadoop2(threads(1, 0, false, false)), sure, allocating},
		"Hadoop 2 without threads of its own": {hadoop2(threads(0, 0, false, false)), sure, ""},
		"a pause as configured": {
			func(w *world) {
				w.NotLooking, w.Assigned, w.Settings["yarn.resourcemanager.work-preserving-recovery.scheduling-wait-ms"] = true, 0, "7200000"
			}, sure, "",
		},
	} {
		if got := poll(c.change, c.figures, 4).Found(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestADayOfUnexplainedWorkCostsLittle(t *testing.T) {
	yarntest.SkipIfShort(t)
	r := poll(func(w *world) { w.NotLooking, w.Threads = true, threads(1, 1, false, false) }, unserved(nil), 24*60*4)
	if dumps := r.Asked["threads"]; dumps == 0 || dumps > followup.DumpsPerDay || r.Asked["activities"] > followup.ActivitiesPerDay/2 {
		t.Errorf("asked %v", r.Asked)
	}
	if r = poll(func(*world) {}, unserved(nil), 24*60*4); r.Asked["threads"] > 0 || r.Asked["activities"] > 40 || r.Found() != "" {
		t.Errorf("a scheduler that looks was asked %v, and found %q", r.Asked, r.Found())
	}
}
