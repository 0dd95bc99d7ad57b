//go:build e2e

package e2e

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/check"
)

// queuesFile returns a Capacity file with the given settings. The leaf default always has half of the cluster.
func queuesFile(settings ...string) string {
	text := "<configuration>\n"
	for _, setting := range append(settings, "root.default.capacity=50") {
		name, value, _ := strings.Cut(setting, "=")
		text += fmt.Sprintf("<property><name>yarn.scheduler.capacity.%s</name><value>%s</value></property>\n", name, value)
	}
	return text + "</configuration>\n"
}

func withLeafA(settings ...string) string {
	return queuesFile(append([]string{"root.queues=a,default", "root.a.capacity=50", "root.a.user-limit-factor=2"}, settings...)...)
}

// checkOnLab runs the built command, and returns its result.
func checkOnLab(t *testing.T, l *lab.Lab, path string, flags ...string) (result check.Result) {
	t.Helper()
	command := exec.Command(lab.Path("bin", "yarn_exporter"), append([]string{"check", path, "--json", "--yarn.url=" + l.URLs[0]}, flags...)...)
	command.Stderr = os.Stderr
	output, _ := command.Output()
	if err := json.Unmarshal(output, &result); err != nil || command.ProcessState.ExitCode() != result.ExitCode() {
		t.Fatalf("exit code %d, %v: %s", command.ProcessState.ExitCode(), err, output)
	}
	return result
}

func problemOf(result check.Result, id string) string {
	for _, p := range result.Problems {
		if p.Check == id {
			return p.Summary
		}
	}
	return ""
}

func TestLiveCheckForetellsARefreshAndARestart(t *testing.T) {
	for _, release := range firstIfShort("3.4.1", "2.10.2", "3.3.6") {
		t.Run(release, func(t *testing.T) {
			old := writeFile(t, "old.xml", withLeafA("root.a.maximum-am-resource-percent=0.05"))
			l := startLabAs(t, "lab", release, nil, "set yarn.resourcemanager.recovery.enabled true", "scheduler-file "+old, "start",
				"node 8192 8 count=2", "submit first queue=a name=nightly", "running first", "ask first 1 6144 1", "holds first 1",
				"submit second queue=a", "submit third queue=a")
			stateDir := t.TempDir()
			exporter := "http://" + startExporter(t, l, "--state.dir="+stateDir, "--poll.interval=1s")
			if same := checkOnLab(t, l, old); len(same.Changes) > 0 || same.Verdict != check.OK {
				t.Errorf("the file in force gives %+v and %+v", same.Changes, same.Problems)
			}

			smaller := writeFile(t, "smaller.xml", withLeafA("root.a.maximum-allocation-mb=4096"))
			eventually(t, time.Minute, "the job no longer fits", func() bool {
				summary := problemOf(checkOnLab(t, l, smaller, "--state.dir="+stateDir), "job_no_longer_fits")
				return strings.Contains(summary, `6 GiB in one container there: "nightly"`)
			})

			raised := writeFile(t, "raised.xml", withLeafA("root.a.maximum-am-resource-percent=0.12", "root.a.maximum-applications=77"))
			effects := checkOnLab(t, l, raised).Effects
			if len(effects) != 2 || effects[0].Effect != check.Starts || effects[1].Effect != check.StillWaits {
				t.Fatalf("got %+v", effects)
			}
			for _, command := range []string{"scheduler-file " + raised, "refresh", "running second", "wait 3"} {
				do(t, l, command)
			}
			stateOf := func(id string) string { return get(l.URLs[0] + "/ws/v1/cluster/apps/" + id + "/state") }
			if state := stateOf(effects[1].Application); !strings.Contains(state, "ACCEPTED") {
				t.Errorf("the third application is %s", state)
			}
			eventually(t, time.Minute, "the change is an event", func() bool {
				isMarked := strings.Contains(get(exporter+"/metrics"), "\nyarn_queues_changed_timestamp_seconds ")
				return isMarked && strings.Contains(get(exporter+"/api/v1/events"), "maximum-applications from 5000 to 77")
			})

			withoutA := writeFile(t, "without.xml", queuesFile("root.queues=b,default", "root.b.capacity=50"))
			if summary := problemOf(checkOnLab(t, l, withoutA), "restart_kills"); !strings.Contains(summary, "kills the 3 applications of root.a") {
				t.Errorf("got %q", summary)
			}
			do(t, l, "scheduler-file "+withoutA)
			do(t, l, "restart")
			eventually(t, time.Minute, "the restart kills", func() bool { return strings.Contains(stateOf(effects[0].Application), "KILLED") })
		})
	}
}

func TestLiveAFileThatIsNotInForceIsFound(t *testing.T) {
	for name, c := range map[string]struct{ inForce, refused, changed string }{
		"capacity-scheduler.xml": {withLeafA(), withLeafA("root.a.capacity=60"), withLeafA("root.a.acl_submit_applications=ann")},
		"fair-scheduler.xml": {
			inForce: `<allocations><queue name="a"><maxRunningApps>5</maxRunningApps></queue></allocations>`,
			refused: `<allocations><queue name="a"><maxRunningApps>1.5</maxRunningApps></queue></allocations>`,
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := startLabAs(t, "lab", "3.4.1", nil, "scheduler-file "+writeFile(t, name, c.inForce), "start", "node 8192 8")
			confDir := strings.TrimSpace(strings.TrimPrefix(do(t, l, "conf"), "ok"))
			exporter := "http://" + startExporter(t, l, "--hadoop.conf-dir="+confDir, "--poll.interval=2s")
			finds := func(cause string) func() bool {
				return func() bool {
					findings := get(exporter + "/api/v1/findings")
					return findings != "" && strings.Contains(findings, `"scheduler_file"`) == (cause != "") && strings.Contains(findings, cause)
				}
			}
			edit := func(text string) {
				if err := os.WriteFile(filepath.Join(confDir, name), []byte(text), 0o600); err != nil {
					t.Fatal(err)
				}
			}
			eventually(t, time.Minute, "the site is read", func() bool { return strings.Contains(get(exporter+"/sources"), "site_settings") })
			do(t, l, "wait 15")

			edit(c.refused)
			do(t, l, "try refresh")
			eventually(t, 3*time.Minute, "the refused file is found", finds(`"refused"`))
			edit(c.inForce)
			eventually(t, time.Minute, "the finding ends", finds(""))
			if testing.Short() || c.changed == "" {
				return
			}
			edit(c.changed)
			eventually(t, 12*time.Minute, "the difference is found", finds(`"not_applied"`))
			do(t, l, "refresh")
			eventually(t, time.Minute, "the refresh ends the finding", finds(""))
		})
	}
}
