package jobs

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"
	_ "time/tzdata"

	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/yarn"
)

// mondayNight is a Monday that is far from any change of the clocks.
var mondayNight = time.Date(2026, 6, 1, 2, 0, 0, 0, time.UTC)

// runsAt returns runs that succeeded. Each was in the queue for a second, and ran for nine.
func runsAt(starts ...time.Time) (runs []record.Application) {
	for _, at := range starts {
		runs = append(runs, record.Application{
			Submitted: at, Launched: at.Add(time.Second), Finished: at.Add(10 * time.Second), Outcome: yarn.Succeeded,
			Amounts: record.Amounts{MemoryByteSeconds: 100, VCoreSeconds: 10},
		})
	}
	return runs
}

// beats returns the first wanted moments that are whole periods after mondayNight.
func beats(period time.Duration, count int, wanted func(time.Time) bool) (starts []time.Time) {
	for at := mondayNight; len(starts) < count; at = at.Add(period) {
		if wanted == nil || wanted(at) {
			starts = append(starts, at)
		}
	}
	return starts
}

func isWeekday(t time.Time) bool { return t.Weekday() != time.Saturday && t.Weekday() != time.Sunday }

func TestOnlyEnoughWholeRunsMakeAnythingUsual(t *testing.T) {
	runs := runsAt(beats(day, 10, nil)...)
	runs[0].Finished = runs[0].Finished.Add(9 * time.Hour)
	runs[5].Outcome, runs[6].Outcome, runs[7].Outcome, runs[8].Outcome = yarn.Failed, yarn.Killed, yarn.UnknownOutcome, ""
	runs[9] = record.Application{Outcome: yarn.Succeeded, Amounts: record.Amounts{MemoryByteSeconds: math.NaN()}}
	usual := UsualOf(runs, nil)
	want := Typical[time.Duration]{Median: 9 * time.Second, Low: 9 * time.Second, High: 9*time.Hour + 9*time.Second, Runs: 5}
	rate, _ := usual.FailureRate()
	if usual.Running != want || usual.Queued.Runs != 9 || usual.MemoryByteSeconds.Median != 100 || usual.VCoreSeconds.Runs != 5 || rate != 1.0/8 {
		t.Errorf("%+v", usual)
	}

	few := UsualOf(runs[:EnoughRuns-1], nil)
	if _, hasRate := few.FailureRate(); hasRate || few.Period != 0 || few.Queued.IsKnown() || few.Duration.IsKnown() {
		t.Errorf("%+v", few)
	}
	for i := range runs {
		runs[i].Launched = time.Time{} // Hadoop 2.9 does not give it.
	}
	if old := UsualOf(runs, nil); old.Queued.IsKnown() || old.Running.IsKnown() || old.Duration.Median != 10*time.Second {
		t.Errorf("%+v", old)
	}
}

func TestOnlyRegularStartsHaveAPeriod(t *testing.T) {
	var months, pairs []time.Time
	for i := range 10 {
		months = append(months, mondayNight.AddDate(0, i, 0))
		pairs = append(pairs, mondayNight.AddDate(0, 0, i), mondayNight.AddDate(0, 0, i).Add(time.Hour))
	}
	bursts := beats(time.Minute, 30, func(t time.Time) bool { return t.Hour() == 2 && t.Minute() < 10 })
	twiceADay := runsAt(pairs...)
	for i := 0; i < len(twiceADay); i += 6 {
		twiceADay[i].Outcome = yarn.Failed
		twiceADay[i+1].Name = "retry"
	}
	sometimesRetried := slices.DeleteFunc(slices.Clone(twiceADay), func(run record.Application) bool {
		return run.Submitted.Hour() == 3 && run.Name == ""
	})
	failing := runsAt(beats(time.Hour, 9, nil)...)
	for i := range failing {
		failing[i].Outcome = yarn.Failed
	}
	for _, test := range []struct {
		name, want string
		runs       []record.Application
	}{
		{"five runs", "every 1 h", runsAt(beats(time.Hour, 5, nil)...)},
		{"weekdays", "daily, 5 days a week", runsAt(beats(day, 30, isWeekday)...)},
		{"one weekend", "daily", runsAt(beats(day, 8, isWeekday)...)},
		{"office hours", "every 1 h", runsAt(beats(time.Hour, 30, func(t time.Time) bool { return t.Hour() >= 8 && t.Hour() < 18 })...)},
		{"weeks", "weekly", runsAt(beats(week, 6, nil)...)},
		{"months", "every 31 days", runsAt(months...)},
		{"a pause after each run", "every 10 min 20 s", runsAt(beats(620*time.Second, 30, nil)...)},
		{"retries", "daily", sometimesRetried},
		{"failures", "every 1 h", failing},
		{"bursts", "", runsAt(bursts...)},
		{"pairs", "", runsAt(pairs...)},
		{"all at once", "", runsAt(slices.Repeat([]time.Time{mondayNight}, 9)...)},
	} {
		if got := UsualOf(test.runs, nil).InWords(); got != test.want {
			t.Errorf("%s: %q, want %q", test.name, got, test.want)
		}
	}
}

func TestAGapGivesNoWrongSchedule(t *testing.T) {
	var weekends, oddHours []record.Gap
	for i := range 10 {
		saturday, odd := mondayNight.AddDate(0, 0, 5+7*i), mondayNight.Add(time.Duration(2*i+1)*time.Hour)
		weekends = append(weekends, record.Gap{From: saturday.Add(-time.Hour), To: saturday.Add(30 * time.Hour)})
		oddHours = append(oddHours, record.Gap{From: odd.Add(-time.Minute), To: odd.Add(time.Minute)})
	}
	if got := UsualOf(runsAt(beats(day, 30, isWeekday)...), weekends).InWords(); got != "daily" {
		t.Error(got)
	}
	if got := UsualOf(runsAt(beats(2*time.Hour, 10, nil)...), oddHours).InWords(); got != "" {
		t.Error(got)
	}
}

func TestAScheduleIsFoundThroughJitterAndOneLateRun(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		period := rapid.SampledFrom([]time.Duration{5 * time.Minute, time.Hour, 6 * time.Hour, day, week}).Draw(t, "period")
		starts := beats(period, rapid.IntRange(12, RecentRuns).Draw(t, "runs"), nil)
		next := starts[len(starts)-1].Add(period)
		for i := range starts {
			starts[i] = starts[i].Add(period * time.Duration(rapid.IntRange(0, 20).Draw(t, "jitter")) / 1000)
		}
		lateOne := rapid.IntRange(3, len(starts)-1).Draw(t, "late run")
		starts[lateOne] = starts[lateOne].Add(period / 3)
		usual := UsualOf(runsAt(starts...), nil)
		beat, _ := usual.UsualSubmission(next.Add(period * 3 / 4))
		if usual.Period != period || beat.Before(next) || beat.Sub(next) > period/50 {
			t.Fatalf("the period is %v, and the beat is %v off", usual.Period, beat.Sub(next))
		}
	})
}

func TestRandomStartsHardlyEverHaveAPeriod(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	for runs, mostInAThousand := range map[int]int{EnoughRuns: 10, 10: 2, RecentRuns: 0} {
		found := 0
		for range 1000 {
			starts := []time.Time{mondayNight}
			for len(starts) < runs {
				starts = append(starts, starts[len(starts)-1].Add(time.Duration(random.ExpFloat64()*float64(day))))
			}
			if UsualOf(runsAt(starts...), nil).Period > 0 {
				found++
			}
		}
		if found > mostInAThousand {
			t.Errorf("%d of 1000 jobs with %d runs have a period", found, runs)
		}
	}
}

func TestTheUsualSubmissionIsToldOnlyWhereItIsClear(t *testing.T) {
	weekdays := runsAt(beats(day, 15, isWeekday)...)
	friday, monday := mondayNight.AddDate(0, 0, 18), mondayNight.AddDate(0, 0, 21)
	failedOnFriday := slices.Clone(weekdays)
	failedOnFriday[14].Outcome = yarn.Failed
	berlin, _ := time.LoadLocation("Europe/Berlin")
	var october []time.Time
	for date := 10; date <= 25; date++ {
		october = append(october, time.Date(2026, 10, date, 6, 0, 0, 0, berlin))
	}
	for _, test := range []struct {
		name            string
		runs            []record.Application
		gaps            []record.Gap
		submitted, want time.Time
	}{
		{"late after a weekend", weekdays, nil, monday.Add(15 * time.Hour), monday},
		{"a little early", weekdays, nil, monday.Add(-time.Minute), monday},
		{"one of the runs", weekdays, nil, friday, friday},
		{"a retry", failedOnFriday, nil, friday.Add(4 * time.Hour), friday},
		{"an extra run", weekdays, nil, friday.Add(4 * time.Hour), time.Time{}},
		{"a day off", weekdays, nil, monday.Add(-20 * time.Hour), time.Time{}},
		{"too early in its life", weekdays, nil, mondayNight.Add(2 * day), time.Time{}},
		{"after a gap", weekdays, []record.Gap{{From: monday, To: monday.Add(time.Hour)}}, monday.Add(5 * time.Hour), time.Time{}},
		{"the end of summer time", runsAt(october[:15]...), nil, october[15], time.Time{}},
		{"an hour late before it", runsAt(october[:10]...), nil, october[10].Add(time.Hour), october[10]},
	} {
		got, isKnown := UsualOf(test.runs, test.gaps).UsualSubmission(test.submitted)
		if !got.Equal(test.want) || isKnown == test.want.IsZero() {
			t.Errorf("%s: %v, want %v", test.name, got, test.want)
		}
	}
}
