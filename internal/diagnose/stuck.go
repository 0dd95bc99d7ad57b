package diagnose

import (
	"cmp"
	"fmt"
	"slices"
	"time"
)

const grantView = "Let the exporter's user view every application: add it to yarn.admin.acl, or to the root queue's acl_administer_queue."

func (d *Doctor) reportReservations(now time.Time, report *Report) {
	unread, overdue := 0, 0
	unusable := false
	cannotConfirm := !d.settings.Activities || d.budget.spentForToday(now) && len(d.probes) == 0
	for _, h := range d.holders {
		if h.readFailures >= 2 {
			unread++
		}
		if len(h.suspects) == 0 || !d.seesReservations() {
			continue
		}
		accountedFor := h.accountedFor()
		for _, s := range h.suspects {
			unusable = unusable || s.unusable
			if s.judged.IsZero() && (s.likely || s.fresh && s.possible) && !accountedFor && now.Sub(s.since) > 45*time.Second {
				overdue++
			}
			if s.verdict == stuck || s.verdict == unjudged && s.idle && !accountedFor && (cannotConfirm || s.unusable) {
				report.Findings = append(report.Findings, s.finding())
			}
		}
	}

	switch {
	case !d.seesReservations():
		report.blind(ReservationStuck, "there is no current list of applications or of nodes", "See the errors of the sources 'applications' and 'nodes'.")
	case d.hiddenApplications() != "":
		report.blind(ReservationStuck, d.hiddenApplications(), grantView)
	case unread > 0:
		report.blind(ReservationStuck, fmt.Sprintf("the blacklists of %d holders cannot be read", unread), "See the error of the source 'blacklists'.")
	case d.hidesReservations():
		report.blind(ReservationStuck, "Hadoop does not say which applications hold reservations", "That takes Hadoop 2.9 or later, and the right to view applications.")
	}
	switch {
	case !d.settings.Activities:
		report.blind(ReservationConfirmation, "activities are switched off", "Leave out --no-yarn.activities.")
	case cannotConfirm:
		report.blind(ReservationConfirmation, fmt.Sprintf("the budget of %d requests for activities a day is spent", activitiesPerDay), "It comes back as those requests become a day old.")
	case overdue > 0:
		report.blind(ReservationConfirmation, fmt.Sprintf("%d suspected nodes wait for their turn in the budget for activities", overdue), "Wait: up to ten are judged in a minute.")
	case unusable:
		report.blind(ReservationConfirmation, "the scheduler gives no activities for a suspected node",
			"See the error of the source 'activities'. With multi-node placement Hadoop keeps none by node.")
	}
}

func (s *suspect) finding() Finding {
	h, node := s.holder, s.node
	entry := node.Host
	if i := slices.IndexFunc(h.blacklist, node.isAt); i >= 0 {
		entry = h.blacklist[i]
	}
	f := Finding{
		Kind: ReservationStuck, Since: moment(s.since),
		Application: h.app.ID, User: h.app.User, Queue: cmp.Or(h.queue, h.app.Queue), Node: node.Host,
		Evidence: []string{
			fmt.Sprintf("%s (%s) has %s reserved, and blacklists %s", h.app.ID, h.app.Name, h.app.Reserved, entry),
			fmt.Sprintf("%s has %s free, and gains no containers", node.Host, node.Free),
		},
		Remedy: fmt.Sprintf("Have the application take %s off its blacklist, or end it: yarn application -kill %s", entry, h.app.ID),
	}
	if s.verdict == stuck {
		f.Severity, f.Confidence = Critical, Confirmed
		f.Summary = fmt.Sprintf("%s holds a reservation on %s, which it has blacklisted, so the node takes no work", h.app.ID, node.Host)
		f.Evidence = append(f.Evidence, "the scheduler's activities show that it keeps the reservation and skips the node as blacklisted")
	} else {
		f.Severity, f.Confidence = Warning, Suspected
		f.Summary = fmt.Sprintf("%s may hold a reservation on %s, which it has blacklisted and which stands idle", h.app.ID, node.Host)
		f.Evidence = append(f.Evidence, "the scheduler's activities could not be used to confirm it")
		f.Remedy = "First check in the ResourceManager's log that this is the reserved node. " + f.Remedy
	}
	return f
}
