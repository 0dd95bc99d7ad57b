package record

import (
	"fmt"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/yarn"
)

// earlierRows has a failed application that has waited and moved, and the usage of an application that has been removed.
const earlierRows = `
INSERT INTO clusters (key, folder) VALUES (1, 'default');
INSERT INTO applications (key, cluster, id, user, name, queue, type, submitted, launched, finished, ended, outcome, memory, vcores)
VALUES (2, 1, 'application_1_2', 'alice', 'load_7', 'b', 'TEZ', 359990000, 360010000, 720000000, 720000000, 'failed', 700, 7);
INSERT INTO waits VALUES (2, 359995000, 360002000, '["am_limit"]', '""', NULL);
INSERT INTO usage_hours VALUES
    (1, 5, 1, 'a', '', 'alice', 'TEZ', 0, 1000, 1, 50, 5, 20, 0),
    (1, 100, 2, 'a', '', 'alice', 'TEZ', 10000, 3600000, 1, 300, 3, 0, 0),
    (1, 199, 2, 'b', '', 'alice', 'TEZ', 0, 3600000, 0, 400, 4, 10, 0);
INSERT INTO usage_months VALUES (1, 0, 'alice', '', 'a', 'TEZ', 2, 350, 8, 20, 0), (1, 0, 'alice', '', 'b', 'TEZ', 0, 400, 4, 10, 0);`

func TestUsageFromBeforeTheBillsOpensWhole(t *testing.T) {
	path := fileOfSchema(t, 3, earlierRows)
	db, err := Open(Options{Path: path})
	if err != nil {
		t.Fatal(err)
	}
	defer db.Close()

	for _, test := range []struct {
		query UsageQuery
		want  string
	}{
		{UsageQuery{}, "[] {2 750 12 map[] 30 700 0 720 7000 20000} "},
		{UsageQuery{By: []string{JobKey}}, "[(one-off)] {1 50 5 map[] 20 0 0 20 0 0} [load_*] {1 700 7 map[] 10 700 0 700 7000 20000} "},
		{UsageQuery{Filter: Filter{Queue: "a", Range: Range{From: time.Unix(360000, 0), To: time.Unix(380000, 0)}}}, "[] {1 300 3 map[] 0 300 0 300 0 0} "},
		{UsageQuery{Filter: Filter{User: "alice", Range: Range{To: time.Unix(36000, 0)}}}, "[] {1 50 5 map[] 20 0 0 20 0 0} "},
	} {
		test.query.Zone = time.UTC
		usage, err := db.Cluster("default").Usage(t.Context(), test.query)
		got := ""
		for _, row := range usage.Rows {
			got += fmt.Sprint(row.Keys, row.Tally, " ")
		}
		if got != test.want {
			t.Errorf("%+v: %s%v", test.query, got, err)
		}
	}
}

func TestForgettingKeepsSomeApplicationsWithTheirUsage(t *testing.T) {
	c := emptyCluster(t)
	written(t, c, Changes{Readings: []Reading{
		readingAt(1, newYear, newYear.Add(3*time.Hour), yarn.Succeeded), readingAt(2, newYear, newYear.Add(5*time.Hour), ""),
	}})
	c.ForgetApplications("application_1_1")
	written(t, c, Changes{})
	for _, by := range [][]string{nil, {"user"}, {JobKey}, {ApplicationKey}} {
		if total := totalOf(t, c, UsageQuery{By: by}); total.VCoreSeconds != 3*3600 || idsOf(t, c, ApplicationQuery{}) != "1" {
			t.Errorf("by %v: %+v", by, total)
		}
	}
}
