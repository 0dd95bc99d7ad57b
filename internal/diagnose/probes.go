package diagnose

import (
	"cmp"
	"time"

	"yarn_exporter/internal/yarn"
)

const (
	// firstWait is a few heartbeats. It doubles for each further read of a probe.
	firstWait        = 2500 * time.Millisecond
	requestsPerProbe = 4
	// maxProbes keeps most of a minute's budget free for a likelier suspect that has yet to appear.
	maxProbes = 3
)

// probe asks the scheduler about one node. The first request has it record its next visit; a later one reads that.
type probe struct {
	// notBefore is when the probe began, by Hadoop's clock.
	notBefore float64
	requests  int
	due       time.Time
	// firstStamp is that of the recording which was there before, once a reply has shown it.
	firstStamp *string
	// failed is set if the last request did.
	failed bool
}

// WantActivity names the next node whose activities should be asked for. TookActivity must follow.
func (d *Doctor) WantActivity(now time.Time) (node string, wanted bool) {
	if !d.settings.Activities || !d.budget.allows(now, 1, 1, 1) {
		return "", false
	}
	for id, p := range d.probes {
		if !now.Before(p.due) && (node == "" || id < node) {
			node = id
		}
	}
	if node == "" {
		if node = d.nextSuspect(now); node == "" {
			return "", false
		}
		d.probes[node] = &probe{notBefore: seconds(now) + d.hadoopAhead}
	}
	d.budget.spend(now)
	return node, true
}

// nextSuspect picks the node to begin a probe of.
func (d *Doctor) nextSuspect(now time.Time) string {
	if len(d.probes) >= maxProbes || !d.seesReservations() {
		return ""
	}
	var best *suspect
	for _, h := range d.holders {
		if len(h.suspects) == 0 || h.lacksRequests() && h.requestsFor == 0 {
			continue
		}
		accountedFor := h.accountedFor()
		for id, s := range h.suspects {
			open := s.verdict == stuck || s.possible && !accountedFor
			if open && d.probes[id] == nil && !now.Before(s.due()) && (best == nil || d.likelier(s, best)) && d.affords(now, s) {
				best = s
			}
		}
	}
	if best == nil {
		return ""
	}
	return best.node.ID
}

// affords keeps part of each budget for the suspects that deserve it most. Each open probe is owed a read.
func (d *Doctor) affords(now time.Time, s *suspect) bool {
	ofMinute, ofDay := 0.5, 0.5
	if s.pressing() {
		ofMinute, ofDay = 0.7, 1
	}
	if d.pointedAt(s) {
		ofMinute = 1
	}
	return d.budget.allows(now, 2+len(d.probes), ofMinute, ofDay)
}

func (s *suspect) pressing() bool { return (s.likely || s.verdict == stuck) && s.repeats < 2 }

func (d *Doctor) hinted(s *suspect) bool {
	return d.cluster.Scheduler != nil && d.cluster.Scheduler.LastReservedNode == s.node.ID
}

// pointedAt tells whether something singles a new suspect out.
func (d *Doctor) pointedAt(s *suspect) bool {
	return s.judged.IsZero() && (d.hinted(s) || s.fresh && !s.excused)
}

func (d *Doctor) likelier(a, b *suspect) bool {
	inPartition := func(s *suspect) bool { _, held := s.holder.holds[s.node.Partition]; return held }
	return cmp.Or(
		trueFirst(d.pointedAt(a), d.pointedAt(b)),
		trueFirst(a.judged.IsZero() && d.hinted(a), b.judged.IsZero() && d.hinted(b)),
		trueFirst(a.pressing(), b.pressing()),
		trueFirst(a.judged.IsZero(), b.judged.IsZero()),
		trueFirst(inPartition(a), inPartition(b)),
		trueFirst(!a.excused, !b.excused),
		b.node.changed.Compare(a.node.changed), // A reserved node drains.
		cmp.Compare(a.node.ID, b.node.ID),
	) < 0
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// due is when the suspect deserves another probe: soon if the picture has changed, and ever more rarely.
func (s *suspect) due() time.Time {
	if s.judged.IsZero() {
		return time.Time{}
	}
	backOff := func(first, longest time.Duration) time.Time {
		return s.judged.Add(min(first<<min(s.repeats, 10), longest))
	}
	current := s.currentPicture()
	size, _ := s.holder.container()
	switch {
	case s.verdict == stuck && (current.reserved < s.picture.reserved || current.used >= s.picture.used+size.Memory):
		return backOff(10*time.Second, 30*time.Second) // It may have given this reservation up.
	case s.verdict == unjudged:
		return backOff(time.Minute, 6*time.Hour)
	case current != s.picture:
		return backOff(10*time.Second, 15*time.Minute)
	}
	return backOff(10*time.Minute, 6*time.Hour)
}

// TookActivity takes the answer, or nil after a failure.
func (d *Doctor) TookActivity(now time.Time, node string, activity *yarn.Activity) {
	p := d.probes[node]
	if p == nil {
		return
	}
	p.due = now.Add(firstWait << p.requests)
	p.requests++
	p.failed = activity == nil
	switch {
	case !p.failed && p.isFresh(activity):
		d.probesWork = true
		d.budget.surcharge(now, p.requests*activity.Bytes)
	case p.requests == requestsPerProbe:
		activity = nil
	default:
		return
	}
	delete(d.probes, node)
	d.explained = nil
	for _, h := range d.holders {
		if s := h.suspects[node]; s != nil {
			// Where other nodes answer, this one has merely stopped heartbeating.
			s.judge(now, activity, p.failed || !d.probesWork)
		}
	}
}

// isFresh tells whether a recording was made since the probe began.
func (p *probe) isFresh(activity *yarn.Activity) bool {
	if activity.Recorded >= p.notBefore {
		return true
	}
	if p.firstStamp == nil {
		p.firstStamp = &activity.Stamp
		return false
	}
	return activity.Full || activity.Stamp != "" && activity.Stamp != *p.firstStamp
}

// judge applies a probe's result. One without a result leaves the verdict standing.
func (s *suspect) judge(now time.Time, activity *yarn.Activity, unusable bool) {
	before := s.verdict
	if activity != nil {
		if s.verdict = refuted; activity.StuckApplication == s.holder.app.ID {
			s.verdict = stuck
		}
	}
	if s.repeats++; s.verdict != before || s.judged.IsZero() {
		s.repeats = 0
	}
	s.judged, s.picture, s.unusable = now, s.currentPicture(), activity == nil && unusable
}
