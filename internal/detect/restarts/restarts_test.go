package restarts

import (
	"fmt"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/cause"
	"example.com/yarn_exporter.git/internal/detect/detecttest"
	"example.com/yarn_exporter.git/internal/detect/nodes"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/yarn"
)

const pollsPerMinute = 4

func exited(code int, message string) string {
	return fmt.Sprintf("AM Container for appattempt_1_0001_000001 exited with  exitCode: %d\nFailing this attempt.Diagnostics: %s", code, message)
}

var killed = exited(137, "Killed by external signal")

type cluster struct {
	*detecttest.Rig
	app *detecttest.App
}

func newCluster() cluster {
	world := detecttest.NewWorld(detecttest.GiB(8))
	world.AddNode(detecttest.GiB(4), yarn.Resources{})
	world.AddNode(detecttest.GiB(4), yarn.Resources{})
	c := cluster{Rig: detecttest.New(world, nodes.Failing, Detector)}
	return c.withApp(1)
}

func (c cluster) withApp(number int) cluster {
	c.app = c.AddApp(fmt.Sprintf("application_1_%04d", number))
	c.app.Type = "Apache Flink"
	c.app.AM = yarn.AM{Host: "n1", Attempt: 1}
	return c
}

// endAM ends the present attempt some seconds ago, and starts the next attempt on the other node.
func (c cluster) endAM(secondsAgo float64, diagnostics string) {
	am := c.app.AM
	c.app.Attempts = append(c.app.Attempts, yarn.Attempt{
		ID:       fmt.Sprintf("appattempt_%s_%06d", strings.TrimPrefix(c.app.ID, "application_"), am.Attempt),
		Number:   am.Attempt,
		Host:     am.Host,
		Finished: yarn.Seconds(c.Now) - secondsAgo,
	})
	c.app.Exit = cause.OfAM(diagnostics)
	c.app.AM = yarn.AM{Host: fmt.Sprint("n", 1+am.Attempt%2), Attempt: am.Attempt + 1}
}

// lose ends one AM after another, with some polls before each and one poll after the last.
func (c cluster) lose(pollsBetween int, diagnostics ...string) cluster {
	for _, text := range diagnostics {
		c.Poll(pollsBetween)
		c.endAM(0, text)
	}
	c.Poll(1)
	return c
}

func (c cluster) loops() []finding.Finding { return c.Report.Of(finding.ApplicationRestarting) }

func TestOnlyFailuresMakeALoop(t *testing.T) {
	preempted := exited(-102, "Container preempted by scheduler")
	lost := exited(-100, "Container released on a *lost* node")
	resynced := exited(-106, "Container Killed by ResourceManager")
	timedOut := "ApplicationMaster for attempt appattempt_1_0001_000001 timed out"
	unlaunched := "Error launching appattempt_1_0001_000001. Got exception: Unauthorized request to start container. \nThis token is expired."
	for name, c := range map[string]struct {
		cluster cluster
		want    bool
	}{
		"three kills":              {newCluster().lose(3, killed, killed, killed), true},
		"three ways to fail":       {newCluster().lose(3, exited(1, ""), exited(-104, ""), exited(0, "")), true},
		"three failed launches":    {newCluster().lose(3, unlaunched, unlaunched, unlaunched), true},
		"every twelve minutes":     {newCluster().lose(12*pollsPerMinute, killed, killed, killed), true},
		"preemption in between":    {newCluster().lose(3, killed, preempted, killed, killed), true},
		"two kills":                {newCluster().lose(3, killed, killed), false},
		"two kills and preemption": {newCluster().lose(3, killed, preempted, killed, preempted), false},
		"preemption":               {newCluster().lose(3, preempted, preempted, preempted, preempted), false},
		"lost or drained nodes":    {newCluster().lose(3, lost, lost, lost), false},
		"failovers":                {newCluster().lose(3, resynced, resynced, resynced), false},
		"time-outs":                {newCluster().lose(3, timedOut, timedOut, timedOut), false},
		"every twenty minutes":     {newCluster().lose(20*pollsPerMinute, killed, killed, killed, killed), false},
	} {
		if got := c.cluster.loops(); (len(got) > 0) != c.want {
			t.Errorf("%s: got %+v", name, got)
		}
	}
}

func TestASignalOnANodeThatShutsDownIsNoFailure(t *testing.T) {
	c := newCluster()
	c.Nodes[0].State = "shutdown"
	if got := c.lose(3, killed, killed, killed).loops(); len(got) > 0 {
		t.Errorf("got %+v", got)
	}
}

func TestTheFindingHasTheAttemptsAndTheirCause(t *testing.T) {
	heap := exited(1, "java.lang.OutOfMemoryError: Java heap space")
	f := newCluster().lose(2, heap, heap, killed).loops()[0]
	text := fmt.Sprint(f.Summary, f.Nodes, f.Cause, f.Evidence, f.Remedy)
	for _, want := range []string{
		"3 AMs have failed within 1 min", "[n1 n2]", "out_of_heap", "attempt 2 on n2 ended with the exit code 1: java.lang.OutOfMemoryError",
		"attempt 3 on n1 ended with the exit code 137", "jobmanager.memory.process.size", "still runs",
	} {
		if !strings.Contains(text, want) {
			t.Errorf("%q is not in %s", want, text)
		}
	}
}

func TestALoopEndsByItself(t *testing.T) {
	for pollsBetween, calmMinutes := range map[int]int{2: 5, 8 * pollsPerMinute: 16} {
		c := newCluster().lose(pollsBetween, killed, killed, killed)
		if c.Poll(calmMinutes*pollsPerMinute - 2); len(c.loops()) != 1 {
			t.Errorf("it ended before %d minutes", calmMinutes)
		}
		if c.Poll(2); len(c.loops()) != 0 {
			t.Errorf("it stays after %d minutes", calmMinutes)
		}
	}
	c := newCluster().lose(2, killed, killed, killed)
	c.Apps = nil
	if c.Poll(1); len(c.loops()) != 0 {
		t.Error("it outlives the application")
	}
}

func TestAtFirstSightOnlyAPresentLoopCounts(t *testing.T) {
	for lastFailure, want := range map[float64]int{30: 1, 600: 0, 86400: 0} {
		c := newCluster()
		for i := range 40 {
			c.endAM(lastFailure+float64(39-i)*30, killed)
		}
		if c.Poll(1); len(c.loops()) != want || c.Asked["attempts"] != 1 || c.Asked["attempt_exits"] > attemptsPerApplication {
			t.Errorf("%v s ago: got %+v with %v", lastFailure, c.loops(), c.Asked)
		}
	}
}

func TestAttemptsThatHadoopDropsStillCountAndAreReadOnce(t *testing.T) {
	c := newCluster()
	for range 3 {
		c.app.Attempts = nil
		c.lose(2, killed)
	}
	if c.Poll(8); len(c.loops()) != 1 || c.Asked["attempts"] != 3 || c.Asked["attempt_exits"] != 3 {
		t.Errorf("got %+v with %v", c.loops(), c.Asked)
	}
}

func TestTheThirdFailureCountsWhileTheNextAMWaits(t *testing.T) {
	c := newCluster().lose(2, killed, killed)
	c.endAM(0, killed)
	c.app.AM = yarn.AM{}
	if c.Poll(1); len(c.loops()) != 1 {
		t.Errorf("got %s", c.Found())
	}
}

func TestManyLoopsTakeTurns(t *testing.T) {
	c := newCluster()
	c.Rig = detecttest.New(c.World, Detector)
	for number := range 40 {
		c = c.withApp(2 + number)
		for range 5 {
			c.endAM(0, killed)
		}
	}
	if c.Poll(1); c.Asked["attempts"] != applicationsPerPoll || c.Asked["attempt_exits"] != exitsPerPoll {
		t.Errorf("one poll asked for %v", c.Asked)
	}
	if c.Poll(6); len(c.loops()) != 40 {
		t.Errorf("got %d findings", len(c.loops()))
	}
}

func TestAttemptsThatCannotBeReadAreABlindSpot(t *testing.T) {
	for _, source := range []string{"attempts", "attempt_exits"} {
		c := newCluster()
		c.app.Refuses = source
		if got := c.lose(2, killed, killed, killed).Poll(3).Found(); got != "blind: application_restarting" {
			t.Errorf("%s: got %q", source, got)
		}
	}
}

func TestSIGTERMsCountOnlyOnOneHost(t *testing.T) {
	for hosts, want := range map[string]int{"n1 n2 n3": 0, "n1 n1 n1": 1} {
		c := newCluster()
		c.AddNode(detecttest.GiB(4), yarn.Resources{})
		for host := range strings.FieldsSeq(hosts) {
			c.app.AM.Host = host
			c.lose(10*pollsPerMinute, exited(143, "Killed by external signal"))
		}
		if got := c.loops(); len(got) != want {
			t.Errorf("%s: got %+v", hosts, got)
		}
	}
}

func TestARepairOfTheClusterNeedsNoNewSubmission(t *testing.T) {
	refused := "Error launching appattempt_1_0001_000001. Got exception: java.net.ConnectException: " +
		"Call From rm/10.0.0.1 to n2:8041 failed on connection exception: java.net.ConnectException: Connection refused"
	if remedy := newCluster().lose(2, refused, refused, refused).loops()[0].Remedy.String(); strings.Contains(remedy, "still runs") {
		t.Error(remedy)
	}
}
