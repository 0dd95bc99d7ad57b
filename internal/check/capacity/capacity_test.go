package capacity

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/yarn"
)

// two is a sound file. A test's own settings come after it, and replace those of the same name.
const two = "root.queues=default,a; root.default.capacity=50; root.a.capacity=50; "

// propertiesOf turns "name=value; ..." into properties, each on its own line. Names that do not begin with "yarn." get the prefix.
func propertiesOf(text string) (properties []hadoopconf.Property) {
	for entry := range strings.SplitSeq(text, "; ") {
		name, value, found := strings.Cut(entry, "=")
		if !found {
			continue
		}
		if !strings.HasPrefix(name, "yarn.") {
			name = prefix + name
		}
		properties = slices.DeleteFunc(properties, func(p hadoopconf.Property) bool { return p.Name == name })
		properties = append(properties, hadoopconf.Property{Name: name, Value: value})
	}
	for i := range properties {
		properties[i].Place = hadoopconf.Place{File: "capacity-scheduler.xml", Line: i + 1}
	}
	return properties
}

func clusterOf(t *testing.T, version string) queuefile.Cluster {
	t.Helper()
	parsed, err := queuefile.ParseRelease(version)
	if err != nil {
		t.Fatal(err)
	}
	return queuefile.Cluster{Release: parsed, SiteKnown: true, Site: propertiesOf("yarn.acl.enable=true")}
}

func readText(text string, cluster queuefile.Cluster) queuefile.File {
	return Read(&hadoopconf.Element{}, propertiesOf(text), cluster)
}

// idsOf returns the sorted ids of the problems with a severity.
func idsOf(problems []problem.Problem, severity string) string {
	var ids []string
	for _, p := range problems {
		if p.Check.Severity == severity {
			ids = append(ids, p.Check.ID)
		}
	}
	slices.Sort(ids)
	return strings.Join(slices.Compact(ids), " ")
}

var versions = []string{"2.9", "2.10", "3.3", "3.4", "3.5"}

// isIn tells whether a version is in a range such as "2.9-3.3". The empty range has every version.
func isIn(version, span string) bool {
	if span == "" {
		return true
	}
	first, last, _ := strings.Cut(span, "-")
	i := slices.Index(versions, version)
	return i >= slices.Index(versions, first) && i <= slices.Index(versions, last)
}

func TestEachReleaseRefusesWhatHadoopRefuses(t *testing.T) {
	const amounts = "root.queues=default,a; root.default.capacity=[memory=4096,vcores=4]; root.a.capacity=[memory=4096,vcores=4]; "
	for _, c := range []struct{ text, want, span, only string }{
		{text: two},
		{text: two + "root.a.capacity=75", want: "capacity_sum"},
		{text: two + "root.a.capacity=50.04"},
		{text: two + "root.a.capacity=50%", want: "bad_value"},
		{text: two + "root.a.capacity=${env.NOT_SET:-50}", want: "bad_value", span: "2.9-2.10"},
		{text: two + "root.a.capacity=150", want: "bad_value"},
		{text: "root.queues=default,a; root.default.capacity=100", want: "bad_value", span: "2.9-2.10"},
		{text: "root.queues=default,a; root.default.capacity=1w; root.a.capacity=2w", want: "bad_value", span: "2.9-3.3"},
		{text: two + "root.a.capacity=2w", want: "mixed_modes", only: "3.4-3.5"},
		{text: two + "root.a.capacity=2w; legacy-queue-mode.enabled=false", only: "3.4-3.5"},
		{text: two + "root.a.maximum-capacity=40", want: "above_maximum", span: "2.9-3.3"},
		{text: two + "root.a.maximum-capacity=2w", want: "bad_value"},
		{text: "maximum-applications=1", want: "queue_tree"},
		{text: two + "root.a.queues=default; root.a.default.capacity=100", want: "queue_tree", span: "2.9-2.10"},
		{text: two + "root.a.state=DRAINING", want: "queue_state"},
		{text: two + "root.state=STOPPED; root.a.state=RUNNING", want: "queue_state"},
		{text: two + "root.ordering-policy=fair", want: "leaf_only_setting"},
		{text: two + "root.a.ordering-policy=com.example.Mine", want: "unknown_class"},
		{text: two + "root.a.maximum-allocation-mb=16384", want: "container_size"},
		{text: two + "root.a.maximum-allocation-mb=16384; yarn.scheduler.maximum-allocation-mb=16384"},
		{text: two + "root.a.maximum-allocation=[memory=4096]", want: "bad_value", span: "3.3-3.5"},
		{text: two + "root.a.accessible-node-labels=x; root.a.default-node-label-expression=y", want: "label_access"},
		{text: two + "root.a.accessible-node-labels.x.capacity=50", want: "capacity_sum", span: "3.4-3.5"},
		{text: two + "root.a.accessible-node-labels.x=50", want: "bad_value"},
		{text: two + "root.a.minimum-user-limit-percent=12.5", want: "bad_value", span: "2.9-3.3"},
		{text: two + "root.a.minimum-user-limit-percent=50; root.user-settings.bob.weight=2.5", want: "above_maximum"},
		{text: two + "root.a.maximum-application-lifetime=60; root.a.default-application-lifetime=61", want: "above_maximum"},
		{text: two + "root.a.default-application-lifetime=61", want: "above_maximum", span: "2.9-2.9"},
		{text: two + "root.a.acl_application_max_priority=[user=bob]", want: "bad_value"},
		{text: two + "queue-mappings=u:bob:b", want: "placement"},
		{text: two + "queue-mappings=u:bob:root.a", want: "placement", span: "2.9-2.10"},
		{text: two + "queue-mappings=u:%user:root.%user", want: "placement", span: "2.9-3.3"},
		{text: two + `mapping-rule-format=json; mapping-rule-json={"rules":[{"type":"user","policy":"user"}]}`, want: "placement", span: "3.4-3.5"},
		{text: two + "root.a.reservable=true"},
		{text: two + "root.a.reservable=true; root.a.maximum-capacity=0", want: "above_maximum"},
		{text: two + "root.a.reservable=true; root.a.reservation-policy=Mine; yarn.resourcemanager.reservation-system.enable=true", want: "bad_value"},
		{text: two + "root.auto-queue-creation-v2.maximum-queue-depth=ten", want: "bad_value", span: "3.4-3.5"},
		{text: two + "root.reservable=true", want: "queue_tree"},
		{text: amounts, want: "bad_value", span: "2.9-2.10"},
		{text: amounts + "root.a.maximum-capacity=[memory=1024,vcores=1]", want: "above_maximum", only: "3.3-3.5"},
		{text: amounts + "root.a.queues=b; root.a.b.capacity=100", want: "mixed_modes", only: "3.3-3.5"},
		{text: amounts + "root.a.queues=b; root.a.b.capacity=[memory=8Gi,vcores=4]", want: "capacity_sum", only: "3.3-3.5"},
		{text: two + "root.a.auto-create-child-queue.enabled=true; root.a.leaf-queue-template.capacity=[memory=1024]", want: "auto_creation", span: "3.4-3.5"},
	} {
		for _, version := range versions {
			want := c.want
			if !isIn(version, c.span) {
				want = ""
			}
			problems := readText(c.text, clusterOf(t, version)).Problems
			if got := idsOf(problems, problem.Error); got != want && isIn(version, c.only) {
				t.Errorf("Hadoop %s, %s: got %q, want %q: %+v", version, c.text, got, want, problems)
			}
		}
	}
}

func TestEveryProblemIsReportedAtOnceOnItsLine(t *testing.T) {
	file := readText(two+"root.a.state=on; root.default.user-limit-factor=x; root.a.maximum-capcity=80; queue-mappings=u:bob:aa; maximum-am-resource-percent=10", clusterOf(t, "3.5"))
	var got []string
	for _, p := range file.Problems {
		got = append(got, fmt.Sprint(p.Line, " ", p.Check.ID))
	}
	slices.Sort(got)
	if want := []string{"4 queue_state", "5 bad_value", "6 unknown_setting", "7 placement", "8 am_share"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWarningsNameTheFix(t *testing.T) {
	const amountsAndALabel = "root.queues=default,a; root.default.capacity=[memory=8192,vcores=8]; root.a.capacity=[memory=8192,vcores=8]; " +
		"root.accessible-node-labels.x.capacity=100; root.default.accessible-node-labels.x.capacity=[memory=8192,vcores=8]; "
	for _, c := range []struct{ text, want, says, only string }{
		{text: two + "root.a.maximum-capacity=50; root.capacity=100; root.a.accessible-node-labels=*"},
		{text: two + "root.a.max-capacity=80", want: "unknown_setting", says: "root.a.maximum-capacity?"},
		{text: two + "root.a.maximum.capacity=80", want: "unknown_setting", says: "root.a.maximum-capacity?"},
		{text: two + "root.a.auto-create-child-queues.enabled=true", want: "unknown_setting", says: "auto-create-child-queue.enabled?"},
		{text: two + "yarn.scheduler.capcity.root.a.state=STOPPED", want: "unknown_setting", says: prefix + "root.a.state?"},
		{text: two + "root.a.max-parallel-apps=5", want: "unknown_setting", says: "needs Hadoop 3.3", only: "2.9-2.10"},
		{text: two + "root.user-limit-factor=2", want: "misplaced_setting", says: "each leaf"},
		{text: two + "a.user-limit-factor=2", want: "misplaced_setting", says: prefix + "root.a.user-limit-factor?"},
		{text: two + "root.a.node-locality-delay=2", want: "misplaced_setting", says: prefix + "node-locality-delay"},
		{text: two + "root.a.leaf-queue-template.capacity=2", want: "misplaced_setting", says: "enabled", only: "3.3-3.5"},
		{text: two + "root.defualt.state=RUNNING", want: "unlisted_queue", says: "root.default?"},
		{text: two + `mapping-rule-json={"rules":[]}`, want: "ignored_value", says: "format to json", only: "3.4-3.5"},
		{text: two + "mapping-rule-format=json; queue-mappings=u:bob:a", want: "ignored_value", says: "format to legacy", only: "3.4-3.5"},
		{text: two + "root.gone.state=STOPPED", only: "3.3-3.5"},
		{text: two + "root.a.disable_preemption=yes", want: "ignored_value", says: "true or false"},
		{text: two + "root.a.maximum-capacity=40", want: "ignored_value", says: "never gets its guarantee", only: "3.4-3.5"},
		{text: two + "maximum-am-resource-percent=10", want: "am_share", says: "write 0.1"},
		{text: two + "root.a.accessible-node-labels.x.capacity=100", want: "label_without_root", says: "x.capacity to 100", only: "2.9-3.3"},
		{text: two + "root.a.accessible-node-labels.x.capacity=100", only: "3.4-3.5"},
		{text: two + "root.a.capacity=0; root.default.capacity=100", want: "unusable_queue", says: "maximum-applications"},
		{text: amountsAndALabel, want: "unusable_queue", says: "the label x, and that comes to 0. Set " + prefix + "root.a.maximum-applications", only: "3.3-3.3"},
		{text: amountsAndALabel + "root.a.maximum-applications=100", only: "3.3-3.5"},
		{text: amountsAndALabel, only: "3.4-3.5"},
		{text: two + "root.a.user-limit-factor=-1", want: "unusable_queue", says: "3.4", only: "2.9-3.3"},
		{text: two + "root.a.user-limit-factor=-1; root.a.maximum-capacity=100", only: "3.4-3.5"},
		{text: two + "root.a.maximum-allocation-mb=512", want: "unusable_queue", says: "512 MiB"},
		{text: two + "root.a.default-node-label-expression=x", want: "unusable_queue", says: "x.capacity"},
		{text: two + "root.a.accessible-node-labels=x", want: "unusable_queue", says: "x.capacity"},
		{text: two + "root.auto-queue-creation-v2.enabled=true", want: "unusable_queue", says: "weights", only: "3.4-3.5"},
		{text: two + "root.a.maximum-capacity=80", want: "unreachable_maximum", says: "user-limit-factor to 1.6."},
		{text: two + "root.a.maximum-capacity=80; root.a.user-limit-factor=1.6"},
		{text: "root.queues=a; root.a.capacity=100", want: "no_default_queue"},
		{text: "root.queues=a; root.a.capacity=100; queue-mappings=u:%user:a"},
		{text: two + "root.a.acl_submit_applications=bob", want: "void_acl", says: "root.acl_submit_applications to one space"},
		{text: two + "root.a.acl_submit_applications=bob; root.acl_submit_applications= ", want: "void_acl", says: "root.acl_administer_queue"},
		{text: two + "root.a.acl_submit_applications=bob; root.acl_submit_applications= ; root.acl_administer_queue=yarn"},
	} {
		for _, version := range slices.DeleteFunc(slices.Clone(versions), func(version string) bool { return !isIn(version, c.only) }) {
			problems := readText(c.text, clusterOf(t, version)).Problems
			if idsOf(problems, problem.Warning) != c.want || problem.Refused(problems) || !strings.Contains(fmt.Sprint(problems), c.says) {
				t.Errorf("Hadoop %s, %s: got %+v, want %s with %q", version, c.text, problems, c.want, c.says)
			}
		}
	}
}

func TestWithoutTheSiteARefusalThatItCanLiftIsAWarning(t *testing.T) {
	file := readText(two+"root.a.maximum-allocation-mb=16384", queuefile.Cluster{Release: queuefile.Newest})
	if idsOf(file.Problems, problem.Warning) != "needs_site" || problem.Refused(file.Problems) || len(file.Assumptions) == 0 {
		t.Errorf("got %+v", file)
	}
}

func TestAVariableIsNeverQuotedExpanded(t *testing.T) {
	t.Setenv("QUEUE_SECRET", "hunter2")
	file := readText(two+"root.a.capacity=${env.QUEUE_SECRET}; root.a.ordering-policy=${env.QUEUE_SECRET}; "+
		"queue-mappings=${yarn.db.password}; yarn.db.password=hunter2; root.a.queues=${env.QUEUE_SECRET}", clusterOf(t, "3.5"))
	if text := fmt.Sprint(file.Problems); strings.Contains(text, "hunter2") || len(file.Problems) < 3 {
		t.Errorf("got %s", text)
	}
}

func TestARefreshRefusesMoreThanAStart(t *testing.T) {
	const one = "root.queues=default; root.default.capacity=100; "
	const split = "root.a.queues=b; root.a.b.capacity=100; "
	for _, c := range []struct{ old, text, want, span string }{
		{old: two, text: two + "root.a.capacity=40; root.default.capacity=60"},
		{old: two, text: one, want: "refresh_refused"},
		{old: two + "root.a.state=STOPPED", text: one},
		{old: two, text: one + "root.a.state=STOPPED", want: "refresh_refused", span: "2.9-2.10"},
		{old: two, text: two + split, want: "refresh_refused"},
		{old: two + "root.a.state=STOPPED", text: two + split},
		{old: two, text: two + "root.a.maximum-allocation-mb=4096", want: "refresh_refused"},
		{old: two + split, text: two + split + "root.a.auto-create-child-queue.enabled=true", want: "refresh_refused", span: "3.3-3.5"},
		{old: two + "root.default.capacity=1w; root.a.capacity=7w", text: two, want: "needs_restart", span: "3.4-3.5"},
		{old: two + "root.default.capacity=1w; root.a.capacity=1w", text: two},
		{old: two + "root.a.state=STOPPED", text: two, want: "needs_restart"},
		{old: two, text: two + "resource-calculator=" + dominantCalculator, want: "needs_restart"},
	} {
		for _, version := range versions {
			old := readText(c.old, clusterOf(t, version))
			inForce := queuefile.InForce{Rules: &old.Rules}
			for _, q := range old.Queues {
				inForce.Queues = append(inForce.Queues, q.Queue)
			}
			problems := readText(c.text, clusterOf(t, version)).Refresh(inForce)
			want := c.want
			if !isIn(version, c.span) {
				want = ""
			}
			if got := idsOf(problems, problem.Error) + idsOf(problems, problem.Warning); got != want {
				t.Errorf("Hadoop %s, from %s to %s: got %+v, want %q", version, c.old, c.text, problems, want)
			}
		}
	}
}

func describeLimits(q queuefile.Queue) string {
	s := q.Shares[0]
	gib := func(amount yarn.Resources) float64 { return amount.Memory / (1 << 30) }
	return fmt.Sprintf("%.4g to %.4g, AMs %.4g, user %.4g, %.0f applications",
		gib(s.Guaranteed), gib(s.Max), gib(s.AMLimit), gib(q.UserLimits[s.Partition]), q.MaxApplications)
}

func TestLimitsFollowTheSizeOfTheCluster(t *testing.T) {
	const amounts = "root.queues=default,a; root.default.capacity=[memory=150Gi,vcores=1]; root.a.capacity=[memory=50Gi,vcores=1]; "
	const vectors = "legacy-queue-mode.enabled=false; root.queues=default,b,a; root.default.capacity=[memory=20Gi,vcores=1]; " +
		"root.b.capacity=50; root.a.capacity=3w; "
	const flexible = "root.queues=default; root.default.capacity=3w; root.auto-queue-creation-v2.enabled=true; "
	for _, c := range []struct{ text, sized, unsized string }{
		{two + "root.a.maximum-capacity=80", "50 to 80, AMs 8, user 50, 5000 applications", "NaN to NaN, AMs NaN, user NaN, 5000 applications"},
		{two + "root.a.user-limit-factor=4", "50 to 100, AMs 10, user 100, 5000 applications", ""},
		{"root.queues=default,a; root.default.capacity=3w; root.a.capacity=1w", "25 to 100, AMs 10, user 25, 2500 applications", ""},
		{amounts + "root.a.maximum-capacity=[memory=60Gi,vcores=9]", "25 to 60, AMs 6, user 25, 2500 applications", "50 to 60, AMs 6, user 50, NaN applications"},
		{vectors, "40 to 100, AMs 10, user 40, 4000 applications", "NaN to NaN, AMs NaN, user NaN, NaN applications"},
		{flexible, "25 to 100, AMs 100, user 100, 2500 applications", ""},
		{flexible + "root.auto-queue-creation-v2.template.capacity=1.5w; root.auto-queue-creation-v2.leaf-template.user-limit-factor=1",
			"33.33 to 100, AMs 100, user 34, 3333 applications", ""},
	} {
		for want, sizes := range map[string]map[string]yarn.Resources{c.sized: {yarn.DefaultPartition: {Memory: 100 << 30, VCores: 100}}, c.unsized: nil} {
			cluster := clusterOf(t, "3.5")
			cluster.Sizes = sizes
			file := readText(c.text, cluster)
			q, isCreated := file.Created("root.a")
			if !isCreated {
				q = file.Queues[len(file.Queues)-1]
			}
			if got := describeLimits(q); want != "" && got != want {
				t.Errorf("%s: got %s, want %s", c.text, got, want)
			}
		}
	}
}

func TestALeafThatGoesAwayMustBeEmpty(t *testing.T) {
	cluster := clusterOf(t, "3.4")
	old := readText(two, cluster)
	file := readText("root.queues=default; root.default.capacity=100; root.a.state=STOPPED", cluster)
	for count, want := range map[float64]string{0: "", 2: "busy_queue_removed"} {
		inForce := old.InForce()
		inForce.Queues[2].ActiveApplications = count
		inForce.Queues[2].InactiveApplications = 0
		if got := file.Refresh(inForce); idsOf(got, problem.Warning) != want || problem.Refused(got) {
			t.Errorf("with %v applications: got %+v", count, got)
		}
	}
}

// The figure is the one that Hadoop 3.4.1 shows for this cluster. The partitions' own dominant resources would give 1669.
func TestTheDominantResourceIsThatOfTheWholeCluster(t *testing.T) {
	cluster := clusterOf(t, "3.4")
	cluster.Sizes = map[string]yarn.Resources{
		yarn.DefaultPartition: {Memory: 111920 * yarn.MiB, VCores: 82},
		"fast":                {Memory: 62768 * yarn.MiB, VCores: 30},
	}
	file := readText("resource-calculator="+dominantCalculator+"; maximum-applications=5000; root.queues=a; "+
		"root.a.capacity=[memory=37381,vcores=27]; root.a.accessible-node-labels.fast.capacity=[memory=20901,vcores=9]", cluster)
	if got := file.Queues[1].MaxApplications; got != 1664 {
		t.Errorf("got %v applications, want 1664", got)
	}
}
