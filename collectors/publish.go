package collectors

import (
	"slices"
	"time"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/rate"
	"yarn_exporter/internal/snapshot"
)

func (c *Cluster) snapshot(now time.Time) *snapshot.Snapshot {
	s := &snapshot.Snapshot{
		Taken:     now,
		Selection: c.selection,
		Managers:  slices.Clone(c.managers),
		Assigned:  c.assigned,
		Rates:     c.rates(),
		Report:    c.doctor.Report(now),
		Bulk:      c.published.Bulk,
	}
	if active := c.active(); active != nil {
		s.Active = new(*active)
	}
	s.Sources, s.Ready = c.health(now)
	s.Ready = s.Ready || c.published.Ready
	if c.currentMeter() == nil && c.selection.Any(snapshot.Assignments) {
		s.BlindSpots = append(s.BlindSpots, diagnose.Blind(diagnose.AssignmentRate, "there is no current reading of /jmx", diagnose.GrantJMX))
	}
	c.roster.observe(now, c.replies.Nodes)
	s.Roster = c.roster.members
	s.History = extendHistory(c.published.History, now, s.Rates)
	if s.Bulk.Cluster != c.replies || s.Bulk.Waits != c.doctor.Waits() {
		s.Bulk = &snapshot.Bulk{Cluster: c.replies, ReservationAges: c.doctor.ReservationAges(), Waits: c.doctor.Waits()}
	}
	c.logFindings(c.published.Findings, s.Findings)
	c.published = s
	return s
}

// extendHistory only ever appends, so that earlier snapshots can share the slice.
func extendHistory(history []snapshot.PastRate, now time.Time, rates []snapshot.Rate) []snapshot.PastRate {
	for len(history) > 0 && now.Sub(history[0].At) > snapshot.HistoryLength {
		history = history[1:]
	}
	if len(rates) > 0 && rates[0].Window == "1m" && (len(history) == 0 || now.Sub(history[len(history)-1].At) >= snapshot.HistoryStep-rate.Tick/2) {
		history = append(history, snapshot.PastRate{At: now, PerSecond: rates[0].PerSecond})
	}
	return history
}

// logFindings writes one line when a warning or a critical finding appears, and one when it goes.
func (p *poller) logFindings(before, after []diagnose.Finding) {
	each := func(these, unless []diagnose.Finding, log func(string, ...any), message string) {
		known := map[[4]string]bool{}
		for _, f := range unless {
			known[f.Key()] = true
		}
		for _, f := range these {
			if f.Severity != diagnose.Info && !known[f.Key()] {
				log(message, "kind", f.Kind, "severity", f.Severity, "summary", f.Summary)
			}
		}
	}
	each(after, before, p.logger.Warn, "Finding")
	each(before, after, p.logger.Info, "Finding ended")
}
