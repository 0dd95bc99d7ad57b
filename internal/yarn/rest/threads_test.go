package rest

import (
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/yarn"
)

func TestThreadsAreToldByTheirStacks(t *testing.T) {
	const capacity = "org.apache.hadoop.yarn.server.resourcemanager.scheduler.capacity."
	thread := func(name string, frames ...string) string {
		return "\nThread 7 (" + name + "):\n  State: RUNNABLE\n  Stack:\n    " + strings.Join(frames, "\n    ")
	}
	sleep, loop := "java.lang.Thread.sleep(Native Method)", capacity+"CapacityScheduler$AsyncScheduleThread.run(X)"
	deep := strings.Fields(strings.Repeat(capacity+"LeafQueue.assignContainers(X) ", yarn.StackDepth))
	for name, c := range map[string]struct {
		text                  string
		proposers, committers int
		paused                bool
	}{
		"scheduling":             {thread("Thread-9", sleep, capacity+"CapacityScheduler.schedule(X)", loop), 1, 0, false},
		"paused":                 {thread("Thread-9", sleep, loop), 1, 0, true},
		"committing":             {thread("Thread-9", capacity+"CapacityScheduler$ResourceCommitterService.run(X)"), 0, 1, false},
		"cut off, so either":     {thread("Thread-9", deep...), 1, 1, false},
		"the scheduler's events": {thread("SchedulerEventDispatcher:Event Processor", deep...), 0, 0, false},
	} {
		got, err := ThreadsEndpoint().Decode("Process Thread Dump: \n1 active threads" + c.text)
		if err != nil || len(got.Proposers) != c.proposers || len(got.Committers) != c.committers || c.proposers > 0 && got.Proposers[0].Paused != c.paused {
			t.Errorf("%s: got %+v, %v", name, got, err)
		}
	}
	if _, err := ThreadsEndpoint().Decode("<html>Log in</html>"); err == nil {
		t.Error("a login page passes for a dump without threads")
	}
}

func TestANodeThatTheSchedulerLacksHasNoCapacityOfZero(t *testing.T) {
	nodes, err := NodesEndpoint().Decode(`{"nodes":{"node":[{"id":"a:1","state":"RUNNING","usedMemoryMB":0,"availMemoryMB":0}]}}`)
	if err != nil || yarn.Known(nodes.Managers[0].Capacity.Memory) {
		t.Errorf("got %+v, %v", nodes, err)
	}
}
