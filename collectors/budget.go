package collectors

import (
	"time"

	"yarn_exporter/internal/yarn"
)

// Everything but /info, /metrics and single beans shares one budget. Each request is charged for the time that it took,
// whatever came of it. The lists get what the others leave, which is at least a quarter.

const (
	// wholeShare is the budget: how much of one ResourceManager thread we may occupy over time.
	wholeShare = 0.1
	// plannedShare is a little less, so that a round that has just been sent does not pass it.
	plannedShare = 0.097
	// These are the most of it that go to the list of ended applications, to follow-ups, and to activities and thread dumps.
	endingsShare, followupShare, proofShare = 0.02, 0.045, 0.01
	// failingShare is the most that goes to lists that keep failing.
	failingShare = wholeShare / 2

	// maxOverdraft is how far we may run ahead of the budget before even one slow reply slows the lists.
	maxOverdraft = 2 * time.Minute
	// coldReply is as long as a JVM may take for a first reply that will be quick from then on.
	coldReply = 4 * time.Second
)

// account is time that we have taken of the ResourceManager, and that a share has yet to earn back.
type account struct {
	share float64
	// evenAt is when it will have.
	evenAt time.Time
	// memory is for how long a share that was left unused can be saved up.
	memory time.Duration
}

func timeToEarn(cost time.Duration, share float64) time.Duration {
	return time.Duration(float64(cost) / share)
}

func (a *account) charge(finished time.Time, cost time.Duration) {
	if earliest := finished.Add(-cost - a.memory); a.evenAt.Before(earliest) {
		a.evenAt = earliest
	}
	a.evenAt = a.evenAt.Add(timeToEarn(cost, a.share))
}

func (a *account) owed(now time.Time) time.Duration {
	return time.Duration(float64(max(0, a.evenAt.Sub(now))) * a.share)
}

// allowance is an account on which nothing is sent while more than a burst is owed.
type allowance struct {
	account
	burst time.Duration
}

func (a *allowance) spent(now time.Time) bool { return a != nil && a.owed(now) > a.burst }

// budget is that of one ResourceManager.
type budget struct {
	// saving is whole, with what was left unused before. That pays for a pause, and is never planned with.
	whole, saving account
	// Proof has its own allowance, so that other follow-ups cannot hold up a page.
	followups, proof allowance
}

func newBudget(now time.Time) budget {
	return budget{
		whole:     account{share: plannedShare},
		saving:    account{share: wholeShare, evenAt: now, memory: 2 * time.Hour},
		followups: allowance{account{share: followupShare}, 12 * time.Second},
		proof:     allowance{account{share: proofShare}, 30 * time.Second},
	}
}

func (s *source) charged() bool { return s.isList || s.allowance != nil }

func (p *poller) charge(s *source, finished time.Time) {
	if isFirst := s.costs == [2]time.Duration{}; isFirst && s.Err == nil && s.Duration > coldReply {
		s.costs[1] = s.Duration
	}
	s.costs = [2]time.Duration{s.costs[1], max(1, s.Duration)}
	if s.charged() {
		p.whole.charge(finished, s.Duration)
		p.saving.charge(finished, s.Duration)
	}
	if s.allowance != nil {
		s.allowance.charge(finished, s.Duration)
	}
}

// cost is what the next request is expected to take. One slow reply is taken for a pause, for as long as we can afford to.
func (p *poller) cost(s *source) time.Duration {
	if p.saving.owed(p.clock.Now()) > maxOverdraft {
		return s.costs[1]
	}
	return min(s.costs[0], s.costs[1])
}

func (p *poller) costOf(counts func(*source) bool) (cost time.Duration) {
	for _, s := range p.sources {
		if counts(s) && s.wanted() {
			cost += p.cost(s)
		}
	}
	return cost
}

// affordableInterval lets a round of lists that was sent at a time earn its own cost, and what else is owed.
func (p *poller) affordableInterval(sent time.Time) time.Duration {
	own := timeToEarn(p.costOf(func(s *source) bool { return s.pace == bulk && s.Err == nil }), p.whole.share)
	return min(max(own, p.whole.evenAt.Sub(sent)), 4*own)
}

// restAfterFailure keeps lists that fail slowly from holding up those that work.
func (p *poller) restAfterFailure(now time.Time) time.Duration {
	cost := p.costOf(func(s *source) bool { return s.isList && s.Err != nil })
	return timeToEarn(cost+min(max(0, p.saving.owed(now)-cost-maxOverdraft), 3*cost), failingShare)
}

// eased is the interval of a small source. Those are not charged, since faults are found by them. But one that keeps
// taking seconds is asked as if it had a budget of its own, down to every second poll.
func (p *poller) eased(s *source, usual time.Duration) time.Duration {
	cost := min(s.costs[0], s.costs[1])
	if s.isInfo || cost < time.Second {
		return usual
	}
	return max(usual, min(timeToEarn(cost, wholeShare).Round(usual), 2*p.pollInterval))
}

// debts has the budgets of ResourceManagers that were active. One that a gateway shows by turns gets no new budget each time.
type debts map[string]debt

type debt struct {
	startedOn float64
	budget
}

// changeBudget charges what is under way, and gives the time from which the new one's lists may be sent.
func (c *Cluster) changeBudget(now time.Time, to *yarn.Manager) time.Time {
	for _, s := range c.followers {
		if s.busy && s.charged() && s.launchedIn == s.run {
			c.whole.charge(now, now.Sub(s.sent))
			c.saving.charge(now, now.Sub(s.sent))
		}
	}
	if c.followed != nil {
		c.debts[c.followed.Address.Name()] = debt{c.budgetSince, c.budget}
	}
	if c.budget, c.budgetSince = newBudget(now), c.startedOn; to == nil || c.debts[to.Address.Name()].startedOn != c.startedOn {
		return now
	}
	if c.budget = c.debts[to.Address.Name()].budget; c.saving.owed(now) > maxOverdraft {
		return c.saving.evenAt
	}
	return now
}
