package applications

import (
	"math"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/catalogue"
	"example.com/yarn_exporter.git/internal/cause"
	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/observe"
	"example.com/yarn_exporter.git/internal/yarn"
)

func TestOnlyRecentFailuresAreFindings(t *testing.T) {
	w := detecttest.NewWorld(detecttest.GiB(8))
	for id, outcome := range map[string]yarn.Outcome{
		"application_1_1": {Result: yarn.Succeeded},
		"application_1_2": {Result: yarn.Killed, Cause: yarn.KilledByUser},
		"application_1_3": {Result: yarn.Killed, Cause: yarn.TimedOut},
	} {
		w.Ended = append(w.Ended, yarn.Ended{ID: id, Outcome: outcome, Finished: yarn.Seconds(detecttest.Start) - 600})
	}
	r := detecttest.New(w, Detector)
	if got := r.Poll(1).Found(); got != "application_failed timeout application_1_3" {
		t.Errorf("got %q", got)
	}
	if got := r.Poll(20).Found(); got != "" {
		t.Errorf("after 15 minutes: %q", got)
	}
}

func TestEachErrorHasItsOwnWords(t *testing.T) {
	errors := map[string]string{}
	for _, entry := range catalogue.BuiltIn().Entries() {
		f := Explain(observe.Ending{Ended: yarn.Ended{ID: "x", Exit: yarn.Exit{Error: entry.Error}}})
		words := f.Summary.String() + f.Remedy.String()
		if other, same := errors[words]; same {
			t.Errorf("%s and %s have the same words", entry.Error, other)
		}
		errors[words] = entry.Error
	}
}

func TestAKillForMemoryHasTheNodeTheNumbersAndTheSetting(t *testing.T) {
	f := Explain(observe.Ending{Ended: yarn.Ended{
		Type: "MAPREDUCE", Outcome: yarn.Outcome{Result: yarn.Failed, Cause: yarn.AMPhysicalMemory},
		AM: yarn.AM{Host: "n1"}, Exit: yarn.Exit{Error: "am_over_physical_memory", Code: -104, Used: 3 << 29, Limit: 1 << 30},
	}})
	if f.Node != "n1" || !strings.Contains(f.Evidence[0].String(), "1.5 GiB of physical memory, and its limit was 1 GiB") ||
		!strings.HasPrefix(f.Remedy.String(), "Raise yarn.app.mapreduce.am.resource.mb by more than 512 MiB") {
		t.Errorf("%+v", f)
	}
}

func TestTheNamesInARemedyAreMarked(t *testing.T) {
	for id, want := range map[string]finding.Part{
		"am_token_invalid": finding.Application("application_1_2"), "os_user_missing": finding.User("{node}"), "disk_full": finding.Node("n1"),
	} {
		f := Explain(observe.Ending{Ended: yarn.Ended{
			ID: "application_1_2", User: "{node}", Outcome: yarn.Outcome{Result: yarn.Failed},
			AM: yarn.AM{Host: "n1"}, Exit: yarn.Exit{Error: id},
		}})
		if parts := f.Remedy.Parts(); len(parts) < 2 || parts[1] != want {
			t.Errorf("%s: got the parts %q", id, parts)
		}
	}
}

func TestWhatTheDiagnosticsAloneMakeAFinding(t *testing.T) {
	for _, c := range []struct{ result, diagnostics, want string }{
		{yarn.Killed, "The required MAP capability is more than the supported max container capability", "task_request_too_large "},
		{yarn.Killed, "Application killed on recovery as it was submitted to queue a which no longer exists", "queue_gone_at_recovery "},
		{yarn.Killed, "Kill job job_1_1 received from ines\nJob received Kill while in RUNNING state.", ""},
		{yarn.Succeeded, "Session stats:submittedDAGs=1, successfulDAGs=0, failedDAGs=1, killedDAGs=0", "session_dags_failed "},
		{yarn.Succeeded, "Session stats:submittedDAGs=1, successfulDAGs=1, failedDAGs=0, killedDAGs=0", ""},
		{yarn.Failed, "Error launching appattempt_1_1_2. Got exception: x\nThis token is expired. current time is 2", "clock_skew n1"},
	} {
		app := yarn.Ended{ID: "application_1_1", AM: yarn.AM{Host: "n1"}, Finished: yarn.Seconds(detecttest.Start)}
		app.Result = c.result
		app.Exit, app.Cause = cause.OfApplication("", c.result, c.diagnostics)
		w := detecttest.NewWorld(detecttest.GiB(8))
		w.Ended = []yarn.Ended{app}
		got := ""
		if detecttest.New(w, Detector).Poll(1).Found() != "" {
			f := Explain(observe.Ending{Ended: app})
			got = f.Error + " " + f.Node
		}
		if got != c.want {
			t.Errorf("%s: got %q, want %q", c.diagnostics, got, c.want)
		}
	}
}

func TestTheEvidenceNamesOnlyAKnownAttempt(t *testing.T) {
	for _, c := range []struct {
		attempt      int
		launchFailed bool
		want         string
	}{
		{2, false, "the AM of this SPARK application ran on n1, in attempt 2"},
		{0, false, "the AM of this SPARK application ran on n1"},
		{2, true, "the ResourceManager could not launch attempt 2 of the AM on n1"},
		{0, true, "the ResourceManager could not launch the AM on n1"},
	} {
		f := Explain(observe.Ending{Ended: yarn.Ended{
			Type: "SPARK", AM: yarn.AM{Host: "n1", Attempt: c.attempt}, Exit: yarn.Exit{Code: math.NaN(), LaunchFailed: c.launchFailed},
		}})
		if got := finding.Strings(f.Evidence); !slices.Contains(got, c.want) {
			t.Errorf("got %q, want %q", got, c.want)
		}
	}
}
