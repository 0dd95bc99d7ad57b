package exporter

import (
	"archive/zip"
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/yarn_exporter.git/collectors"
	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarntest"
)

type entriesReply struct {
	Incidents []struct {
		Cluster string
		record.Incident
	}
	Events []struct {
		Cluster string
		record.Event
	}
	Next    string
	Omitted int `json:"omitted_incidents"`
}

func getEntries(t *testing.T, s *Server, path string) (reply entriesReply) {
	t.Helper()
	w := request(s, path, "")
	if err := json.Unmarshal(w.Body.Bytes(), &reply); err != nil || w.Code != http.StatusOK {
		t.Fatalf("%s: %d, %.200s", path, w.Code, w.Body)
	}
	return reply
}

// withIncidents returns a server with two clusters, which share the given number of incidents and as many events.
// Three of each begin in every minute of 2026, the incident "0" is open, and the newest hundred are not committed.
func withIncidents(t *testing.T, count int) (*Server, []*View) {
	views := []*View{newTestView(t, ViewOptions{Cluster: "east"}), newTestView(t, ViewOptions{Cluster: "west"})}
	for number := range count {
		since := time.Date(2026, 1, 1, 0, number/3, 0, 0, time.UTC)
		f := finding.NodeLost.New(finding.Finding{Since: since, Node: fmt.Sprint("n", number), Summary: finding.Say("fault %d", number)})
		if number%10 == 5 {
			f = finding.ReservationStuck.New(finding.Finding{Since: since, Application: fmt.Sprint("app", number), Queue: "root.a"})
		}
		i := record.Incident{ID: fmt.Sprint(number), Account: record.Account{Finding: f}}
		if number > 0 {
			i.Until = since.Add(time.Second)
		}
		history := views[number%2].options.History
		history.Record().SaveIncident(i)
		history.Record().SaveEvent(record.Event{At: since, Kind: record.NodesChanged, Summary: finding.Say("event %d", number), Nodes: []string{f.Node}})
		if left := count - number; left == 101 || left == 102 {
			if err := history.Flush(); err != nil {
				t.Fatal(err)
			}
		}
	}
	return New(Options{}, views...), views
}

func TestAllOfTenThousandIncidentsCanBeListed(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	const count = 10_000
	s, _ := withIncidents(t, count)
	var byCursor, byOffset []string
	for path := "/api/v1/incidents"; path != ""; {
		reply := getEntries(t, s, path)
		for _, i := range reply.Incidents {
			byCursor = append(byCursor, i.Cluster+i.ID)
		}
		path = ""
		if reply.Next != "" {
			path = "/api/v1/incidents?cursor=" + reply.Next
		}
	}
	for len(byOffset) < count {
		reply := getEntries(t, s, fmt.Sprint("/api/v1/incidents?offset=", len(byOffset)))
		for _, i := range reply.Incidents {
			byOffset = append(byOffset, i.Cluster+i.ID)
		}
		if len(reply.Incidents) != 1000 || reply.Omitted != count-len(byOffset) {
			t.Fatalf("%d incidents and %d omitted, after %d", len(reply.Incidents), reply.Omitted, len(byOffset))
		}
	}
	if distinct := slices.Compact(slices.Sorted(slices.Values(byCursor))); len(distinct) != count || !slices.Equal(byCursor, byOffset) {
		t.Errorf("the cursors give %d incidents, of which %d are distinct", len(byCursor), len(distinct))
	}
	if byCursor[0] != "west9999" {
		t.Errorf("the list begins with %s", byCursor[0])
	}
}

func TestIncidentsAndEventsCanBeFiltered(t *testing.T) {
	s, _ := withIncidents(t, 300)
	for query, want := range map[string]int{
		"incidents?kind=reservation_stuck":      30,
		"incidents?severity=warning":            270,
		"incidents?node=n1":                     1,
		"incidents?application=app5":            1,
		"incidents?queue=root.a":                30,
		"incidents?queue=root":                  0,
		"incidents?cluster=west&limit=7":        7,
		"incidents?to=2026-01-01T00:02:00Z":     6,
		"incidents?from=2026-01-01T01:39:00Z":   4, // The open incident reaches into every later range.
		"events?kind=nodes_changed":             300,
		"events?kind=failover":                  0,
		"events?node=n1":                        1,
		"events?from=2026-01-01T01:39:00Z":      3,
		"events?severity=info&cluster=east":     150,
		"events?application=app5&severity=info": 0,
	} {
		if reply := getEntries(t, s, "/api/v1/"+query); len(reply.Incidents)+len(reply.Events) != want {
			t.Errorf("%s gives %d, want %d", query, len(reply.Incidents)+len(reply.Events), want)
		}
	}
	first := getEntries(t, s, "/api/v1/events?limit=2")
	if event := getEntries(t, s, "/api/v1/events?cursor="+first.Next).Events[0]; event.Summary.String() != "event 297" || event.Cluster != "west" {
		t.Errorf("the second page begins with %v", event)
	}
	for _, query := range []string{"kind=node", "severity=high", "limit=0", "offset=-1", "from=today", "cursor=" + first.Next, "nodes=n1"} {
		name, _, _ := strings.Cut(query, "=")
		if w := request(s, "/api/v1/incidents?"+query, ""); w.Code != http.StatusBadRequest || !strings.Contains(w.Body.String(), `"`+name+`"`) {
			t.Errorf("%s gives %d: %s", query, w.Code, w.Body)
		}
	}
}

func TestThePagesListEveryIncidentAndEventOnceWithTheOpenIncidentFirst(t *testing.T) {
	s, _ := withIncidents(t, 320)
	collect := func(path, pattern string, pages int) (found []string) {
		for page := range pages {
			found = append(found, regexp.MustCompile(pattern).FindAllString(request(s, fmt.Sprint(path, page+1), "").Body.String(), -1)...)
		}
		return found
	}
	incidents := collect("/incidents?page=", `id="incident-\d+"`, 7)
	events := collect("/events?cluster=east&page=", `event \d+`, 4)
	if incidents[0] != `id="incident-0"` || len(incidents) != 320 || len(slices.Compact(slices.Sorted(slices.Values(incidents)))) != 320 {
		t.Errorf("%d incidents, beginning with %s", len(incidents), incidents[0])
	}
	if len(events) != 160 || events[159] != "event 0" {
		t.Errorf("the events are %v", events)
	}
	wantPage(t, s, "/?cluster=east", 200, "See all 159")
	wantPage(t, s, "/search?q=FAULT+131", 200, `id="incident-131"`)
	wantPage(t, s, "/nodes/n131", 200, `id="incident-131"`, "event 131", `!id="incident-13"`)
	wantPage(t, s, "/incidents?queue=root", 200, `id="incident-5"`, `!id="incident-6"`)
	wantPage(t, s, "/runbooks/YarnReservationStuck", 200, "See all 32", `!id="incident-0"`)
}

func showTo(view *View, findings ...finding.Finding) {
	s := snapshot.Empty(all.OfCluster())
	s.Taken = time.Now()
	s.Report = finding.Report{Findings: findings}
	view.Publish(s)
}

func TestARecordThatCannotBeReadIsNotAnEmptyRecord(t *testing.T) {
	s, views := withIncidents(t, 200)
	fault := finding.SchedulerStalled.New(finding.Finding{Summary: finding.Say("The scheduler has stalled")})
	showTo(views[0], fault)
	id, _ := views[0].options.History.Of(fault)
	_ = views[0].options.History.Record().DB().Close()

	const notice = "The record cannot be read"
	wantPage(t, s, "/incidents?cluster=east", 200, notice, "!has seen none")
	wantPage(t, s, "/search?q=nothing", 200, notice, "!No application, user")
	wantPage(t, s, "/incidents/2", 503, notice, "!No such")
	wantPage(t, s, "/incidents/"+id, 200, "The scheduler has stalled", "Events may be missing")
	for _, path := range []string{"/api/v1/incidents", "/api/v1/events", "/incidents/2/ticket"} {
		if w := request(s, path, ""); w.Code != 503 || !strings.Contains(w.Body.String(), "the record cannot be read") {
			t.Errorf("%s gives %d: %s", path, w.Code, w.Body)
		}
	}
}

func TestAnIncidentThatIsOutOfSightDoesNotClaimToGoOn(t *testing.T) {
	view := newTestView(t, ViewOptions{})
	fault := finding.SchedulerStalled.New(finding.Finding{})
	showTo(view, fault)
	view.options.History.Resume()
	showTo(view)
	id, _ := view.options.History.Of(fault)
	for _, path := range []string{"/incidents", "/incidents/" + id} {
		wantPage(t, New(Options{}, view), path, 200, "out of sight", "!goes on")
	}
}

func TestAFindingInASkippedSnapshotIsAnIncidentWithTheEvidenceOfEachCause(t *testing.T) {
	view := newTestView(t, ViewOptions{}) // Nothing renders, so each snapshot is skipped.
	reports := []string{"alice's disk", "bob's network"}
	for _, report := range reports {
		evidence := []finding.Sentence{finding.Say("its last health report: %s", finding.Quote(report))}
		showTo(view, finding.NodeUnhealthy.New(finding.Finding{Node: "n1", Evidence: evidence}))
		showTo(view)
	}
	s := New(Options{}, view)
	incidents := getEntries(t, s, "/api/v1/incidents").Incidents
	if len(incidents) != 1 || len(incidents[0].OtherCauses) != 1 || !strings.Contains(incidents[0].OtherCauses[0].Evidence[0].String(), "bob") {
		t.Fatalf("%+v", incidents)
	}
	wantPage(t, s, "/incidents/"+incidents[0].ID, 200, "alice", "bob", "With another cause")

	zipped := request(s, "/incidents/"+incidents[0].ID+"/ticket", "").Body.Bytes()
	archive, err := zip.NewReader(bytes.NewReader(zipped), int64(len(zipped)))
	if err != nil {
		t.Fatal(err)
	}
	for _, entry := range archive.File {
		file, _ := entry.Open()
		content, _ := io.ReadAll(file)
		text := string(content)
		if strings.Count(text, "its last health report") != 2 || strings.Contains(text, "alice") || strings.Contains(text, "bob") {
			t.Errorf("%s has %s", entry.Name, text)
		}
	}
}

func TestFiveThousandNodesTurnUnhealthyAndThenAReservationSticks(t *testing.T) {
	yarntest.SkipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		for range 5000 {
			rm.AddNode(8192, 1024).Containers = 1
		}
		spare := rm.AddNode(8192, 0)
		network := yarntest.NewNetwork(rm)
		cluster, _ := collectors.New(collectors.Options{URLs: []string{"rm1"}, Transport: network})
		view := newTestView(t, ViewOptions{})
		view.options.History.RecordWith(func(time.Time) string { return "recordings/saved.rec" })
		ctx, stop := context.WithCancel(t.Context())
		var running sync.WaitGroup
		running.Go(func() { cluster.Run(ctx, view.Publish) })
		time.Sleep(20 * time.Second)
		network.Edit(func() {
			for _, node := range rm.Nodes[:5000] {
				node.State = "UNHEALTHY"
			}
		})
		time.Sleep(45 * time.Second)
		network.Edit(func() {
			spare.ReservedBy = rm.AddApp(6144)
			spare.ReservedBy.Blacklist = []string{spare.Host}
		})
		time.Sleep(75 * time.Second)
		stop()
		running.Wait()

		s := New(Options{}, view)
		storms := getEntries(t, s, "/api/v1/incidents?kind=node_unhealthy").Incidents
		if len(storms) != 1 || len(storms[0].Nodes) != 5000 {
			t.Fatalf("the nodes have %d incidents", len(storms))
		}
		wantPage(t, s, "/incidents/"+storms[0].ID, 200, "5000 nodes are unhealthy", "These are 200 of 5000")
		critical := getEntries(t, s, "/api/v1/incidents?kind=reservation_stuck&severity=critical").Incidents
		if len(critical) != 1 {
			t.Fatalf("the reservation has %d incidents", len(critical))
		}
		if i, _, _ := view.options.History.Incident(t.Context(), critical[0].ID); i.Recording == "" {
			t.Error("the reservation has no recording")
		}
	})
}
