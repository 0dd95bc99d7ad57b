//go:build e2e

package e2e

import (
	"fmt"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/boards"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// panel gives the query of one of our dashboards' panels.
func panel(board, title string) string {
	all := boards.All()
	return all[slices.IndexFunc(all, func(b boards.Board) bool { return b.Name == board })].Query(title, "lab")
}

// startKillable starts the exporter, and gives what kills it.
func startKillable(t *testing.T, address string, urls []string, flags ...string) (kill func()) {
	t.Helper()
	exporter := exec.Command(lab.Path("bin", "yarn_exporter"), append(flags, "--yarn.url="+strings.Join(urls, ","), "--web.listen-address="+address)...)
	exporter.Env = append(os.Environ(), "XDG_STATE_HOME="+t.TempDir())
	if err := exporter.Start(); err != nil {
		t.Fatal(err)
	}
	kill = func() { _, _ = exporter.Process.Kill(), exporter.Wait() }
	t.Cleanup(kill)
	eventually(t, minute, "the exporter is ready", func() bool { return get("http://"+address+"/-/ready") != "" })
	return kill
}

func scraping(t *testing.T, exporters ...string) (prometheus string) {
	t.Helper()
	config := writeFile(t, "prometheus.yml", fmt.Sprintf(`
global: {scrape_interval: 2s, evaluation_interval: 2s}
rule_files: [%q]
scrape_configs: [{job_name: yarn, static_configs: [{targets: ["%s"], labels: {yarn_cluster: lab}}]}]
`, lab.Path("rules", "recording.yml"), strings.Join(exporters, `", "`)))
	return startDaemon(t, "prometheus", "--config.file="+config, "--storage.tsdb.path="+t.TempDir())
}

func TestLiveTheUsageDashboardCountsTwoReplicasOnce(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	l, commands := startLab(t, "usage-capacity")
	steady, restarted := freeAddress(), freeAddress()
	startKillable(t, steady, l.URLs, "--poll.interval=5s")
	kill := startKillable(t, restarted, l.URLs, "--poll.interval=5s")
	prometheus := scraping(t, steady, restarted)
	eventually(t, minute, "both are scraped", func() bool { return query(prometheus, "sum(yarn_up)", time.Now()) == 2 })
	var spent map[string][2]float64
	for _, command := range commands {
		switch answer := do(t, l, command); command {
		case "running killed":
			kill()
		case "kill killed":
			startKillable(t, restarted, l.URLs, "--poll.interval=5s")
		case "spent":
			spent = spentBy(answer)
		}
	}
	time.Sleep(80 * time.Second) // With the scenario's last wait, that is a poll and the rules' two minutes.
	// A switch between the replicas can add or lose a poll, which is more than the totals may differ by.
	for _, promQL := range []string{
		`count(last_over_time(instance:yarn_usage_lead:rank[1h]))`,
		`count_over_time(up{instance="` + steady + `"}[1h]) - sum_over_time(up{instance="` + steady + `"}[1h])`,
		`sum(yarn_queue_allocated_memory_byte_seconds_total{instance="` + steady + `"}) / 2^30 / 3600`,
	} {
		t.Logf("%v is %s", query(prometheus, promQL, time.Now()), promQL)
	}
	gibHours, vcoreHours := func(user string) float64 { return spent[user][0] / 1024 / 3600 }, func(user string) float64 { return spent[user][1] / 3600 }
	for promQL, want := range map[string]float64{
		panel("usage", "GiB-hours"): gibHours(""), panel("usage", "Vcore-hours"): vcoreHours(""),
		"sum(" + panel("usage", "Cost by queue") + ")":                            0.005*gibHours("") + 0.03*vcoreHours(""),
		"sum(" + panel("usage", "Cost by user") + ")":                             0.005*gibHours("") + 0.03*vcoreHours(""),
		"max(" + panel("usage", "GiB-hours by queue and user") + ")":              gibHours("alice"),
		"count(" + panel("usage", "Start delay, 95th percentile") + " > 30 < 60)": 1,
		"count(" + panel("usage", "Start delay, median") + " < 10)":               2,
		"count(" + panel("usage", "Why work waited") + " > 25 < 60)":              1,
		"count(" + panel("usage", "These figures") + " == 0)":                     1,
	} {
		if got := query(prometheus, promQL, time.Now()); !(math.Abs(got-want) <= want/50) {
			t.Errorf("got %v, want %v, of %s", got, want, promQL)
		} else {
			t.Logf("%.2f%% off: %.60s", 100*(got/want-1), promQL)
		}
	}
}

func TestLiveTheMainPanelsShowWhatTheLabRan(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	l, commands := startLab(t, "cluster-capacity")
	prometheus := scraping(t, startExporter(t, l), startExporter(t, l))
	for _, command := range commands {
		do(t, l, command)
	}
	truth := expected(l.Timeline)
	byUser := strings.ReplaceAll(panel("queues", "Memory used by user"), `partition=~".*"`, `partition="_default"`) // The lab knows no more.
	sum := func(name, part string) float64 { return sumOf(truth, name, part) }
	for promQL, want := range map[string]float64{
		panel("overview", "Running nodes"):                   truth[`yarn_cluster_nodes{state="running"}`],
		panel("overview", "Memory allocated"):                truth["yarn_cluster_allocated_memory_bytes"] / truth["yarn_cluster_capacity_memory_bytes"],
		"sum(" + panel("queues", "Memory used") + ")":        sum("yarn_queue_used_memory_bytes", `leaf="true"`),
		"sum(" + panel("queues", "Virtual cores used") + ")": sum("yarn_queue_used_vcores", `leaf="true"`),
		"sum(" + panel("queues", "Memory pending") + ")":     sum("yarn_queue_pending_memory_bytes", `leaf="true"`),
		"sum(" + byUser + ")":                                sum("yarn_queue_user_used_memory_bytes", ""),
		"sum(" + panel("nodes", "Containers") + ")":          sum("yarn_node_containers", ""),
	} {
		if !(want > 0) {
			t.Errorf("the lab has no truth for %s", promQL)
			continue
		}
		eventually(t, minute, fmt.Sprint(promQL, " is ", want), func() bool { return math.Abs(query(prometheus, promQL, time.Now())-want) < want*1e-9 })
	}
}
