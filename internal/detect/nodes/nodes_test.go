package nodes

import (
	"strings"
	"testing"
	"time"

	"yarn_exporter/internal/detect/detecttest"
	"yarn_exporter/internal/observe"
)

func TestStates(t *testing.T) {
	for _, c := range []struct {
		state     string
		silentFor time.Duration
		polls     int
		want      string
	}{
		{"running", 0, 1, ""},
		{"decommissioned", 0, 1, ""},
		{"unhealthy", 0, 300, "node_unhealthy n1"},
		{"lost", 10 * time.Minute, 1, "node_lost n1"},
		{"lost", 10 * time.Minute, 241, ""},
		{"lost", 2 * time.Hour, 1, ""},
	} {
		world := detecttest.NewWorld(detecttest.GiB(8))
		node := world.AddNode(detecttest.GiB(8), detecttest.GiB(0))
		node.State, node.LastHealthUpdate = c.state, observe.Seconds(detecttest.Start.Add(-c.silentFor))
		if got := detecttest.New(world, Detector).Poll(c.polls).Found(); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestOnlyAReportOnDisksBlamesTheDisks(t *testing.T) {
	for report, want := range map[string]string{"1/1 local-dirs are bad: /data": "disks", "ERROR ntp is off": "health script"} {
		if got := remedyFor(report); !strings.Contains(got, want) || want != "disks" && strings.Contains(got, "disk") {
			t.Errorf("%s: %s", report, got)
		}
	}
}
