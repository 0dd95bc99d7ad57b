// Package e2e holds the exporter to what the lab really did: through recordings in every test run, and on live
// daemons with the build tag e2e.
package e2e

import (
	"os"
	"testing"

	"yarn_exporter/collectors"
	"yarn_exporter/e2e/lab"
	"yarn_exporter/internal/recording"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// replayed is a recording of a scenario, played through the collectors.
type replayed struct {
	scenario  lab.Scenario
	release   string
	timeline  lab.Timeline
	snapshots []*snapshot.Snapshot
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// eachRecording runs a subtest for every recording of the scenarios that match a glob.
func eachRecording(t *testing.T, glob string, options collectors.Options, test func(*testing.T, replayed)) {
	t.Helper()
	scenarios := must(lab.Scenarios(glob))
	if len(scenarios) == 0 {
		t.Fatalf("no scenario matches %s", glob)
	}
	for _, scenario := range scenarios {
		for _, release := range scenario.Releases {
			t.Run(scenario.Name+"/"+release, func(t *testing.T) { test(t, replay(t, scenario, release, options)) })
		}
	}
}

func replay(t *testing.T, scenario lab.Scenario, release string, options collectors.Options) replayed {
	t.Helper()
	file, err := os.Open(scenario.RecordingPath(release))
	if err != nil {
		t.Fatalf("%v: run make recordings", err)
	}
	defer file.Close()
	r := replayed{scenario: scenario, release: release, timeline: must(lab.LoadTimeline(scenario.TimelinePath(release)))}
	player := must(recording.NewPlayer(file, yarn.DefaultMaxReplyBytes))
	if err := player.Play(t.Context(), player.Header.Started, options, func(s *snapshot.Snapshot, _ bool) { r.snapshots = append(r.snapshots, s) }); err != nil {
		t.Fatal(err)
	}
	return r
}
