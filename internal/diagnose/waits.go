package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

// maxWaitingFindings caps the findings of the kind waiting. The metrics count every wait.
const maxWaitingFindings = 100

// Waits is every lasting wait at one poll.
type Waits struct {
	// Findings has the longest first.
	Findings []Finding
	Queues   []QueueWaits
	// Blacklisted counts, by host, the waiting applications that blacklist it.
	Blacklisted map[string]int
	// Schedulable counts those whom nothing but the scheduler has long held back. It is unknown while waits cannot be seen.
	Schedulable float64
}

// QueueWaits is the applications in a queue, or below it, that wait for one reason.
type QueueWaits struct {
	Queue, Reason string
	Leaf          bool
	Applications  int
	Longest       time.Duration
}

// explain gives each waiter its reason.
func (d *Doctor) explain(now time.Time) {
	if !d.seesWaiters() || len(d.waiters) == 0 {
		for _, w := range d.waiters {
			w.explanation, w.allowedSince = *unexplained(), time.Time{}
		}
		return
	}
	l := d.newLayout()
	for _, w := range d.waiters {
		w.explanation = l.explain(w)
	}
	if !l.fair {
		l.holdBackBehindBlockedQueues(d.waiters)
	}
	for _, w := range d.waiters {
		if !w.allowed {
			w.allowedSince = time.Time{}
		} else if w.allowedSince.IsZero() {
			w.allowedSince = now
		}
	}
}

// holdBackBehindBlockedQueues follows the Capacity scheduler in saving room for a request that is over a queue's
// limit: later applications in that leaf wait, and its siblings may not use what the leaf has left.
func (l *layout) holdBackBehindBlockedQueues(waiters map[string]*waiter) {
	type place struct{ queue, partition string }
	blockers, saved := map[place]*waiter{}, map[place]float64{}
	for _, w := range waiters {
		// Whatever it asks for, one container is no more than all that it has pending.
		unread := w.placing && len(w.requests) == 0 && w.reason == unknown && (!w.app.Pending.Any() || !l.surelyUnderMaxima(w.queue, w.partition, w.app.Pending))
		key := place{w.queue, w.partition}
		if w.reason != queueMax && w.reason != partitionFull && !unread || l.queues[w.queue] == nil {
			continue
		}
		if other := blockers[key]; other != nil {
			if cmp.Or(trueFirst(w.reason == queueMax, other.reason == queueMax), cmp.Compare(w.app.ID, other.app.ID)) < 0 {
				blockers[key] = w
			}
			continue
		}
		blockers[key] = w
		if share := l.queues[w.queue].Share(w.partition); share != nil {
			for _, ancestor := range l.lineage(w.queue) {
				saved[place{ancestor.Path, w.partition}] += max(0, share.Max.Memory-l.taken(share).Memory)
			}
		}
	}
	for _, w := range waiters {
		blocker := blockers[place{w.queue, w.partition}]
		if blocker != nil && blocker != w && blocker.reason == queueMax && w.reason == unknown && w.placing {
			w.reason, w.because, w.remedy = queueMax, "it stands behind "+blocker.app.ID+", whose container would pass a queue's maximum", blocker.remedy
			w.evidence, w.allowed = blocker.evidence, false
		}
		for _, queue := range l.lineage(w.queue) {
			if share := queue.Share(w.partition); w.allowed && (blocker != nil || !(l.taken(share).Memory+saved[place{queue.Path, w.partition}]+w.size.Memory <= share.Max.Memory)) {
				w.allowed = false
			}
		}
	}
}

func (d *Doctor) seesWaiters() bool { return d.seesReservations() && d.cluster.Scheduler != nil }

// Waits returns the same value until something changes. Report must have been called.
func (d *Doctor) Waits() *Waits { return d.explained }

// lasts tells a wait from the ordinary turnover of a busy cluster. An application that keeps getting containers
// waits only if a limit holds it.
func (d *Doctor) lasts(w *waiter) bool {
	limited := !w.placing || w.reason == userLimit || w.reason == queueMax || w.reason == partitionFull
	since := w.stillSince
	if limited || w.app.State != "running" {
		since = w.since
	}
	// One that is yet to have its turn is not called unknown before it has.
	unasked := w.reason == unknown && w.placing && !w.app.Masked && w.asked.IsZero() && d.listed.Sub(w.stillSince) < patience
	return !w.unproven && !unasked && d.listed.Sub(since) >= patience
}

func (d *Doctor) summariseWaits() *Waits {
	waits := &Waits{Blacklisted: map[string]int{}}
	if !d.seesWaiters() {
		waits.Schedulable = yarn.Unknown()
		return waits
	}
	if d.hiddenApplications() != "" {
		waits.Schedulable = yarn.Unknown()
	}
	type key struct{ queue, reason string }
	byQueue := map[key]QueueWaits{}
	for _, w := range d.waiters {
		if !w.allowedSince.IsZero() && d.listed.Sub(w.allowedSince) >= patience {
			waits.Schedulable++
		}
		if !d.lasts(w) {
			continue
		}
		f := d.waitingFinding(w)
		waits.Findings = append(waits.Findings, f)
		for queue := cmp.Or(w.queue, "root"); queue != ""; queue = yarn.ParentQueue(queue) {
			sum := byQueue[key{queue, f.Reason}]
			byQueue[key{queue, f.Reason}] = QueueWaits{queue, f.Reason, queue == w.queue, sum.Applications + 1, max(sum.Longest, d.listed.Sub(w.since))}
		}
		hosts := map[string]bool{}
		for _, node := range d.nodes.at(w.blacklist) {
			if !hosts[node.Host] {
				hosts[node.Host] = true
				waits.Blacklisted[node.Host]++
			}
		}
	}
	slices.SortFunc(waits.Findings, compareFindings)
	for _, sum := range byQueue {
		waits.Queues = append(waits.Queues, sum)
	}
	slices.SortFunc(waits.Queues, func(a, b QueueWaits) int {
		return cmp.Or(b.Applications-a.Applications, cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Reason, b.Reason))
	})
	return waits
}

func (d *Doctor) waitingFinding(w *waiter) Finding {
	e := w.explanation
	// A scheduler that handles no events releases nothing either, so no figure about room can be trusted.
	if halted := d.stall != nil && (d.stall.Cause == notProcessing || d.stall.Cause == commitLoop); halted && e.placing || d.stall != nil && e.reason == unknown {
		e = *because(schedulerStalled, "the scheduler has stalled", "Mend the scheduler: see its own finding.", d.stall.Evidence[0])
	}
	return Finding{
		Kind: Waiting, Severity: Info, Confidence: Confirmed, Since: moment(w.since), Reason: e.reason,
		Application: w.app.ID, User: w.app.User, Queue: cmp.Or(w.queue, w.app.Queue), Nodes: w.nodes,
		Summary: fmt.Sprintf("%s waits because %s", w.app.ID, e.because), Evidence: append([]string{}, e.evidence...), Remedy: e.remedy,
	}
}

func (d *Doctor) reportWaits(report *Report) {
	report.Unsettled = report.Unsettled || len(d.waiters) > 0 && d.listed.Sub(d.firstListed) < patience
	for i, f := range d.explained.Findings {
		if i < maxWaitingFindings || f.Application == d.settings.Focus {
			report.Findings = append(report.Findings, f)
		}
		if w := d.waiters[f.Application]; w.reason == amBlacklisted {
			f.Kind, f.Severity, f.Reason, f.Evidence, f.Remedy = AMBlacklisted, Warning, "", w.evidence, w.remedy
			f.Summary = fmt.Sprintf("%s cannot start: every node that could run its AM is blacklisted", f.Application)
			report.Findings = append(report.Findings, f)
		}
	}
	for _, detector := range []string{Waiting, AMBlacklisted} {
		if !d.seesWaiters() {
			report.blind(detector, "there is no current list of applications, nodes or queues", "See the errors of the sources 'applications', 'nodes' and 'scheduler'.")
		} else if hidden := d.hiddenApplications(); hidden != "" {
			report.blind(detector, hidden, grantView)
		}
	}
}
