package replay

import (
	"context"
	"io"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/yarn_exporter.git/collectors"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/recording"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/state"
	"example.com/yarn_exporter.git/internal/yarntest"
)

func TestWhatIsSavedAtAFindingReplaysAsThatFinding(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	faults := map[string]func(*yarntest.Manager){
		finding.ReservationStuck.Name: func(rm *yarntest.Manager) {
			app, node := rm.AddApp(6144), rm.AddNode(8192, 0)
			node.ReservedBy, app.Blacklist = app, []string{node.Host}
		},
		finding.SchedulerStalled.Name: func(rm *yarntest.Manager) { rm.FrozenAt, rm.AddApp(1024).Pending = time.Now(), 1024 },
	}
	for kind, begin := range faults {
		for _, c := range []struct {
			dir           string
			health, delay time.Duration
		}{{t.TempDir(), 20 * time.Second, 0}, {t.TempDir(), 8*time.Minute + 7*time.Second, 0}, {t.TempDir(), 11 * time.Minute, 3 * time.Second}} {
			var file []byte
			synctest.Test(t, func(t *testing.T) {
				rm := yarntest.NewManager()
				rm.AddNode(8192, 1024)
				rm.BulkDelay, rm.Down = c.delay, true // So the first list is off the beat.
				dir, _ := state.Open(state.Options{Path: c.dir})
				defer dir.Close()
				files, network := dir.Part(""), yarntest.NewNetwork(rm)
				flight := recording.NewFlight(files, recording.Header{URLs: []string{"http://rm1:8088"}}, network)
				cluster, _ := collectors.New(collectors.Options{URLs: []string{"rm1"}, Transport: flight})
				ctx, stop := context.WithTimeout(t.Context(), c.health+4*time.Minute)
				defer stop()
				var running sync.WaitGroup
				running.Go(func() { flight.Run(ctx) })
				time.AfterFunc(5*time.Second, func() { network.Edit(func() { rm.Down = false }) })
				time.AfterFunc(c.health, func() { network.Edit(func() { begin(rm) }) })
				name, segments := "", 0
				cluster.Run(ctx, func(s *snapshot.Snapshot) {
					if name == "" && slices.ContainsFunc(s.Findings, func(f finding.Finding) bool { return f.Kind == kind }) {
						name, segments = flight.Save(time.Now()), len(files.List(state.Flight))
					}
				})
				running.Wait()
				if segments == 0 || !slices.Contains(files.List(state.Recordings), name) {
					t.Fatalf("%q and its %d segments are not where the state directory looks for them", name, segments)
				}
				saved, err := files.Open(name)
				if err != nil || segments > 14 || len(files.List(state.Flight)) > 0 {
					t.Fatalf("%v, from %d segments", err, segments)
				}
				defer saved.Close()
				file, _ = io.ReadAll(saved)
			})
			s := playAll(t, file)
			if len(s.Findings) == 0 || s.Findings[0].Kind != kind || s.Findings[0].Severity != finding.Critical {
				t.Errorf("%s after %v: %+v", kind, c.health, s.Report)
			}
		}
	}
}
