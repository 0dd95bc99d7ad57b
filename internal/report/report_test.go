package report

import (
	"math"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
)

func TestAnApplicationsReportHasTheReservationThatBlocksIt(t *testing.T) {
	s := snapshot.Empty(all.OfCluster())
	s.Report = finding.Report{Findings: []finding.Finding{
		{Kind: finding.ReservationStuck.Name, Severity: finding.Critical, Application: "holder", Node: "n1"},
		{Kind: finding.Waiting.Name, Severity: finding.Info, Application: "victim", Reason: "stuck_reservation"},
		{Kind: finding.Waiting.Name, Severity: finding.Info, Application: "bystander", Reason: "user_limit"},
	}}
	var watch Watch
	watch.Observe(s)
	for application, want := range map[string]string{"victim": finding.Critical, "bystander": finding.Healthy} {
		if got := watch.Report(application, "").Verdict; got != want {
			t.Errorf("%s: got %s, want %s", application, got, want)
		}
	}
}

func TestTheRecordAnswersForAnApplicationThatHadoopHasForgotten(t *testing.T) {
	s := snapshot.Empty(all.OfCluster())
	s.Report = finding.Report{}
	s.Bulk.Applications = &yarn.Applications{}
	failure := finding.ApplicationFailed.New(finding.Finding{Application: "app", Summary: finding.Say("app failed: a JVM ran out of heap")})
	for want, recorded := range map[string]*record.Application{
		"UNKNOWN: app is not known":                                       nil,
		"UNKNOWN: app is not known: Hadoop has forgotten it":              {ID: "app", Outcome: yarn.UnknownOutcome},
		"HEALTHY: app was killed by bob\\x1b":                             {ID: "app", Outcome: yarn.Killed, KilledBy: "bob\x1b"},
		"HEALTHY: No fault in the cluster, but app failed: a JVM ran out": {ID: "app", Outcome: yarn.Failed, Failure: &failure},
	} {
		watch := Watch{Recorded: recorded}
		watch.Observe(s)
		if text := watch.Report("app", "").Text(); !strings.HasPrefix(text, want) || strings.Contains(text, "The record") != (recorded != nil) {
			t.Errorf("want %s, got %s", want, text)
		}
	}
}

func TestUnknownUsageIsLeftOut(t *testing.T) {
	s := snapshot.Empty(all.OfCluster())
	for _, amount := range []float64{0, math.NaN()} {
		amounts := record.Amounts{MemoryByteSeconds: amount, VCoreSeconds: amount}
		watch := Watch{Recorded: &record.Application{ID: "app", Outcome: yarn.Succeeded, Amounts: amounts}}
		watch.Observe(s)
		if text := watch.Report("app", "").Text(); strings.Contains(text, "Used:") != (amount == 0) {
			t.Errorf("with %v: %s", amount, text)
		}
	}
}

func TestNoFaultIsNeverSaidOfAnApplicationThatWasNotRead(t *testing.T) {
	for name, c := range map[string]struct {
		list    *yarn.Applications
		figures finding.Figures
		want    string
	}{
		"no list":           {want: "UNKNOWN: app has not been read"},
		"no answer yet":     {&yarn.Applications{}, finding.Figures{FocusAwaited: true}, "UNKNOWN: app has not been read"},
		"running, no list":  {nil, finding.Figures{FocusState: "running"}, "UNKNOWN: app is running, but"},
		"finished, no list": {nil, finding.Figures{FocusEnded: "app succeeded"}, "HEALTHY: app succeeded"},
	} {
		s := snapshot.Empty(all.OfCluster())
		s.Report = finding.Report{}
		s.Bulk.Applications, s.Bulk.Figures = c.list, c.figures
		var watch Watch
		watch.Observe(s)
		if text := watch.Report("app", "").Text(); !strings.HasPrefix(text, c.want) {
			t.Errorf("%s: got %s", name, text)
		}
	}
}
