package collectors

import (
	"context"
	"fmt"
	"math"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/usage"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// books is a stand-in ResourceManager, and a record that outlives the loops that feed it.
type books struct {
	*rig
	hadoop *yarntest.Manager
	db     *record.DB
	record *record.Cluster
	loop   *Cluster
	stop   func()
}

// newBooks returns a cluster that became active a day ago. No loop runs yet.
func newBooks(t tester) *books {
	b := &books{hadoop: yarntest.NewManager(), db: record.InMemory(), stop: func() {}}
	b.hadoop.StartedOn = time.Now().Add(-24 * time.Hour)
	b.hadoop.AddNode(1<<20, 0)
	b.rig = &rig{Network: yarntest.NewNetwork(b.hadoop), t: t}
	b.record = b.db.Cluster("default")
	ctx, stopWriting := context.WithCancel(context.Background())
	var writing sync.WaitGroup
	writing.Go(func() { b.db.Run(ctx) })
	t.Cleanup(func() {
		b.stop()
		stopWriting()
		writing.Wait()
		_ = b.db.Close()
	})
	return b
}

// run starts a new loop, as a restart or a reload does.
func (b *books) run(options Options) {
	b.stop()
	options.URLs = []string{"rm1"}
	options.Transport = b.Network
	options.Record = b.record
	cluster := must(New(options))
	b.loop = cluster
	b.latest.Store(&snapshot.Snapshot{Bulk: &snapshot.Bulk{}})
	ctx, cancel := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { cluster.Run(ctx, b.latest.Store) })
	b.stop = func() {
		cancel()
		running.Wait()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

// addJobs adds jobs of three users, one after each step, from a time that counts from now.
func (b *books) addJobs(count int, from, step, length time.Duration) (jobs []*yarntest.Job) {
	b.Edit(func() {
		for i := range count {
			jobs = append(jobs, b.hadoop.AddJob(fmt.Sprint("user", i%3), time.Now().Add(from+time.Duration(i)*step), length))
		}
	})
	return jobs
}

func (b *books) applications(filter record.Filter) []record.Application {
	return must(b.record.Applications(context.Background(), record.ApplicationQuery{Filter: filter, Limit: 1e6}))
}

func (b *books) usage(by ...string) record.Usage {
	return must(b.record.Usage(context.Background(), record.UsageQuery{By: by, Zone: time.UTC, Now: time.Now()}))
}

// wantExact fails unless the record has every job once, as ended and with Hadoop's own figure, and has no gap.
func (b *books) wantExact() {
	b.t.Helper()
	byUser := map[string]float64{}
	byID := map[string]float64{}
	for _, job := range b.hadoop.Jobs {
		byID[job.ID] = float64(job.MBSeconds()) * yarn.MiB
		byUser[job.User] += byID[job.ID]
	}
	apps := b.applications(record.Filter{})
	if len(apps) != len(byID) {
		b.t.Fatalf("the record has %d of %d applications", len(apps), len(byID))
	}
	for _, app := range apps {
		if app.MemoryByteSeconds != byID[app.ID] || app.Outcome != yarn.Succeeded && app.Outcome != yarn.Failed {
			b.t.Fatalf("Hadoop says %v, and the record has %+v", byID[app.ID], app)
		}
	}
	report := b.usage("user")
	counted := int64(0)
	for _, row := range report.Rows {
		counted += row.Applications
		if row.MemoryByteSeconds != byUser[row.Keys[0]] {
			b.t.Fatalf("Hadoop says %v, and the record has %+v", byUser[row.Keys[0]], row)
		}
	}
	if counted != int64(len(apps)) || len(report.Gaps) > 0 {
		b.t.Fatalf("usage counts %d of %d applications; gaps: %v", counted, len(apps), report.Gaps)
	}
}

// shownCounters returns the sums of the counters of memory and of outcomes.
func shownCounters(s *snapshot.Snapshot) (memory, outcomes float64) {
	if s.Usage != nil {
		for _, series := range s.Usage.Users {
			memory += series.Value.Allocated.Memory
		}
	}
	if s.Bulk.Outcomes != nil {
		for _, count := range s.Bulk.Outcomes.Counts {
			outcomes += count
		}
	}
	return memory, outcomes
}

// wantCounted fails unless the counters have exactly the given jobs, and call themselves complete.
func (b *books) wantCounted(jobs []*yarntest.Job) {
	b.t.Helper()
	want := 0.0
	for _, job := range jobs {
		want += float64(job.MBSeconds()) * yarn.MiB
	}
	s := b.latest.Load()
	memory, outcomes := shownCounters(s)
	if math.Abs(memory-want) > 1e-9*want || outcomes != float64(len(jobs)) || strings.Contains(fmt.Sprint(s.UsageShort), "true") {
		b.t.Fatalf("the counters have %v of %v, and %v of %d outcomes; short: %v", memory, want, outcomes, len(jobs), s.UsageShort)
	}
}

func TestTheRecordIsExact(t *testing.T) {
	inBubble(t, "after a minute of downtime", func(t *testing.T) {
		b := newBooks(t)
		b.run(Options{})
		b.watch(5, nil)
		jobs := b.addJobs(120, 0, time.Second, 7*time.Second)
		b.watch(30, nil)
		b.stop()
		time.Sleep(time.Minute)
		b.run(Options{})
		b.watch(100, nil)
		b.wantExact()
		b.wantCounted(jobs)
	})
	inBubble(t, "after a reload with other limits", func(t *testing.T) {
		b := newBooks(t)
		b.run(Options{})
		b.watch(5, nil)
		jobs := b.addJobs(124, 0, time.Second, 3*time.Second)
		before, _ := shownCounters(b.watch(70, nil))
		b.run(Options{Limits: map[string]int{snapshot.Nodes: 7}})
		b.watch(100, func(s *snapshot.Snapshot) {
			if memory, _ := shownCounters(s); s.Usage != nil && memory < before {
				t.Fatalf("the counters fell from %v to %v", before, memory)
			}
		})
		b.wantExact()
		b.wantCounted(jobs)
	})
	inBubble(t, "with 2,500 successes in one list", func(t *testing.T) {
		yarntest.SkipIfShort(t)
		b := newBooks(t)
		b.run(Options{})
		b.watch(16, nil)
		jobs := b.addJobs(2500, 0, time.Millisecond, time.Second)
		b.watch(70, nil)
		b.wantExact()
		b.wantCounted(jobs)
	})
	inBubble(t, "with what Hadoop has at the first start", func(t *testing.T) {
		yarntest.SkipIfShort(t)
		b := newBooks(t)
		b.addJobs(5000, -20*time.Hour, 7*time.Second, time.Minute)
		failed := b.addJobs(1, -26*time.Minute, 0, time.Minute)[0]
		failed.Diagnostics = "Job failed as tasks failed."
		b.run(Options{})
		b.watch(60, nil)
		b.wantExact()
		b.wantCounted(nil)
		if app, _, _ := b.record.Application(t.Context(), failed.ID); app.Cause != yarn.FailedTasks || app.Remedy == "" {
			t.Errorf("%+v", app)
		}
		if requests := b.Requests("finishedTimeEnd"); len(requests) < 3 || len(requests) > 9 {
			t.Errorf("%d past lists", len(requests))
		}
	})
	inBubble(t, "when ACLs hide the times", func(t *testing.T) {
		b := newBooks(t)
		for _, job := range b.addJobs(2100, -20*time.Hour, 7*time.Second, time.Minute) {
			job.Masked = true
		}
		later := b.addJobs(60, 10*time.Second, 5*time.Second, 20*time.Second)
		for _, job := range later {
			job.Masked = true
			job.Linger = 9 * time.Second
		}
		b.run(Options{})
		b.watch(100, nil)
		b.run(Options{})
		b.watch(300, nil)
		b.wantExact()
		b.wantCounted(later)
	})
	inBubble(t, "when an AM exits long after its job has finished", func(t *testing.T) {
		b := newBooks(t)
		b.run(Options{})
		jobs := b.addJobs(40, 5*time.Second, 5*time.Second, 10*time.Second)
		b.Edit(func() { jobs[0].Linger = 3 * time.Minute })
		b.watch(280, nil)
		b.wantExact()
		b.wantCounted(jobs)
	})
}

func TestEveryFailureKeepsItsExplanation(t *testing.T) {
	yarntest.SkipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		b := newBooks(t)
		failed := b.addJobs(111, time.Second, time.Millisecond, time.Second)
		for _, job := range failed {
			job.User = "fiona"
			job.Diagnostics = "Job failed as tasks failed. See jdbc:mysql://db/x?password=hunter2"
		}
		b.addJobs(5400, 20*time.Second, time.Millisecond, time.Second)
		b.run(Options{})
		b.watch(70, nil)
		for _, filter := range []record.Filter{
			{User: "fiona"}, {Outcome: yarn.Failed}, {Cause: yarn.FailedTasks}, {Text: "TASKS failed"},
			{Error: "tasks_failed"}, {Message: "tasks failed"}, {Remedy: "yarn logs"},
		} {
			apps := b.applications(filter)
			if len(apps) != len(failed) {
				t.Fatalf("%+v finds %d", filter, len(apps))
			}
			for _, app := range apps {
				if app.Failure == nil || !strings.Contains(app.Diagnostics, "jdbc:mysql") || strings.Contains(fmt.Sprint(app, *app.Failure), "hunter2") {
					t.Fatalf("%+v", app)
				}
			}
		}
	})
}

func TestAFailureAfterADeadEndIsBlamedOnTheWait(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBooks(t)
		tooLarge := b.hadoop.AddApp(2 << 20)
		tooLarge.Pending = tooLarge.Ask
		b.run(Options{})
		b.within(120, "the wait", finds(finding.Waiting))
		b.Edit(func() {
			b.hadoop.Apps = nil
			ended := b.hadoop.AddJob("alice", time.Now().Add(-time.Minute), time.Minute)
			ended.ID = tooLarge.ID
			ended.Diagnostics = " "
		})
		found := b.within(60, "the failure", finds(finding.ApplicationFailed)).Of(finding.ApplicationFailed)[0]
		b.watch(20, nil)
		recorded := b.applications(record.Filter{Error: "container_never_came", Cause: yarn.TimedOut})
		if len(recorded) != 1 || found.Reason != finding.NoNodes || recorded[0].Remedy != found.Remedy.String() {
			t.Errorf("the finding is %+v, and the record has %+v", found, recorded)
		}
	})
}

func TestUsageDuringDowntimeIsSpreadOverIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBooks(t)
		b.run(Options{})
		b.watch(5, nil)
		began := time.Now()
		jobs := b.addJobs(1, 0, 0, 48*time.Hour)
		jobs = append(jobs, b.addJobs(2100, time.Hour, time.Minute, time.Minute)...)
		b.watch(60, nil)
		before, _ := shownCounters(b.latest.Load())
		b.stop()
		time.Sleep(50 * time.Hour)

		b.run(Options{})
		first := b.within(20, "counters", func(s *snapshot.Snapshot) bool { return s.Usage != nil })
		if memory, _ := shownCounters(first); memory != before {
			t.Errorf("Prometheus first sees %v and not %v, so it cannot see what was missed", memory, before)
		}
		b.watch(60, nil)
		b.wantExact()
		b.wantCounted(jobs)
		lastHours := record.Range{From: began.Add(40 * time.Hour), To: began.Add(43 * time.Hour)}
		rows := must(b.record.Usage(t.Context(), record.UsageQuery{Filter: record.Filter{Range: lastHours}, Zone: time.UTC})).Rows
		if want := 3 * 3600.0 * (1 << 30); math.Abs(rows[0].MemoryByteSeconds-want) > want/1000 {
			t.Errorf("three hours have %v, want %v", rows, want)
		}
	})
}

func TestAMovedApplicationIsChargedToEachQueue(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := newBooks(t)
		job := b.addJobs(1, time.Second, 0, 300*time.Second)[0]
		b.run(Options{})
		b.watch(101, nil)
		b.Edit(func() { job.Queue = "root.other" })
		b.watch(240, nil)
		b.wantExact()
		rows := b.usage("queue").Rows
		const halfPoll = 7.5
		if len(rows) != 2 || math.Abs(rows[0].VCoreSeconds-100) > halfPoll || math.Abs(rows[1].VCoreSeconds-200) > halfPoll {
			t.Errorf("%+v", rows)
		}
	})
}

func TestWhatHadoopForgotFirstIsAGap(t *testing.T) {
	wantGap := func(t *testing.T, b *books, from, to time.Time, isShort bool) {
		t.Helper()
		gaps := b.usage().Gaps
		isNear := func(a, b time.Time) bool { return a.Sub(b).Abs() <= 46*time.Second }
		if len(gaps) != 1 || gaps[0].Reason != usage.Forgotten || !isNear(gaps[0].From, from) || !isNear(gaps[0].To, to) {
			t.Errorf("%v, want %v to %v", gaps, from, to)
		}
		if short := b.latest.Load().UsageShort; short[usage.Forgotten] != isShort {
			t.Errorf("short: %v", short)
		}
	}
	for name, earlierJobs := range map[string]int{"after an application that was read": 1, "by its count alone": 0} {
		inBubble(t, name, func(t *testing.T) {
			b := newBooks(t)
			b.hadoop.MaxCompleted = 50
			b.addJobs(earlierJobs, -time.Hour, 0, time.Second)
			b.run(Options{})
			b.watch(20, nil)
			b.stop()
			stopped := time.Now()
			jobs := b.addJobs(100, 0, time.Minute, time.Second)
			time.Sleep(2 * time.Hour)
			b.run(Options{})
			b.watch(60, nil)
			wantGap(t, b, stopped, jobs[50].End, true)
		})
	}
	inBubble(t, "before the first start", func(t *testing.T) {
		b := newBooks(t)
		b.hadoop.MaxCompleted = 50
		jobs := b.addJobs(100, -3*time.Hour, time.Minute, time.Second)
		b.run(Options{})
		b.watch(60, nil)
		wantGap(t, b, b.hadoop.StartedOn, jobs[50].End, false)
	})
	inBubble(t, "at a restart without recovery", func(t *testing.T) {
		b := newBooks(t)
		job := b.addJobs(1, 0, 0, time.Hour)[0]
		b.run(Options{})
		b.watch(60, nil)
		b.Edit(func() {
			b.hadoop.Jobs = nil
			b.hadoop.StartedOn = time.Now()
		})
		restarted := time.Now()
		b.watch(90, nil)
		wantGap(t, b, restarted, restarted.Add(30*time.Second), true)
		if app, _, _ := b.record.Application(t.Context(), job.ID); app.Outcome != yarn.UnknownOutcome || app.VCoreSeconds != 60 {
			t.Errorf("%+v", app)
		}
	})
	inBubble(t, "but what cannot be read yet is not", func(t *testing.T) {
		b := newBooks(t)
		b.run(Options{})
		b.watch(20, nil)
		b.stop()
		b.addJobs(10, 0, time.Minute, time.Second)
		time.Sleep(time.Hour)
		b.Edit(func() { b.hadoop.Overrides["finishedTimeEnd"] = yarntest.Reply(http.StatusBadGateway, "") })
		b.run(Options{})
		if s := b.watch(200, nil); !s.UsageShort[usage.Unread] || b.usage().Gaps[0].Reason != usage.Unread || len(b.Requests("finishedTimeEnd")) > 5 {
			t.Errorf("short: %v; gaps: %v; %d requests", s.UsageShort, b.usage().Gaps, len(b.Requests("finishedTimeEnd")))
		}
		b.Edit(func() { clear(b.hadoop.Overrides) })
		b.watch(200, nil)
		b.wantExact()
	})
}

func TestThreeHundredEndingsASecondDoNotOverflowHadoopsThousand(t *testing.T) {
	yarntest.SkipIfShort(t)
	synctest.Test(t, func(t *testing.T) {
		b := newBooks(t)
		b.hadoop.MaxCompleted = 1000
		// The load rises over a poll, as no list can be asked for before the first sign of it.
		jobs := b.addJobs(750, time.Second, 20*time.Millisecond, time.Second)
		jobs = append(jobs, b.addJobs(9000, 16*time.Second, time.Second/300, time.Second)...)
		b.run(Options{})
		b.watch(120, nil)
		b.wantExact()
		b.wantCounted(jobs)
		if interval := sourceOf(b.latest.Load(), "ended_applications").Interval; interval != 15*time.Second {
			t.Errorf("the list is still read every %v", interval)
		}
	})
}

// A kill loses what the loop has done since its last commit. So the test copies the file, and later goes on from the copy.
func TestKillsAndFailoversCountNothingTwice(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		rapid.SyncTest(t, func(t *rapid.T) {
			b := newBooks(t)
			dir := must(os.MkdirTemp("", "record"))
			defer os.RemoveAll(dir)
			files := 0
			hadTrouble := rapid.IntRange(0, 3).Draw(t, "trouble") == 3
			var db *record.DB
			// reopen drops the writes that have not been committed.
			reopen := func() {
				files++
				path := filepath.Join(dir, fmt.Sprint(files))
				if db != nil {
					old := filepath.Join(dir, fmt.Sprint(files-1))
					for _, file := range must(filepath.Glob(old + "*")) {
						// Without the other files, the record takes the last process to have had trouble with the disk.
						if suffix := strings.TrimPrefix(file, old); suffix == "" || suffix == "-wal" || !hadTrouble && suffix != "-shm" {
							_ = os.WriteFile(path+suffix, must(os.ReadFile(file)), 0o600)
						}
					}
					b.stop()
					_ = db.Close()
				}
				db = must(record.Open(record.Options{Path: path}))
				b.record = db.Cluster("default")
			}
			reopen()
			defer func() { b.stop(); _ = db.Close() }()
			b.run(Options{})
			b.watch(2, nil)
			_ = db.Flush()

			var jobs []*yarntest.Job
			for i := range rapid.IntRange(1, 30).Draw(t, "jobs") {
				length := rapid.SampledFrom([]time.Duration{time.Second, 20 * time.Second, 4 * time.Minute}).Draw(t, "length")
				job := b.addJobs(1, time.Duration(i)*4*time.Second, 0, length)[0]
				b.Edit(func() {
					job.Linger = rapid.SampledFrom([]time.Duration{0, 2 * time.Second, 40 * time.Second}).Draw(t, "linger")
					job.Masked = rapid.IntRange(0, 3).Draw(t, "masked") == 0
				})
				jobs = append(jobs, job)
			}
			for range rapid.IntRange(1, 6).Draw(t, "steps") {
				b.watch(rapid.IntRange(1, 40).Draw(t, "committed"), nil)
				_ = db.Flush()
				b.watch(rapid.SampledFrom([]int{0, 1, 20}).Draw(t, "uncommitted"), nil)
				reopen()
				time.Sleep(rapid.SampledFrom([]time.Duration{0, time.Minute, 20 * time.Minute}).Draw(t, "downtime"))
				if rapid.IntRange(0, 3).Draw(t, "failover") == 0 && jobs[0].End.Before(time.Now()) {
					b.Edit(func() { b.hadoop.StartedOn = time.Now() })
				}
				b.run(Options{})
			}
			b.watch(max(0, int(time.Until(jobs[len(jobs)-1].Start).Seconds())+280)+70, nil)
			_ = db.Flush()
			b.wantExact()
			if !hadTrouble {
				b.wantCounted(jobs)
			}
		})
	})
}
