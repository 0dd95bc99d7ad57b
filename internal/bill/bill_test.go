package bill

import (
	"context"
	"fmt"
	"math/big"
	"math/rand/v2"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/shopspring/decimal"
	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// april begins two days after Europe's change to summer time.
var april = time.Date(2026, 4, 1, 0, 0, 0, 0, time.UTC)

type tester interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func pricesOf(list PriceList) (Prices, error) {
	return list.Parse(func(key string) string { return key })
}

func newSource(t tester, list PriceList) Source {
	db := record.InMemory()
	t.Cleanup(func() { _ = db.Close() })
	return Source{Record: db.Cluster("default"), Prices: must(pricesOf(list))}
}

func (s Source) write(changes record.Changes) {
	s.Record.Write(changes, nil)
	if err := s.Record.DB().Flush(); err != nil {
		panic(err)
	}
}

func queryOf(text string) Query { return must(ParseQuery(must(url.ParseQuery(text)), april)) }

func (s Source) ask(parameters url.Values) (Query, Report) {
	query := must(ParseQuery(parameters, april))
	return query, must(s.Report(context.Background(), query))
}

func same(a, b record.Tally) bool { return fmt.Sprint(a) == fmt.Sprint(b) }

func sameRow(a, b Row) bool { return slices.Equal(a.Keys, b.Keys) && same(a.Tally, b.Tally) }

// drawLife writes an application that may wait, move, vanish, come back, be read after its end, and end in any way.
func drawLife(t *rapid.T, s Source, number int) {
	pick := func(name string, choices ...string) string { return rapid.SampledFrom(choices).Draw(t, name) }
	step := func() time.Duration {
		return rapid.SampledFrom([]time.Duration{1500 * time.Millisecond, 17 * time.Minute, 3 * time.Hour, 30 * time.Hour}).Draw(t, "step")
	}
	at := april.Add(time.Duration(rapid.Int64Range(-5*86400, 86400).Draw(t, "submitted")) * time.Second)
	app := record.Application{
		ID: fmt.Sprint("application_1_", number), User: pick("user", "alice", "bob"), Name: pick("name", "load", "train"), Submitted: at,
		Type: pick("type", "SPARK", "TEZ"), Queue: "root.a", Tags: []string{pick("tag", "team=a", "team:a", "team=b", "other")},
	}
	gpuSeconds := 0.0
	read := func(at time.Time) { s.write(record.Changes{Readings: []record.Reading{{Application: app, At: at}}}) }
	for range rapid.IntRange(0, 4).Draw(t, "events") {
		before := at
		at = at.Add(step())
		switch pick("event", "works", "works", "waits", "moves", "vanishes") {
		case "works":
			if app.Launched.IsZero() {
				app.Launched = before.Add(time.Second)
			}
			app.MemoryByteSeconds += float64(rapid.IntRange(1, 1e9).Draw(t, "memory")) * yarn.MiB
			app.VCoreSeconds += float64(rapid.IntRange(0, 1e6).Draw(t, "vcores"))
			app.PreemptedMemoryByteSeconds = app.MemoryByteSeconds / 4 * float64(number%2)
			gpuSeconds += float64(rapid.IntRange(0, 1000).Draw(t, "gpus") * (number % 3))
			app.ResourceSeconds = map[string]float64{record.GPU: gpuSeconds}
			read(at)
		case "waits":
			read(before)
			wait := &finding.Finding{Application: app.ID, Reason: finding.QueueMax, Reasons: []string{finding.QueueMax}}
			s.write(record.Changes{Waits: []record.Waiting{{Finding: wait, Since: before, At: at}}})
		case "moves":
			app.Queue = pick("queue", "root.b", "")
			read(at)
		case "vanishes":
			s.write(record.Changes{Vanished: []string{app.ID}})
		}
	}
	if app.Outcome = pick("outcome", "", yarn.Succeeded, yarn.Failed, yarn.Killed); app.Outcome == "" {
		return
	}
	// The end may lie before the last reading, as when Hadoop's clock has gone back.
	app.Finished = at.Add(rapid.SampledFrom([]time.Duration{time.Minute, -2 * time.Hour}).Draw(t, "end"))
	for range rapid.IntRange(1, 2).Draw(t, "readings of the end") {
		app.MemoryByteSeconds += 1000 * yarn.MiB
		read(app.Finished)
	}
}

func drawSource(t *rapid.T) Source {
	s := newSource(t, rapid.SampledFrom([]PriceList{
		{Currency: "EUR", GiBHour: "0.0049", VCoreHour: "0.0333", GPUHour: "2.4"}, {Currency: "JPY", VCoreHour: "7"},
	}).Draw(t, "prices"))
	for number := range rapid.IntRange(1, 7).Draw(t, "applications") {
		drawLife(t, s, number)
	}
	return s
}

func drawRange(t *rapid.T) url.Values {
	parameters := url.Values{"time_zone": {rapid.SampledFrom([]string{"UTC", "Europe/Berlin", "Asia/Kathmandu"}).Draw(t, "zone")}}
	if month := rapid.SampledFrom([]string{"2026-03", "2026-04", "", ""}).Draw(t, "month"); month != "" {
		parameters.Set("month", month)
		return parameters
	}
	from := april.Add(time.Duration(rapid.IntRange(-6*1440, 1440).Draw(t, "from")) * time.Minute)
	parameters.Set("from", from.Format(time.RFC3339))
	parameters.Set("to", from.Add(time.Duration(rapid.IntRange(1, 6*1440).Draw(t, "length"))*time.Minute).Format(time.RFC3339))
	return parameters
}

// exactCost works a cost out without the library for decimals.
func exactCost(p Prices, tally record.Tally) *big.Rat {
	of := func(price decimal.Decimal, amount, unit int64) *big.Rat {
		return new(big.Rat).Mul(price.Rat(), big.NewRat(amount, unit))
	}
	cost := of(p.GiBHour, tally.Memory, 1024*3600)
	cost.Add(cost, of(p.VCoreHour, tally.VCores, 3600))
	return cost.Add(cost, of(p.GPUHour, tally.Custom["yarn.io/gpu"], 3600))
}

// checkMoney wants the costs that are shown to add up, and each to be less than a coin from the exact cost.
func checkMoney(t tester, r Report) {
	t.Helper()
	sum := new(big.Rat)
	for _, row := range r.Rows {
		shown, _ := new(big.Rat).SetString(r.Prices.Fixed(row.Cost))
		sum.Add(sum, shown)
		off := shown.Sub(shown, exactCost(r.Prices, row.Tally))
		if off.Abs(off).Cmp(decimal.New(1, -r.Prices.decimals).Rat()) >= 0 {
			t.Fatalf("%+v is off by %v", row, off)
		}
	}
	decimals := int(r.Prices.decimals)
	total := r.Prices.Fixed(r.Total.Cost)
	if total != sum.FloatString(decimals) || total != exactCost(r.Prices, r.Total.Tally).FloatString(decimals) {
		t.Fatalf("the total is %s, and the rows have %s", total, sum.FloatString(decimals))
	}
}

// checkParts follows each row down to its applications.
func checkParts(t tester, s Source, query Query, r Report) {
	checkMoney(t, r)
	if slices.Contains(query.By, record.ApplicationKey) {
		return
	}
	for _, row := range r.Rows {
		ofParts, parts := s.ask(query.PartsOf(query.By, row.Keys))
		if !same(parts.Total.Tally, row.Tally) {
			t.Fatalf("%+v is made up of %+v at %v", row, parts.Total, ofParts.Parameters)
		}
		checkParts(t, s, ofParts, parts)
	}
}

func TestTotalsAgreeAtEveryLevel(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSource(t)
		query, whole := s.ask(drawRange(t))
		groupings := []string{"user", "queue", "job", "type", "tag:team", "day", "application", "user,queue", "day,tag:team,job"}
		followed := rapid.SampledFrom(groupings).Draw(t, "followed")
		for _, by := range groupings {
			grouping, grouped := s.ask(query.With("by", by))
			if !same(grouped.Total.Tally, whole.Total.Tally) || !grouped.Total.Cost.Equal(whole.Total.Cost) {
				t.Fatalf("by %s: %+v, and without keys %+v", by, grouped.Total, whole.Total)
			}
			checkMoney(t, grouped)
			if by == followed {
				checkParts(t, s, grouping, grouped)
			}
		}

		_, byUser := s.ask(query.With("by", "user"))
		_, finer := s.ask(query.With("by", "user,day,queue"))
		left := map[string]decimal.Decimal{}
		for _, row := range finer.Rows {
			left[row.Keys[0]] = left[row.Keys[0]].Add(row.Cost)
		}
		for _, row := range byUser.Rows {
			if !left[row.Keys[0]].Equal(row.Cost) {
				t.Fatalf("%+v, and the user's finer rows cost %v", row, left[row.Keys[0]])
			}
		}

		filtered, want := s.ask(query.With(rapid.SampledFrom([]string{"user", "tag"}).Draw(t, "filter"), rapid.SampledFrom([]string{"", "bob"}).Draw(t, "value")))
		var ofBars record.Tally
		for _, bar := range must(s.Overview(context.Background(), filtered, 0)).Bars {
			ofBars.Add(bar.Tally)
		}
		ofBars.Waited, ofBars.StartDelay = want.Total.Waited, want.Total.StartDelay // The chart does not show waiting.
		if !same(ofBars, want.Total.Tally) {
			t.Fatalf("the bars have %+v, and the total is %+v", ofBars, want.Total)
		}
	})
}

func TestAReportEqualsTheApplicationsOwnFigures(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		s := drawSource(t)
		_, all := s.ask(url.Values{"by": {"application"}})
		parameters := drawRange(t)
		parameters.Set("by", "application")
		query, part := s.ask(parameters)
		inRange := func(from, to time.Time) int64 {
			return max(0, min(to.UnixMilli(), query.To.UnixMilli())-max(from.UnixMilli(), query.From.UnixMilli()))
		}
		for _, app := range must(s.Record.Applications(context.Background(), record.ApplicationQuery{Limit: 100})) {
			got := all.RowWith([]string{app.ID}).Tally
			want := record.Tally{
				Applications: min(1, got.Applications), Memory: int64(app.MemoryByteSeconds / yarn.MiB), VCores: int64(app.VCoreSeconds),
				Preempted: int64(app.PreemptedMemoryByteSeconds / yarn.MiB), Waited: int64(app.WaitedSeconds*1000 + 0.5),
			}
			want.Add(record.Tally{Custom: map[string]int64{record.GPU: int64(app.ResourceSeconds[record.GPU])}})
			want.Lost = want.Preempted
			switch app.Outcome {
			case yarn.Failed:
				want.Failed, want.Lost = want.Memory, want.Memory
			case yarn.Killed:
				want.Killed = want.Memory
			}
			var delay, waited int64
			if !app.Launched.IsZero() {
				want.StartDelay = app.Launched.Sub(app.Submitted).Milliseconds()
				delay = inRange(app.Submitted, app.Launched)
			}
			if !same(got, want) {
				t.Fatalf("%s: got %+v, want %+v", app.ID, got, want)
			}
			for _, wait := range app.Waits {
				waited += inRange(wait.From, wait.Until)
			}
			if cut := part.RowWith([]string{app.ID}); cut.StartDelay != delay || cut.Waited != waited {
				t.Fatalf("%s: got %+v in the range, want a delay of %d and waits of %d", app.ID, cut, delay, waited)
			}
		}
	})
}

// The record has so many applications that the search for the costliest can stop early.
func TestTheCostliestAreThoseOfTheWholeList(t *testing.T) {
	s := newSource(t, PriceList{})
	random := rand.New(rand.NewPCG(3, 4))
	var readings []record.Reading
	for number := range 2500 {
		start := april.Add(time.Duration(random.IntN(10*86400)-5*86400) * time.Second)
		end := start.Add(time.Duration(1+random.IntN(3*3600)) * time.Second)
		app := record.Application{
			ID: fmt.Sprint("application_1_", number), User: fmt.Sprint("user", number%3), Name: fmt.Sprintf("job-%c", 'a'+number%20),
			Type: "SPARK", Submitted: start, Launched: start,
			Amounts: record.Amounts{MemoryByteSeconds: random.ExpFloat64() * 1e9 * yarn.MiB, VCoreSeconds: random.ExpFloat64() * 1e5},
		}
		// The largest applications lie before April, so the first round of a search in April cannot be the last.
		if end.Before(april) {
			app.MemoryByteSeconds *= 5
		}
		if number%7 == 0 {
			app.ResourceSeconds = map[string]float64{record.GPU: random.ExpFloat64() * 1e4}
		}
		if number%10 != 0 {
			app.Outcome, app.Finished = yarn.Succeeded, end
		}
		readings = append(readings, record.Reading{Application: app, At: end})
	}
	s.write(record.Changes{Readings: readings})
	lists := []PriceList{{Currency: "EUR", GiBHour: "0.005", VCoreHour: "0.05", GPUHour: "0.5"}, {}, {Currency: "EUR", GPUHour: "1"}}
	if testing.Short() {
		lists = lists[:1]
	}
	for _, list := range lists {
		s.Prices = must(pricesOf(list))
		for _, text := range []string{"", "month=2026-04&time_zone=Asia/Kolkata", "month=2026-03&user=user1", "from=2026-04-01T05:10&to=2026-04-01T07:20",
			"from=2026-04-01T02:59&to=2026-04-01T06:01", "from=2026-04-01&to=2026-04-02"} {
			query := queryOf(text)
			overview := must(s.Overview(t.Context(), query, 0))
			for by, got := range map[string][]Row{"application,user,job": overview.Applications, "user,job": overview.Jobs} {
				grouping, all := s.ask(query.With("by", by))
				want := slices.DeleteFunc(all.InOrderOfCost(grouping.By), func(row Row) bool { return s.Prices.Weights().Of(row.Tally) == 0 })
				if len(got) == 0 || !slices.EqualFunc(got, want[:min(10, len(want))], sameRow) {
					t.Errorf("%v, %s, by %s: got %v", list, text, by, got)
				}
			}
			checkShortened(t, s, query, overview)
		}
	}
}

// The order in which the applications are written is not that of their ids.
func TestApplicationsOfEqualCostAreInTheOrderOfTheirIDs(t *testing.T) {
	s := newSource(t, PriceList{})
	var readings []record.Reading
	for _, number := range rand.New(rand.NewPCG(7, 8)).Perm(mostWholeApplications + 1) {
		reading := steady(number, april, april.Add(2*time.Hour))
		reading.MemoryByteSeconds, reading.VCoreSeconds = 200*3600<<30, 100*3600
		// These cost the same as the others, but stand first in the index of vcores.
		if number%5 == 0 {
			reading.MemoryByteSeconds, reading.VCoreSeconds = 100*3600<<30, 200*3600
		}
		readings = append(readings, reading)
	}
	s.write(record.Changes{Readings: readings})
	for _, list := range []PriceList{{}, {Currency: "EUR", GiBHour: "1", VCoreHour: "1"}} {
		s.Prices = must(pricesOf(list))
		for _, text := range []string{"month=2026-04", "from=2026-04-01T00:30&to=2026-04-01T01:10"} {
			query := queryOf(text)
			checkShortened(t, s, query, must(s.Overview(t.Context(), query, 0)))
		}
	}
}

func TestManyApplicationsThatCostNothingAreStillShown(t *testing.T) {
	s := newSource(t, PriceList{Currency: "EUR", GPUHour: "2"})
	var readings []record.Reading
	for number := range mostWholeApplications + 1 {
		end := april.Add(time.Hour)
		app := record.Application{ID: fmt.Sprint("application_1_", number), Submitted: april, Launched: april, Finished: end, Outcome: yarn.Succeeded}
		app.MemoryByteSeconds = float64(number+1) * yarn.MiB
		readings = append(readings, record.Reading{Application: app, At: end})
	}
	s.write(record.Changes{Readings: readings})
	got := must(s.Overview(t.Context(), queryOf("by=application"), 20))
	if !got.IsShortened || len(got.Rows) != 20 || got.Rows[0].Keys[0] != fmt.Sprint("application_1_", mostWholeApplications) {
		t.Errorf("got %+v", got.Report)
	}
}

// checkShortened compares the page's report by application with the whole report.
func checkShortened(t *testing.T, s Source, query Query, ofAnyKey Overview) {
	query, whole := s.ask(query.With("by", "application"))
	got := must(s.Overview(t.Context(), query, 20))
	if got.IsShortened != (whole.Total.Applications > mostWholeApplications) || query.Parameters.Encode() == "by=application" && !got.IsShortened {
		t.Errorf("%v: shortened is %v for %d applications", query.Parameters, got.IsShortened, whole.Total.Applications)
	}
	want := whole.InOrderOfCost(query.By)
	if got.IsShortened {
		want = want[:20]
	}
	hasSameLists := slices.EqualFunc(got.InOrderOfCost(query.By), want, sameRow) && slices.EqualFunc(got.Applications, ofAnyKey.Applications, sameRow)
	if !hasSameLists || !sameRow(got.Total, whole.Total) || !got.Total.Cost.Equal(whole.Total.Cost) {
		t.Errorf("%v: got %v", query.Parameters, got.Report)
	}
}

func TestUsageThatOutlivesItsApplicationsStillAddsUp(t *testing.T) {
	s := newSource(t, PriceList{Currency: "EUR", VCoreHour: "1"})
	s.write(record.Changes{Readings: []record.Reading{steady(1, april, april.AddDate(0, 0, 3))}})
	must(s.Record.DB().Shrink(t.Context(), record.EndedApplications, 0))
	query, report := s.ask(queryOf("from=2026-04-01&to=2026-04-03&by=user").Parameters)
	checkParts(t, s, query, report)
	overview := must(s.Overview(t.Context(), queryOf("from=2026-04-01&to=2026-04-03&user=alice"), 0))
	if overview.Total.Cost.String() != "48" || !overview.LacksApplications || len(overview.Applications) > 0 {
		t.Errorf("%+v", overview)
	}
}

func TestTheFirstPageByJobIsThatOfTheWholeReport(t *testing.T) {
	yarntest.SkipIfShort(t)
	s := newSource(t, PriceList{})
	random := rand.New(rand.NewPCG(5, 6))
	var readings []record.Reading
	for number := range 1500 {
		start := april.Add(time.Duration(random.IntN(16*86400)-8*86400) * time.Second)
		end := start.Add(time.Duration(1+random.IntN(5*3600)) * time.Second)
		name := fmt.Sprintf("job-%c%c", 'a'+number%15, 'a'+number/15%10)
		if number%3 == 0 {
			name = fmt.Sprintf("once-%c%c%c", 'g'+number%20, 'g'+number/20%20, 'g'+number/400) // Most of these become one-offs.
		}
		app := record.Application{
			ID: fmt.Sprint("application_1_", number), User: fmt.Sprint("user", random.IntN(2)), Name: name, Type: "SPARK",
			Submitted: start, Launched: start, Finished: end, Outcome: yarn.Succeeded,
			Amounts: record.Amounts{MemoryByteSeconds: random.ExpFloat64() * 1e9 * yarn.MiB, VCoreSeconds: random.ExpFloat64() * 1e5},
		}
		readings = append(readings, record.Reading{Application: app, At: end})
	}
	s.write(record.Changes{Readings: readings, ReadUntil: april.AddDate(0, 2, 0)})
	for _, text := range []string{"from=2026-04-01&to=2026-04-08", "month=2026-04&time_zone=Asia/Kolkata", "from=2026-04-02&to=2026-04-08&user=user1"} {
		for _, firstRows := range []int{3, 15} {
			query := queryOf(text + "&by=job")
			got, whole := must(s.Overview(t.Context(), query, firstRows)), must(s.Overview(t.Context(), query, 0))
			if !slices.Contains(got.shownJobs, record.OneOff) || !got.Before.HasRows || !slices.EqualFunc(got.Jobs, whole.Jobs, sameRow) {
				t.Fatalf("%s: got %v for %v, want %v", text, got.Jobs, got.shownJobs, whole.Jobs)
			}
			for _, row := range got.InOrderOfCost(query.By)[:firstRows] {
				if before := got.Before.RowWith(row.Keys); !sameRow(before, whole.Before.RowWith(row.Keys)) {
					t.Errorf("%s: %v had %v before", text, row.Keys, before)
				}
			}
		}
	}
}
