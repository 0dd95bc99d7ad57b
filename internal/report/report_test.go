package report

import (
	"testing"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/snapshot"
)

func TestAnApplicationsReportHasTheReservationThatBlocksIt(t *testing.T) {
	s := snapshot.Empty()
	s.Report = diagnose.Report{Findings: []diagnose.Finding{
		{Kind: diagnose.ReservationStuck, Severity: diagnose.Critical, Application: "holder", Node: "n1"},
		{Kind: diagnose.Waiting, Severity: diagnose.Info, Application: "victim", Reason: "stuck_reservation"},
		{Kind: diagnose.Waiting, Severity: diagnose.Info, Application: "bystander", Reason: "user_limit"},
	}}
	var watch Watch
	watch.Observe(s)
	for application, want := range map[string]string{"victim": diagnose.Critical, "bystander": diagnose.Healthy} {
		if got := watch.Report(application, "").Verdict; got != want {
			t.Errorf("%s: got %s, want %s", application, got, want)
		}
	}
}
