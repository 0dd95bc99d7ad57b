package web

import (
	"html"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/incident"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
)

// clusterThatSaw returns a cluster that had each list of findings in turn, a minute apart.
func clusterThatSaw(polls ...[]finding.Finding) Cluster {
	cluster := Cluster{Name: "lab", NodePort: 19459, History: incident.New("lab", nil)}
	start := time.Now().Add(-time.Hour)
	for minute, findings := range polls {
		cluster.Snapshot = snapshot.Empty(all.OfCluster())
		cluster.Taken = start.Add(time.Duration(minute) * time.Minute)
		cluster.Report = finding.Report{Findings: findings}
		cluster.History.Observe(cluster.Snapshot)
	}
	return cluster
}

// labelled returns a fault whose summary is a label that labelsOn finds.
func labelled(kind finding.Kind, label string, f finding.Finding) finding.Finding {
	f.Summary = finding.Say("[[%s]]", label)
	return kind.New(f)
}

// groupsIn returns the first group of each match in a page, as plain text.
func groupsIn(page, pattern string) (found []string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(page, -1) {
		found = append(found, html.UnescapeString(match[1]))
	}
	return found
}

func labelsOn(cluster Cluster, path string) string {
	labels := groupsIn(get(cluster, path).Body.String(), `(?s)<tr id="incident-.*?\[\[(.*?)\]\]`)
	slices.Sort(labels)
	return strings.Join(labels, " ")
}

func commandsOn(cluster Cluster, path string) []string {
	page := regexp.MustCompile(`<mark[^>]*>(\w+)</mark>`).ReplaceAllString(get(cluster, path).Body.String(), "«$1»")
	return groupsIn(page, `<code class="copy"[^>]*>(.*?)</code>`)
}

func namesOfAlerts(t *testing.T) []string {
	text, err := os.ReadFile("../../rules/alerts.yml")
	if err != nil {
		t.Fatal(err)
	}
	return groupsIn(string(text), `- alert: (\w+)`)
}

func TestEachRunbookOpensWithExactlyItsIncidentsAlsoWhenTheyAreOver(t *testing.T) {
	var faults []finding.Finding
	for _, kind := range all.Kinds() {
		for _, severity := range []string{finding.Critical, finding.Warning} {
			if kind.Alerts[severity] != "" {
				faults = append(faults, labelled(kind, kind.Name, finding.Finding{Severity: severity}))
				break
			}
		}
	}
	// Any other alert has no incidents.
	want := map[string]string{
		"NoActiveResourceManager": "no_active_resourcemanager", "ResourceManagerFlapping": "resourcemanager_flapping",
		"SeveralActiveResourceManagers": "several_active_resourcemanagers",
		"SchedulerStalled":              "scheduler_stalled", "SchedulerStallSuspected": "scheduler_stalled",
		"AssignmentRateCollapsed": "scheduler_stalled", "SchedulerSaturated": "scheduler_stalled", "EventBacklog": "scheduler_stalled",
		"ReservationStuck": "reservation_stuck", "ReservationSuspected": "reservation_stuck", "ReservationHeldLong": "reservation_stuck",
		"AMBlacklisted": "am_blacklisted", "ApplicationRestarting": "application_restarting", "SharedFailure": "shared_failure",
		"ApplicationFailureSurge": "node_failing_containers shared_failure", "Deadlock": "deadlock", "AMsFillQueue": "deadlock",
		"JobStopped": "job_stopped", "JobOverdue": "job_overdue", "JobSlow": "job_slow", "SchedulerFileNotInForce": "scheduler_file",
		"NodeUnhealthy": "node_unhealthy", "NodeDiskFilling": "node_unhealthy", "NodeSilent": "node_silent", "NodeLost": "node_lost",
		"NodeFailingContainers": "node_failing_containers", "NodesMissing": "nodes_missing", "NodesLeft": "nodes_left",
		"ManyNodesLost": "no_running_nodes node_lost nodes_missing", "ManyNodesUnhealthy": "no_running_nodes node_unhealthy",
		"NoRunningNodes": "no_running_nodes", "NoNodesForWork": "no_running_nodes",
		"ContainersKilled": "containers_killed", "ContainersKilledRepeatedly": "containers_killed",
		"CgroupsLeaked": "cgroups_leaked", "CgroupLeaksGrowing": "cgroups_leaked",
	}
	over := clusterThatSaw(faults, nil, nil, nil)
	if err := over.History.Flush(); err != nil {
		t.Fatal(err)
	}
	if got := labelsOn(over, "/incidents?show=open"); got != "" {
		t.Fatalf("these incidents go on: %s", got)
	}
	for state, cluster := range map[string]Cluster{"open": clusterThatSaw(faults), "over": over} {
		for _, alert := range namesOfAlerts(t) {
			if got, want := labelsOn(cluster, "/runbooks/"+alert), want[strings.TrimPrefix(alert, "Yarn")]; got != want {
				t.Errorf("%s, %s: got %q, want %q", alert, state, got, want)
			}
		}
	}
}

func TestARunbookOpensWithTheIncidentsOfTheAlertsSubject(t *testing.T) {
	type F = finding.Finding
	several := []string{"application_1_7"}
	cluster := clusterThatSaw([]F{
		labelled(finding.NodeLost, "n1", F{Node: "n1"}),
		labelled(finding.NodeLost, "n10", F{Node: "n10"}),
		labelled(finding.ReservationStuck, "one", F{Severity: finding.Critical, Application: "application_1_1", Node: "n1", Queue: "root.a"}),
		labelled(finding.ReservationStuck, "two", F{Severity: finding.Warning, Application: "application_1_2", Node: "n1", Queue: "root.b"}),
		labelled(finding.JobSlow, "clicks", F{Severity: finding.Warning, Job: "clicks", Application: "application_1_3"}),
		labelled(finding.JobSlow, "clicks2", F{Severity: finding.Warning, Job: "clicks2"}),
		labelled(finding.SharedFailure, "java", F{Error: "no_java", Applications: several}),
		labelled(finding.SharedFailure, "user", F{Error: "no_user", Applications: several}),
	})
	check := func() {
		for query, want := range map[string]string{
			"NodeLost?node=N1&application=application_1_9": "n1", "NodeLost?node=n2": "", "ManyNodesLost?node=n2": "n1 n10",
			"ReservationStuck": "one", "ReservationSuspected?application=application_1_2&node=n1&queue=root.b": "two",
			"ReservationHeldLong?queue=root.a": "one", "JobSlow?job=clicks&application=application_1_4": "clicks",
			"SharedFailure?error=no_user": "user", "NodeLost?cluster=named-otherwise&node=n10": "n10",
		} {
			if got := labelsOn(cluster, "/runbooks/Yarn"+query); got != want {
				t.Errorf("%s: got %q, want %q", query, got, want)
			}
		}
	}
	check()
	if err := cluster.History.Flush(); err != nil {
		t.Fatal(err)
	}
	check()
}

func TestACardAndAnIncidentLeadToCommandsThatAreFilledIn(t *testing.T) {
	fault := labelled(finding.ReservationStuck, "stuck",
		finding.Finding{Severity: finding.Critical, Application: "application_1_2", Node: "n1.lab", Queue: "root.a"})
	cluster := clusterThatSaw([]finding.Finding{fault})
	id, _ := cluster.History.Of(fault)
	for _, path := range []string{"/", "/incidents/" + id} {
		link := groupsIn(get(cluster, path).Body.String(), `href="\.*(/runbooks/[^"]*)"`)[0]
		commands := commandsOn(cluster, link)
		for _, want := range []string{
			"yarn application -kill application_1_2", "yarn node -list -all | grep -wF n1.lab",
			"curl -s http://«RESOURCEMANAGER»:8088/ws/v1/cluster/apps/application_1_2/appattempts",
		} {
			if !slices.Contains(commands, want) {
				t.Errorf("%s leads to %q, without %q", path, commands, want)
			}
		}
	}
}

func TestNoRunbookOffersToEndAnApplicationThatNoOpenIncidentBlames(t *testing.T) {
	fault := labelled(finding.ReservationStuck, "over", finding.Finding{Severity: finding.Critical, Application: "application_1_2"})
	cluster := clusterThatSaw([]finding.Finding{fault}, nil, nil, nil)
	endings := 0
	for _, alert := range namesOfAlerts(t) {
		for _, command := range commandsOn(cluster, "/runbooks/"+alert+"?application=application_1_2") {
			if !strings.Contains(command, "kill") && !strings.Contains(command, "remove-application") {
				continue
			}
			endings++
			if !strings.HasSuffix(command, "APPLICATION»") {
				t.Errorf("%s offers %q", alert, command)
			}
		}
	}
	if endings == 0 {
		t.Error("no command was checked")
	}
}

func TestOnlyAValidNameGetsIntoACommand(t *testing.T) {
	cluster := clusterThatSaw(nil)
	bad := []string{"root.a;id", "-help", "root.$(id)", "root.a b", "root.a\nid", "root.'", "<b>", "application_1_2 -x", strings.Repeat("a", 300)}
	for _, alert := range []string{"YarnReservationStuck", "YarnApplicationsWaiting"} {
		want := commandsOn(cluster, "/runbooks/"+alert)
		for _, value := range bad {
			query := url.Values{"application": {value}, "node": {value}, "queue": {value}}
			if got := commandsOn(cluster, "/runbooks/"+alert+"?"+query.Encode()); !slices.Equal(got, want) {
				t.Errorf("%q gives %q", value, got)
			}
		}
	}
}

func TestACommandNamesANodeAndAQueueAsHadoopDoes(t *testing.T) {
	cluster := clusterThatSaw(nil)
	cluster.Bulk.Nodes = &yarn.Nodes{Managers: []yarn.Node{
		{ID: "n1:1", Host: "n1", State: "lost"}, {ID: "n1:8041", Host: "n1", State: "unhealthy"},
	}}
	cluster.Bulk.LastScheduler = yarn.NewScheduler(yarn.CapacityScheduler)
	for _, c := range []struct{ version, query, want string }{
		{"3.4.1", "NodeUnhealthy?node=n1", "yarn node -status n1:8041"},
		{"3.4.1", "NodeUnhealthy?node=n2", "yarn node -status «NODE_ID»"},
		{"3.4.1", "NodeUnhealthy", "yarn node -list -states UNHEALTHY"},
		{"3.4.1", "AMsFillQueue?queue=root.a.b", "yarn queue -status root.a.b"},
		{"2.10.2", "AMsFillQueue?queue=root.a.b", "yarn queue -status b"},
		{"3.4.1", "ApplicationsWaiting?queue=root.a&application=application_1_2", "yarn application -appId application_1_2 -changeQueue «OTHER_QUEUE»"},
	} {
		cluster.Active = &yarn.Manager{Info: &yarn.Info{Version: c.version}}
		if got := commandsOn(cluster, "/runbooks/Yarn"+c.query); !slices.Contains(got, c.want) {
			t.Errorf("%s has %q, without %q", c.query, got, c.want)
		}
	}
}

func TestALinkBetweenRunbooksKeepsTheQuery(t *testing.T) {
	cluster := clusterThatSaw(nil)
	query := url.Values{"cluster": {"lab"}, "queue": {"root.a"}, "job": {`a) "b" <c> \ &lt; |`}}.Encode()
	links := 0
	for _, alert := range namesOfAlerts(t) {
		for _, link := range groupsIn(get(cluster, "/runbooks/"+alert+"?"+query).Body.String(), `href="(Yarn[^"]*)"`) {
			links++
			if !strings.HasSuffix(link, "?"+query) || get(cluster, "/runbooks/"+link).Code != http.StatusOK {
				t.Errorf("%s links to %s", alert, link)
			}
		}
	}
	if links == 0 {
		t.Error("no link was checked")
	}
}
