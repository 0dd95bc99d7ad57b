//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"example.com/yarn_exporter.git/collectors"
	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/exporter"
	"example.com/yarn_exporter.git/internal/auth"
	"example.com/yarn_exporter.git/internal/demo"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/incident"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/replay"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

const (
	sitePrefix = "/ops/yarn"
	// awkwardCluster has a long name, 2,000 queues, a stalled scheduler, and hostileText wherever its users can put it.
	awkwardCluster = "analytics-production-eu-west-1-blue-0042"
	markup         = "<img src=x onerror=alert(1)>"
	hostileText    = markup + "\u202e"
)

// site is a secured exporter behind a proxy. It shows the demo as the cluster "east", and the awkward cluster.
type site struct {
	// url is the front page's address for the browser, without the last slash. local is the same for other programs.
	url, local string
	// agent is the address of a node's agent.
	agent string
	east  *exporter.View
	// now is the snapshot of east that is on show.
	now *snapshot.Snapshot
	// isDown is set while the proxy cannot reach the exporter.
	isDown atomic.Bool
}

func startSite(t *testing.T) *site {
	s := &site{}
	show := func(options exporter.ViewOptions, shown *snapshot.Snapshot) *exporter.View {
		options.IsPrivate = func() bool { return !options.Node }
		view := exporter.NewView(options)
		go view.Run(t.Context())
		view.Publish(shown)
		return view
	}
	var east *incident.History
	east, s.now = playDemo(t, "east", demo.Skip, func(s snapshot.Snapshot) *snapshot.Snapshot { return &s })
	for _, changes := range demo.Past(time.Now()) {
		east.Record().Write(changes, nil)
	}
	if err := east.Flush(); err != nil {
		t.Fatal(err)
	}
	const inTheStall = 240 * time.Second
	awkward, stalled := playDemo(t, awkwardCluster, inTheStall, withHostileText)
	agent := playScenario(t, must(lab.Scenarios("real-memory"))[0], "3.4.1", collectors.Options{}).agents["n1.lab"]

	s.east = show(exporter.ViewOptions{Cluster: "east", History: east, Prices: demo.Prices()}, s.now)
	admins := auth.Admins{TokenFile: writeFile(t, "token", testToken)}
	handler := exporter.New(
		exporter.Options{RoutePrefix: sitePrefix, Admins: admins, Users: ownerSignIns()},
		s.east,
		show(exporter.ViewOptions{Cluster: awkwardCluster, History: awkward}, withManyQueues(*stalled)))
	agentView := show(exporter.ViewOptions{Node: true}, withHostileText(*agent.last()))
	agentServer := httptest.NewServer(exporter.New(exporter.Options{}, agentView))
	t.Cleanup(agentServer.Close)
	s.agent = agentServer.URL
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if s.isDown.Load() {
			http.Error(w, "a proxy's page", http.StatusBadGateway)
			return
		}
		handler.ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	s.local = server.URL + sitePrefix
	s.url = strings.Replace(s.local, "127.0.0.1", siteHost, 1)
	eventually(t, minute, "the site is ready", func() bool { return get(s.local+"/-/ready") != "" })
	return s
}

// playDemo plays the first part of the demo so that it ends now. It returns the history and the last snapshot.
func playDemo(
	t *testing.T, cluster string, length time.Duration, change func(snapshot.Snapshot) *snapshot.Snapshot,
) (history *incident.History, last *snapshot.Snapshot) {
	history = incident.New(cluster, nil)
	player := must(replay.NewPlayer(demo.Open(), rest.DefaultMaxReplyBytes))
	now := time.Now()
	history.Record().Write(record.Changes{Since: demo.StartOfPast(now), ReadUntil: now.Add(-length)}, nil)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	err := player.Play(ctx, now.Add(-length), collectors.Options{Record: history.Record()}, func(s *snapshot.Snapshot, _ bool) {
		if s.Taken.After(now) {
			stop()
			return
		}
		last = change(*s)
		history.Observe(last)
	})
	if err != nil && ctx.Err() == nil {
		t.Fatal(err)
	}
	if err := history.Flush(); err != nil {
		t.Fatal(err)
	}
	return history, last
}

// advance shows east a second later, after a change.
func (s *site) advance(change func(*snapshot.Snapshot)) {
	next := *s.now
	next.Taken = next.Taken.Add(time.Second)
	change(&next)
	s.now = &next
	s.east.Publish(s.now)
}

// first returns the first finding of a kind in east.
func (s *site) first(kind finding.Kind) finding.Finding { return s.now.Of(kind)[0] }

// withManyQueues adds queues with long names.
func withManyQueues(s snapshot.Snapshot) *snapshot.Snapshot {
	bulk, scheduler := *s.Bulk, *s.Bulk.Scheduler
	scheduler.Queues = slices.Clone(scheduler.Queues)
	for i := range 2000 {
		queue := scheduler.Queues[1]
		queue.Path, queue.Users = fmt.Sprintf("root.a_department_with_a_name_that_is_wider_than_a_phone.team_%d", i), []yarn.User{}
		scheduler.Queues = append(scheduler.Queues, queue)
	}
	s.Bulk, bulk.Scheduler, bulk.LastScheduler = &bulk, &scheduler, &scheduler
	return &s
}

// withHostileText puts markup wherever a cluster's users can.
func withHostileText(s snapshot.Snapshot) *snapshot.Snapshot {
	s.Findings = slices.Clone(s.Findings)
	for i, f := range s.Findings {
		s.Findings[i].Summary = finding.Say("%s%s", f.Summary, finding.Quote(hostileText))
		s.Findings[i].Evidence = append(slices.Clip(f.Evidence), finding.Unmarked(hostileText+strings.Repeat("x", 200)))
	}
	bulk := *s.Bulk
	if s.Bulk = &bulk; bulk.Applications != nil && bulk.Nodes != nil {
		bulk.Applications = &yarn.Applications{List: slices.Clone(bulk.Applications.List)}
		bulk.Restated = &yarn.Nodes{Hosts: slices.Clone(bulk.Nodes.Hosts)}
		for i := range bulk.Applications.List {
			bulk.Applications.List[i].Name, bulk.Applications.List[i].User = hostileText, `"`+hostileText
		}
		for i := range bulk.Restated.Hosts {
			bulk.Restated.Hosts[i].HealthReport, bulk.Restated.Hosts[i].Rack = hostileText, hostileText
		}
	}
	return &s
}
