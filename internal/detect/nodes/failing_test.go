package nodes

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/detect"
	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/yarn"
)

func TestFailingAMs(t *testing.T) {
	noJava, crash := yarn.Exit{Code: 127, Cause: yarn.ExitFailed, PointsAtNode: true}, yarn.Exit{Code: 1, Cause: yarn.ExitFailed}
	preempted := yarn.Exit{Code: -102, Cause: yarn.ExitByYARN}
	skewed := yarn.Exit{Code: yarn.Unknown(), Cause: yarn.ExitFailed, LaunchFailed: true, PointsAtNode: true}
	const found, suspected = "node_failing_containers failed n1", "node_failing_containers suspected failed n1"
	for name, c := range map[string]struct {
		exit yarn.Exit
		// apps has the hosts of each one's failed AMs. Its next one runs on n4.
		apps  []string
		other func(*detecttest.App)
		want  string
	}{
		"two AMs find no Java":          {noJava, []string{"n1", "n1 n1"}, nil, found},
		"one does":                      {noJava, []string{"n1 n1"}, nil, ""},
		"and another job avoids it":     {noJava, []string{"n1"}, func(a *detecttest.App) { a.Blacklist = []string{"n1"} }, suspected},
		"two AMs meet a wrong clock":    {skewed, []string{"n1", "n1"}, nil, found},
		"a blacklist alone":             {noJava, nil, func(a *detecttest.App) { a.Blacklist = []string{"n1"} }, ""},
		"jobs find no Java anywhere":    {noJava, []string{"n1 n2", "n2 n1", "n3 n1"}, nil, ""},
		"an AM has worked there since":  {noJava, []string{"n1", "n1"}, func(a *detecttest.App) { a.AM.Host = "n1"; a.Started += 9 }, ""},
		"an old AM still runs there":    {noJava, []string{"n1", "n1"}, func(a *detecttest.App) { a.AM.Host = "n1"; a.Started -= 9 }, found},
		"many crash only there":         {crash, []string{"n1", "n1", "n1", "n1"}, nil, suspected},
		"many crash on every node":      {crash, []string{"n1", "n1", "n1", "n1", "n2", "n2", "n3"}, nil, ""},
		"many are preempted only there": {preempted, []string{"n1", "n1", "n1", "n1"}, nil, ""},
	} {
		w := pulsing(4, time.Second)
		for i, hosts := range c.apps {
			app := w.AddApp(fmt.Sprint("application_1_", i))
			for j, host := range strings.Fields(hosts) {
				attempt := yarn.Attempt{ID: fmt.Sprint("appattempt_1_", i, "_", j), Host: host, Finished: yarn.Seconds(detecttest.Start)}
				app.Attempts, app.Exit, app.AM = append(app.Attempts, attempt), c.exit, yarn.AM{Host: "n4", Attempt: j + 2}
			}
		}
		if other := w.AddApp("other"); c.other != nil {
			c.other(other)
		}
		r := detecttest.New(w, Failing)
		if got := r.Poll(3).Found(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
		if got := r.Poll(40).Found(); got != "" || r.Asked["attempts"] != len(c.apps) {
			t.Errorf("%s: ten minutes later %q, after %v", name, got, r.Asked)
		}
	}
}

func TestOneUsersOwnJavaBlamesNoNode(t *testing.T) {
	for hosts, want := range map[string]string{"n1 n1 n2 n2 n3 n3": "", "n1 n1": "node_failing_containers suspected failed n1"} {
		w := pulsing(4, time.Second)
		for i, host := range strings.Fields(hosts) {
			app := w.AddApp(fmt.Sprint("application_1_", i))
			app.Attempts = []yarn.Attempt{{ID: fmt.Sprint("appattempt_1_", i, "_1"), Host: host, Finished: yarn.Seconds(detecttest.Start)}}
			app.State, app.Exit, app.AM = "accepted", yarn.Exit{Code: 127, Cause: yarn.ExitFailed, PointsAtNode: true}, yarn.AM{Attempt: 2}
		}
		if got := detecttest.New(w, Failing).Poll(3).Found(); got != want {
			t.Errorf("%s: got %q, want %q", hosts, got, want)
		}
	}
}

func TestAFailingNodeStandsThroughARestartAndAFailover(t *testing.T) {
	world := pulsing(4, time.Second)
	for i := range 2 {
		app := world.AddApp(fmt.Sprint("application_1_", i))
		app.Attempts = []yarn.Attempt{{ID: fmt.Sprint("appattempt_1_", i, "_1"), Host: "n1", Finished: yarn.Seconds(detecttest.Start)}}
		app.Exit = yarn.Exit{Code: 127, Cause: yarn.ExitFailed, PointsAtNode: true}
		app.AM = yarn.AM{Host: "n4", Attempt: 2}
	}
	w := newWatch(t, world, func() detect.Detector { return Failing })
	w.polls(3).wantWarnings("node_failing_containers n1")
	w.Apps = nil
	w.restart()
	w.polls(3).wantWarnings("node_failing_containers n1")
	w.failover()
	w.polls(3).wantWarnings("node_failing_containers n1")
	works := w.AddApp("works")
	works.AM.Host = "n1"
	works.Started += 60
	w.polls(1).wantWarnings()
}
