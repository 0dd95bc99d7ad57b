package record

import (
	"database/sql"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/yarntest"
)

func atMinute(minute int) time.Time { return time.Date(2026, 1, 1, 0, minute, 0, 0, time.UTC) }

func incidentOf(id string, since, until int, f finding.Finding) Incident {
	f.Since = atMinute(since)
	i := Incident{ID: id, Account: Account{Finding: f}, Steps: []Step{{At: f.Since}}}
	if until > 0 {
		i.Until = atMinute(until)
	}
	return i
}

func commit(t *testing.T, db *DB) {
	t.Helper()
	if err := db.Flush(); err != nil {
		t.Fatal(err)
	}
}

// allIncidents follows the cursors to the end of a list.
func allIncidents(t *testing.T, query EntryQuery, clusters ...*Cluster) (ids []string) {
	t.Helper()
	for {
		page, err := ListEntries[Incident](t.Context(), query, clusters...)
		if err != nil {
			t.Fatal(err)
		}
		for _, i := range page.Entries {
			ids = append(ids, i.ID)
		}
		if page.Next == nil {
			return ids
		}
		query.After = page.Next
	}
}

func TestIncidentFiltersAgreeBeforeAndAfterTheCommit(t *testing.T) {
	db := InMemory()
	defer db.Close()
	east, west := db.Cluster("east"), db.Cluster("west")
	incidents := []Incident{
		incidentOf("a", 1, 0, finding.NodeLost.New(finding.Finding{Node: "n1", Summary: finding.Say("It is 100%% Über")})),
		incidentOf("b", 10, 50, finding.NodeUnhealthy.New(finding.Finding{Nodes: []string{"n10", "n2"}})),
		incidentOf("c", 20, 25, finding.ReservationStuck.New(finding.Finding{Node: "n1", Application: "app_1", Queue: "root.a.b"})),
		incidentOf("d", 30, 35, finding.Deadlock.New(finding.Finding{Applications: []string{"app_1", "app_10"}, Queue: "root.a"})),
	}
	cases := map[EntryFilter]string{
		{}:                                 "d c b a",
		{Kind: "node_lost"}:                "a",
		{Kind: "node"}:                     "",
		{Severity: finding.Critical}:       "c",
		{Alert: "YarnDeadlock"}:            "d",
		{Node: "n1"}:                       "c a",
		{Node: "n2"}:                       "b",
		{Node: "n1", Application: "app_1"}: "c",
		{Node: "n1", State: OnlyOpen}:      "a",
		{Node: "n2", State: OnlyOpen}:      "",
		{Application: "app_1"}:             "d c",
		{Queue: "root.a"}:                  "d",
		{WithinQueue: "root.a"}:            "d c",
		{Text: "% üB"}:                     "a",
		{State: OnlyOpen}:                  "a",
		{State: OnlyClosed}:                "d c b",

		{During: Range{From: atMinute(40)}}:                   "b a",
		{During: Range{To: atMinute(20)}}:                     "b a",
		{During: Range{From: atMinute(25), To: atMinute(30)}}: "c b a",
	}
	check := func(when string) {
		for filter, want := range cases {
			ids := allIncidents(t, EntryQuery{EntryFilter: filter, Limit: 1}, east, west)
			count, err := CountEntries[Incident](t.Context(), filter, east, west)
			if got := strings.Join(ids, " "); got != want || count != len(ids) || err != nil {
				t.Errorf("%s, %+v gives %q and the count %d (%v), want %q", when, filter, got, count, err, want)
			}
		}
	}
	for number, i := range incidents {
		[]*Cluster{east, west}[number%2].SaveIncident(i)
	}
	check("before the commit")
	commit(t, db)
	check("after the commit")
	east.SaveIncident(incidents[0])
	check("with a newer version")

	moved := incidents[0]
	moved.Node = "n3"
	east.SaveIncident(moved)
	for range 2 {
		if ids := allIncidents(t, EntryQuery{EntryFilter: EntryFilter{Node: "n1"}, Limit: 9}, east); !slices.Equal(ids, []string{"c"}) {
			t.Errorf("the old version is found: %v", ids)
		}
		commit(t, db)
	}
}

func TestAStoredIncidentKeepsItsMarksAndItsFiles(t *testing.T) {
	db := InMemory()
	defer db.Close()
	c := db.Cluster("c")
	sentence := finding.Say("%s is 100%% full: %s", finding.Node("n1"), finding.Quote("%d"))
	f := finding.NodeLost.New(finding.Finding{Summary: sentence, Remedy: sentence, Evidence: []finding.Sentence{sentence}})
	saved := incidentOf("a", 1, 2, f)
	saved.Steps[0].Summary = sentence
	saved.OtherCauses = []Account{{Finding: f, Recording: "recordings/r", Dumps: []string{"dumps/d"}}}
	c.SaveIncident(saved)
	c.SaveEvent(Event{At: atMinute(1), Summary: sentence})
	commit(t, db)

	i, found, err := c.Incident(t.Context(), "a")
	events, _ := ListEntries[Event](t.Context(), EntryQuery{Limit: 1}, c)
	if !found || err != nil || fmt.Sprint(i) != fmt.Sprint(saved) {
		t.Fatalf("got %v (%v), want %v", i, err, saved)
	}
	for _, got := range []finding.Sentence{i.Summary, i.Remedy, i.OtherCauses[0].Evidence[0], i.Steps[0].Summary, events.Entries[0].Summary} {
		if !reflect.DeepEqual(got.Parts(), sentence.Parts()) {
			t.Errorf("got %#v", got.Parts())
		}
	}
}

func TestALongOutageOfTheDiskDropsNoCriticalIncidentAndSaysWhatItDrops(t *testing.T) {
	yarntest.SkipIfShort(t)
	c := InMemory().Cluster("c")
	const each = maxUncommitted * 3 / 2
	for minute := range each {
		for _, kind := range []finding.Kind{finding.SchedulerStalled, finding.NodeLost} {
			i := incidentOf(fmt.Sprint(kind.Name, minute), minute, 0, kind.New(finding.Finding{}))
			c.SaveIncident(i)
			i.Until = i.Since
			c.SaveIncident(i)
		}
	}
	critical, _ := CountEntries[Incident](t.Context(), EntryFilter{Severity: finding.Critical}, c)
	warnings, _ := CountEntries[Incident](t.Context(), EntryFilter{Severity: finding.Warning}, c)
	events, _ := ListEntries[Event](t.Context(), EntryQuery{Limit: 9}, c)
	if critical != each || warnings > maxUncommitted || len(events.Entries) != 1 {
		t.Fatalf("%d critical incidents, %d warnings, and the events %v", critical, warnings, events.Entries)
	}
	if loss := events.Entries[0].Summary.String(); !strings.HasPrefix(loss, fmt.Sprint(each-warnings, " warnings")) {
		t.Errorf("%d warnings are kept, and the event says %q", warnings, loss)
	}
}

// A query that sorts its rows, or reads a whole table, gets slower as the table grows.
func TestAFirstPageOfIncidentsComesFromAnIndex(t *testing.T) {
	db := InMemory()
	defer db.Close()
	c := db.Cluster("c")
	for filter, index := range map[EntryFilter]string{
		{}:                                  "incidents_by_start",
		{State: OnlyClosed}:                 "incidents_by_start",
		{During: Range{From: atMinute(1)}}:  "incidents_by_start",
		{Kind: "k"}:                         "incidents_by_kind",
		{Severity: "s"}:                     "incidents_by_severity",
		{Kind: "k", Severity: "s"}:          "incidents_by_kind_and_severity",
		{Alert: "a"}:                        "incidents_by_alert",
		{Node: "n", Kind: "k", Queue: "q"}:  "incident_subjects_by_subject",
		{WithinQueue: "q", Application: ""}: "incident_subjects_by_subject",
	} {
		checkPlan(t, c, index, func(r *reading) (string, []any) {
			text, arguments, _ := listOf[Incident](c).compose(r, "list_positions", EntryQuery{EntryFilter: filter, After: &Position{}})
			return text, arguments
		})
	}
	checkPlan(t, c, "incidents_by_length", func(*reading) (string, []any) { return forList[Incident](statement("earliest_start")), []any{1, 1} })
}

// checkPlan wants a query to use an index, and to sort nothing.
func checkPlan(t *testing.T, c *Cluster, index string, query func(*reading) (text string, arguments []any)) {
	t.Helper()
	var plan string
	err := c.read(t.Context(), func(r *reading) error {
		text, arguments := query(r)
		return r.each("EXPLAIN QUERY PLAN "+text, arguments, func(row *sql.Rows) error {
			var step string
			err := row.Scan(new(int), new(int), new(int), &step)
			plan += step + "\n"
			return err
		})
	})
	if err != nil || !strings.Contains(plan, index+" ") || strings.Contains(plan, "TEMP B-TREE") {
		t.Errorf("want the index %s: %v\n%s", index, err, plan)
	}
}
