package fair

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/yarn"
)

const gib = 1 << 30

var releases = []string{"2.9", "2.10", "3.3", "3.4", "3.5"}

// cluster returns a cluster of 100 GiB and 100 vcores. With settings of the form KEY=VALUE, its yarn-site.xml is known.
func cluster(version string, settings ...string) queuefile.Cluster {
	release, _ := queuefile.ParseRelease(version)
	c := queuefile.Cluster{Release: release, SiteKnown: len(settings) > 0}
	c.Sizes = map[string]yarn.Resources{yarn.DefaultPartition: {Memory: 100 * gib, VCores: 100}}
	for i, setting := range settings {
		name, value, _ := strings.Cut(setting, "=")
		c.Site = append(c.Site, hadoopconf.Property{Name: name, Value: value, Place: hadoopconf.Place{File: "yarn-site.xml", Line: i + 1}})
	}
	return c
}

// parse reads a text as a file. A text without <allocations> is put into that element.
func parse(t testing.TB, text string) []*hadoopconf.Element {
	t.Helper()
	if !strings.Contains(text, "allocations") {
		text = "<allocations>" + text + "</allocations>"
	}
	path := filepath.Join(t.TempDir(), "fair-scheduler.xml")
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	roots, err := hadoopconf.ReadXML(path)
	if err != nil {
		t.Fatal(err)
	}
	return roots
}

// checksOf returns the check and the line of each problem, sorted.
func checksOf(problems []problem.Problem) string {
	var checks []string
	for _, p := range problems {
		checks = append(checks, fmt.Sprintf("%s:%d", p.Check.ID, p.Line))
	}
	slices.Sort(checks)
	return strings.Join(checks, " ")
}

func TestEachReleaseRefusesWhatHadoopRefuses(t *testing.T) {
	table, err := os.ReadFile("testdata/verdicts.txt")
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(table)) {
		fields := strings.Split(strings.TrimSpace(line), " | ")
		if len(fields) != 3 {
			continue
		}
		roots := parse(t, fields[2])
		for _, release := range releases {
			want := ""
			if fields[0] == "all" || slices.Contains(strings.Fields(fields[0]), release) {
				want = fields[1] + ":1"
			}
			site := cluster(release)
			site.SiteKnown = true
			problems := Read(roots, site).Problems
			errors := slices.DeleteFunc(problems, func(p problem.Problem) bool { return p.Check.Severity != problem.Error })
			if got := checksOf(errors); got != want {
				t.Errorf("%s with %s: got %q, want %q: %v", release, fields[2], got, want, errors)
			}
		}
	}
}

func TestEveryProblemIsReportedAtOnceWithItsLine(t *testing.T) {
	file := Read(parse(t, `<allocations>
		<queue name="a.b">
			<maxResources>4 gb, 2 vcores</maxResources>
			<wieght>2</wieght>
		</queue>
		<queueMaxAppsDefault>many</queueMaxAppsDefault>
		<queuePlacementPolicy>
			<rule name="specified"/>
		</queuePlacementPolicy>
	</allocations>`), cluster("3.4"))
	if got, want := checksOf(file.Problems), "bad_value:3 bad_value:6 placement:8 queue_tree:2 unknown_setting:4"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestTheSiteIsJudgedToo(t *testing.T) {
	const gpus = `<queue name="a"><maxResources>memory-mb=4096, vcores=4, yarn.io/gpu=1</maxResources></queue>`
	for _, c := range []struct{ release, setting, file, want string }{
		{"3.4", "yarn.scheduler.minimum-allocation-mb=9000", "", "container_size:1"},
		{"3.4", "yarn.scheduler.minimum-allocation-mb=0", "", ""},
		{"3.4", "yarn.scheduler.minimum-allocation-vcores=-1", "", "container_size:1"},
		{"2.9", "yarn.scheduler.maximum-allocation-mb=8g", "", "bad_value:1"},
		{"2.9", "yarn.scheduler.increment-allocation-mb=0", "", "container_size:1"},
		{"3.4", "yarn.resource-types.memory-mb.increment-allocation=1Gi", "", ""},
		{"3.4", "yarn.resource-types.memory-mb.increment-allocation=1GB", "", "bad_value:1"},
		{"2.10", "yarn.resource-types.memory-mb.increment-allocation=1GB", "", ""},
		{"3.4", "yarn.scheduler.fair.max.assign=1.5", "", "bad_value:1"},
		{"3.4", "yarn.scheduler.fair.locality.threshold.node=half", "", "bad_value:1"},
		{"3.4", "yarn.scheduler.fair.waitTimeBeforeKill=15s", "", ""},
		{"3.4", "yarn.scheduler.fair.preemption=yes", "", "ignored_value:1"},
		{"3.4", "yarn.scheduler.fair.user-as-default-queues=false", "", "unknown_setting:1"},
		{"3.4", "yarn.scheduler.fair.of-a-vendor=1", "", ""},
		{"3.4", "yarn.resource-types=yarn.io/gpu", gpus, ""},
		{"3.4", "yarn.resource-types=fpga", gpus, "bad_value:1"},
	} {
		if got := Read(parse(t, c.file), cluster(c.release, c.setting)).Problems; checksOf(got) != c.want {
			t.Errorf("%s with %s: got %v, want %q", c.release, c.setting, got, c.want)
		}
	}
}

func TestAssumptionsAreMadeOnlyWithoutASite(t *testing.T) {
	roots := parse(t, `<queue name="a"/>`)
	if got := Read(roots, cluster("3.4")).Assumptions; len(got) != 2 || !strings.Contains(got[0], "from 1 GiB, 1 vcore to 8 GiB, 4 vcores") {
		t.Errorf("got %q", got)
	}
	if got := Read(roots, cluster("3.4", "yarn.acl.enable=true")).Assumptions; got != nil {
		t.Errorf("got %q", got)
	}
}

func TestPublicFiles(t *testing.T) {
	const dir = "../../../../shared/cases/schedulers"
	if _, err := os.Stat(dir); err != nil {
		t.Skip("the public files are absent")
	}
	for name, want := range map[string]string{
		"am-share-on-parent":   "leaf_only_setting:17",
		"closed-default":       "unusable_queue:40 void_acl:13",
		"defaults-inside-root": "misplaced_setting:37 misplaced_setting:78 void_acl:4",
		"no-queues":            "",
		"one-vcore-reject":     "no_default_queue:37 unusable_queue:12 unusable_queue:19 unusable_queue:26 unusable_queue:5",
		"spark-pools":          "unknown_setting:11 unknown_setting:6",
		"weights":              "",
	} {
		roots, err := hadoopconf.ReadXML(filepath.Join(dir, "fair-"+name+".xml"))
		if err != nil {
			t.Fatal(err)
		}
		if got := Read(roots, queuefile.Cluster{Release: queuefile.Newest}).Problems; checksOf(got) != want {
			t.Errorf("%s: got %q, want %q: %v", name, checksOf(got), want, got)
		}
	}
}
