package main

import (
	"context"
	"encoding/json"
	"runtime/debug"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/yarn_exporter.git/collectors"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/incident"
	"example.com/yarn_exporter.git/internal/notes"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/state"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// playMinute makes the changes that a day has at one minute. Hadoop counts a node as lost ten minutes after it was switched off.
func playMinute(manager *yarntest.Manager, day []wave, members [][]*yarntest.Node, now time.Duration) {
	for i, w := range day {
		if now == w.joins {
			for range w.nodes {
				node := manager.AddNode(8192, 0)
				node.Pulses = true
				members[i] = append(members[i], node)
			}
		}
		for _, node := range members[i] {
			switch {
			case now == w.leaves:
				node.Silent = true
				node.State = map[string]string{shutDown: "SHUTDOWN", drainedByScript: "UNHEALTHY"}[w.how]
			case now == w.leaves+10*time.Minute && w.how != shutDown:
				node.State = "LOST"
			}
		}
	}
}

// A day is too long for the lab, so this one runs on the stand-in, with a simulated clock.
func TestADayOfAutoscalingStaysBounded(t *testing.T) {
	yarntest.SkipIfShort(t)
	const length, leastNames = 24 * time.Hour, 200
	// The test makes much garbage on a small heap, so the default setting would collect garbage all the time.
	defer debug.SetGCPercent(debug.SetGCPercent(1600))
	synctest.Test(t, func(t *testing.T) {
		manager := yarntest.NewManager()
		for range 3 {
			manager.AddNode(8192, 4096).Pulses = true
		}
		network := yarntest.NewNetwork(manager)
		book := notes.New()
		cluster, err := collectors.New(collectors.Options{URLs: []string{"rm1"}, Transport: network, Notes: book})
		if err != nil {
			t.Fatal(err)
		}
		dir := state.InMemory()
		defer dir.Close()
		history := incident.New("day", dir.Part("day"))
		latest := make(chan *snapshot.Snapshot)
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		defer running.Wait()
		defer stop()
		running.Go(func() {
			cluster.Run(ctx, func(s *snapshot.Snapshot) {
				history.Observe(s)
				select {
				case latest <- s:
				default:
				}
			})
		})

		day := drawDay(3)
		members := make([][]*yarntest.Node, len(day))
		began := time.Now()
		var s *snapshot.Snapshot
		mostNodes, mostFindings := 0, 0
		for now := time.Duration(0); now < length+2*time.Hour; now += time.Minute {
			time.Sleep(time.Until(began.Add(now)))
			network.Edit(func() { playMinute(manager, day, members, now) })
			s = <-latest
			mostFindings = max(mostFindings, len(s.Findings))
			if now%(10*time.Minute) == 0 {
				mostNodes = max(mostNodes, strings.Count(metricsOf(s), "\nyarn_node_info{"), len(s.Hosts))
			}
		}
		saved, _ := json.Marshal(book)
		page, err := record.ListEntries[record.Incident](ctx, record.EntryQuery{Limit: 100}, history.Record())
		if err != nil {
			t.Fatal(err)
		}
		incidents := page.Entries
		t.Logf("%d names: at most %d nodes with series and %d findings; %d incidents; %d bytes of notes",
			len(manager.Nodes), mostNodes, mostFindings, len(incidents), len(saved))
		if len(manager.Nodes) < leastNames || mostNodes > 80 || mostFindings > 40 || len(saved) > 40<<10 {
			t.Error("something grows with the names")
		}
		if len(incidents) != 1 || incidents[0].Kind != finding.NodesLeft.Name || incidents[0].Open() || incidents[0].SeenToEnd() {
			t.Errorf("the incidents are %+v", incidents)
		}
		if verdict, headline := s.Verdict(); verdict != finding.Healthy || len(s.Of(finding.NodesStillLost)) != 1 {
			t.Errorf("after the day: %s: %s; %+v", verdict, headline, s.Findings)
		}
	})
}
