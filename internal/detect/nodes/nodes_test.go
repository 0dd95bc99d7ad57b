package nodes

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/detect"
	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/notes"
	"example.com/yarn_exporter.git/internal/observe"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// watch is an exporter that can be restarted, on a cluster that can fail over.
type watch struct {
	*detecttest.Rig
	t         *testing.T
	detector  func() detect.Detector
	book      *notes.Book
	startedOn float64
}

func newWatch(t *testing.T, world *detecttest.World, detector func() detect.Detector) *watch {
	t.Helper()
	w := &watch{Rig: detecttest.New(world), t: t, detector: detector, book: notes.New()}
	w.startedOn = yarn.Seconds(detecttest.Start.Add(-30 * 24 * time.Hour))
	w.Managers[0].Info.StartedOn = w.startedOn
	w.restart()
	return w
}

// restart keeps only the notes, by way of their JSON form.
func (w *watch) restart() {
	saved, err := json.Marshal(w.book)
	w.book = notes.New()
	if err != nil || json.Unmarshal(saved, w.book) != nil {
		w.t.Fatalf("%v: %s", err, saved)
	}
	settings := observe.Settings{PollInterval: detecttest.PollInterval, CachePeriod: 10 * time.Second}
	w.Runner = detect.NewRunner(detect.Options{Settings: settings, Notes: w.book}, w.detector())
	w.Runner.Reset(w.startedOn)
}

func (w *watch) failover() {
	w.startedOn = yarn.Seconds(w.Now)
	w.Managers[0].Info.StartedOn = w.startedOn
	w.Runner.Reset(w.startedOn)
}

// after lets time pass without polls, and then polls once.
func (w *watch) after(d time.Duration) *watch {
	w.Now = w.Now.Add(d)
	w.Poll(1)
	return w
}

func (w *watch) polls(n int) *watch {
	w.Poll(n)
	return w
}

// wantWarnings takes lines such as "node_lost n1" and "nodes_left n2 n3".
func (w *watch) wantWarnings(want ...string) {
	w.t.Helper()
	var got []string
	for _, f := range w.Report.Findings {
		if f.Severity != finding.Info {
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s%s", f.Kind, f.Node, strings.Join(f.Nodes, " "))))
		}
	}
	if !slices.Equal(got, want) {
		w.t.Errorf("at %v the warnings are %q, want %q", w.Now.Sub(detecttest.Start), got, want)
	}
}

func (w *watch) wantStillLost(want ...string) {
	w.t.Helper()
	if found := w.Report.Of(finding.NodesStillLost); len(found) != 1 || !slices.Equal(found[0].Nodes, want) {
		w.t.Errorf("still lost: %+v, want %v", found, want)
	}
}

func (w *watch) wantLost(all, withContainers int) {
	w.t.Helper()
	if got := w.Figures.NodesOut.Lost; got != (finding.NodeCount{All: all, WithContainers: withContainers}) {
		w.t.Errorf("at %v the lost nodes count as %+v", w.Now.Sub(detecttest.Start), got)
	}
}

// watching has seen a cluster live for a minute. Its nodes never renew their health times.
func watching(t *testing.T, nodes int, containers float64) *watch {
	t.Helper()
	world := pulsing(nodes, 3*time.Second)
	for _, node := range world.Nodes {
		node.Containers = containers
		node.LastHealthUpdate = yarn.Seconds(detecttest.Start.Add(-5 * time.Hour))
	}
	return newWatch(t, world, States).polls(4)
}

func silence(nodes ...*yarn.Node) {
	for _, node := range nodes {
		node.HealthReport = detecttest.Dead
	}
}

func setState(state string, nodes ...*yarn.Node) {
	for _, node := range nodes {
		node.State = state
		node.Containers = 0
	}
}

func TestALostNodeStaysLost(t *testing.T) {
	w := watching(t, 3, 2)
	setState("lost", w.Nodes[0])
	w.polls(1).wantWarnings("node_lost n1")
	w.wantLost(1, 1)
	w.after(2 * time.Hour).wantWarnings("node_lost n1")
	w.wantLost(1, 0)
	w.restart()
	w.polls(1).wantWarnings("node_lost n1")
	w.Nodes = w.Nodes[1:]
	w.failover()
	w.after(20 * time.Hour).wantWarnings("node_lost n1")
	w.after(3 * time.Hour).wantWarnings()
	w.wantStillLost("n1")
}

func TestALossCountsAsHarmForAsLongAsWorkWaits(t *testing.T) {
	w := watching(t, 3, 2)
	setState("lost", w.Nodes[0])
	w.AddApp("waits", gib(1)).State = "accepted"
	w.polls(1).after(3*time.Hour).wantLost(1, 1)
	w.Apps = nil
	w.polls(1)
	w.AddApp("comes later", gib(1)).State = "accepted"
	w.polls(1).wantLost(1, 0)
}

func TestANodeThatIsBackOrReplacedClearsItsWarning(t *testing.T) {
	w := watching(t, 4, 2)
	setState("lost", w.Nodes[:3]...)
	w.polls(1)
	setState("running", w.Nodes[2])
	w.AddNode(gib(8), gib(0))
	w.polls(1).wantWarnings("node_lost n1", "node_lost n2")
	w.wantLost(1, 1)
	w.after(time.Hour).wantWarnings("node_lost n2")
	w.wantStillLost("n1")
}

func TestNodesThatLeftEmptyShareOneWarning(t *testing.T) {
	w := watching(t, 6, 0)
	silence(w.Nodes[:2]...)
	setState("unhealthy", w.Nodes[2])
	setState("shutdown", w.Nodes[3])
	w.polls(3).wantWarnings("nodes_left n1 n2 n3")
	// An asynchronous scheduler assigns a container to a dead node.
	w.Nodes[0].Containers = 1
	w.polls(1)
	setState("lost", w.Nodes[0])
	w.polls(1).wantWarnings("nodes_left n1 n2 n3")
	w.Nodes = w.Nodes[4:]
	w.failover()
	for range 5 {
		w.polls(1).wantWarnings("nodes_left n1 n2 n3")
	}
	w.wantLost(3, 0)
}

func TestAnAutoscalersNodesRaiseNothingButOthersStillDo(t *testing.T) {
	w := watching(t, 6, 0)
	setState("lost", w.Nodes[:3]...)
	w.polls(1)
	for range 4 {
		w.AddNode(gib(8), gib(0))
	}
	w.polls(1).after(2 * time.Hour).wantWarnings()
	setState("lost", w.Nodes[6])
	setState("unhealthy", w.Nodes[7])
	w.polls(1).wantWarnings()

	setState("lost", w.Nodes[3])
	setState("unhealthy", w.Nodes[8])
	w.Nodes[8].HealthReport = "1/1 local-dirs are bad"
	w.Nodes[9].Containers = 1
	w.polls(1)
	setState("lost", w.Nodes[9])
	w.polls(1).wantWarnings("node_lost n10", "nodes_left n4 n9")
	w.after(time.Hour).wantWarnings("node_lost n10", "nodes_left n4 n8 n9")
}

func TestNodesThatDoNotRegisterAfterAFailoverAreMissing(t *testing.T) {
	for _, exporterRestarts := range []bool{false, true} {
		w := watching(t, 4, 1)
		setState("decommissioning", w.Nodes[3])
		w.polls(1)
		all := w.Nodes
		w.Nodes = nil
		w.failover()
		if exporterRestarts {
			w.restart()
		}
		w.polls(2).wantWarnings()
		if !w.Report.Unsettled {
			t.Error("the cluster is called healthy before its nodes have registered")
		}
		w.Nodes = all[:1]
		w.polls(2).wantWarnings("nodes_missing n2 n3")
		w.restart()
		w.polls(1).wantWarnings("nodes_missing n2 n3")
		w.Nodes = all[:3]
		w.polls(1).wantWarnings()
	}
}

func TestANodeThatHadoopForgetsWithoutAFailoverIsNoFault(t *testing.T) {
	w := watching(t, 3, 1)
	w.Nodes = w.Nodes[1:]
	w.polls(5).wantWarnings()
	w.failover()
	w.polls(5).wantWarnings()
}

func TestSilentNodesStandThroughARestartUntilTheyAreHeard(t *testing.T) {
	for _, c := range []struct {
		containers float64
		dead       int
		want       []string
	}{
		{1, 2, []string{"node_silent n1", "node_silent n2"}},
		{0, 2, []string{"nodes_left n1 n2"}},
		{1, 3, []string{"node_silent n1 n2 n3"}},
		{0, 3, []string{"nodes_left n1 n2 n3"}},
	} {
		w := watching(t, 3, c.containers)
		silence(w.Nodes[:c.dead]...)
		w.polls(4).wantWarnings(c.want...)
		w.restart()
		for range 20 {
			w.polls(1).wantWarnings(c.want...)
		}
		w.restart()
		for _, node := range w.Nodes {
			node.HealthReport = ""
		}
		w.polls(1).wantWarnings()
	}
}

func TestNotesAreWrittenOnlyForNews(t *testing.T) {
	w := watching(t, 3, 1)
	silence(w.Nodes[0])
	w.polls(4)
	<-w.book.Changed()
	w.Nodes[1].Containers = 5
	w.polls(20)
	if len(w.book.Changed()) > 0 {
		t.Error("the notes have changed")
	}
}

func TestNodesThatWereOutBeforeTheWatchBegan(t *testing.T) {
	for _, c := range []struct {
		state, report string
		// checked is the age of the node's health time, and othersChecked that of a living node's.
		checked, othersChecked time.Duration
		want                   []string
	}{
		{"decommissioned", "", 0, 0, nil},
		{"unhealthy", "1/1 local-dirs are bad", 0, 0, []string{"node_unhealthy n1"}},
		{"unhealthy", "ERROR drained", 0, 0, []string{"nodes_left n1"}},
		{"lost", "", 10 * time.Minute, 0, []string{"nodes_left n1"}},
		{"lost", "", 48 * time.Hour, 0, nil},
		{"lost", "", 48 * time.Hour, 48 * time.Hour, []string{"nodes_left n1"}},
	} {
		world := pulsing(2, 3*time.Second)
		world.Nodes[0].State = c.state
		world.Nodes[0].HealthReport = c.report
		world.Nodes[0].LastHealthUpdate = yarn.Seconds(detecttest.Start.Add(-c.checked))
		world.Nodes[1].LastHealthUpdate = yarn.Seconds(detecttest.Start.Add(-c.othersChecked))
		newWatch(t, world, States).polls(1).wantWarnings(c.want...)
	}
}

func TestTheNotesDoNotGrowWithTheNames(t *testing.T) {
	yarntest.SkipIfShort(t)
	w := watching(t, 1, 0)
	for range 100 {
		for range 10 {
			w.AddNode(gib(8), gib(0))
		}
		w.polls(1)
		setState("lost", w.Nodes[1:]...)
		w.polls(1).after(time.Hour)
	}
	var saved roster
	if !w.book.Get(rosterNote, &saved) || len(saved.Hosts) > maxPastLosses+11 {
		t.Errorf("the notes have %d hosts", len(saved.Hosts))
	}
	w.restart()
	w.polls(1).wantWarnings()
}

func TestOnlyAReportOnDisksBlamesTheDisks(t *testing.T) {
	for report, want := range map[string]string{"1/1 local-dirs are bad: /data": "disks", "ERROR ntp is off": "health script"} {
		if got := unhealthyRemedy(report).String(); !strings.Contains(got, want) || want != "disks" && strings.Contains(got, "disk") {
			t.Errorf("%s: %s", report, got)
		}
	}
}

func TestBusyNodesThatGoWhileTheExporterIsStoppedHadContainers(t *testing.T) {
	for name, c := range map[string]struct {
		leave func(*watch)
		want  []string
	}{
		"lost":    {func(w *watch) { setState("lost", w.Nodes[:2]...) }, []string{"node_lost n1", "nodes_left n2"}},
		"missing": {func(w *watch) { w.Nodes = w.Nodes[2:]; w.failover() }, []string{"nodes_missing n1 n2"}},
	} {
		t.Run(name, func(t *testing.T) {
			w := watching(t, 3, 0)
			w.Nodes[0].Containers = 2
			w.polls(5)
			c.leave(w)
			w.restart()
			w.polls(4).wantWarnings(c.want...)
			w.wantLost(2, 1)
			for _, f := range w.Report.Findings {
				if evidence := fmt.Sprint(f.Evidence); strings.Contains(evidence, "0 containers") || strings.Contains(evidence, "ran 1 ") {
					t.Errorf("an unknown count is given as a number: %s", evidence)
				}
			}
		})
	}
}

func TestAnUnknownCountOfContainersIsNotZero(t *testing.T) {
	w := watching(t, 3, 2)
	w.Nodes[0].Containers = yarn.Unknown()
	w.polls(1)
	setState("lost", w.Nodes[0])
	w.polls(1).wantWarnings("node_lost n1")
}

func TestWhetherNodesAreBusyIsSavedOnceAMinuteAtMost(t *testing.T) {
	w := watching(t, 3, 0)
	<-w.book.Changed()
	writes := 0
	for poll := range 40 {
		w.Nodes[0].Containers = float64(poll % 3)
		w.polls(1)
		if len(w.book.Changed()) > 0 {
			<-w.book.Changed()
			writes++
		}
	}
	if writes == 0 || writes > 10 {
		t.Errorf("the notes were written %d times in ten minutes", writes)
	}
}

func TestANodeThatSeemsHealthyForAMomentKeepsItsLoss(t *testing.T) {
	for name, c := range map[string]struct {
		between func(*watch)
		keeps   bool
	}{
		"one list":              {func(*watch) {}, true},
		"the exporter restarts": {func(w *watch) { w.restart(); w.polls(1) }, true},
		"ten minutes":           {func(w *watch) { w.after(10 * time.Minute) }, false},
		"it works again":        {func(w *watch) { w.Nodes[0].Containers = 1; w.polls(1); w.Nodes[0].Containers = 0; w.polls(1) }, false},
	} {
		t.Run(name, func(t *testing.T) {
			w := watching(t, 3, 2)
			setState("unhealthy", w.Nodes[0])
			since := w.polls(2).Report.Findings[0].Since
			w.failover()
			setState("running", w.Nodes[0])
			c.between(w.polls(1))
			setState("unhealthy", w.Nodes[0])
			w.polls(1)
			f := w.Report.Of(finding.NodeUnhealthy)[0]
			if hasLoss := w.Figures.NodesOut.Unhealthy.WithContainers == 1; hasLoss != c.keeps || f.Since.Equal(since) != c.keeps {
				t.Errorf("counted as %+v since %v, and at first since %v", w.Figures.NodesOut.Unhealthy, f.Since, since)
			}
		})
	}
}
