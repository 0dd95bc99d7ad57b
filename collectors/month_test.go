package collectors

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"math"
	"net/url"
	"strconv"
	"testing"
	"testing/synctest"
	"time"

	"example.com/yarn_exporter.git/internal/bill"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// sumsOfCSV returns, for each value of a report's first key, the sum of one column of the report's CSV.
func (b *books) sumsOfCSV(t *testing.T, parameters, column string) map[string]float64 {
	t.Helper()
	query := must(bill.ParseQuery(must(url.ParseQuery("time_zone=Europe/Berlin&"+parameters)), time.Now()))
	var file bytes.Buffer
	if err := bill.WriteCSV(&file, query, []bill.Report{must(bill.Source{Record: b.record}.Report(t.Context(), query))}); err != nil {
		t.Fatal(err)
	}
	lines := must(csv.NewReader(&file).ReadAll())
	sums := map[string]float64{}
	for _, line := range lines[1:] {
		cells := map[string]string{}
		for i, name := range lines[0] {
			cells[name] = line[i]
		}
		if cells["has_gaps"] != "false" {
			t.Fatalf("%s has gaps: %v", parameters, line)
		}
		sums[line[0]] += must(strconv.ParseFloat(cells[column], 64))
	}
	return sums
}

// The loop runs for a minute in every five hours, and without a pause around each end of the month and the change of the clocks.
func TestAMonthWithAChangeToSummerTimeGivesTheApplicationsOwnSums(t *testing.T) {
	yarntest.SkipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		berlin := must(time.LoadLocation("Europe/Berlin"))
		march := time.Date(2026, 3, 1, 0, 0, 0, 0, berlin)
		april := march.AddDate(0, 1, 0)
		change := time.Date(2026, 3, 29, 3, 0, 0, 0, berlin)
		time.Sleep(time.Until(march.Add(-3 * time.Hour)))
		b := newBooks(t)

		stream := b.hadoop.AddJob("stream", march.Add(-2*time.Hour), april.Sub(march)+4*time.Hour)
		own := map[string]float64{}
		ownFailed := map[string]float64{"stream": 0}
		var batch []*yarntest.Job
		for i, start := 0, march; start.Add(3 * time.Hour).Before(april); i, start = i+1, start.Add(47*time.Minute+1234*time.Millisecond) {
			job := b.hadoop.AddJob(fmt.Sprint("user", i%3), start, time.Duration(1+i*37%170)*time.Minute+77*time.Millisecond)
			job.MB = 512 * (1 + i%9)
			job.Queue = fmt.Sprint("root.q", i%2)
			if i%11 == 0 {
				job.Diagnostics = "Job failed as tasks failed."
			}
			batch = append(batch, job)
		}

		watchUntil := func(end time.Time) {
			b.run(Options{})
			time.Sleep(time.Until(end))
			b.stop()
		}
		for _, moment := range []time.Time{march, change, april, april.Add(3 * time.Hour)} {
			for time.Until(moment) > 6*time.Hour {
				watchUntil(time.Now().Add(time.Minute))
				time.Sleep(5 * time.Hour)
			}
			time.Sleep(time.Until(moment.Add(-10 * time.Minute)))
			watchUntil(moment.Add(10 * time.Minute))
		}
		synctest.Wait()
		b.wantExact()

		for _, job := range batch {
			own[job.User] += float64(job.MBSeconds()) * yarn.MiB
			if job.Diagnostics != "" {
				ownFailed[job.User] += float64(job.MBSeconds()) * yarn.MiB
			}
		}
		// March has 743 hours in Berlin, and the stream has held one GiB in each.
		own["stream"] = 743 * 3600 * float64(stream.MB) * yarn.MiB
		for _, by := range []string{"user,queue", "user,day", "user,job", "user,application"} {
			if got := b.sumsOfCSV(t, "month=2026-03&by="+by, "memory_byte_seconds"); fmt.Sprint(got) != fmt.Sprint(own) {
				t.Errorf("by %s: got %v, want %v", by, got, own)
			}
		}
		if got := b.sumsOfCSV(t, "month=2026-03&by=user", "lost_memory_byte_seconds"); fmt.Sprint(got) != fmt.Sprint(ownFailed) {
			t.Errorf("lost: got %v, want %v", got, ownFailed)
		}
		days := b.sumsOfCSV(t, "month=2026-03&by=day&user=stream", "gib_hours")
		for day, hours := range days {
			want := 24.0
			if day == "2026-03-29" {
				want = 23
			}
			if math.Abs(hours-want) > 0.001 || len(days) != 31 {
				t.Errorf("%s has %v GiB-hours, among %d days", day, hours, len(days))
			}
		}
	})
}
