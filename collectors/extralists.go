package collectors

import (
	"math"
	"time"
)

// extraPolls is how many lists in a row the stall detector needs.
const extraPolls = 3

// extraLists watches for work that is pending while nothing is assigned. If the lists are slow then, they are read
// at each poll for a moment, since a stall cannot wait for them.
type extraLists struct {
	// lists is the sources that the stall detector needs.
	lists []*source
	// lastCount is what had been assigned at countedAt.
	lastCount float64
	countedAt time.Time
	// given is set once this pause has had its extra lists.
	given bool
}

func (c *Cluster) listsAreSlow() bool { return c.lists[0].Interval > c.options.PollInterval*4/3 }

// reviewExtraLists gives them once in each pause, unless the last ones have yet to be paid for.
func (c *Cluster) reviewExtraLists(now time.Time) {
	moved := c.assigned != c.lastCount
	if moved {
		c.lastCount, c.countedAt = c.assigned, now
	}
	labelled := c.replies.LastScheduler != nil && c.replies.LastScheduler.Labelled()
	// Hadoop's count can drift, below zero too.
	mayBePending := c.replies.Totals != nil && (math.Abs(c.replies.Totals.Demand.PendingContainers) > 0 || labelled)
	if moved || !mayBePending || !c.listsAreSlow() {
		c.given = false
		for _, s := range c.lists {
			s.extraLists = 0
		}
		return
	}
	paused := now.Sub(c.countedAt) >= c.options.JMXCachePeriod+2*time.Second
	if c.given || !paused || !c.affordsExtraLists(now) {
		return
	}
	c.given = true
	for _, s := range c.lists {
		if s.extraLists, s.due = extraPolls, now; now.Sub(s.sent) < lastReplyWait && !s.busy { // That one will do as the first.
			s.extraLists, s.due = extraPolls-1, s.sent.Add(c.pollInterval)
		}
	}
}

// affordsExtraLists allows for the last ordinary round, which may be owed in full.
func (c *Cluster) affordsExtraLists(now time.Time) bool {
	round := c.costOf(func(s *source) bool { return s.pace == bulk })
	return extraPolls*round <= maxOverdraft/2 && c.whole.owed(now) <= 2*round+time.Second
}
