package waiting

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/scheduler"
	"example.com/yarn_exporter.git/internal/yarn"
)

// capped has root.a full at a quarter of the cluster.
func (s *scene) capped() {
	s.share.Max, s.share.MaxRatio, s.share.Guaranteed, s.share.Used = gib(4), 0.25, gib(2), gib(4)
	s.x.Hold(2, gib(4))
	s.Queues[1].UserLimitFactor = 10
}

// The lab proves that such values work. These cases hold which are given, and when none are.
func TestReasonsAndChanges(t *testing.T) {
	for name, c := range map[string]struct {
		change        func(*scene)
		reasons, want string
	}{
		"a maximum in percent": {func(*scene) {}, "queue_max", "root.a.maximum-capacity=38"},
		"a maximum as an amount": {
			func(s *scene) { s.share.ConfiguredMax, s.share.Absolute = gib(4), true }, "queue_max", "root.a.maximum-capacity=[memory=6144,vcores=6]",
		},
		"a queue that Hadoop made": {
			func(s *scene) { s.Queues[1].Creation = "dynamicLegacy" }, "queue_max", "root.leaf-queue-template.maximum-capacity=38",
		},
		"two limits": {
			func(s *scene) { s.Queues[1].UserLimitFactor = 1; s.userHas(4, 2) },
			"queue_max user_limit", "root.a.maximum-capacity=38 root.a.user-limit-factor=2.5",
		},
		"an older application takes the first room": {func(s *scene) { s.AddApp("a", gib(2)) }, "queue_max", "root.a.maximum-capacity=51"},
		"an older application takes all room":       {func(s *scene) { s.AddApp("a", gib(8), gib(8)) }, "queue_max", ""},
		"the cluster is full too":                   {func(s *scene) { s.free(1, 0) }, "partition_full queue_max", ""},
		"a second request has no node": {
			func(s *scene) {
				s.x.Wants = append(s.x.Wants, yarn.Request{Size: gib(1), Containers: 1, Partition: "gpu"})
			},
			"queue_max no_nodes", "root.a.maximum-capacity=38",
		},
		"the FairScheduler's root": {
			func(s *scene) { s.Fair, s.Queues[0].Shares[0].Max, s.Queues[0].Shares[0].Used = true, gib(4), gib(4) },
			"queue_max", "root.a:maxResources=6144 mb,6 vcores root:maxResources=6144 mb,6 vcores",
		},
	} {
		s := newScene()
		s.capped()
		c.change(s)
		f := s.wait()
		var got []string
		for _, change := range f.Changes {
			got = append(got, strings.TrimPrefix(change.Queue+":"+change.Property+"="+change.Value, ":"+scheduler.CapacityPrefix))
		}
		if strings.Join(f.Reasons, " ") != c.reasons || f.Reason != f.Reasons[0] || strings.Join(got, " ") != c.want {
			t.Errorf("%s: got %v and %q", name, f.Reasons, got)
		}
	}
}

func TestHoldersGoByUseAndReservation(t *testing.T) {
	s := newScene()
	s.free(1, 0)
	for i := range 4 {
		s.AddApp(fmt.Sprint("h", i)).Hold(2, gib(float64(1+i)))
	}
	s.Apps[1].Reserve(gib(5))
	want := finding.Holder{Application: "h0", User: "alice", Queue: "root.a", Memory: 1 << 30, VCores: 1, ReservedMemory: 5 << 30}
	if holders := s.wait().Holders; len(holders) != maxHolders || holders[0] != want || holders[1].Application != "h3" {
		t.Errorf("got %+v", holders)
	}
}

func TestDeadlock(t *testing.T) {
	for name, c := range map[string]struct {
		change func(s *scene, y *detecttest.App)
		want   string
	}{
		"AMs hold all":                     {func(*scene, *detecttest.App) {}, "[x y]"},
		"one has a task":                   {func(_ *scene, y *detecttest.App) { y.Containers = 2 }, ""},
		"one wants nothing":                {func(_ *scene, y *detecttest.App) { y.Wants, y.Pending = nil, gib(0) }, ""},
		"one is hidden":                    {func(_ *scene, y *detecttest.App) { y.Masked = true }, ""},
		"a smaller request fits":           {func(s *scene, _ *detecttest.App) { s.free(1, 0); s.x.Wants[0].Size = gib(1) }, ""},
		"it fits, but is behind the other": {func(s *scene, y *detecttest.App) { s.free(1, 0); y.Wants[0].Size = gib(1) }, "[x y]"},
		"one is alone in its queue":        {func(s *scene, _ *detecttest.App) { s.free(8, 0); s.capped(); s.x.Containers, s.Apps = 1, s.Apps[:1] }, "[x]"},
	} {
		s := newScene()
		s.free(0, 0)
		s.x.Hold(1, gib(8))
		c.change(s, s.AddApp("y", gib(2)).Hold(1, gib(8)))
		report, got := s.poll(4).Report, ""
		for _, f := range report.Of(finding.Deadlock) {
			got += fmt.Sprint(f.Applications)
		}
		if reason := report.Of(finding.Waiting)[0].Reason; got != c.want || (reason == finding.Deadlocked) != (got != "") {
			t.Errorf("%s: got %q, and the reason %s", name, got, reason)
		}
	}
}

func TestEachReasonHasItsOwnClock(t *testing.T) {
	s := newScene()
	s.accepted(yarn.OverQueueAMLimit)
	s.x.NeverRan, s.x.Started = true, yarn.Seconds(detecttest.Start.Add(-50*time.Minute))
	r := s.poll(1)
	if w := r.Figures.Waits.Queues[0]; w.Reason != finding.AMLimit || w.Longest != 50*time.Minute {
		t.Errorf("while it queues: %+v", w)
	}
	s.x.Launch, s.x.NeverRan = yarn.AwaitingRegistration, false
	if w := r.Poll(3).Figures.Waits.Queues[0]; w.Reason != finding.AMNotRegistered || w.Longest != 30*time.Second {
		t.Errorf("once it is launched: %+v", w)
	}
}

func TestADriftedCountOfReservationsExplainsNothing(t *testing.T) {
	s := newScene()
	s.Drop = func(c *yarn.Cluster) { c.Totals.Demand.ReservedContainers = 7 }
	if r := s.poll(4); r.Found() != "waiting unknown x" || !r.Figures.Waits.Unserved[0].Sure {
		t.Errorf("found %q, and %+v", r.Found(), r.Figures.Waits.Unserved)
	}
}

func TestAnAMIsNotTooLargeBecauseOfTheRequestThatBlocksIt(t *testing.T) {
	for name, c := range map[string]struct {
		blockerQueue, says string
		blockerWants       float64
	}{
		"in the same leaf": {blockerQueue: "root.a", blockerWants: 6, says: "it is behind big"},
		"in another leaf":  {blockerQueue: "root.b", blockerWants: 15.5, says: "left for root.b"},
	} {
		s := newScene()
		s.accepted(yarn.Activated)
		s.share.Max = gib(4)
		s.AddQueue("root.b", gib(15))
		s.AddApp("big", gib(c.blockerWants)).Queue = c.blockerQueue
		if wait := s.wait(); !strings.Contains(wait.Summary.String(), c.says) {
			t.Errorf("%s: %s", name, wait.Summary)
		}
		for _, f := range s.poll(3).Report.Of(finding.Deadlock) {
			t.Errorf("%s: %s", name, f.Summary)
		}
	}
}

func TestLimitsFromBeforeTheClusterGrewProveNoDeadlock(t *testing.T) {
	for name, stuck := range map[string]func(*scene){
		"an AM that is too large": func(s *scene) { s.accepted(yarn.Activated); s.share.Max = gib(1) },
		"AMs that fill a queue":   func(s *scene) { s.capped(); s.x.Containers = 1 },
	} {
		for sizeThen, want := range map[float64]int{16: 1, 15: 1, 4: 0, 0: 0} {
			s := newScene()
			stuck(s)
			s.Queues[0].Shares[0].PartitionMemory = gib(sizeThen).Memory
			if got := len(s.poll(4).Report.Of(finding.Deadlock)); got != want {
				t.Errorf("%s, with limits from %v GiB: %d findings, want %d", name, sizeThen, got, want)
			}
		}
	}
}
