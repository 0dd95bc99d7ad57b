package diagnose

import (
	"fmt"
	"time"

	"yarn_exporter/internal/yarn"
)

// The causes of a stall.
const (
	commitLoop    = "commit_loop"
	rejecting     = "rejecting"
	notProcessing = "not_processing"
	notAllocating = "not_allocating"
)

// Causes lists the values of Finding.Cause.
func Causes() []string { return []string{commitLoop, rejecting, notProcessing, notAllocating} }

const (
	// patience is how long something must stand still to count: two further polls at the default interval.
	patience = 25 * time.Second
	// settling is the time for work that has been seen to show in a counter: one further poll.
	settling = 12 * time.Second
	// recoveryGrace covers the scheduler's own pause after a failover, which large sites lengthen.
	recoveryGrace = 2 * time.Minute
)

// vitals watches the signs of life of the scheduler. A reply's mere arrival is none: a hung scheduler answers 200.
type vitals struct {
	// Through the JMX cache.
	assigned, nodeUpdates, heartbeats, successes, failures, refreshes signal
	// Not cached.
	lastRun, healthUpdates signal

	stall *Finding
}

// ObserveAssigned takes the count of assigned containers, or unknown.
func (d *Doctor) ObserveAssigned(now time.Time, count float64) { d.assigned.observe(now, count) }

func (d *Doctor) observeVitals(now time.Time, before yarn.Cluster) {
	c, v := d.cluster, d.cluster.Vitals()
	if !yarn.Known(v.Refreshes[0]) {
		d.refreshes = signal{}
	} else {
		d.refreshes.observeNew(now, v.Refreshes[:])
	}
	if c.SchedulerBeans != before.SchedulerBeans {
		d.successes.observe(now, v.CommitSuccesses)
		d.failures.observe(now, v.CommitFailures)
	}
	if fair := len(c.FairBeans.Bean("FSOpDurations")) > 0; fair && c.FairBeans != before.FairBeans || !fair && (c.SchedulerBeans != before.SchedulerBeans || c.FairBeans == nil && before.FairBeans != nil) {
		d.nodeUpdates.observe(now, v.NodeUpdates)
	}
	if c.RPCBeans != before.RPCBeans {
		d.heartbeats.observe(now, v.Heartbeats)
	}
	if c.Scheduler == nil {
		d.lastRun = signal{}
	} else if c.Scheduler != before.Scheduler {
		d.lastRun.observe(now, c.Scheduler.LastRun)
	}
	if c.Nodes != nil && c.Nodes != before.Nodes {
		d.healthUpdates.observe(now, float64(d.nodes.heardFrom))
	}
}

// refreshedTwice tells whether the JMX cache has been filled twice since a time. Then a whole cache period has
// passed, however long it is, and a counter that looks flat is flat.
func (v *vitals) refreshedTwice(since time.Time) bool {
	refreshes := v.refreshes.after(since)
	return len(refreshes) >= 2 && refreshes[len(refreshes)-1].at.After(refreshes[0].at)
}

// judgeStall keeps the time of a stall's beginning through a change of its cause.
func (d *Doctor) judgeStall(now time.Time) {
	stall := d.stoppedProcessing()
	if stall == nil {
		stall = d.rejectingProposals(now)
	}
	if stall == nil {
		stall = d.stoppedAllocating(now)
	}
	if stall != nil {
		stall.Kind, stall.Severity, stall.Confidence, stall.Since = SchedulerStalled, Critical, Confirmed, moment(stall.Since)
		if d.stall != nil {
			stall.Since = d.stall.Since
		}
	}
	d.stall = stall
}

const failOver = "Take a thread dump of the ResourceManager (jstack), then fail over or restart it."

// stoppedProcessing finds that heartbeats arrive and the scheduler handles none.
func (d *Doctor) stoppedProcessing() *Finding {
	handled, cached := &d.nodeUpdates, true
	if !handled.known() {
		handled, cached = &d.lastRun, false
	}
	since := handled.last().at
	// One later run may be the one that never ended.
	if handled.flat() < patience || len(d.lastRun.after(since.Add(samePoll))) >= 2 || d.cluster.Totals == nil {
		return nil
	}
	// Unhealthy nodes heartbeat too, and give the scheduler nothing to do.
	arrivals, nodes := []*signal{&d.healthUpdates}, d.cluster.Totals.Nodes
	if nodes["running"] > nodes["unhealthy"] {
		arrivals = append(arrivals, &d.heartbeats)
	}
	ignored := false
	for _, arrived := range arrivals {
		if beats := arrived.after(since.Add(samePoll)); len(beats) >= 2 && handled.read.Sub(beats[0].at) >= settling {
			ignored = ignored || !cached || d.refreshedTwice(beats[0].at.Add(-samePoll))
		}
	}
	if !ignored || !(nodes["running"] > 0) {
		return nil
	}
	f := &Finding{
		Cause: notProcessing, Since: since, Summary: "The scheduler has stopped handling heartbeats, so nothing is assigned", Remedy: failOver,
		Evidence: []string{fmt.Sprintf("%.0f nodes are running and heartbeats arrive, but the scheduler has handled none for %s", nodes["running"], span(handled.flat()))},
	}
	if events := d.cluster.Totals.SchedulerEvents; events > 0 {
		f.Evidence = append(f.Evidence, fmt.Sprintf("%.0f events wait in the scheduler's queue", events))
	}
	if after := since.Add(samePoll); len(d.failures.after(after)) >= 2 {
		f.Cause, f.Summary = commitLoop, "The scheduler spins on a proposal that it keeps rejecting, so nothing is assigned"
		f.Evidence = append(f.Evidence, fmt.Sprintf("it has rejected %.0f of its own proposals in that time", d.failures.rise(after)))
		f.Remedy = "Fail over or restart the ResourceManager, and raise the maximum-capacity of the queue that is nearly at it, or the loop comes back. " +
			"Keep yarn.scheduler.capacity.per-node-heartbeat.maximum-container-assignments finite. Hadoop 3.4 fixes this (YARN-8513)."
	}
	return f
}

// assignedNothing tells since when no container has been assigned, if that is long enough to count.
func (d *Doctor) assignedNothing() (since time.Time, nothing bool) {
	since = d.assigned.last().at
	return since, d.assigned.flat() >= patience && d.refreshedTwice(since) && d.nodes.lastGain.Before(d.assigned.read.Add(-settling))
}

// rejectingProposals finds that the scheduler proposes containers and rejects them, one a heartbeat.
func (d *Doctor) rejectingProposals(now time.Time) *Finding {
	since, nothing := d.assignedNothing()
	recent := Later(since, d.failures.read.Add(-3*max(settling, d.settings.PollInterval, d.settings.CachePeriod)))
	rejections := d.failures.after(recent)
	if !nothing || len(rejections) < 2 || rejections[len(rejections)-1].at.Sub(rejections[0].at) < settling ||
		d.refreshedTwice(d.failures.last().at.Add(samePoll)) || !d.workWaits() {
		return nil
	}
	// An asynchronous scheduler renews each reservation hundreds of times a second, and a few of those fail.
	rejected, accepted := d.failures.rise(recent), d.successes.rise(recent)
	// Without a heartbeat handled in between, it is the endless loop.
	looping := d.nodeUpdates.known() && len(d.nodeUpdates.after(rejections[0].at.Add(samePoll))) == 0
	if rejected < 5 || rejected*10 < accepted || looping || d.rejectsForAReservation() {
		return nil
	}
	return &Finding{
		Cause: rejecting, Since: rejections[0].at, Summary: "The scheduler rejects every container that it proposes, so nothing is assigned",
		Evidence: []string{fmt.Sprintf("it has rejected %.0f of its own proposals in %s, and assigned nothing for %s", rejected, span(now.Sub(recent)), span(d.assigned.flat()))},
		Remedy: "Find the application that waits with the reason queue_max. Raise that queue's maximum-capacity and run 'yarn rmadmin -refreshQueues', " +
			"or kill the application. Hadoop 3.4 fixes this (YARN-8513).",
	}
}

func (d *Doctor) workWaits() bool {
	return len(d.waiters) > 0 || d.cluster.Totals != nil && d.cluster.Totals.Demand.PendingContainers > 0
}

// rejectsForAReservation tells whether the proposals may all be for a reserved node: with multi-node placement,
// a stuck reservation makes each heartbeat propose it in vain.
func (d *Doctor) rejectsForAReservation() bool {
	for _, w := range d.waiters {
		if w.reason == queueMax {
			return false
		}
	}
	for _, h := range d.holders {
		if h.urgent() {
			return true
		}
	}
	return false
}

// stoppedAllocating finds that work which every limit allows fits on a live node, and yet nothing is assigned.
func (d *Doctor) stoppedAllocating(now time.Time) *Finding {
	since, nothing := d.assignedNothing()
	// A list from before the last assignment may show work that has been served since.
	if !nothing || !d.listed.After(since.Add(settling/2)) || d.recovered && now.Sub(d.activeSince) < recoveryGrace {
		return nil
	}
	withdrawn := now.Sub(d.listed) > 2*d.settings.PollInterval && d.cluster.Totals != nil && d.cluster.Totals.Demand.PendingContainers == 0
	var witness *waiter
	for _, w := range d.waiters {
		if withdrawn && w.partition == yarn.DefaultPartition {
			continue
		}
		overdue := !w.allowedSince.IsZero() && d.listed.Sub(w.allowedSince) >= settling-samePoll && d.listed.Sub(w.stillSince) >= patience
		if overdue && d.refreshedTwice(w.stillSince.Add(samePoll)) && (witness == nil || w.app.ID < witness.app.ID) {
			witness = w
		}
	}
	if witness == nil {
		return nil
	}
	return &Finding{
		Cause: notAllocating, Since: Later(since, witness.stillSince), Summary: "The scheduler assigns nothing, although work that is within every limit would fit",
		Evidence: append([]string{fmt.Sprintf("no container has been assigned for %s, while nodes heartbeat", span(d.assigned.flat()))}, witness.evidence...),
		Remedy:   failOver + " With asynchronous scheduling, look in its log for an exception that ended a scheduling thread.",
	}
}

func (d *Doctor) reportStall(report *Report) {
	if d.stall != nil {
		report.Findings = append(report.Findings, *d.stall)
	}
	scheduler := d.cluster.Scheduler
	switch {
	case scheduler != nil && scheduler.Kind == yarn.FIFOScheduler:
		report.blind(SchedulerStalled, "the FIFO scheduler shows no sign of life", "Use the Capacity scheduler or the FairScheduler.")
	case !d.refreshes.known() || !d.assigned.known():
		report.blind(SchedulerStalled, "there is no current reading of /jmx", GrantJMX)
	case scheduler == nil || d.cluster.Totals == nil || !d.seesReservations():
		report.blind(SchedulerStalled, "there is no current reply about the scheduler, the nodes or the applications", "See the errors of those sources.")
	}
	// Any sign of life settles the question; so does a cluster that gives the scheduler nothing to do.
	moved := len(d.nodeUpdates.changes) > 1 || len(d.lastRun.changes) > 1 || len(d.assigned.changes) > 1
	recent := seconds(d.lastRun.read)+yarn.Either(d.hadoopAhead, 0)-d.lastRun.last().value < settling.Seconds()
	report.Unsettled = d.stall == nil && len(d.nodes.byID) > 0 && !moved && !recent && d.assigned.flat() < 2*patience
}

// Later gives the later of two times.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// span writes a duration for people.
func span(d time.Duration) string { return d.Round(time.Second).String() }
