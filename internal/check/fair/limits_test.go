package fair

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/yarn"
)

func describe(queue queuefile.Queue) string {
	share := queue.Shares[0]
	text := fmt.Sprintf("%s %s, %g apps; min %s; steady %s; max %s",
		queue.Path, queue.Policy, queue.MaxRunningApplications, share.Guaranteed, share.SteadyFairShare, share.Max)
	if queue.Leaf {
		text += fmt.Sprintf("; AMs %s; user %s", share.AMLimit, queue.UserLimits[yarn.DefaultPartition])
	}
	return text
}

func expectQueues(t *testing.T, queues []queuefile.Queue, want ...string) {
	t.Helper()
	var got []string
	for _, queue := range queues {
		got = append(got, describe(queue))
	}
	if !slices.Equal(got, want) {
		t.Errorf("got\n%s\nwant\n%s", strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}

const nested = `<queue name="a"><weight>3</weight><maxResources>40%</maxResources>
		<queue name="b"><maxRunningApps>7</maxRunningApps><maxAMShare>0.25</maxAMShare></queue>
		<queue name="c"><minResources>30720 mb, 5 vcores</minResources><maxResources>32768 mb, 8 vcores</maxResources></queue>
	</queue>
	<queue name="users" type="parent"><maxChildResources>4096 mb, 4 vcores</maxChildResources></queue>`

func TestLimitsFollowWeightsMinimumsAndMaximums(t *testing.T) {
	expectQueues(t, Read(parse(t, nested), cluster("3.3")).Queues,
		"root fair, NaN apps; min 0 MiB, 0 vcores; steady 100 GiB, 100 vcores; max 100 GiB, 100 vcores",
		"root.a fair, NaN apps; min 0 MiB, 0 vcores; steady 40 GiB; max 40 GiB, 40 vcores",
		"root.a.b fair, 7 apps; min 0 MiB, 0 vcores; steady 10 GiB; max 100 GiB, 100 vcores; AMs 10 GiB, 25 vcores; user 40 GiB, 40 vcores",
		"root.a.c fair, NaN apps; min 30 GiB, 5 vcores; steady 30 GiB; max 32 GiB, 8 vcores; AMs 16 GiB, 4 vcores; user 32 GiB, 8 vcores",
		"root.users fair, NaN apps; min 0 MiB, 0 vcores; steady 30 GiB; max 100 GiB, 100 vcores",
		"root.default fair, NaN apps; min 0 MiB, 0 vcores; steady 30 GiB; max 100 GiB, 100 vcores; AMs 50 GiB, 50 vcores; user 100 GiB, 100 vcores",
	)
}

func TestWithoutASizeOnlyAmountsAreKnown(t *testing.T) {
	file := inA("<maxResources>8192 mb, 8 vcores</maxResources>") + `<queue name="b"><maxResources>50%</maxResources></queue>`
	expectQueues(t, Read(parse(t, file), queuefile.Cluster{Release: queuefile.Newest}).Queues,
		"root fair, NaN apps; min 0 MiB, 0 vcores; steady unknown memory; max unknown memory",
		"root.a fair, NaN apps; min 0 MiB, 0 vcores; steady unknown memory; max 8 GiB, 8 vcores; AMs 4 GiB, 4 vcores; user 8 GiB, 8 vcores",
		"root.b fair, NaN apps; min 0 MiB, 0 vcores; steady unknown memory; max unknown memory; AMs unknown memory; user unknown memory",
	)
}

func TestSettingsAreInheritedOnlyWhereHadoopInheritsThem(t *testing.T) {
	file := inA(`<aclSubmitApps>bob,alice ops</aclSubmitApps><allowPreemptionFrom>false</allowPreemptionFrom>
		<maxContainerAllocation>2048 mb, 99 vcores</maxContainerAllocation><queue name="b"/>`)
	var got []string
	for _, queue := range Read(parse(t, file), cluster("3.4")).Queues {
		got = append(got, fmt.Sprintf("%q %s %s", queue.Settings.SubmitACL, queue.Settings.Preemption, queue.Settings.MaxContainer))
	}
	if want := []string{`"*" on 8 GiB, 4 vcores`, `"alice,bob ops" off 2 GiB, 4 vcores`, `" " off 2 GiB, 4 vcores`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAReservableQueueHasNoKnownPreemption(t *testing.T) {
	if got := Read(parse(t, inA("<reservation/>")), cluster("3.4")).Queues[1]; got.Leaf || got.Settings.Preemption != "" {
		t.Errorf("got %+v with %+v", got, got.Settings)
	}
}

func TestHadoopCreatesOnlyTheQueuesThatARuleCanChoose(t *testing.T) {
	c := cluster("3.4")
	c.Leaves = []string{"root.users.alice", "root.a.b"}
	placement := rules(`<rule name="specified" create="false"/><rule name="nestedUserQueue"><rule name="default" queue="users"/></rule>`)
	file := Read(parse(t, nested+placement), c)
	alice, _ := file.Created("root.users.alice")
	expectQueues(t, []queuefile.Queue{alice},
		"root.users.alice fair, NaN apps; min 0 MiB, 0 vcores; steady 4 GiB; max 4 GiB, 4 vcores; AMs 2 GiB, 2 vcores; user 4 GiB, 4 vcores")
	for _, path := range []string{"root.alice", "root.users.alice.x", "root.users. ", "root.a.b", "root.a.b.c", "", "."} {
		if _, created := file.Created(path); created {
			t.Errorf("%q is created", path)
		}
	}
}

func TestARefreshDiffersForBusyQueuesAndRefusedFiles(t *testing.T) {
	leaf := inA("<maxRunningApps>5</maxRunningApps>")
	parent := inA("<queue name='b'/>")
	const drf = "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>"
	for _, c := range []struct{ release, old, busy, next, want string }{
		{"3.4", leaf, "", inA("<weight/>"), "refresh_refused:1"},
		{"3.4", leaf, "", parent, ""},
		{"3.4", parent, "", leaf, "refresh_refused:1"},
		{"2.10", parent, "", leaf, ""},
		{"3.4", inRoot(leaf), "", leaf, "needs_restart:1"},
		{"2.10", inRoot(leaf), "", leaf, ""},
		{"3.4", inA("<schedulingPolicy>drf</schedulingPolicy>"), "", "", "refresh_refused:1"},
		{"3.4", leaf, "root.a", leaf, ""},
		{"3.4", leaf, "root.a", parent, "needs_restart:1"},
		{"3.4", parent, "root.a.b", leaf, "needs_restart:1"},
		{"2.10", leaf, "root.a", parent, "needs_restart:1 restart_kills:1"},
		{"3.4", leaf, "root.a", "", "unlisted_queue:1"},
		{"3.4", inA(""), "root.a", "", ""},
		{"2.10", inA(""), "root.a", rules("<rule name='specified' create='false'/><rule name='reject'/>"), "restart_kills:1"},
		{"3.4", drf + leaf, "", drf + inRoot("<schedulingPolicy>fair</schedulingPolicy>"), "needs_restart:1"},
	} {
		inForce := Read(parse(t, c.old), cluster(c.release)).InForce()
		for i, queue := range inForce.Queues {
			if queue.Path == c.busy {
				inForce.Queues[i].ActiveApplications = 1
			}
		}
		if got := Read(parse(t, c.next), cluster(c.release)).Refresh(inForce); checksOf(got) != c.want {
			t.Errorf("%s from %s to %s: got %v, want %q", c.release, c.old, c.next, got, c.want)
		}
	}
}

func BenchmarkRead(b *testing.B) {
	for _, count := range []int{200, 2000} {
		var text strings.Builder
		for i := range count {
			fmt.Fprintf(&text, `<queue name="q%d"><weight>%d</weight><maxResources>8192 mb, 8 vcores</maxResources></queue>`, i, 1+i%5)
		}
		roots := parse(b, text.String())
		b.Run(fmt.Sprint(count), func(b *testing.B) {
			for b.Loop() {
				Read(roots, cluster("3.4"))
			}
		})
	}
}
