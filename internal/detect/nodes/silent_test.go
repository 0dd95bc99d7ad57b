package nodes

import (
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

var gib = detecttest.GiB

// pulsing has so many nodes whose figures change at each period, unless they are dead.
func pulsing(nodes int, period time.Duration) *detecttest.World {
	w := detecttest.NewWorld(gib(8))
	for range nodes {
		w.AddNode(gib(8), gib(0)).Containers = 1
	}
	w.Pulse = func(_ *yarn.Node, now time.Time) float64 { return float64(now.Truncate(period).Unix()) }
	return w
}

func TestSilence(t *testing.T) {
	kill := func(nodes ...int) func(*detecttest.World) {
		return func(w *detecttest.World) {
			for _, i := range nodes {
				w.Nodes[i].HealthReport = detecttest.Dead
			}
		}
	}
	freeze := func(w *detecttest.World) {
		w.Pulse, w.Frozen = func(n *yarn.Node, _ time.Time) float64 { return n.Pulse }, true
	}
	for name, c := range map[string]struct {
		nodes  int
		change func(*detecttest.World)
		want   string
	}{
		"all live":                     {3, kill(), ""},
		"one dies":                     {3, kill(1), "node_silent n2"},
		"the only one dies":            {1, kill(0), "node_silent n1"},
		"all die":                      {3, kill(0, 1, 2), "node_silent"},
		"the ResourceManager is stuck": {3, freeze, "blind: node_silent"},
		"it returns on another port":   {3, func(w *detecttest.World) { kill(1)(w); w.AddNode(gib(8), gib(0)).Host = "n2" }, ""},
	} {
		w := pulsing(c.nodes, 3*time.Second)
		r := detecttest.New(w, States()).Poll(4)
		c.change(w)
		if got := r.Poll(3).Found(); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWhatWasNeverSeenToMoveIsABlindSpot(t *testing.T) {
	w := pulsing(2, 3*time.Second)
	w.Nodes[0].HealthReport, w.Nodes[0].Pulse = detecttest.Dead, 7
	r := detecttest.New(w, States()).Poll(5)
	if verdict, headline := r.Report.Verdict(); verdict != finding.Uncertain || !strings.HasSuffix(headline, ": n1") {
		t.Errorf("dead from the start: %s: %s", verdict, headline)
	}
	w.Pulse, w.Nodes[0].Pulse, w.Nodes[0].HealthReport = nil, 0, ""
	r = detecttest.New(w, States()).Poll(5)
	if verdict, _ := r.Report.Verdict(); verdict != finding.Healthy || r.Found() != "blind: node_silent" || r.Asked["single_nodes"] > 0 {
		t.Errorf("without figures: %s, %q, and %v", verdict, r.Found(), r.Asked)
	}
}

func TestALivingNodeIsNeverSilent(t *testing.T) {
	for _, period := range []time.Duration{3, 10, 20, 30, 45, 60, 100} {
		for seed := range uint64(3) {
			w := pulsing(10, 0)
			// An idle node: a fifth of its measurements give the commonest figures.
			w.Pulse = func(n *yarn.Node, now time.Time) float64 {
				offset := time.Duration(n.Host[1]) * 7 * time.Second
				draw := rand.New(rand.NewPCG(seed<<8|uint64(n.Host[1]), uint64(now.Add(offset).Truncate(period*time.Second).Unix())))
				if period == 3 && draw.IntN(5) == 0 {
					return 1
				}
				return 1 + draw.Float64()
			}
			r := detecttest.New(w, States())
			for range 120 {
				if r.Poll(1); len(r.Report.Findings) > 0 {
					t.Fatalf("measured every %d s, seed %d: %s at %v", period, seed, r.Found(), r.Now)
				}
			}
		}
	}
}

func TestManyDeadNodesCostFewRequests(t *testing.T) {
	yarntest.SkipIfShort(t)
	w := pulsing(300, 3*time.Second)
	r := detecttest.New(w, States()).Poll(4)
	for _, node := range w.Nodes[1:] {
		node.HealthReport = detecttest.Dead
	}
	if r.Poll(3); len(r.Report.Findings) != 299 {
		t.Errorf("found %d", len(r.Report.Findings))
	}
	if r.Poll(40); r.Asked["single_nodes"] > 10*maxDoubted {
		t.Errorf("asked %v", r.Asked)
	}
}

func TestNoRunningNodes(t *testing.T) {
	for name, c := range map[string]struct {
		state         string
		work          bool
		polls         int
		want, verdict string
	}{
		"scaled to zero":     {"shutdown", false, 9, "", finding.Healthy},
		"time to register":   {"new", true, 2, "", finding.Uncertain},
		"work and no node":   {"shutdown", true, 3, "no_running_nodes", finding.Warning},
		"all are unhealthy":  {"unhealthy", true, 3, "no_running_nodes", finding.Warning},
		"work, and one node": {"running", true, 9, "", finding.Healthy},
	} {
		w := pulsing(1, time.Second)
		if w.Nodes[0].State = c.state; c.work {
			w.AddApp("x", gib(1)).State = "accepted"
		}
		r := detecttest.New(w, None).Poll(c.polls)
		if verdict, _ := r.Report.Verdict(); r.Found() != c.want || verdict != c.verdict {
			t.Errorf("%s: got %q and %s", name, r.Found(), verdict)
		}
	}
}
