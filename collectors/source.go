package collectors

import (
	"context"
	"slices"
	"time"

	"yarn_exporter/internal/rate"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// pace is how often a source is asked.
type pace int

const (
	everyPoll pace = iota
	everySecond
	// bulk is every poll, stretched to keep within bulkShare.
	bulk
	onDemand
)

const (
	// bulkShare is how much of one ResourceManager thread the bulk sources may occupy together.
	bulkShare = 0.1
	// maxRetryWait is the longest that a failed source rests.
	maxRetryWait = 30 * time.Second
	// searchInterval is how often ResourceManagers are asked while none is active.
	searchInterval = 3 * time.Second
	// stragglerWait is how long the detectors wait for the last reply of a poll.
	stragglerWait = 4 * time.Second
	// intervalsToExpiry is how long data outlives its last success.
	intervalsToExpiry = 3

	smallTimeout = 10 * time.Second
	bulkTimeout  = 30 * time.Second
)

// request runs apart from Run's goroutine, and returns what that should do with the outcome, good or bad.
type request func(context.Context, yarn.Address) (apply func(now time.Time), err *yarn.Error)

// source is one kind of request, of which at most one is in flight.
type source struct {
	snapshot.Source
	pace pace
	// manager is the ResourceManager to ask, or nil for the active one.
	manager *yarn.Manager
	// activeOnly is set if a standby does not serve it.
	activeOnly bool
	// next gives the request to send now, if any.
	next func(now time.Time) request
	// wanted tells whether anything needs the source now.
	wanted func() bool
	// forget drops the data.
	forget func()

	busy bool
	sent time.Time
	due  time.Time
	// expires is zero while there is no data.
	expires  time.Time
	lastUsed time.Time
	failures int
	// costs has the durations of the last successes.
	costs [3]time.Duration
}

func (s *source) timeout() time.Duration {
	if s.pace == bulk {
		return bulkTimeout
	}
	return smallTimeout
}

// ask makes a request of an endpoint. After a failure, took gets the zero value and the error.
func ask[T any](c *Cluster, endpoint yarn.Endpoint[T], took func(now time.Time, reply T, err *yarn.Error)) request {
	return func(ctx context.Context, from yarn.Address) (func(time.Time), *yarn.Error) {
		reply, err := endpoint.Fetch(ctx, c.client, from)
		if err != nil {
			var none T
			failure := yarn.Explain(err)
			return func(now time.Time) { took(now, none, failure) }, failure
		}
		return func(now time.Time) { took(now, reply, nil) }, nil
	}
}

// settle notes the outcome of a request, and sets when the next is due.
func (c *Cluster) settle(s *source, started, finished time.Time, err *yarn.Error) {
	c.logChange(s, err)
	if s.manager == nil && (err == nil) != (s.Err == nil) {
		c.askManagersSoon(finished) // This is how a failover or a restart first shows.
	}
	s.Requests++
	s.Err, s.Duration, s.lastUsed = err, finished.Sub(started), finished
	if err == nil {
		s.failures, s.LastSuccess = 0, finished
		s.costs = [...]time.Duration{s.costs[1], s.costs[2], s.Duration}
	} else {
		s.failures++
		s.LastErr, s.LastFailure = err, finished
	}
	s.Interval = c.interval(s)

	switch {
	case s.pace == onDemand:
	case err != nil:
		s.due = finished.Add(min(s.Interval<<min(s.failures-1, 5), c.options.PollInterval, maxRetryWait))
	default:
		s.due = c.nextBeat(started, s.Interval)
		s.expires = finished.Add(intervalsToExpiry * max(s.Interval, c.options.PollInterval))
	}
}

// nextBeat keeps sources to one beat from the start of the run, whatever held one of them up. So those of a poll
// stay together, and a replay asks when the recording did.
func (c *Cluster) nextBeat(started time.Time, interval time.Duration) time.Time {
	since := started.Sub(c.began)
	if interval > max(c.options.PollInterval, rate.Tick) { // Stretched.
		return c.began.Add((since + interval).Round(rate.Tick))
	}
	return c.began.Add((since + interval).Round(interval))
}

func (c *Cluster) interval(s *source) time.Duration {
	switch s.pace {
	case everySecond:
		return rate.Tick
	case bulk:
		var cost time.Duration
		for _, other := range c.sources {
			if other.pace == bulk && other.wanted() {
				// The median ignores one slow reply, such as the first from a cold JVM.
				costs := other.costs
				slices.Sort(costs[:])
				cost += costs[1]
			}
		}
		return max(c.options.PollInterval, time.Duration(float64(cost)/bulkShare))
	case everyPoll:
		return c.options.PollInterval
	default:
		return 0
	}
}

func (c *Cluster) expire(now time.Time) {
	for _, s := range c.sources {
		if !s.expires.IsZero() && (now.After(s.expires) || !s.wanted()) {
			s.expires = time.Time{}
			s.forget()
		}
	}
}

// logChange writes one line when a source fails, fails in another way, or recovers.
func (c *Cluster) logChange(s *source, err *yarn.Error) {
	switch {
	case err != nil && (s.Err == nil || s.Err.Cause != err.Cause):
		c.options.Logger.Warn("Source failed", "source", s.Name, "cause", err.Cause, "err", err)
	case err == nil && s.Err != nil:
		c.options.Logger.Info("Source recovered", "source", s.Name)
	}
}
