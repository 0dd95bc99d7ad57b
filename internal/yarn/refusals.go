package yarn

import "strings"

// Refusal is a reason that the Capacity scheduler gives, in its activities, for passing a queue or an application over.
type Refusal struct {
	Kind RefusalKind
	// Words is Hadoop's own.
	Words string
}

// RefusalKind groups refusals.
type RefusalKind int

// The kinds of refusal.
const (
	RefusedOtherwise RefusalKind = iota
	RefusedAtMaximum
	RefusedAtUserLimit
	RefusedForPlace
	RefusedForRoom
	// SeesNoDemand means that the scheduler knows of no request there.
	SeesNoDemand
)

// refusalOf knows the words of Hadoop 2, and those from 3.3 on.
func refusalOf(diagnostic string) Refusal {
	lower := strings.ToLower(diagnostic)
	for _, sign := range []struct {
		kind  RefusalKind
		words []string
	}{
		{RefusedAtUserLimit, []string{"user max-capacity", "user capacity"}},
		{RefusedAtMaximum, []string{"max-capacity", "headroom", "access partition"}},
		{RefusedForPlace, []string{"locality", "off-switch delay", "constraints", "-local request", "offswitch request", "partition"}},
		{RefusedForRoom, []string{"sufficient", "reserv", "black"}},
		{SeesNoDemand, []string{"not need more"}},
	} {
		for _, words := range sign.words {
			if strings.Contains(lower, words) {
				return Refusal{sign.kind, diagnostic}
			}
		}
	}
	return Refusal{RefusedOtherwise, diagnostic}
}

// addRefusals keeps the most telling diagnostic of each queue and application below a step.
func (a *Activity) addRefusals(step object, subject string) {
	// The steps below an application are its requests and their nodes.
	if !applicationID.MatchString(subject) {
		subject = step.text("name")
	}
	if diagnostic := step.text("diagnostic"); diagnostic != "" {
		before, has := a.Refusals[subject]
		if !has || before.Kind == RefusedOtherwise || before.Kind == SeesNoDemand {
			a.Refusals[subject] = refusalOf(diagnostic)
		}
	}
	for child := range step.objects("children") {
		a.addRefusals(child, subject)
	}
}
