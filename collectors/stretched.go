package collectors

import (
	"time"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/yarn"
)

// While the bulk sources are stretched, a fault that pages cannot wait for them. Narrow requests follow
// reservations, and a scheduler that assigns nothing has the bulk sources hurry for a moment.
const (
	// narrowShare is how much of one ResourceManager thread the lists of single queues may occupy, and
	// narrowSavings how much of that can be saved up.
	narrowShare   = 0.05
	narrowSavings = 6 * time.Second
	// hurriedPolls is how many lists the stall detector needs.
	hurriedPolls = 3
)

// hurry is the watch for work that is pending while nothing is assigned.
type hurry struct {
	// lists is the sources that the stall detector needs.
	lists []*source
	// count is what had been assigned at since.
	count float64
	since time.Time
	// hurried is set once this pause has had its hurry.
	hurried bool
}

func (c *Cluster) stretched() bool { return c.lists[0].Interval > c.options.PollInterval*4/3 }

func (c *Cluster) addNarrowSources() {
	r := &c.replies
	c.following(c.add("reserving_queues", everyPoll, c.followedAddress, func(time.Time) request {
		return ask(&c.poller, yarn.ReservingEndpoint(c.labelled()), func(now time.Time, reserving yarn.Reserving, err *yarn.Error) {
			if err == nil {
				c.doctor.ObserveReserving(now, reserving)
			}
		})
	}, func() {})).when(func() bool {
		canStick := r.LastScheduler != nil && r.LastScheduler.Kind == yarn.CapacityScheduler
		return c.stretched() && canStick && (r.Totals == nil || r.Totals.Demand.ReservedContainers > 0 || c.labelled() || c.doctor.HasHolders())
	})

	var rested, sent time.Time // The savings are whole again at rested.
	followUp(c, "queue_applications", func(now time.Time) (string, bool) {
		spent := time.Duration(float64(rested.Sub(now)) * narrowShare)
		if sent = now; !rested.IsZero() && spent >= narrowSavings {
			return "", false
		}
		return c.doctor.WantQueue(spent < narrowSavings/4)
	}, yarn.QueueApplicationsEndpoint, func(now time.Time, name string, apps *yarn.Applications) {
		rested = diagnose.Later(rested, sent).Add(time.Duration(float64(now.Sub(sent)) / narrowShare))
		c.doctor.TookQueue(now, name, apps)
	})
	followUp(c, "single_nodes", c.doctor.WantNode, yarn.NodeEndpoint, c.doctor.TookNode)
}

func (c *Cluster) labelled() bool {
	return c.replies.LastScheduler != nil && c.replies.LastScheduler.Labelled()
}

// reviewHurry hurries once in each pause, unless more than one round of the last hurry is still owed.
func (c *Cluster) reviewHurry(now time.Time) {
	totals := c.replies.Totals
	moved := c.assigned != c.count
	if moved {
		c.count, c.since = c.assigned, now
	}
	if pending := totals != nil && (totals.Demand.PendingContainers > 0 || c.labelled()); moved || !pending || !c.stretched() {
		c.hurried = false
		for _, s := range c.lists {
			s.hurries = 0
		}
		return
	}
	if !c.hurried && now.Sub(c.since) >= c.options.JMXCachePeriod+2*time.Second && c.repaid.Sub(now) <= 2*c.lists[0].Interval {
		c.hurried = true
		for _, s := range c.lists {
			if s.hurries, s.due = hurriedPolls, now; now.Sub(s.sent) < stragglerWait && !s.busy { // That one will do as the first.
				s.hurries, s.due = hurriedPolls-1, s.sent.Add(c.pollInterval)
			}
		}
	}
}
