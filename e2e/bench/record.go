package main

import (
	"context"
	"database/sql"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/tidwall/gjson"

	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// The record of a large cluster after a year.
const (
	recordedApplications = 1_000_000
	recordedUsers        = 500
	recordedJobs         = 10_000
	year                 = 365 * 24 * time.Hour
)

// firstPages has each filter and each order once, and the page of applications. A search in text reads every row, and is left out.
var firstPages = []string{
	"/applications", "/applications?show=failed", "/applications?user=user7", "/api/v1/applications",
	"/api/v1/applications?limit=20&user=user7", "/api/v1/applications?limit=20&queue=" + leafPath(7), "/api/v1/applications?type=TEZ",
	"/api/v1/applications?limit=20&tag=team=7", "/api/v1/applications?outcome=failed", "/api/v1/applications?outcome=unfinished",
	"/api/v1/applications?cause=out_of_heap", "/api/v1/applications?limit=5&node=worker-00007.hadoop.example.com",
	"/api/v1/applications?sort=memory_byte_seconds", "/api/v1/applications?sort=vcore_seconds&order=asc",
	"/api/v1/applications?sort=submitted", "/api/v1/applications?to=" + time.Now().AddDate(0, -6, 0).Format(time.DateOnly),
	"/api/v1/applications?user=nobody", "/api/v1/applications?limit=5&job=load_7",
	"/api/v1/applications?limit=5&job=load_7&user=" + userOfJob(7),
}

func measureRecord(t *table) {
	small, large := copyOfRecord(recordedApplications/10), copyOfRecord(recordedApplications)
	defer os.RemoveAll(small)
	defer os.RemoveAll(large)
	bytes := must(os.Stat(filepath.Join(large, "record.db"))).Size() / recordedApplications
	t.add("An application in the record, with its usage", "700 bytes", bytes <= 700, "%d bytes", bytes)

	measureQueries(t, small, large)
	measureEndings(t, large)
	measureFullSizeWithRecord(t, large)
}

// fillRecord fills a state directory with a year of applications. Every tenth is first written as running.
func fillRecord(path string, count int) {
	db := must(record.Open(record.Options{Path: filepath.Join(path, "record.db"), CacheMiB: 400}))
	defer db.Close()
	random := rand.New(rand.NewPCG(1, 2))
	first := time.Now().Add(-year - 24*time.Hour)
	const perWrite = 50_000
	for written := 0; written < count; written += perWrite {
		var readings []record.Reading
		for number := written; number < min(count, written+perWrite); number++ {
			ended := madeUpApplication(random, number, first.Add(year/time.Duration(count)*time.Duration(number)))
			if number%10 == 0 {
				readings = append(readings, justLaunched(ended))
			}
			readings = append(readings, ended)
		}
		db.Cluster("default").Write(record.Changes{Readings: readings, Since: first, ReadUntil: time.Now()}, nil)
		check(db.Flush())
	}
}

func justLaunched(r record.Reading) record.Reading {
	r.At = r.Launched
	r.Finished = time.Time{}
	r.Outcome = ""
	r.Cause = ""
	r.Amounts = record.Amounts{}
	return r
}

// madeUpApplication returns an application that has ended. Each user works in eight queues, and each queue has two users.
// Most applications run for minutes, and one in twenty for hours. Each has two tags, and no diagnostics.
// The jobs take turns, so that each has a steady period. One application in fifty is a one-off.
func madeUpApplication(random *rand.Rand, number int, submitted time.Time) record.Reading {
	job := number % recordedJobs
	queue := job % fullSize.leaves
	length := time.Duration(random.ExpFloat64() * float64(8*time.Minute))
	if random.IntN(20) == 0 {
		length = time.Duration(random.Float64() * float64(8*time.Hour))
	}
	launched := submitted.Add(3 * time.Second)
	containers := float64(1 + random.IntN(200))
	app := record.Application{
		ID:        fmt.Sprintf("application_1500000000000_%04d", number),
		User:      userOfJob(job),
		Name:      fmt.Sprintf("load_orders_%d_%s", job, submitted.Format("2006-01-02T15")),
		Queue:     leafPath(queue),
		Type:      []string{"SPARK", "SPARK", "MAPREDUCE", "TEZ"}[queue%4],
		Tags:      []string{fmt.Sprint("team=", queue/leavesPerParent), fmt.Sprint("job=load_", job)},
		Submitted: submitted,
		Launched:  launched,
		Finished:  launched.Add(length),
		Ended:     launched.Add(length),
		Attempts:  []record.Attempt{{Number: 1, Node: fmt.Sprintf("worker-%05d.hadoop.example.com", random.IntN(fullSize.nodes))}},
		Outcome:   yarn.Succeeded,
		Cause:     yarn.NoCause,
		Amounts: record.Amounts{
			MemoryByteSeconds: containers * length.Seconds() * (4 << 30),
			VCoreSeconds:      containers * length.Seconds(),
		},
	}
	if random.IntN(50) == 0 {
		app.Name = "try " + strings.Map(func(digit rune) rune { return digit - '0' + 'k' }, fmt.Sprint(number))
		app.Tags[1] = "by=hand"
	}
	if random.IntN(20) == 0 {
		app.Outcome = yarn.Failed
		app.Cause = []string{yarn.OutOfHeap, yarn.FailedTasks, yarn.OtherCause}[random.IntN(3)]
	}
	return record.Reading{Application: app, At: app.Finished}
}

func userOfJob(job int) string {
	queue, turn := job%fullSize.leaves, job/fullSize.leaves%2
	return fmt.Sprint("user", (queue+turn)%recordedUsers)
}

// startOnRecord starts an exporter on a state directory, and waits until it has read Hadoop.
func startOnRecord(hadoop, stateDir string, flags ...string) process {
	// Without its notes on the last stand-in, the exporter does not take this one for another cluster with an empty history.
	check(os.RemoveAll(filepath.Join(stateDir, "clusters")))
	p := startExporter(append(flags, "--yarn.url="+hadoop, "--state.dir="+stateDir)...)
	await("the exporter is ready", 100*time.Millisecond, func() bool { return strings.HasPrefix(get(p.url+"/-/ready"), "ready") })
	return p
}

// medianSeconds calls each function in turn for some rounds, and returns the median time of each.
func medianSeconds(rounds int, functions ...func()) []float64 {
	times := make([][]float64, len(functions))
	for range rounds {
		for i, function := range functions {
			began := time.Now()
			function()
			times[i] = append(times[i], time.Since(began).Seconds())
		}
	}
	var medians []float64
	for _, seconds := range times {
		medians = append(medians, median(seconds))
	}
	return medians
}

// asking returns a function that gets a URL, and that panics unless the reply has the expected text.
func asking(url, expected string) func() {
	return func() {
		if reply := get(url); !strings.Contains(reply, expected) {
			panic(url + " gives " + reply)
		}
	}
}

func measureQueries(t *table, small, large string) {
	hadoop := httptest.NewServer(yarntest.NewNetwork(yarntest.NewManager()))
	defer hadoop.Close()
	ofSmall, ofLarge := startOnRecord(hadoop.URL, small), startOnRecord(hadoop.URL, large)
	defer ofSmall.stop()
	defer ofLarge.stop()
	worst, worstPage, slowest := 0.0, "", 0.0
	for _, page := range firstPages {
		seconds := medianSeconds(21, asking(ofSmall.url+page, `pplications`), asking(ofLarge.url+page, `pplications`))
		slowest = max(slowest, seconds[1])
		if seconds[1]/seconds[0] > worst {
			worst = seconds[1] / seconds[0]
			worstPage = page
		}
	}
	t.add("A list's first page, from 100,000 applications to a million", "2 times", worst <= 2,
		"at most %.2f times (%s); the slowest takes %.0f ms", worst, worstPage, 1000*slowest)

	measureJobQueries(t, ofLarge.url)

	berlin := must(time.LoadLocation("Europe/Berlin"))
	from := time.Date(time.Now().Year(), time.Now().Month()-2, 1, 0, 0, 0, 0, berlin)
	to := from.AddDate(0, 1, 0)
	month := "/api/v1/usage?by=user&time_zone=Europe/Berlin&from=" + from.Format(time.DateOnly) + "&to=" + to.Format(time.DateOnly)
	db := must(sql.Open("sqlite", "file:"+filepath.Join(large, "record.db")+"?mode=ro"))
	defer db.Close()
	summing := func() {
		const query = `SELECT count(*) FROM (SELECT user, count(*), sum(memory), sum(vcores)
			FROM applications INDEXED BY applications_by_end WHERE cluster = 1 AND ended >= ? AND ended < ? GROUP BY user)`
		var users int
		check(db.QueryRow(query, from.UnixMilli(), to.UnixMilli()).Scan(&users))
		if users != recordedUsers {
			panic(fmt.Sprint(users, " users"))
		}
	}
	reading := must(record.OpenReadOnly(filepath.Join(large, "record.db")))
	defer reading.Close()
	reporting := func() {
		query := record.UsageQuery{Filter: record.Filter{Range: record.Range{From: from, To: to}}, By: []string{"user"}, Zone: berlin}
		if rows := must(reading.Cluster("default").Usage(context.Background(), query)).Rows; len(rows) != recordedUsers {
			panic(fmt.Sprint(len(rows), " users"))
		}
	}
	seconds := medianSeconds(11, summing, reporting, asking(ofLarge.url+month, "user499"))
	t.add("A month's usage by user, in Berlin's time", "20 times", seconds[0] >= 20*seconds[1],
		"%.1f ms, %.0f times faster than summing that month's applications; %.0f ms as JSON over HTTP",
		1000*seconds[1], seconds[0]/seconds[1], 1000*seconds[2])
}

// measureEndings ends 300 applications a second for a minute, on a stand-in that keeps only the last 1,000.
func measureEndings(t *table, stateDir string) {
	const perSecond, length, rise = 300, time.Minute, 20 * time.Second
	manager := yarntest.NewManager()
	manager.MaxCompleted = 1000
	first := time.Now().Add(5 * time.Second)
	// The load rises over a poll, since no list can be asked for before the first sign of it.
	for after := time.Duration(0); after < rise+length; {
		manager.AddJob("burst", first.Add(after), time.Second)
		if after < rise {
			after += time.Second / 50
		} else {
			after += time.Second / perSecond
		}
	}
	hadoop := httptest.NewServer(yarntest.NewNetwork(manager))
	defer hadoop.Close()
	p := startOnRecord(hadoop.URL, stateDir)
	defer p.stop()
	time.Sleep(time.Until(first.Add(rise)))
	cpuBefore := p.cpu()
	time.Sleep(length)
	shareOfCore := (p.cpu() - cpuBefore) / length.Seconds()
	time.Sleep(5 * time.Second)

	usage := gjson.Parse(get(p.url + "/api/v1/usage?user=burst&from=" + first.UTC().Format(time.RFC3339)))
	recorded, gaps := usage.Get("rows.0.applications").Int(), usage.Get("gaps.#").Int()
	t.add("300 endings a second, for a minute", "all", recorded == int64(len(manager.Jobs)) && gaps == 0,
		"%d of %d are recorded 5 s later, with %d gaps; %.0f%% of a core", recorded, len(manager.Jobs), gaps, 100*shareOfCore)
}

// measureFullSizeWithRecord measures the full-size cluster on the large record: first alone, and then beside the slowest queries.
func measureFullSizeWithRecord(t *table, stateDir string) {
	s := startStandIn(fullSize)
	defer s.Close()
	p := startOnRecord(s.URL, stateDir)
	defer p.stop()
	s.awaitList()
	c := measurePolls(s, p, func() {})
	t.add("Full size, with a million applications in the record", "1.5% of a core, 100 MiB", c.shareOfCore <= 0.015 && c.peakMiB <= 100,
		"%.2f%% of a core, %.0f MiB", 100*c.shareOfCore, c.peakMiB)

	var done atomic.Bool
	var querying sync.WaitGroup
	var querySeconds float64
	querying.Go(func() {
		for !done.Load() {
			// No sums are kept for a tag with a second key, so this query reads every hour of the year.
			querySeconds = medianSeconds(1, asking(p.url+"/api/v1/usage?by=tag:team,type", `"tag:team": "7"`))[0]
		}
	})
	querying.Go(func() {
		for !done.Load() {
			asking(p.url+"/api/v1/applications?q=nothing+has+this", `"applications": []`)()
		}
	})
	s.awaitList()
	var scrapes []time.Duration
	listed := time.Now()
	_, lists := s.counts()
	for _, now := s.counts(); now == lists; _, now = s.counts() {
		scrapes = append(scrapes, must(scrape(p.url+"/metrics", io.Discard)))
		time.Sleep(200 * time.Millisecond)
	}
	interval := time.Since(listed)
	done.Store(true)
	querying.Wait()
	slowest := slices.Max(scrapes)
	isUndisturbed := interval <= 61*time.Second && slowest.Seconds() <= querySeconds/10
	t.add("Beside two slow queries, without pause", "on time; a tenth of a query", isUndisturbed,
		"a query takes %.1f s; the next full poll comes after %.0f s, and the slowest scrape takes %d ms; %.0f MiB",
		querySeconds, interval.Seconds(), slowest.Milliseconds(), p.peakMiB())
}
