package collectors

import (
	"time"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// addSources lists everything that is asked of the active ResourceManager.
func (c *Cluster) addSources() {
	c.addAssignments()
	poll(c, "totals", everyPoll, yarn.TotalsEndpoint(), &c.replies.Totals)
	poll(c, "partition_beans", everyPoll, yarn.PartitionBeansEndpoint(), &c.replies.PartitionBeans)
	poll(c, "nodes", bulk, yarn.NodesEndpoint(), &c.replies.Nodes)
	poll(c, "scheduler", bulk, yarn.SchedulerEndpoint(), &c.replies.Scheduler)
	poll(c, "applications", bulk, yarn.ApplicationsEndpoint(), &c.replies.Applications)
	poll(c, "queue_beans", bulk, yarn.QueueBeansEndpoint(), &c.replies.QueueBeans)

	followUp(c, "blacklists", c.doctor.WantBlacklist, yarn.BlacklistEndpoint, c.doctor.TookBlacklist)
	followUp(c, "application_details", c.doctor.WantApplication, yarn.ApplicationEndpoint, c.doctor.TookApplication)
	followUp(c, "activities", c.doctor.WantActivity, yarn.ActivityEndpoint, c.doctor.TookActivity)
}

func (c *Cluster) add(name string, pace pace, next func(time.Time) request, forget func()) *source {
	s := &source{Source: snapshot.Source{Name: name}, pace: pace, next: next, forget: forget}
	s.Interval = c.interval(s)
	c.sources = append(c.sources, s)
	return s
}

func always(r request) func(time.Time) request { return func(time.Time) request { return r } }

// poll keeps the latest reply of an endpoint until it expires.
func poll[T any](c *Cluster, name string, pace pace, endpoint yarn.Endpoint[*T], latest **T) *source {
	return c.add(name, pace, always(ask(c, endpoint, func(_ time.Time, reply *T, err *yarn.Error) {
		if err == nil {
			*latest = reply
		}
	})), func() { *latest = nil })
}

// followUp sends the requests of one kind that the detectors want.
func followUp[T any](c *Cluster, name string, want func(time.Time) (string, bool), endpoint func(string) yarn.Endpoint[*T], took func(time.Time, string, *T)) {
	c.add(name, onDemand, func(now time.Time) request {
		subject, wanted := want(now)
		if !wanted {
			return nil
		}
		return ask(c, endpoint(subject), func(now time.Time, reply *T, _ *yarn.Error) { took(now, subject, reply) })
	}, func() {})
}

func (c *Cluster) addAssignments() {
	c.add("assignments", everySecond, always(ask(c, yarn.AssignedEndpoint(), func(now time.Time, count float64, err *yarn.Error) {
		if err != nil {
			return
		}
		if count < c.assigned {
			c.askManagersSoon(now) // A ResourceManager that has stepped down answers with zeros.
		}
		c.assigned = count
		c.meter.Observe(now, count)
	})), func() { c.assigned = yarn.Unknown() })
}
