package bill

import (
	"fmt"
	"net/url"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/yarn"
)

// steady returns an application of alice that has held one GiB and one vcore.
func steady(number int, start, end time.Time) record.Reading {
	seconds := end.Sub(start).Seconds()
	return record.Reading{At: end, Application: record.Application{
		ID: fmt.Sprint("application_1_", number), User: "alice", Name: "stream", Queue: "root.a", Type: "SPARK",
		Submitted: start, Launched: start, Finished: end, Outcome: yarn.Succeeded,
		Amounts: record.Amounts{MemoryByteSeconds: seconds * (1 << 30), VCoreSeconds: seconds},
	}}
}

func TestARangeAndThePeriodBeforeIt(t *testing.T) {
	for text, want := range map[string]string{
		"period=this_month":                                         "April 2026, March 2026",
		"period=this_month&time_zone=America/New_York":              "March 2026, February 2026",
		"period=last_7_days&time_zone=Europe/Berlin":                "25 Mar 2026 to 31 Mar 2026, 18 Mar 2026 to 24 Mar 2026",
		"period=last_year":                                          "1 Jan 2025 to 31 Dec 2025, 1 Jan 2024 to 31 Dec 2024",
		"month=2026-01":                                             "January 2026, December 2025",
		"from=2026-04-01&to=2026-07-01":                             "1 Apr 2026 to 30 Jun 2026, 1 Jan 2026 to 31 Mar 2026",
		"from=2026-03-30&to=2026-03-31&time_zone=Europe/Berlin":     "30 Mar 2026, 29 Mar 2026",
		"from=2026-09-06&to=2026-09-07&time_zone=Chile/Continental": "6 Sep 2026, 5 Sep 2026",
		"from=2026-04-01T06:00&to=2026-04-01T08:30":                 "1 Apr 2026 06:00 to 1 Apr 2026 08:30, 1 Apr 2026 03:30 to 1 Apr 2026 06:00",
	} {
		q := queryOf(text)
		if got := DescribeRange(q.Range, q.Zone) + ", " + DescribeRange(periodBefore(q.Range, q.Zone), q.Zone); got != want {
			t.Errorf("%s: %s", text, got)
		}
	}
}

func TestAMistakeNamesItsParameter(t *testing.T) {
	for text, parameter := range map[string]string{
		"month=2026-13": "month", "month=2026-12&from=2026-12-01": "month", "period=soon": "period", "period=today&to=2027-01-01": "period",
		"by=node": "by", "by=tag:": "by", "time_zone=Berlin": "time_zone", "from=1.12.2026": "from", "from=2026-12-01&to=2026-12-01": "to",
		"without=day": "without", "outcome=good": "outcome", "usr=bob": "usr", "user=a&user=b": "user",
	} {
		_, err := ParseQuery(must(url.ParseQuery(text)), april)
		if err == nil || !strings.Contains(err.Error(), `"`+parameter+`" is wrong`) {
			t.Errorf("%s: %v", text, err)
		}
	}
}

func TestAChangeIsGivenOnlyBetweenLikePeriods(t *testing.T) {
	s := newSource(t, PriceList{})
	since := april.AddDate(0, -2, 0)
	readUntil := april.AddDate(0, 0, 10)
	s.write(record.Changes{Readings: []record.Reading{steady(1, since, readUntil)}, Since: since, ReadUntil: readUntil})
	compared := func(month string) string {
		o := must(s.Overview(t.Context(), queryOf("by=user&month="+month), 0))
		if o.Before == nil {
			return "nothing"
		}
		return fmt.Sprintf("%d and %d days; cut %t, fair %t", o.Total.VCores/86400, o.Before.Total.VCores/86400, o.Before.IsCut, o.Before.IsFair)
	}
	for month, want := range map[string]string{
		"2026-02": "28 and 0 days; cut false, fair false", "2026-03": "31 and 28 days; cut false, fair true",
		"2026-04": "10 and 10 days; cut true, fair true", "2026-05": "nothing",
	} {
		if got := compared(month); got != want {
			t.Errorf("%s: %s", month, got)
		}
	}
	s.write(record.Changes{Gaps: []record.Gap{{From: april.Add(time.Hour), To: april.Add(2 * time.Hour), Reason: "forgotten"}}})
	if got := compared("2026-04"); got != "10 and 10 days; cut true, fair false" {
		t.Error(got)
	}
}

func TestPricesAreChecked(t *testing.T) {
	for list, want := range map[PriceList]string{
		{Currency: " eur", GiBHour: ".005 ", GPUHour: "5e-05"}: "EUR 0.005 a GiB-hour, 0 a vcore-hour, 0.00005 a GPU-hour",
		{Currency: "credits", VCoreHour: "1"}:                  "credits 0 a GiB-hour, 1 a vcore-hour",
		{GiBHour: "1"}:                                         "prices need currency",
		{Currency: "=1+1", GiBHour: "1"}:                       "prices need currency",
		{Currency: "EUR"}:                                      "currency needs a price above 0",
		{Currency: "EUR", GiBHour: "0,005"}:                    "gib_hour must be a number",
		{Currency: "EUR", VCoreHour: "-1"}:                     "vcore_hour must be a number",
		{Currency: "EUR", GPUHour: "1e999999999"}:              "gpu_hour must be a number",
	} {
		prices, err := pricesOf(list)
		if got := fmt.Sprint(prices, " ", err); !strings.Contains(got, want) {
			t.Errorf("%+v: %s", list, got)
		}
	}
}

func TestThreeEqualThirdsAddUpInAnyCurrency(t *testing.T) {
	for currency, want := range map[string]string{"EUR": "0.34 0.33 0.33 ", "JPY": "1 0 0 ", "KWD": "0.334 0.333 0.333 "} {
		s := newSource(t, PriceList{Currency: currency, VCoreHour: "1"})
		for number := range 3 {
			s.write(record.Changes{Readings: []record.Reading{steady(number, april, april.Add(20*time.Minute))}})
		}
		_, report := s.ask(url.Values{"by": {"application"}})
		got := ""
		for _, row := range report.Rows {
			got += s.Prices.Fixed(row.Cost) + " "
		}
		if got != want {
			t.Errorf("%s: %s", currency, got)
		}
	}
}
