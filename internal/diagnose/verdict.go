package diagnose

import (
	"fmt"
	"slices"
)

// The verdicts that are not severities.
const (
	Healthy = "healthy"
	// Uncertain means that nothing was found, but not everything could be seen.
	Uncertain = "unknown"
)

// Verdict sums a report up: Critical, Warning, Uncertain or Healthy, and a sentence.
func (r *Report) Verdict() (verdict, headline string) {
	counts := map[string]int{}
	for _, f := range r.Findings {
		counts[f.Severity]++
	}
	faults := counts[Critical] + counts[Warning]
	// Without confirmation, a stuck reservation still shows as a suspicion.
	blind := slices.IndexFunc(r.BlindSpots, func(b BlindSpot) bool { return b.Detector != ReservationConfirmation })
	switch {
	case faults == 1:
		return r.Findings[0].Severity, r.Findings[0].Summary
	case faults > 1:
		return r.Findings[0].Severity, fmt.Sprintf("%s (and %d more)", r.Findings[0].Summary, faults-1)
	case blind >= 0:
		return Uncertain, "No fault is seen, but not everything can be: " + r.BlindSpots[blind].Reason
	case r.Unsettled:
		return Uncertain, "No fault is seen yet; the cluster has not been watched for long enough"
	case counts[Info] > 0:
		return Healthy, "No fault; some applications wait"
	}
	return Healthy, "No fault, and nothing waits"
}

// Blindness groups the blind spots that have one reason.
type Blindness struct {
	Reason, Remedy string
	Disables       []string
}

// Blindness lists the blind spots by their reasons.
func (r *Report) Blindness() []Blindness {
	var causes []Blindness
	for _, b := range r.BlindSpots {
		if i := slices.IndexFunc(causes, func(c Blindness) bool { return c.Reason == b.Reason }); i >= 0 {
			causes[i].Disables = append(causes[i].Disables, b.Disables)
		} else {
			causes = append(causes, Blindness{b.Reason, b.Remedy, []string{b.Disables}})
		}
	}
	return causes
}
