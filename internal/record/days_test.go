package record

import (
	"context"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/pressly/goose/v3"
	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// busyDays returns applications of two users that begin every three hours from the new year on. Each runs for 30 hours.
func busyDays(days int) (readings []Reading) {
	teams := [][]string{{"team=a"}, {"Team:b"}, {"team=z", "team=b"}, {"teams=c", "team"}, {"team=ä:="}}
	for i := range 8 * days {
		start := newYear.Add(time.Duration(i) * 3 * time.Hour)
		r := readingAt(i, start, start.Add(30*time.Hour), "")
		r.User = []string{"alice", "bob"}[i%2]
		r.Queue = []string{"root.a.default", "root.b.default", "c"}[i%3]
		r.Launched = start.Add(time.Minute)
		r.Tags = teams[i%len(teams)]
		r.ResourceSeconds = map[string]float64{GPU: float64(i) * 1000}
		readings = append(readings, r)
	}
	return readings
}

// rowsOf writes a report. With fromHours it reads every hour, by adding a key that no sums have, and by taking no shortcut.
func rowsOf(t failer, c *Cluster, query UsageQuery, fromHours bool) string {
	if fromHours {
		query.By = append(slices.Clone(query.By), ApplicationKey)
	}
	var rows []UsageRow
	err := c.ViewUsage(context.Background(), func(view UsageView) (err error) {
		sums := view.newSums(query)
		if fromHours {
			sums.shortcut = &shortcut{from: never}
		}
		rows, err = sums.wholeRows()
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
	tallies := map[string]Tally{}
	for _, row := range rows {
		if fromHours {
			row.Keys = row.Keys[:len(row.Keys)-1]
		}
		sum := tallies[fmt.Sprintf("%q", row.Keys)]
		sum.Add(row.Tally)
		tallies[fmt.Sprintf("%q", row.Keys)] = sum
	}
	return fmt.Sprint(tallies)
}

func queriesOfOneKey() []UsageQuery {
	return []UsageQuery{
		{By: []string{"user"}}, {By: []string{"queue"}}, {By: []string{"tag:TEAM"}}, {By: []string{DayKey, "tag:team"}},
		{By: []string{DayKey}, Filter: Filter{User: "bob"}}, {Filter: Filter{Queue: "root.a.default"}},
		{By: []string{"queue"}, Filter: Filter{Queue: "root", WithQueuesBelow: true}},
		{Having: map[string]string{"tag:team": "b"}}, {Having: map[string]string{"tag:team": ""}},
		{By: []string{"user"}, Having: map[string]string{"tag:team": "b"}}, {By: []string{"user"}, Filter: Filter{Tag: "Team:b"}},
		{By: []string{"user"}, Filter: Filter{Queue: "root.b.default"}},
	}
}

func TestTheSumsOfDaysEqualTheHoursWhateverHappensLater(t *testing.T) {
	yarntest.SkipIfShort(t)
	rapid.Check(t, func(t *rapid.T) {
		db := InMemory()
		defer db.Close()
		c := db.Cluster("default")
		readings := busyDays(4)
		written(t, c, Changes{Readings: readings})
		moment := func(name string) time.Time {
			return newYear.Add(time.Duration(rapid.IntRange(0, 6*24*4).Draw(t, name)) * 15 * time.Minute)
		}

		var late []Reading
		for _, r := range readings {
			r.Outcome = rapid.SampledFrom([]string{"", yarn.Succeeded, yarn.Failed, yarn.Killed}).Draw(t, "outcome")
			r.At = r.At.Add(time.Hour)
			r.Ended = r.At
			r.VCoreSeconds += 77
			r.Queue = rapid.SampledFrom([]string{r.Queue, r.Queue, "c"}).Draw(t, "queue")
			late = append(late, r)
		}
		written(t, c, Changes{Readings: late, Vanished: []string{"application_1_7"}})
		remove := rapid.SampledFrom([]remover{removeGaps, removeApplications, removeUsage}).Draw(t, "removal")
		if err := db.removeAll(context.Background(), 1, remove, milliseconds(moment("removed"))/2+milliseconds(newYear)/2); err != nil {
			t.Fatal(err)
		}

		from := moment("from")
		within := rapid.SampledFrom([]Range{{}, {From: from, To: from.Add(moment("length").Sub(newYear))}}).Draw(t, "range")
		zone := time.FixedZone("", rapid.SampledFrom([]int{0, -8 * 3600, 20700}).Draw(t, "zone"))
		for _, query := range queriesOfOneKey() {
			query.Range = within
			query.Zone = zone
			for _, reader := range []*Cluster{c, c.For("alice")} {
				if got, want := rowsOf(t, reader, query, false), rowsOf(t, reader, query, true); got != want {
					t.Fatalf("%+v for %q:\n%s, want\n%s", query, reader.user, got, want)
				}
			}
		}
	})
}

func TestAWeekIsReadFromTheSumsOfItsDays(t *testing.T) {
	c := emptyCluster(t)
	written(t, c, Changes{Readings: busyDays(20)})
	week := Range{From: newYear.AddDate(0, 0, 1), To: newYear.AddDate(0, 0, 8)}
	report := func(reader *Cluster, key string) string {
		return rowsOf(t, reader, UsageQuery{Filter: Filter{Range: week}, By: []string{key}, Zone: time.UTC}, false)
	}
	reports := func() []string {
		return []string{report(c, "user"), report(c, "queue"), report(c, "tag:team"), report(c.For("bob"), "user")}
	}
	want := reports()
	if _, err := c.db.writable().writer.Exec("UPDATE usage_hours SET memory = 0"); err != nil {
		t.Fatal(err)
	}
	if got := reports(); !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	if values, err := answerTo(t, c.For("bob"), "SELECT value FROM usage_days"); values != "bob" {
		t.Errorf("bob can read the sums of %q: %v", values, err)
	}
}

func TestATagThatIsUniqueForEachRunGetsNoSums(t *testing.T) {
	c := emptyCluster(t)
	var readings []Reading
	for i := range 50 {
		start := newYear.Add(time.Duration(i) * time.Hour)
		r := readingAt(i, start, start.Add(time.Minute), yarn.Succeeded)
		r.Tags = []string{"team=a", fmt.Sprint("run=", i), "plain", "=x"}
		readings = append(readings, r)
	}
	written(t, c, Changes{Readings: readings})
	if keys, err := answerTo(t, c, "SELECT key FROM usage_days"); keys != "queue tag:team user" {
		t.Errorf("got %q and %v", keys, err)
	}
	if usage, err := c.Usage(t.Context(), UsageQuery{By: []string{"tag:run"}, Zone: time.UTC}); len(usage.Rows) != len(readings) {
		t.Errorf("got %d rows and %v", len(usage.Rows), err)
	}
}

// rowsBeforeTheDays has six applications of two teams on the day 4. Their queues end alike.
const rowsBeforeTheDays = `
INSERT INTO clusters (key, folder, summed_until) VALUES (1, 'default', 200);
INSERT INTO names VALUES (1, 'team=a'), (2, 'team=b');
INSERT INTO applications (key, cluster, id, user, name, queue, type, submitted, launched, ended, outcome, job, first_hour, hour_count)
SELECT value, 1, 'application_1_' || value, 'alice', '', iif(value < 3, 'root.a.default', 'root.b.default'), 'TEZ', 0, 0, 367200000,
    'succeeded', 1, 100, 2
FROM json_each('[1, 2, 3, 4, 5, 6]');
INSERT INTO tags SELECT key, 1 + key % 2, ended FROM applications;
INSERT INTO usage_hours
SELECT 1, value, a.key, queue, '', user, a.type, 0, 3600000, value = 100, a.key, 1, 0, 0, 1, 0, 0, 0, 0, 0
FROM applications a, json_each('[100, 101]');
INSERT INTO usage_additions SELECT 1, * FROM usage_hours;`

func TestUsageFromBeforeTheSumsOfDaysOpensWhole(t *testing.T) {
	path := fileOfSchema(t, 6, rowsBeforeTheDays)
	check := func(db *DB, err error) *Cluster {
		if err != nil {
			t.Fatal(err)
		}
		t.Cleanup(func() { _ = db.Close() })
		c := db.Cluster("default")
		const want = `map[["a"]:{3 24 6 map[] 0 0 0 0 0 0} ["b"]:{3 18 6 map[] 0 0 0 0 0 0}]`
		query := UsageQuery{Filter: Filter{Range: Range{From: time.UnixMilli(96 * hour)}}, By: []string{"tag:team"}, Zone: time.UTC}
		if got := rowsOf(t, c, query, false); got != want {
			t.Error(got)
		}
		if got := idsOf(t, c, ApplicationQuery{Filter: Filter{Queue: "root.a.default"}}); got != "21" {
			t.Error(got)
		}
		return c
	}
	check(OpenReadOnly(path))
	upgraded := check(Open(Options{Path: path}))
	if values, err := answerTo(t, upgraded, "SELECT value FROM usage_days"); values != "a alice b root.a.default root.b.default" {
		t.Errorf("got %q and %v", values, err)
	}
}

// fileOfSchema returns a database that has the migrations up to a number, and the rows that some statements add.
func fileOfSchema(t *testing.T, number int64, statements string) (path string) {
	path = filepath.Join(t.TempDir(), "record.db")
	earlier := openPool(path, newFileSettings, 1)
	files, _ := fs.Sub(migrationFiles, "migrations")
	migrations, _ := goose.NewProvider(goose.DialectSQLite3, earlier, files)
	if _, err := migrations.UpTo(t.Context(), number); err != nil {
		t.Fatal(err)
	}
	if _, err := earlier.Exec(statements); err != nil || earlier.Close() != nil {
		t.Fatal(err)
	}
	return path
}
