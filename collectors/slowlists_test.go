package collectors

import (
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

const slowBulk = 3 * time.Second

// slowManager's four bulk replies stretch their interval to two minutes.
func slowManager() *yarntest.Manager {
	rm := yarntest.NewManager()
	rm.BulkDelay = slowBulk
	return rm
}

func wantStretched(t tester, s *snapshot.Snapshot) {
	if interval := sourceOf(s, "applications").Interval; interval < 2*time.Minute {
		t.Fatalf("the interval is %v", interval)
	}
}

func TestAStuckReservationIsFoundBetweenBulkPolls(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			rm := slowManager()
			for range rapid.SampledFrom([]int{0, 3, 200}).Draw(t, "healthy reservations") {
				reserve(rm)
			}
			app, node := rm.AddApp(6144), rm.AddNode(8192, 0)
			fill := func() { node.Used, node.Containers, node.ReservedBy = 5120, 2, app }
			r := start(t, Options{}, rm)
			wantStretched(t, r.silent(rapid.IntRange(35, 150).Draw(t, "seconds before the reservation")))
			r.Edit(fill)
			r.silent(rapid.IntRange(0, 40).Draw(t, "seconds of health"))
			r.Edit(func() { app.Blacklist = []string{node.Host} })
			r.within(60, "found", only(finding.Confirmed, app, node))
			r.watch(rapid.IntRange(0, 40).Draw(t, "seconds of fault"), func(s *snapshot.Snapshot) {
				if !only(finding.Confirmed, app, node)(s) {
					t.Fatalf("the finding did not last: %+v", s.Findings)
				}
			})
			r.Edit(rapid.SampledFrom([]func(){
				func() { app.Blacklist = nil }, func() { node.ReservedBy = nil }, func() { node.ReservedBy, app.Hidden = nil, true },
			}).Draw(t, "cure"))
			r.within(30, "cured", noFindings)
			if requests := len(r.Requests("/activities")); requests > 4 {
				t.Fatalf("%d requests for activities", requests)
			}
		})
	})
}

func TestAStallIsFoundBetweenBulkPolls(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			rm := slowManager()
			rm.AddNode(8192, 1024)
			r := start(t, Options{}, rm)
			wantStretched(t, r.silent(rapid.IntRange(35, 180).Draw(t, "seconds of health")))
			cause := rapid.SampledFrom(finding.StallCauses()).Draw(t, "cause")
			r.Edit(func() { stall(rm, cause) })
			r.within(60, cause, stalled(cause))
			r.Edit(func() { rm.FrozenAt, rm.RejectingSince, rm.Apps = time.Time{}, time.Time{}, nil })
			r.within(60, "cured", faultless)
		})
	})
}

func TestExtraListsStayWithinTheShare(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := slowManager()
		rm.AddNode(8192, 8192)
		app := want(rm)
		r := start(t, Options{}, rm)
		// Work keeps coming to a full cluster and giving up, and each time it might be a stall.
		const rounds = 60
		for range rounds {
			for _, pending := range []int{0, 1024} {
				r.Edit(func() { app.Pending = pending })
				if !faultless(r.watch(60, nil)) {
					t.Fatal("a false finding")
				}
			}
		}
		bulk := slices.DeleteFunc(r.Requests(""), func(r yarntest.Request) bool { return !yarntest.IsBulk(r.URI) })
		// The start, and the last extra lists, are yet to be made up for.
		if share := float64(len(bulk)-2*4-3*3) * slowBulk.Seconds() / (rounds * 120); share > wholeShare || mostWithin(r.Requests("/apps?states")[2:], time.Minute) < 3 {
			t.Errorf("the share is %.3f, or there were no extra lists", share)
		}
	})
}

func finds(kind finding.Kind) func(*snapshot.Snapshot) bool {
	return func(s *snapshot.Snapshot) bool { return len(s.Of(kind)) == 1 }
}

func TestNodesAndJobsAreWatchedBetweenBulkPolls(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			rm := slowManager()
			rm.PerSecond = 2
			rm.AddNode(8192, 8192)
			node := rm.AddNode(8192, 8192)
			r := start(t, Options{}, rm)
			wantStretched(t, r.silent(rapid.IntRange(35, 180).Draw(t, "seconds of health")))
			switch fault := rapid.SampledFrom([]string{"UNHEALTHY", "LOST", "job"}).Draw(t, "fault"); fault {
			case "job":
				r.Edit(func() { app := want(rm); app.Used, app.Accepted = 0, time.Now() })
				if s := r.within(60, fault, finds(finding.Waiting)); s.Findings[0].Reason != finding.PartitionFull {
					t.Fatalf("%+v", s.Findings)
				}
				r.Edit(func() { rm.Apps = nil })
			default:
				r.Edit(func() { node.State = fault })
				s := r.within(30, fault, finds(map[string]finding.Kind{"UNHEALTHY": finding.NodeUnhealthy, "LOST": finding.NodeLost}[fault]))
				if !slices.ContainsFunc(s.Bulk.LatestNodes().Hosts, func(n yarn.Node) bool { return n.State == strings.ToLower(fault) }) {
					t.Fatal("the metrics do not show it")
				}
				r.Edit(func() { node.State = "" })
			}
			r.within(30, "cured", noFindings)
		})
	})
}

func TestASilentNodeOfALargeClusterIsNamedWithinAMinute(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	for _, health := range []int{66, 81, 102} {
		synctest.Test(t, func(t *testing.T) {
			rm := yarntest.NewManager()
			for range 3 * listedPerPoll {
				node := rm.AddNode(8192, 0)
				node.Pulses, node.Unchecked = true, true
			}
			r := start(t, Options{}, rm)
			if interval := sourceOf(r.silent(health), "nodes").Interval; interval != time.Minute {
				t.Fatalf("the interval is %v", interval)
			}
			r.Edit(func() { rm.Nodes[7].Silent = true })
			r.within(60, "found", finds(finding.NodeSilent))
		})
	}
}

func TestTheRequestsOfAHundredWaitingJobsAreReadWithinTwoMinutes(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := slowManager()
		rm.PerSecond = 2
		rm.AddNode(8192, 8192)
		for range 100 {
			want(rm)
		}
		r := start(t, Options{}, rm)
		r.watch(120, nil)
		for _, app := range rm.Apps {
			if !slices.ContainsFunc(r.Requests(app.ID), func(r yarntest.Request) bool { return strings.HasSuffix(r.URI, app.ID) }) {
				t.Fatalf("%s has not been read", app.ID)
			}
		}
	})
}
