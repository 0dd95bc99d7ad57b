package collectors

import (
	"fmt"
	"net/http"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// reserve gives a new application a healthy reservation on a new node.
func reserve(rm *yarntest.Manager) (*yarntest.App, *yarntest.Node) {
	app, node := rm.AddApp(6144), rm.AddNode(8192, 5120)
	node.ReservedBy = app
	return app, node
}

// detectorsOnly returns options for long tests of a detector. They leave out the replies that only the metrics need.
func detectorsOnly() Options { return Options{Collectors: onlyCollectors(snapshot.Findings)} }

func stick(app *yarntest.App, node *yarntest.Node) {
	app.Blacklist, node.Used, node.Containers = append(app.Blacklist, node.Host), 0, 0
}

func only(confidence string, app *yarntest.App, node *yarntest.Node) func(*snapshot.Snapshot) bool {
	return func(s *snapshot.Snapshot) bool {
		return len(s.Findings) == 1 && s.Findings[0].Confidence == confidence && s.Findings[0].Application == app.ID && s.Findings[0].Node == node.Host
	}
}

func TestAnyStuckReservationIsFoundAndNothingElse(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			rm := yarntest.NewManager()
			label := rapid.SampledFrom([]string{"", "gpu"})
			// Healthy holders, whose blacklists are beside the point.
			for range rapid.IntRange(0, 8).Draw(t, "bystanders") {
				app, node := reserve(rm)
				other := rm.AddNode(8192, rapid.SampledFrom([]int{0, 8192}).Draw(t, "use of the blacklisted node"))
				node.Label, other.Label = label.Draw(t, "label"), label.Draw(t, "label")
				other.Silent = rapid.IntRange(0, 9).Draw(t, "silent") == 0 && other.Used > 0
				app.Blacklist = []string{other.Host, "gone.test"}
			}
			app, node := reserve(rm)
			node.Label, node.Rack = label.Draw(t, "label"), "/r7"
			for range rapid.IntRange(0, 5).Draw(t, "rack mates") {
				mate := rm.AddNode(8192, rapid.SampledFrom([]int{0, 4096}).Draw(t, "use of the mate"))
				mate.Rack, mate.Label = node.Rack, node.Label
			}
			r := start(t, Options{}, rm)
			r.silent(rapid.IntRange(60, 200).Draw(t, "seconds of health"))

			r.Edit(func() {
				stick(app, node)
				app.Blacklist = []string{rapid.SampledFrom([]string{node.Host, node.Rack}).Draw(t, "entry")}
			})
			found := r.within(60, "found", only(finding.Confirmed, app, node)).Findings[0]
			if found.Queue != "root.default" || found.User != "alice" {
				t.Fatalf("%+v", found)
			}
			progress := rapid.Bool().Draw(t, "progress elsewhere")
			r.watch(rapid.IntRange(0, 120).Draw(t, "seconds of fault"), func(s *snapshot.Snapshot) {
				if !only(finding.Confirmed, app, node)(s) || s.Findings[0].Since != found.Since {
					t.Fatalf("the finding did not last: %+v", s.Findings)
				}
				if progress {
					r.Edit(func() { app.Used += 1024 })
				}
			})

			cures := []func(){
				func() { app.Blacklist = nil },
				func() { node.ReservedBy = nil },
				func() { node.ReservedBy, rm.Apps = nil, rm.Apps[:len(rm.Apps)-1] },
				func() { rm.Nodes = slices.DeleteFunc(rm.Nodes, func(n *yarntest.Node) bool { return n == node }) },
				func() { node.ReservedBy, node.Containers, rm.AddNode(8192, 5120).ReservedBy = nil, 1, app },
			}
			r.Edit(cures[rapid.IntRange(0, len(cures)-1).Draw(t, "cure")])
			r.within(60, "cured", noFindings)
			r.silent(60)
			if most := mostWithin(r.Requests("/activities"), time.Minute); most > 20 {
				t.Fatalf("%d requests for activities in a minute", most)
			}
		})
	})
}

func TestAProbeFromBeforeTheFixDoesNotBringTheFindingBack(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	for seconds := 90; seconds < 150; seconds++ { // One of them is between the requests of a probe, and just before a list.
		synctest.Test(t, func(t *testing.T) {
			rm := yarntest.NewManager()
			app, node := reserve(rm)
			r := start(t, detectorsOnly(), rm)
			r.silent(60)
			r.Edit(func() { stick(app, node) })
			r.within(60, "found", only(finding.Confirmed, app, node))
			r.watch(seconds, func(*snapshot.Snapshot) { r.Edit(func() { app.Used += 1024 }) })
			r.Edit(func() { node.ReservedBy, node.Containers, rm.AddNode(8192, 5120).ReservedBy = nil, 1, app })
			r.within(60, "fixed", noFindings)
			r.silent(30)
		})
	}
}

func TestProbesWithoutAResultBackOffOnBusyNodes(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.NoActivities = true
		app, _ := reserve(rm)
		busy := []*yarntest.Node{rm.AddNode(1<<20, 0), rm.AddNode(1<<20, 0), rm.AddNode(1<<20, 0)}
		app.Blacklist = []string{busy[0].Host, busy[1].Host, busy[2].Host}
		r := start(t, detectorsOnly(), rm)
		for range 120 {
			r.watch(30, nil)
			r.Edit(func() {
				for _, node := range busy {
					node.Containers++
				}
			})
		}
		if asked := len(r.Requests("/activities")); asked == 0 || asked > 100 {
			t.Errorf("%d requests for activities in an hour", asked)
		}
	})
}

func TestTheCureOfOneOfTwoReservationsIsSeen(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		app, node := reserve(rm)
		rm.AddNode(8192, 5120).ReservedBy = app
		stick(app, node)
		r := start(t, detectorsOnly(), rm)
		r.within(60, "found", only(finding.Confirmed, app, node))
		r.watch(3600, nil)
		r.Edit(func() { node.ReservedBy = nil })
		r.within(60, "cured", noFindings)
	})
}

func TestWithoutReservationsNoApplicationIsAskedAbout(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.AddApp(1024).Blacklist = []string{rm.AddNode(8192, 0).Host}
		r := start(t, Options{}, rm)
		r.silent(300)
		if asked := append(r.Requests("/apps/"), r.Requests("/activities")...); len(asked) > 0 {
			t.Errorf("asked %v", asked[0])
		}
	})
}

func TestThousandsOfHoldersTakeTurns(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		for range 2000 {
			reserve(rm)
		}
		app, node := reserve(rm)
		stick(app, node)
		r := start(t, detectorsOnly(), rm)
		r.within(20*15, "found", only(finding.Confirmed, app, node))
		asked := map[string]bool{}
		for _, request := range r.Requests("/appattempts") {
			asked[request.URI] = true
		}
		if most := mostWithin(r.Requests("/apps/"), 15*time.Second); most > 120+10 || len(asked) != len(rm.Apps) {
			t.Errorf("%d requests in a poll; %d holders had a turn", most, len(asked))
		}
		r.Edit(func() { app.Blacklist = nil })
		r.within(60, "cured", noFindings)
	})
}

func TestWithoutActivitiesItStaysASuspicion(t *testing.T) {
	t.Parallel()
	for name, disable := range map[string]func(*Options, *yarntest.Manager){
		"switched off":   func(o *Options, _ *yarntest.Manager) { o.NoActivities = true },
		"refused":        func(_ *Options, m *yarntest.Manager) { m.Overrides["/activities"] = yarntest.Reply(403, "") },
		"never recorded": func(_ *Options, m *yarntest.Manager) { m.NoActivities = true },
	} {
		inBubble(t, name, func(t *testing.T) {
			rm, options := yarntest.NewManager(), Options{}
			disable(&options, rm)
			idle := rm.AddNode(8192, 0)
			r := start(t, options, rm)
			r.silent(20)
			var app *yarntest.App
			var node *yarntest.Node
			// A node that stood idle while the reservation was made cannot be the reserved one.
			r.Edit(func() { app, node = reserve(rm); app.Blacklist = []string{idle.Host} })
			r.silent(120)
			r.Edit(func() { stick(app, node); idle.Used, idle.Containers = 8192, 1 })
			s := r.within(60, "suspected", only(finding.Suspected, app, node))
			if s.Findings[0].Severity != finding.Warning || !blind(finding.ReservationConfirmation)(s) {
				t.Errorf("%+v", s.Report)
			}
			if options.NoActivities && len(r.Requests("/activities")) > 0 {
				t.Error("activities were asked for")
			}
			r.Edit(func() { app.Blacklist = nil })
			r.within(60, "cured", noFindings)
		})
	}
}

func TestAVisitFromBeforeTheSuspicionIsRejected(t *testing.T) {
	t.Parallel()
	for name, stamp := range map[string]string{"3.x": `"timestamp":946684000000`, "2.x": `"timeStamp":"Sat Jan 01 09:00:00 CST 2000"`} {
		inBubble(t, name, func(t *testing.T) {
			rm := yarntest.NewManager()
			app, _ := reserve(rm)
			app.Blacklist = []string{rm.AddNode(8192, 8192).Host}
			rm.Overrides["/activities"] = yarntest.Reply(200, fmt.Sprintf(
				`{%s,"allocations":{"finalAllocationState":"DEFAULT","root":{"name":%q,"diagnostic":"Node is blacklisted"}}}`, stamp, app.ID))
			r := start(t, Options{}, rm)
			if r.silent(600); len(r.Requests("/activities")) == 0 {
				t.Error("activities were never asked for")
			}
		})
	}
}

func TestALastingVerdictCostsFewRequests(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		app, node := reserve(rm)
		stick(app, node)
		r := start(t, detectorsOnly(), rm)
		if s := r.watch(4*3600, nil); !only(finding.Confirmed, app, node)(s) || len(r.Requests("/activities")) > 12 {
			t.Errorf("%d requests in four hours; %+v", len(r.Requests("/activities")), s.Findings)
		}
	})
}

func TestTheDailyBudgetHoldsAndKeepsRoomForLikelySuspects(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		bystander, _ := reserve(rm)
		bystander.Blacklist = []string{"/full"}
		for range 200 {
			rm.AddNode(8192, 8192).Rack = "/full"
		}
		app, node := reserve(rm)
		r := start(t, detectorsOnly(), rm)
		r.silent(2400)
		r.Edit(func() { stick(app, node) })
		r.within(60, "found after the long shots took their half", only(finding.Confirmed, app, node))

		r.Edit(func() {
			for range 200 {
				rm.AddNode(8192, 0).Rack = "/full"
			}
		})
		s := r.within(1800, "the budget runs out", blind(finding.ReservationConfirmation))
		r.watch(600, nil)
		requests := r.Requests("/activities")
		if len(requests) > 500 || mostWithin(requests, time.Minute) > 20 || s.Findings[0].Confidence != finding.Confirmed {
			t.Errorf("%d requests, %d in a minute; %+v", len(requests), mostWithin(requests, time.Minute), s.Findings[0])
		}
	})
}

func TestLargeActivitiesSpendTheBudgetSooner(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		const size = 256 << 10
		rm := yarntest.NewManager()
		app, _ := reserve(rm)
		app.Blacklist = []string{"/idle"}
		for range 100 {
			rm.AddNode(8192, 0).Rack = "/idle"
		}
		rm.Overrides["/activities"] = func(w http.ResponseWriter, r *http.Request) {
			yarntest.Reply(200, fmt.Sprintf(`{"timestamp":%d,"allocations":[{"root":{"name":"%*s"}}]}`, time.Now().UnixMilli(), size, ""))(w, r)
		}
		r := start(t, detectorsOnly(), rm)
		if s := r.watch(1200, nil); len(r.Requests("/activities"))*size > 9<<20 || !blind(finding.ReservationConfirmation)(s) {
			t.Errorf("%d requests; %+v", len(r.Requests("/activities")), s.BlindSpots)
		}
	})
}

func TestHiddenHoldersAreABlindSpot(t *testing.T) {
	t.Parallel()
	for name, hide := range map[string]func(*yarntest.Manager, *yarntest.App){
		"masked":   func(_ *yarntest.Manager, a *yarntest.App) { a.Masked = true },
		"filtered": func(_ *yarntest.Manager, a *yarntest.App) { a.Hidden = true },
		"refused":  func(m *yarntest.Manager, _ *yarntest.App) { m.Overrides["/appattempts"] = yarntest.Reply(403, "") },
	} {
		inBubble(t, name, func(t *testing.T) {
			rm := yarntest.NewManager()
			app, node := reserve(rm)
			stick(app, node)
			hide(rm, app)
			if s := start(t, Options{}, rm).silent(60); !blind(finding.ReservationStuck.Check())(s) {
				t.Errorf("%+v", s.Report)
			}
		})
	}
}

func TestAReservationAgesUntilItsHolderGainsAContainer(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		app, node := reserve(rm)
		node.Label = "gpu"
		rm.AddNode(8192, 5120).ReservedBy = app
		r := start(t, Options{}, rm)
		r.silent(601)
		r.Edit(func() { app.Used += 1024 })
		want := []finding.ReservationAge{
			{Queue: "root", Partition: "gpu", Age: 645 * time.Second},
			{Queue: "root.default", Partition: "gpu", Leaf: true, Age: 645 * time.Second},
			{Queue: "root", Partition: "_default", Age: 30 * time.Second},
			{Queue: "root.default", Partition: "_default", Leaf: true, Age: 30 * time.Second},
		}
		if got := r.silent(45).Bulk.ReservationAges; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	})
}

func TestAFullNodeThatJoinsALongBlacklistIsJudgedFirst(t *testing.T) {
	t.Parallel()
	for _, healthy := range []int{17, 31, 44, 70} {
		inBubble(t, fmt.Sprint(healthy), func(t *testing.T) {
			rm := yarntest.NewManager()
			for range 60 {
				rm.AddNode(8192, 0).Rack = "/idle"
			}
			app, node := reserve(rm)
			app.Blacklist = []string{"/idle"}
			r := start(t, Options{}, rm)
			r.silent(healthy)
			r.Edit(func() { app.Blacklist = []string{"/idle", node.Host} })
			r.within(60, "found", only(finding.Confirmed, app, node))
		})
	}
}

func TestSuspectsThatWaitForTheBudgetAreABlindSpot(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		for range 30 {
			rm.AddNode(8192, 0).Rack = "/idle"
		}
		app, _ := reserve(rm)
		app.Blacklist = []string{"/idle"}
		r := start(t, Options{}, rm)
		if !blind(finding.ReservationConfirmation)(r.silent(70)) || blind(finding.ReservationConfirmation)(r.silent(400)) {
			t.Error("want it blind until each has had its turn")
		}
	})
}

func TestAReservationTradedForAContainerIsSeenAfterLongProgress(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		app, node := reserve(rm)
		stick(app, node)
		r := start(t, Options{}, rm)
		for i := range 100 {
			r.Edit(func() { app.Used = 1024 + 1024*(i%3) })
			r.watch(15, nil)
		}
		r.within(1, "still found", only(finding.Confirmed, app, node))
		r.Edit(func() { node.ReservedBy, rm.AddNode(8192, 5120).ReservedBy, app.Used = nil, app, 3072+app.Ask })
		r.within(60, "cured", noFindings)
	})
}
