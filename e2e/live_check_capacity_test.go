//go:build e2e

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/check"
	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/hadoopconf"
)

// capacityTrial is a lab with ten GiB in the default partition, and four in the label x.
type capacityTrial struct {
	*testing.T
	lab          *lab.Lab
	release      string
	applications []string
	submitted    int
}

// capacityCase is a file that gets one warning, and the same file after the remedy.
type capacityCase struct {
	check problem.Check
	// flawed and fixed are settings of the form "name=value; ...". They follow those of two queues, default and a, with half each.
	flawed, fixed string
	// doesWhatWasMeant must be false with the flawed file, and true with the fixed file.
	doesWhatWasMeant func(*capacityTrial) bool
	only             []string
	// needsStart is set if a refresh cannot lead to the flawed file.
	needsStart bool
}

func gets(containers int, options string) func(*capacityTrial) bool {
	return func(c *capacityTrial) bool { return c.reaches(c.submit(options, containers), containers) }
}

func keepsOut(options string) func(*capacityTrial) bool {
	return func(c *capacityTrial) bool { return !gets(1, options)(c) }
}

// leavesRoomForTasks submits so many applications that their AMs can fill the cluster, and then lets the first one ask for a task.
func leavesRoomForTasks(c *capacityTrial) bool {
	first := c.submit("queue=a", 1)
	c.reaches(first, 1)
	for range 9 {
		if !c.reaches(c.submit("queue=a", 1), 1) {
			break
		}
	}
	do(c.T, c.lab, "ask "+first+" 1 1024 1")
	return c.reaches(first, 2)
}

const (
	wholeCluster = "root.a.user-limit-factor=2; "
	closedRoot   = "root.acl_submit_applications= ; root.acl_administer_queue= ; "
	labelOfA     = "root.a.default-node-label-expression=x; root.a.accessible-node-labels.x.capacity=100; "
	labelOfRoot  = "root.accessible-node-labels.x.capacity=100; "
	createsQueue = "root.auto-queue-creation-v2.enabled=true; "
)

var capacityCases = []capacityCase{
	{check: problem.UnknownSetting, flawed: "root.a.user-limit-factr=2", fixed: wholeCluster, doesWhatWasMeant: gets(10, "queue=a")},
	{check: problem.MisplacedSetting, flawed: "root.user-limit-factor=2", fixed: wholeCluster, doesWhatWasMeant: gets(10, "queue=a")},
	{check: problem.UnlistedQueue, flawed: "root.aa.user-limit-factor=2", fixed: wholeCluster, doesWhatWasMeant: gets(10, "queue=a")},
	{check: problem.RepeatedSetting, flawed: wholeCluster + "root.a.user-limit-factor=1", fixed: wholeCluster, doesWhatWasMeant: gets(10, "queue=a")},
	{check: problem.UnreachableMaximum, flawed: "root.a.maximum-capacity=100", fixed: "root.a.maximum-capacity=100; " + wholeCluster, doesWhatWasMeant: gets(10, "queue=a")},
	{check: problem.IgnoredValue, flawed: "root.a.maximum-capacity=30", fixed: "root.a.maximum-capacity=50", doesWhatWasMeant: gets(5, "queue=a"), only: []string{"3.4.1"}},
	{
		check: problem.IgnoredValue, doesWhatWasMeant: gets(1, "queue=a user=bob"),
		flawed: closedRoot + "root.a.acl_submit_applications=alice, bob", fixed: closedRoot + "root.a.acl_submit_applications=alice,bob",
	},
	{
		check: problem.AMShare, doesWhatWasMeant: leavesRoomForTasks,
		flawed: wholeCluster + "maximum-am-resource-percent=10", fixed: wholeCluster + "maximum-am-resource-percent=0.1",
	},
	{
		check: problem.VoidACL, doesWhatWasMeant: keepsOut("queue=a user=bob"),
		flawed: "root.a.acl_submit_applications=alice", fixed: closedRoot + "root.a.acl_submit_applications=alice",
	},
	{
		check: problem.VoidACL, doesWhatWasMeant: keepsOut("queue=a user=bob"),
		flawed: "root.acl_submit_applications= ; root.a.acl_submit_applications=alice", fixed: closedRoot + "root.a.acl_submit_applications=alice",
	},
	{check: problem.UnusableQueue, flawed: "root.a.user-limit-factor=0", fixed: "", doesWhatWasMeant: gets(1, "queue=a")},
	{check: problem.UnusableQueue, flawed: "root.a.minimum-user-limit-percent=0", fixed: "", doesWhatWasMeant: gets(1, "queue=a")},
	{
		check: problem.UnusableQueue, doesWhatWasMeant: gets(1, "queue=a"),
		flawed: "root.default.capacity=100; root.a.capacity=0", fixed: "root.default.capacity=100; root.a.capacity=0; root.a.maximum-applications=10",
	},
	{check: problem.UnusableQueue, flawed: "root.a.default-node-label-expression=x", fixed: labelOfA + labelOfRoot, doesWhatWasMeant: gets(2, "queue=a"), needsStart: true},
	{
		check: problem.UnusableQueue, doesWhatWasMeant: gets(1, "queue=a label=x"), needsStart: true,
		flawed: "root.a.accessible-node-labels=x", fixed: "root.a.accessible-node-labels=x; root.a.accessible-node-labels.x.capacity=100; " + labelOfRoot,
	},
	{check: problem.LabelWithoutRoot, flawed: labelOfA, fixed: labelOfA + labelOfRoot, doesWhatWasMeant: gets(2, "queue=a"), only: []string{"2.10.2", "3.3.6"}, needsStart: true},
	{check: problem.UnusableQueue, flawed: "root.a.maximum-allocation-mb=512", fixed: "", doesWhatWasMeant: gets(1, "queue=a"), needsStart: true},
	{
		check: problem.UnusableQueue, doesWhatWasMeant: gets(1, "queue=root.new"), only: []string{"3.4.1"},
		flawed: createsQueue, fixed: createsQueue + "root.default.capacity=1w; root.a.capacity=1w",
	},
	{check: problem.NoDefaultQueue, flawed: "root.queues=a; root.a.capacity=100; root.default.capacity=", fixed: "", doesWhatWasMeant: gets(1, ""), needsStart: true},
}

// TestLiveEachCapacityWarningIsTrue shows the harm that each warning names, and that the remedy ends the harm.
func TestLiveEachCapacityWarningIsTrue(t *testing.T) {
	if testing.Short() {
		t.Skip("takes some minutes")
	}
	for _, release := range []string{"2.10.2", "3.3.6", "3.4.1"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			trial := &capacityTrial{T: t, release: release}
			defer func() { _ = trial.lab.Stop() }()
			for _, c := range capacityCases {
				if c.only == nil || slices.Contains(c.only, release) {
					trial.try(c)
				}
			}
		})
	}
}

func (c *capacityTrial) try(one capacityCase) {
	c.apply(one.flawed, []problem.Check{one.check}, one.needsStart)
	if one.doesWhatWasMeant(c) {
		c.Errorf("%s: the file with %q does no harm", one.check.ID, one.flawed)
	}
	c.apply(one.fixed, nil, false)
	if !one.doesWhatWasMeant(c) {
		c.Errorf("%s: the remedy %q does not help", one.check.ID, one.fixed)
	}
}

// apply ends all applications, and puts a file into force. The file must have just the wanted problems.
func (c *capacityTrial) apply(settings string, want []problem.Check, needsStart bool) {
	for _, name := range c.applications {
		do(c.T, c.lab, "try kill "+name)
	}
	c.applications = nil
	path := c.write(settings)
	cluster := queuefile.Cluster{
		Release: must(queuefile.ParseRelease(c.release)), SiteKnown: true, Site: []hadoopconf.Property{{Name: "yarn.acl.enable", Value: "true"}},
	}
	problems := must(check.Read(path, cluster)).Problems
	if !slices.EqualFunc(problems, want, func(p problem.Problem, c problem.Check) bool { return p.Check == c }) {
		c.Errorf("%q has the problems %+v, want %v", settings, problems, want)
	}
	if c.lab != nil && !needsStart {
		do(c.T, c.lab, "scheduler-file "+path)
		do(c.T, c.lab, "refresh")
		return
	}
	if c.lab != nil {
		_ = c.lab.Stop()
	}
	c.lab = must(lab.Start(c.release))
	for _, command := range []string{
		"set yarn.acl.enable true", "set yarn.admin.acl root", "set yarn.node-labels.enabled true", "scheduler-file " + path,
		"start", "node 10240 10", "node 4096 4 label=x",
	} {
		do(c.T, c.lab, command)
	}
}

func (c *capacityTrial) write(settings string) string {
	var text strings.Builder
	for entry := range strings.SplitSeq("root.queues=default,a; root.default.capacity=50; root.a.capacity=50", "; ") {
		if name, _, _ := strings.Cut(entry, "="); !strings.Contains(settings, name+"=") {
			settings = entry + "; " + settings
		}
	}
	for entry := range strings.SplitSeq(settings, "; ") {
		if name, value, found := strings.Cut(entry, "="); found {
			fmt.Fprintf(&text, "<property><name>yarn.scheduler.capacity.%s</name><value>%s</value></property>\n", name, value)
		}
	}
	path := filepath.Join(c.TempDir(), "capacity-scheduler.xml")
	if err := os.WriteFile(path, []byte("<configuration>\n"+text.String()+"</configuration>\n"), 0o600); err != nil {
		c.Fatal(err)
	}
	return path
}

// submit submits an application that wants a number of containers, its AM included. It returns "" if Hadoop refuses it at once.
func (c *capacityTrial) submit(options string, containers int) string {
	c.submitted++
	name := fmt.Sprint("app", c.submitted)
	if strings.Contains(must(c.lab.Do(strings.TrimSpace("try submit "+name+" beat=100 "+options))), "refused") {
		return ""
	}
	c.applications = append(c.applications, name)
	if containers > 1 {
		do(c.T, c.lab, fmt.Sprintf("ask %s %d 1024 1", name, containers-1))
	}
	return name
}

// reaches tells whether an application gets a number of containers. It gives up when the application has got none for six seconds.
func (c *capacityTrial) reaches(name string, containers int) bool {
	held := 0
	for lastGain := time.Now(); name != "" && held < containers && time.Since(lastGain) < 6*time.Second; time.Sleep(200 * time.Millisecond) {
		if now := must(strconv.Atoi(must(c.lab.Do("granted " + name)))); now > held {
			held = now
			lastGain = time.Now()
		}
	}
	return held >= containers
}
