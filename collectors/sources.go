package collectors

import (
	"time"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// addSources lists everything that is asked of the active ResourceManager, and the collectors that need it.
func (c *Cluster) addSources() {
	const (
		cluster, findings, queues, partitions = snapshot.Cluster, snapshot.Findings, snapshot.Queues, snapshot.Partitions
		users, nodes, scheduler               = snapshot.Users, snapshot.Nodes, snapshot.Scheduler
		applications, perApplication          = snapshot.Applications, snapshot.PerApplication
	)
	r, on := &c.replies, c.selection.Any
	// A hung scheduler may not say which it is.
	mayBeFair := func() bool { return r.Scheduler == nil || r.Scheduler.Kind == yarn.FairScheduler }

	counter := c.addAssignments().when(func() bool { return on(snapshot.Assignments, findings) })
	c.addAssignmentGauge().when(func() bool {
		return on(snapshot.Assignments) && withheld(counter.Err) && r.Totals != nil && yarn.Known(r.Totals.AssignedPerSecond)
	})
	poll(c, "totals", everyPoll, yarn.TotalsEndpoint(), &r.Totals).
		when(func() bool { return on(cluster, findings, partitions, scheduler) })
	poll(c, "scheduler_beans", everyPoll, yarn.SchedulerBeansEndpoint(), &r.SchedulerBeans).
		when(func() bool { return on(scheduler, findings) })
	poll(c, "fair_beans", everyPoll, yarn.FairBeansEndpoint(), &r.FairBeans).
		when(func() bool { return on(scheduler, findings) && mayBeFair() })
	c.lists = []*source{
		poll(c, "nodes", bulk, yarn.NodesEndpoint(), &r.Nodes).
			when(func() bool { return on(cluster, findings, partitions, nodes) }),
		poll(c, "scheduler", bulk, yarn.SchedulerEndpoint(), &r.Scheduler).
			when(func() bool {
				return on(cluster, findings, queues, partitions, users, applications, perApplication, scheduler)
			}),
		poll(c, "applications", bulk, yarn.ApplicationsEndpoint(), &r.Applications).
			when(func() bool { return on(findings, applications, perApplication) }),
	}
	poll(c, "queue_beans", bulk, yarn.QueueBeansEndpoint(), &r.QueueBeans).
		when(func() bool { return on(queues, users) })
	poll(c, "partition_beans", bulk, yarn.PartitionBeansEndpoint(), &r.PartitionBeans).
		when(func() bool { return on(cluster, partitions) && r.Scheduler != nil && r.Scheduler.Labelled() })

	if on(findings) {
		followUp(c, "blacklists", c.doctor.WantBlacklist, yarn.BlacklistEndpoint, c.doctor.TookBlacklist)
		followUp(c, "application_details", c.doctor.WantApplication, yarn.ApplicationEndpoint, c.doctor.TookApplication)
		followUp(c, "activities", c.doctor.WantActivity, yarn.ActivityEndpoint, c.doctor.TookActivity)
		c.addNarrowSources()
	}
}

// addDaemonSources lists what is asked of every ResourceManager that answers.
func (c *Cluster) addDaemonSources(m *yarn.Manager) {
	add := func(name string, endpoint yarn.Endpoint[*yarn.Beans], latest **yarn.Beans, collectors ...string) {
		keep(&c.poller, name+"@"+m.Address.Name(), everyPoll, fixed(m.Address), endpoint, latest).
			when(func() bool { return c.selection.Any(collectors...) && m.Info != nil && m.Info.ServesBeans() })
	}
	add("jvm_beans", yarn.JVMBeansEndpoint(), &m.JVM, snapshot.Daemon, snapshot.Findings)
	add("rpc_beans", yarn.RPCBeansEndpoint(), &m.RPC, snapshot.Daemon, snapshot.Findings)
	add("process_beans", yarn.ProcessBeansEndpoint(), &m.Process, snapshot.Daemon)
}

// poll keeps the active ResourceManager's latest reply.
func poll[T any](c *Cluster, name string, pace pace, endpoint yarn.Endpoint[*T], latest **T) *source {
	return c.following(keep(&c.poller, name, pace, c.followedAddress, endpoint, latest))
}

// followUp sends the requests of one kind that the detectors want.
func followUp[T any](c *Cluster, name string, want func(time.Time) (string, bool), endpoint func(string) yarn.Endpoint[*T], took func(time.Time, string, *T)) {
	c.following(c.add(name, onDemand, c.followedAddress, func(now time.Time) request {
		subject, wanted := want(now)
		if !wanted {
			return nil
		}
		return ask(&c.poller, endpoint(subject), func(now time.Time, reply *T, _ *yarn.Error) { took(now, subject, reply) })
	}, func() {}))
}
