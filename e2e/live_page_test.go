//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"yarn_exporter/e2e/lab"
)

type notification struct {
	Receiver, Status string
	Alerts           []struct{ Labels, Annotations map[string]string }
}

// startAlerting runs the project's rules and Alertmanager configuration, with shorter durations, on an exporter.
func startAlerting(t *testing.T, exporter string) <-chan notification {
	t.Helper()
	received := make(chan notification, 100)
	webhook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		var n notification
		if err := json.NewDecoder(r.Body).Decode(&n); err != nil {
			t.Error(err)
		}
		received <- n
	}))
	t.Cleanup(webhook.Close)

	shortened := func(name string) string {
		text := string(must(os.ReadFile(lab.Path("rules", name))))
		text = regexp.MustCompile(`(?m)^(\s*(for|keep_firing_for|group_wait|group_interval)): \w+$`).ReplaceAllString(text, "$1: 2s")
		return writeFile(t, name, strings.ReplaceAll(text, "http://127.0.0.1:5001", webhook.URL))
	}
	alertmanager := startDaemon(t, "prometheus-alertmanager", "--config.file="+shortened("alertmanager.yml"), "--storage.path="+t.TempDir(), "--cluster.listen-address=")
	startPrometheus(t, exporter, fmt.Sprintf("rule_files: [%q]\nalerting: {alertmanagers: [{static_configs: [{targets: [%q]}]}]}", shortened("alerts.yml"), alertmanager))
	return received
}

func next(t *testing.T, received <-chan notification) notification {
	t.Helper()
	select {
	case n := <-received:
		return n
	case <-time.After(2 * time.Minute):
		t.Fatal("the webhook received nothing")
		return notification{}
	}
}

func TestLiveAStuckReservationPagesAndResolves(t *testing.T) {
	t.Parallel()
	l, commands := startLab(t, "3.4.1", "reservation-host")
	exporter := startExporter(t, l)
	received := startAlerting(t, exporter)
	stuck := func() bool { return strings.Contains(get("http://"+exporter+"/metrics"), "\nyarn_reservation_stuck{") }

	for _, command := range commands {
		switch {
		case strings.HasPrefix(command, "blacklist"):
			if page := get("http://" + exporter + "/metrics"); len(received) > 0 || !strings.Contains(page, "\nyarn_cluster_reserved_containers 1\n") {
				t.Fatalf("want a healthy reservation and no notification; %d came\n%s", len(received), page)
			}
		case command == "wait 60":
			eventually(t, minute-time.Since(l.Timeline.Spans()[0].From), "the exporter confirms it", stuck)
			page, victim := next(t, received), l.Timeline.Application("victim")
			labels, description := page.Alerts[0].Labels, page.Alerts[0].Annotations["description"]
			if page.Receiver != "page" || page.Status != "firing" || len(page.Alerts) != 1 || labels["alertname"] != "YarnReservationStuck" ||
				labels["node"] != "n3.lab" || labels["application"] != victim || !strings.Contains(description, "n3.lab") || !strings.Contains(description, victim) {
				t.Fatalf("the page is %+v", page)
			}
			continue
		}
		if do(t, l, command); strings.HasPrefix(command, "mark ends") {
			break
		}
	}
	eventually(t, minute, "the exporter sees the cure", func() bool { return !stuck() })
	if n := next(t, received); n.Status != "resolved" || n.Alerts[0].Labels["node"] != "n3.lab" {
		t.Fatalf("want the resolution, got %+v", n)
	}
}
