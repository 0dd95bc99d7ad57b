package collectors

import (
	"context"
	"log/slog"
	"time"

	"yarn_exporter/internal/rate"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// poller is the loop that asks sources when they are due, for a cluster or for a node.
type poller struct {
	clock        Clock
	logger       *slog.Logger
	client       yarn.Client
	pollInterval time.Duration

	began    time.Time
	sources  []*source
	inFlight int
	results  chan func()
	// listed counts the things in the bulk replies.
	listed int
	// repaid is until when the bulk sources slow down, to make up for a hurry.
	repaid time.Time
}

// loop polls until the context ends, and returns when every request has. Each turn, it calls review before it
// sends what is due, and publish after.
func (p *poller) loop(ctx context.Context, review, publish func(now time.Time)) {
	p.began, p.results = p.clock.Now(), make(chan func())
	for ctx.Err() == nil {
		now := p.clock.Now()
		p.expire(now)
		review(now)
		wake := p.launchDue(ctx, now)
		publish(now)
		select {
		case apply := <-p.results:
			p.inFlight--
			if ctx.Err() == nil {
				apply()
			}
		case <-p.clock.Wake(wake, p.inFlight > 0):
		case <-ctx.Done():
		}
	}
	for ; p.inFlight > 0; p.inFlight-- {
		<-p.results
	}
}

// launchDue sends every request that is due, and returns when to look again.
func (p *poller) launchDue(ctx context.Context, now time.Time) (wake time.Time) {
	wake = now.Add(rate.Tick)
	for _, s := range p.sources {
		if s.busy || s.target() == nil || !s.wanted() {
			continue
		}
		if !now.Before(s.due) {
			p.launch(ctx, s, now)
		} else if s.due.Before(wake) {
			wake = s.due
		}
	}
	return wake
}

func (p *poller) launch(ctx context.Context, s *source, now time.Time) {
	request := s.next(now)
	if request == nil {
		return
	}
	address, run := *s.target(), s.run
	s.busy, s.sent = true, now
	p.inFlight++
	go func() {
		ctx, cancel := context.WithTimeout(ctx, s.timeout())
		defer cancel()
		apply, err := request(ctx, address)
		finished := p.clock.Now()
		p.results <- func() {
			s.busy = false
			if run == s.run {
				p.settle(s, finished, err)
				apply(finished)
			}
		}
	}()
}

// followUpMemory is how long the health of a follow-up source is shown after its last request.
const followUpMemory = 5 * time.Minute

func (p *poller) health(now time.Time) (sources []snapshot.Source, allTried bool) {
	allTried = true
	for _, s := range p.sources {
		health := s.Source
		switch {
		case !s.wanted(), s.pace == onDemand && (s.Requests == 0 || now.Sub(s.lastUsed) > followUpMemory):
			continue
		case s.target() == nil:
			health.Err = &yarn.Error{Cause: yarn.Unreachable, Message: "there is no active ResourceManager to ask"}
		case s.Requests == 0:
			health.Err, allTried = &yarn.Error{Cause: yarn.Timeout, Message: "no answer yet"}, false
		}
		sources = append(sources, health)
	}
	return sources, allTried
}
