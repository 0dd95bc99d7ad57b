package diagnose

import (
	"fmt"
	"time"

	"yarn_exporter/internal/yarn"
)

// outage detects that no ResourceManager is active.
type outage struct {
	managers []yarn.Manager
	// since is zero while one is active, or while one that might be cannot be asked.
	since time.Time
	// unasked is such a one.
	unasked *yarn.Manager
}

// ObserveManagers takes every ResourceManager's latest answer about itself.
func (d *Doctor) ObserveManagers(now time.Time, managers []yarn.Manager) {
	next := outage{managers: managers}
	untried := false
	for i, manager := range managers {
		switch {
		case manager.Info != nil && manager.Info.Active():
			d.outage = outage{}
			return
		case manager.Err != nil && !manager.Err.Cause.Silent():
			next.unasked = &managers[i]
		case manager.Err == nil && manager.Info == nil:
			untried = true
		}
	}
	if next.unasked == nil && !untried {
		if next.since = d.outage.since; next.since.IsZero() {
			next.since = now
		}
	}
	d.outage = next
}

func (o outage) report(now time.Time, patience time.Duration, report *Report) {
	if o.unasked != nil {
		report.blind(NoActiveResourceManager, fmt.Sprintf("%s cannot be asked: %v", o.unasked.Address.Name(), o.unasked.Err),
			"Correct --yarn.url, or the exporter's access to it.")
	}
	// An ordinary failover passes through a moment without an active one.
	if o.since.IsZero() || now.Sub(o.since) < patience {
		return
	}
	var evidence []string
	for _, manager := range o.managers {
		if manager.Info != nil {
			evidence = append(evidence, fmt.Sprintf("%s says that it is %s", manager.Address.Name(), manager.Info.HAState))
		} else {
			evidence = append(evidence, fmt.Sprintf("%s: %v", manager.Address.Name(), manager.Err))
		}
	}
	report.Findings = append(report.Findings, Finding{
		Kind: NoActiveResourceManager, Severity: Critical, Confidence: Confirmed, Since: moment(o.since),
		Summary:  "No ResourceManager is active, so nothing can be submitted or scheduled",
		Evidence: evidence,
		Remedy: "Run 'yarn rmadmin -getAllServiceState'. Start the ResourceManagers that are down; if all stand by, check ZooKeeper and their logs. " +
			"If one is active that is not listed here, add it with another --yarn.url.",
	})
}
