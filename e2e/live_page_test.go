//go:build e2e

package e2e

import (
	"fmt"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/yarntest"
)

func TestLiveAStuckReservationPagesAndResolves(t *testing.T) {
	t.Parallel()
	l, commands := startLab(t, "reservation-host")
	exporter := startExporter(t, l)
	stack := startStack(t, exporter, withoutAgents)
	stuck := func() bool { return strings.Contains(get("http://"+exporter+"/metrics"), "\nyarn_reservation_stuck{") }

	for _, command := range commands {
		switch {
		case strings.HasPrefix(command, "blacklist"):
			if page := get("http://" + exporter + "/metrics"); len(stack.received) > 0 || !strings.Contains(page, "\nyarn_cluster_reserved_containers 1\n") {
				t.Fatalf("want a healthy reservation and no notification; %d came\n%s", len(stack.received), page)
			}
		case command == "wait 60":
			eventually(t, minute-time.Since(l.Timeline.Spans()[0].From), "the exporter confirms it", stuck)
			page, victim := stack.next(t), l.Timeline.Application("victim")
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
	if n := stack.next(t); n.Status != "resolved" || n.Alerts[0].Labels["node"] != "n3.lab" {
		t.Fatalf("want the resolution, got %+v", n)
	}
}

// A stall also makes work wait and a reservation stand, and yet there is one page.
func TestLiveAStalledSchedulerPagesOnce(t *testing.T) {
	t.Parallel()
	l, commands := startLab(t, "stall-frozen")
	stack := startStack(t, startExporter(t, l, "--cluster.name=lab"), withoutAgents)
	runUntil(t, l, commands, "mark begins")
	n := stack.next(t)
	if labels := n.Alerts[0].Labels; n.Receiver != "page" || len(n.Alerts) != 1 || labels["alertname"] != "YarnSchedulerStalled" || labels["yarn_cluster"] != "lab" {
		t.Fatalf("the page is %+v", n)
	}
	stack.wantSilence(t, 30*time.Second)
}

func TestLiveABusyClusterNotifiesNobody(t *testing.T) {
	t.Parallel()
	for _, scenario := range firstIfShort("waiting-limits", "waiting-full") {
		t.Run(scenario, func(t *testing.T) {
			t.Parallel()
			l, commands := startLab(t, scenario)
			stack := startStack(t, startExporter(t, l), withoutAgents)
			for _, command := range commands {
				do(t, l, command)
			}
			if !(query(stack.prometheus, "sum(max_over_time(yarn_queue_waiting_applications[5m]))", time.Now()) > 0) {
				t.Error("Prometheus saw nobody wait")
			}
			stack.wantSilence(t, 10*time.Second)
		})
	}
}

func TestLiveEveryDashboardQueryHasData(t *testing.T) {
	t.Parallel()
	l, commands := startLab(t, "demo")
	stack := startStack(t, startExporter(t, l, "--cluster.name=lab"), withoutAgents)
	runUntil(t, l, commands, "mark begins reservation_stuck")
	do(t, l, "release nightly-load")
	eventually(t, 2*minute, "the faults show", func() bool {
		return query(stack.prometheus, `count(yarn_reservation_stuck) + count(yarn_am_blacklisted) + count(yarn_node_silent) + count(yarn_containers_assigned_per_second)`, time.Now()) > 0
	})
	changeAQueue(t, l, stack.prometheus)
	stack.checkDashboards(t, false)
}

// changeAQueue gives the dashboards a change to mark. The exporter must already have seen the queues.
func changeAQueue(t *testing.T, l *lab.Lab, prometheus string) {
	do(t, l, "set yarn.scheduler.capacity.root.etl.maximum-applications 4321")
	do(t, l, "refresh")
	eventually(t, 2*minute, "the change shows", func() bool {
		return query(prometheus, `count(yarn_queues_changed_timestamp_seconds)`, time.Now()) > 0
	})
}

func TestLiveOneCauseGivesOneNotification(t *testing.T) {
	t.Parallel()
	alertmanager, stack := startAlertmanager(t, "localhost:9459")
	for _, labels := range []string{
		"YarnSchedulerStalled severity=critical yarn_cluster=east", "YarnReservationStuck severity=critical yarn_cluster=east", "YarnEventBacklog severity=warning yarn_cluster=east",
		"YarnNoActiveResourceManager severity=critical yarn_cluster=west", "YarnSchedulerStalled severity=critical yarn_cluster=west", "YarnExporterBlind severity=warning yarn_cluster=west",
		"YarnNodeLost severity=warning yarn_cluster=north node=a", "YarnNodeAgentDown severity=warning yarn_cluster=north node=a",
		"YarnNodeAgentBlind severity=warning yarn_cluster=north node=b", "YarnReservationStuck severity=critical yarn_cluster=north",
	} {
		args := append([]string{"alert", "add", "--alertmanager.url=http://" + alertmanager}, strings.Fields("alertname="+labels)...)
		if output, err := exec.Command("amtool", args...).CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, output)
		}
	}
	want := []string{"east YarnSchedulerStalled", "north YarnNodeAgentBlind", "north YarnNodeLost", "north YarnReservationStuck", "west YarnNoActiveResourceManager"}
	var got []string
	for range want {
		labels := stack.next(t).Alerts[0].Labels
		got = append(got, labels["yarn_cluster"]+" "+labels["alertname"])
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
	stack.wantSilence(t, 10*time.Second)
}

func TestLiveARackThatDiesIsOneNotification(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	l, _ := startLab(t, "quiet-dead-node")
	for _, command := range []string{
		"node 4096 4 count=2", "submit job", "running job", "node 4096 4 count=40 rack=/r2",
		// Nodes without containers may have been scaled in, and give one warning for all. So each node gets a container.
		"ask job 42 3072 1", "holds job 42",
	} {
		do(t, l, command)
	}
	stack := startStack(t, startExporter(t, l, "--cluster.name=lab"), withoutAgents)
	do(t, l, "wait 35")
	for n := 3; n <= 42; n++ {
		do(t, l, fmt.Sprintf("silence n%d.lab", n))
	}
	if n := stack.next(t); n.Receiver != "ticket" || len(n.Alerts) != 40 || n.Alerts[0].Labels["alertname"] != "YarnNodeSilent" {
		t.Fatalf("%d alerts: %+v", len(n.Alerts), n)
	}
	stack.wantSilence(t, 15*time.Second)
}
