// Package collectors polls a YARN cluster, owns all state over time, and publishes immutable snapshots.
//
// One goroutine, Run's, owns the state. Each request runs in a goroutine of its own and hands back a function
// that applies its result. So a request that hangs delays nothing else, and nothing needs a lock.
package collectors

import (
	"cmp"
	"context"
	"slices"
	"time"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/rate"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// Cluster polls one cluster.
type Cluster struct {
	options   Options
	selection snapshot.Selection
	client    yarn.Client

	election
	began    time.Time
	sources  []*source
	inFlight int
	results  chan func()

	replies  yarn.Cluster
	assigned float64
	meter    *rate.Meter
	doctor   *diagnose.Doctor

	published *snapshot.Snapshot
}

// New checks the options. It sends nothing.
func New(options Options) (*Cluster, error) {
	addresses, err := options.addresses()
	if err != nil {
		return nil, err
	}
	selection, err := options.selection()
	if err != nil {
		return nil, err
	}
	options = options.withDefaults()
	c := &Cluster{
		options:   options,
		selection: selection,
		client:    yarn.NewClient(options.Transport, options.MaxReplyBytes),
		results:   make(chan func()),
		assigned:  yarn.Unknown(),
		meter:     rate.NewMeter(options.JMXCachePeriod),
		doctor: diagnose.New(diagnose.Settings{
			PollInterval: options.PollInterval, CachePeriod: options.JMXCachePeriod, Focus: options.Application,
			Activities: !options.NoActivities, Off: !selection.Any(snapshot.Findings),
		}),
		published: snapshot.Empty(),
	}
	c.addManagers(addresses)
	c.addSources()
	return c, nil
}

// Run polls until the context ends, and returns when every request has. It calls publish about once a second,
// which must not block. Run may be called once.
func (c *Cluster) Run(ctx context.Context, publish func(*snapshot.Snapshot)) {
	c.began = c.options.Clock.Now()
	for ctx.Err() == nil {
		now := c.options.Clock.Now()
		c.expire(now)
		c.showDoctor(now)
		wake := c.launchDue(ctx, now)
		if c.inFlight == 0 || now.Sub(c.published.Taken) >= 2*rate.Tick {
			publish(c.snapshot(now))
		}
		select {
		case apply := <-c.results:
			c.inFlight--
			if ctx.Err() == nil {
				apply()
			}
		case <-c.options.Clock.Wake(wake, c.inFlight > 0):
		case <-ctx.Done():
		}
	}
	for ; c.inFlight > 0; c.inFlight-- {
		<-c.results
	}
}

// showDoctor hands over the replies of a poll together, unless one of them is slow.
func (c *Cluster) showDoctor(now time.Time) {
	c.replies.LastScheduler = cmp.Or(c.replies.Scheduler, c.replies.LastScheduler)
	if c.followed != nil {
		c.replies.RPCBeans, c.replies.JVMBeans = c.followed.RPC, c.followed.JVM
	}
	polling := slices.ContainsFunc(c.sources, func(s *source) bool {
		return s.busy && (s.pace == everyPoll || s.pace == bulk) && now.Sub(s.sent) < min(stragglerWait, c.options.PollInterval/3)
	})
	if !polling && c.selection.Any(snapshot.Findings) {
		c.doctor.Observe(now, c.replies)
	}
}

// launchDue sends every request that is due, and returns when to look again.
func (c *Cluster) launchDue(ctx context.Context, now time.Time) (wake time.Time) {
	wake = now.Add(rate.Tick)
	for _, s := range c.sources {
		if s.busy || s.manager == nil && c.followed == nil || !s.wanted() {
			continue
		}
		if !now.Before(s.due) {
			c.launch(ctx, s, now)
		} else if s.due.Before(wake) {
			wake = s.due
		}
	}
	return wake
}

func (c *Cluster) launch(ctx context.Context, s *source, now time.Time) {
	request := s.next(now)
	if request == nil {
		return
	}
	target, run := c.followed, c.run
	if s.manager != nil {
		target = s.manager
	}
	address := target.Address
	s.busy, s.sent = true, now
	c.inFlight++
	go func() {
		ctx, cancel := context.WithTimeout(ctx, s.timeout())
		defer cancel()
		apply, err := request(ctx, address)
		finished := c.options.Clock.Now()
		c.results <- func() {
			s.busy = false
			if s.manager == nil && run != c.run {
				return // It describes a ResourceManager that is no longer the active one.
			}
			c.settle(s, now, finished, err)
			apply(finished)
		}
	}()
}
