package collectors

import (
	"context"
	"slices"
	"time"

	"yarn_exporter/internal/diagnose"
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
	// However fast Hadoop is, the bulk sources sit out a poll for each listedPerPoll nodes, queues and applications,
	// until they take every maxPollsBySize-th. That keeps its CPU for them about level as the cluster grows.
	listedPerPoll  = 1000
	maxPollsBySize = 4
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
	// target gives the daemon to ask, or nil while there is none.
	target func() *yarn.Address
	// activeOnly is set if a standby does not serve it.
	activeOnly bool
	// next gives the request to send now, if any.
	next func(now time.Time) request
	// wanted tells whether anything needs the source now.
	wanted func() bool
	// forget drops the data.
	forget func()
	// turned, if set, is told when the source fails or recovers.
	turned func(now time.Time)

	// run changes when the target does, so that a reply from the one before is dropped.
	run  int
	busy bool
	sent time.Time
	due  time.Time
	// expires is zero while there is no data.
	expires  time.Time
	lastUsed time.Time
	failures int
	// hurries is how many more times a bulk source is to be asked before it is due.
	hurries int
	// costs has the durations of the last successes.
	costs [3]time.Duration
}

func (s *source) timeout() time.Duration {
	if s.pace == bulk {
		return bulkTimeout
	}
	return smallTimeout
}

func (p *poller) add(name string, pace pace, target func() *yarn.Address, next func(time.Time) request, forget func()) *source {
	s := &source{Source: snapshot.Source{Name: name}, pace: pace, target: target, next: next, forget: forget, wanted: func() bool { return true }}
	s.Interval = p.interval(s)
	p.sources = append(p.sources, s)
	return s
}

func (s *source) when(wanted func() bool) *source {
	s.wanted = wanted
	return s
}

func fixed(address yarn.Address) func() *yarn.Address {
	return func() *yarn.Address { return &address }
}

func always(r request) func(time.Time) request { return func(time.Time) request { return r } }

// keep holds the latest reply of an endpoint until it expires.
func keep[T any](p *poller, name string, pace pace, target func() *yarn.Address, endpoint yarn.Endpoint[*T], latest **T) *source {
	s := p.add(name, pace, target, always(ask(p, endpoint, func(_ time.Time, reply *T, err *yarn.Error) {
		if err == nil {
			*latest = reply
		}
	})), func() { *latest = nil })
	s.activeOnly = endpoint.ActiveOnly()
	return s
}

// ask makes a request of an endpoint. After a failure, took gets the zero value and the error.
func ask[T any](p *poller, endpoint yarn.Endpoint[T], took func(now time.Time, reply T, err *yarn.Error)) request {
	return func(ctx context.Context, from yarn.Address) (func(time.Time), *yarn.Error) {
		reply, err := endpoint.Fetch(ctx, p.client, from)
		return outcome(reply, err, took)
	}
}

func outcome[T any](reply T, err error, took func(time.Time, T, *yarn.Error)) (func(time.Time), *yarn.Error) {
	if err != nil {
		var none T
		failure := yarn.Explain(err)
		return func(now time.Time) { took(now, none, failure) }, failure
	}
	return func(now time.Time) { took(now, reply, nil) }, nil
}

// settle notes the outcome of a request, and sets when the next is due.
func (p *poller) settle(s *source, finished time.Time, err *yarn.Error) {
	p.logChange(s, err)
	if s.turned != nil && (err == nil) != (s.Err == nil) {
		s.turned(finished)
	}
	s.Requests++
	s.Err, s.Duration, s.lastUsed = err, finished.Sub(s.sent), finished
	if err == nil {
		s.failures, s.LastSuccess = 0, finished
		s.costs = [...]time.Duration{s.costs[1], s.costs[2], s.Duration}
	} else {
		s.failures++
		s.LastErr, s.LastFailure = err, finished
	}
	if s.hurries > 0 {
		// At two thirds of the pace, it takes three intervals to save one.
		s.hurries, p.repaid = s.hurries-1, diagnose.Later(p.repaid, finished).Add(3*time.Duration(float64(s.Duration)/bulkShare))
	}
	s.Interval = p.interval(s)

	switch {
	case s.pace == onDemand:
	case err != nil:
		s.due = finished.Add(min(s.Interval<<min(s.failures-1, 5), p.pollInterval, maxRetryWait))
	default:
		p.schedule(s)
	}
	// The bulk sources share an interval, and so stay together.
	for _, other := range p.sources {
		if s.pace == bulk && other.pace == bulk && !other.busy && other.Err == nil && !other.expires.IsZero() && other.hurries == 0 {
			other.Interval = s.Interval
			p.schedule(other)
		}
	}
}

// schedule goes by the source's last request, which succeeded.
func (p *poller) schedule(s *source) {
	if s.due = p.nextBeat(s.sent, s.Interval); s.hurries > 0 {
		s.due = s.sent.Add(p.pollInterval)
	}
	s.expires = s.LastSuccess.Add(intervalsToExpiry * max(s.Interval, p.pollInterval))
}

// nextBeat keeps sources to one beat from the start of the run, whatever held one of them up. So those of a poll
// stay together, and a replay asks when the recording did.
func (p *poller) nextBeat(started time.Time, interval time.Duration) time.Time {
	since := started.Sub(p.began)
	if interval > max(p.pollInterval, rate.Tick) { // Stretched.
		return p.began.Add((since + interval).Round(rate.Tick))
	}
	return p.began.Add((since + interval).Round(interval))
}

func (p *poller) interval(s *source) time.Duration {
	switch s.pace {
	case everySecond:
		return rate.Tick
	case bulk:
		var cost time.Duration
		for _, other := range p.sources {
			if other.pace == bulk && other.wanted() {
				// The median ignores one slow reply, such as the first from a cold JVM.
				costs := other.costs
				slices.Sort(costs[:])
				cost += costs[1]
			}
		}
		if p.clock.Now().Before(p.repaid) {
			cost += cost / 2
		}
		return max(p.pollInterval*time.Duration(min(1+p.listed/listedPerPoll, maxPollsBySize)), time.Duration(float64(cost)/bulkShare))
	case everyPoll:
		return p.pollInterval
	default:
		return 0
	}
}

func (p *poller) expire(now time.Time) {
	for _, s := range p.sources {
		if !s.expires.IsZero() && (now.After(s.expires) || !s.wanted()) {
			s.expires = time.Time{}
			s.forget()
		}
	}
}

// logChange writes one line when a source fails, fails in another way, or recovers.
func (p *poller) logChange(s *source, err *yarn.Error) {
	switch {
	case err != nil && (s.Err == nil || s.Err.Cause != err.Cause):
		p.logger.Warn("Source failed", "source", s.Name, "cause", err.Cause, "err", err)
	case err == nil && s.Err != nil:
		p.logger.Info("Source recovered", "source", s.Name)
	}
}
