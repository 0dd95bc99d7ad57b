package collectors

import (
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/observe"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarntest"
)

func stalled(cause string) func(*snapshot.Snapshot) bool {
	return func(s *snapshot.Snapshot) bool {
		return len(s.Findings) > 0 && s.Findings[0].Cause == cause && s.Findings[0].Severity == finding.Critical
	}
}

func faultless(s *snapshot.Snapshot) bool {
	return !slices.ContainsFunc(s.Findings, func(f finding.Finding) bool { return f.Severity != finding.Info })
}

func want(rm *yarntest.Manager) *yarntest.App {
	const memory = 1024
	app := rm.AddApp(memory)
	app.Pending = memory
	return app
}

func stall(rm *yarntest.Manager, cause string) {
	if cause == "commit_loop" || cause == "not_processing" {
		rm.FrozenAt = time.Now()
	}
	if cause == "commit_loop" || cause == "rejecting" {
		rm.RejectingSince = time.Now()
	}
	rm.ThreadsEnded = cause == "not_allocating"
	if cause != "not_processing" {
		want(rm)
	}
}

func TestAnyStallIsFoundWithinAMinute(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			rm := yarntest.NewManager()
			rm.CachePeriod = time.Duration(rapid.SampledFrom([]int{1, 10}).Draw(t, "cache")) * time.Second
			unchecked := rapid.Bool().Draw(t, "no health check falls due")
			for range rapid.IntRange(1, 5).Draw(t, "nodes") {
				rm.AddNode(8192, 1024).Unchecked = unchecked
			}
			r := start(t, Options{}, rm)
			r.silent(rapid.IntRange(0, 60).Draw(t, "seconds of health"))
			cause := rapid.SampledFrom(finding.StallCauses()).Draw(t, "cause")
			r.Edit(func() { stall(rm, cause) })
			r.within(60, cause, stalled(cause))
			r.watch(70, func(s *snapshot.Snapshot) {
				if !stalled(cause)(s) {
					t.Fatalf("it did not last: %+v", s.Findings)
				}
			})
			r.Edit(func() {
				rm.FrozenAt, rm.RejectingSince, rm.Apps, rm.ThreadsEnded = time.Time{}, time.Time{}, nil, false
			})
			r.within(30, "cured", noFindings)
		})
	})
}

func TestNoHealthyClusterLooksStalled(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			rm := yarntest.NewManager()
			rm.CachePeriod = time.Duration(rapid.IntRange(1, 120).Draw(t, "cache")) * time.Second
			rm.Heartbeat = time.Duration(rapid.IntRange(1, 90).Draw(t, "heartbeat")) * time.Second
			for range rapid.IntRange(0, 3).Draw(t, "full nodes") {
				rm.AddNode(8192, 8192)
			}
			// In each case, work seems to fit or to wait, and a working scheduler would leave it so.
			switch rapid.SampledFrom([]string{"idle", "full", "reserved", "dead", "blacklisted", "streaming"}).Draw(t, "state") {
			case "full":
				rm.AddNode(8192, 8192) // Without any node, waiting work is a fault.
				want(rm)
			case "reserved":
				reserve(rm)
				want(rm)
			case "dead":
				rm.AddNode(8192, 0).Silent = true
				want(rm)
			case "blacklisted":
				want(rm).Blacklist = []string{rm.AddNode(8192, 0).Host}
			case "streaming":
				rm.AddNode(8192, 1024)
				want(rm)
				rm.PerSecond = 2
			}
			poll := time.Duration(rapid.SampledFrom([]int{2, 15, 15, 60}).Draw(t, "poll")) * time.Second
			start(t, Options{PollInterval: poll}, rm).watch(300, func(s *snapshot.Snapshot) {
				if !faultless(s) {
					t.Fatalf("false finding: %+v", s.Findings[0])
				}
			})
		})
	})
}

func TestNodesThatHaveAllDiedUnnoticedAreNoStall(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			rm := yarntest.NewManager()
			rm.CachePeriod = time.Duration(rapid.IntRange(1, 120).Draw(t, "cache")) * time.Second
			node := rm.AddNode(8192, 1024)
			node.Unchecked = true
			r := start(t, Options{}, rm)
			r.silent(rapid.IntRange(0, 130).Draw(t, "seconds of health"))
			r.Edit(func() { node.Silent = true; want(rm) })
			r.watch(300, func(s *snapshot.Snapshot) {
				if !faultless(s) {
					t.Fatalf("false finding: %+v", s.Findings[0])
				}
			})
		})
	})
}

func TestWorkThatIsListedTooRarelyIsNotCalledHealthy(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.AddNode(8192, 8192)
		rm.BulkDelay, rm.PerSecond = 3*time.Second, 2
		want(rm)
		s := start(t, Options{}, rm).watch(300, func(s *snapshot.Snapshot) {
			if verdict, headline := s.Verdict(); verdict == finding.Healthy && len(s.Findings) == 0 {
				t.Fatal(headline)
			}
		})
		if verdict, _ := s.Verdict(); verdict != finding.Healthy {
			t.Errorf("%s: %+v", verdict, s.Report)
		}
	})
}

func TestAMomentsWaitIsNoFindingAndCostsNoRequest(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.AddNode(8192, 8192)
		r := start(t, Options{}, rm)
		for range 20 {
			r.Edit(func() { want(rm) })
			r.silent(14)
			r.Edit(func() { rm.Apps[len(rm.Apps)-1].Pending = 0 })
		}
		if asked := r.Requests("/apps/"); len(asked) > 0 {
			t.Errorf("asked %v", asked[0])
		}
	})
}

func TestThousandsOfWaitersAreAllCountedWithinBounds(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.AddNode(8192, 8192)
		for range 2000 {
			want(rm)
		}
		r := start(t, Options{Application: "application_1_2000"}, rm)
		s := r.watch(61, nil)
		if most := mostWithin(r.Requests("/apps/"), 15*time.Second); most > 2*60+10 || len(r.Requests("/apps/application_1_2000")) == 0 {
			t.Errorf("%d requests in a poll, or none about the application in focus", most)
		}
		if root := s.Bulk.Waits.Queues[0]; len(s.Findings) != 101 || root.Applications != 2000 || root.Reason != "partition_full" {
			t.Errorf("%d findings; %+v", len(s.Findings), root)
		}
	})
}

func TestALostNodeIsStillLostAfterAnHour(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		node := rm.AddNode(8192, 1024)
		r := start(t, Options{}, rm)
		r.silent(20)
		r.Edit(func() { node.State = "LOST" })
		if s := r.watch(4500, nil); len(s.Findings) != 1 || s.Findings[0].Alert != "YarnNodeLost" || s.Findings[0].Node != node.Host {
			t.Errorf("%+v", s.Findings)
		}
	})
}

func TestWithoutJMXTheStallDetectorSaysHowToGrantIt(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.Overrides["/jmx"] = yarntest.Reply(403, "")
		s := start(t, Options{}, rm).silent(60)
		if verdict, _ := s.Verdict(); verdict != finding.Uncertain || len(s.Blindness()) != 1 || len(s.Blindness()[0].Disables) != 2 || s.BlindSpots[0].Remedy != observe.GrantJMX {
			t.Errorf("%s: %+v", verdict, s.BlindSpots)
		}
	})
}

func TestAnEmptyListOfNodesIsNotBelievedAgainstTheSummary(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.AddNode(8192, 1024)
		want(rm)
		rm.Overrides["/nodes"] = yarntest.Reply(200, `{"nodes":{}}`)
		s := start(t, Options{}, rm).silent(60)
		if verdict, headline := s.Verdict(); verdict != finding.Uncertain || s.Bulk.Nodes != nil {
			t.Errorf("%s: %s", verdict, headline)
		}
	})
}

func TestAForgottenApplicationInFocusFailsNoSource(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.AddNode(8192, 0)
		r := start(t, Options{Application: "application_1_7"}, rm)
		if source := sourceOf(r.watch(61, nil), "application_details"); source.Requests == 0 || source.LastErr != nil {
			t.Errorf("%d requests, and the error %v", source.Requests, source.LastErr)
		}
	})
}
