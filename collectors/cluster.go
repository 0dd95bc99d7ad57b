// Package collectors polls a YARN cluster or one node, owns all state over time, and publishes immutable snapshots.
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

	poller
	election
	hurry

	replies  yarn.Cluster
	assigned float64
	meter    *rate.Meter
	// gauge stands in for meter where there is no /jmx.
	gauge  *rate.Meter
	doctor *diagnose.Doctor
	roster roster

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
		poller:    poller{clock: options.Clock, logger: options.Logger, client: yarn.NewClient(options.Transport, options.MaxReplyBytes), pollInterval: options.PollInterval},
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
	c.loop(ctx, c.showDoctor, func(now time.Time) {
		if c.inFlight == 0 || now.Sub(c.published.Taken) >= 2*rate.Tick {
			publish(c.snapshot(now))
		}
	})
}

// showDoctor hands over the replies of a poll together, unless one of them is slow.
func (c *Cluster) showDoctor(now time.Time) {
	c.replies.LastScheduler = cmp.Or(c.replies.Scheduler, c.replies.LastScheduler)
	c.listed = c.replies.Size()
	if c.followed != nil {
		c.replies.RPCBeans, c.replies.JVMBeans = c.followed.RPC, c.followed.JVM
	}
	polling := slices.ContainsFunc(c.sources, func(s *source) bool {
		return s.busy && (s.pace == everyPoll || s.pace == bulk) && now.Sub(s.sent) < min(stragglerWait, c.options.PollInterval/3)
	})
	if !polling && c.selection.Any(snapshot.Findings) {
		c.doctor.Observe(now, c.replies)
		c.reviewHurry(now)
	}
}
