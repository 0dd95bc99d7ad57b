package capacity

import (
	"math"
	"slices"
	"strings"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/scheduler"
	"example.com/yarn_exporter.git/internal/yarn"
)

// This file warns of limits that Hadoop takes, and that are not what was meant.

func (l *loader) warnOfLimits() {
	for _, q := range l.queues {
		if q.creation != listedInFile || !q.isRoot() && q.parent.kind == planQueue {
			continue
		}
		for _, s := range q.shares {
			l.warnOfIgnoredResources(s.capacitySetting)
			l.warnOfIgnoredResources(s.maximumSetting)
			l.warnOfLabel(q, s)
		}
		switch {
		case q.isRoot():
			l.warnOfRoot(q)
		case q.kind == leafQueue && q.state == running:
			l.warnOfLeaf(q)
		}
		l.warnOfCreation(q)
	}
}

func (l *loader) warnOfRoot(root *queue) {
	capacity := root.shares[0].capacitySetting
	if number, isNumber := hadoopconf.ParseFloat(capacity.value); isNumber && number != 100 {
		l.problems.Report(problem.IgnoredValue, capacity.Place, "%s, and root always has 100.", capacity).Fix("Remove it.")
	}
	if access := l.of(root, labelsName); access.isSet && !slices.Contains(parseLabels(access.value), anyLabel) {
		l.problems.Report(problem.IgnoredValue, access.Place, "%s, and root may always use every label.", access).
			Fix("Remove it, and limit the labels on root's children.")
	}
}

// warnOfIgnoredResources warns of a part of an amount that Hadoop drops.
func (l *loader) warnOfIgnoredResources(s setting) {
	if !l.isAmount(s.value) && !(l.since(3, 4) && isVector(s.value)) {
		return
	}
	for _, p := range pairsOf(s.value) {
		_, unit := cutUnit(p.value)
		_, isKnownUnit := unitSizes[unit]
		_, isKnown := l.resourceNamed(p.name)
		nearest := problem.Nearest(p.name, []string{"memory", "vcores", "mem", "cpu", "cores", "vcpus"})
		switch {
		case !isKnown && (l.cluster.SiteKnown || nearest != ""):
			l.problems.Report(problem.IgnoredValue, s.Place, "%s. The cluster has no resource %s, so Hadoop ignores that part.", s, quote(p.name)).
				Fix("Name only memory, vcores and the resources in yarn.resource-types.")
		case unit != "" && unit != "w" && !isKnownUnit:
			l.problems.Report(problem.IgnoredValue, s.Place, "%s, and Hadoop has no unit %s.", s, quote(unit)).Fix("Write Mi, Gi or Ti.")
		}
	}
}

// warnOfLabel warns of a capacity for a label that the queue can never use.
func (l *loader) warnOfLabel(q *queue, s *share) {
	hasCapacity := s.capacity > 0 || s.weight > 0 || s.minAmount.Any() || s.minVector[scheduler.Memory].value > 0
	if s.label == "" || q.isRoot() || !hasCapacity {
		return
	}
	if !q.mayUse(s.label) {
		l.problems.Report(problem.MisplacedSetting, s.capacitySetting.Place, "The queue %s has a capacity for the label %s, and may not use that label.",
			q.path, s.label).Fix("Add the label to %s, or give the capacity to a queue that may use it.", l.of(q, labelsName).key)
	}
	if q.parent.share(s.label) == nil {
		missing := l.ofLabel(q.parent, s.label, "capacity")
		remedy := "Give " + missing.key + " a value."
		if q.parent.isRoot() {
			remedy = "Set " + missing.key + " to 100."
		}
		l.problems.Report(problem.LabelWithoutRoot, s.capacitySetting.Place,
			"The queue %s gets nothing of the label %s, because its parent %s has no capacity for that label.", q.path, s.label, q.parent.path).
			Fix("%s The capacities of its children must then add up to 100.", remedy)
	}
}

func (l *loader) warnOfLeaf(q *queue) {
	for _, s := range q.shares {
		l.warnOfAMShare(s)
	}
	if l.warnOfNoApplication(q) || l.warnOfNoContainer(q) {
		return
	}
	for _, s := range q.shares {
		l.warnOfMaximum(q, s)
	}
}

func (l *loader) warnOfAMShare(s *share) {
	switch {
	case s.amRatio > 1:
		l.problems.Report(problem.AMShare, s.amSetting.Place,
			"%s. In spite of its name, that is a ratio. AMs can fill the queue, and leave no room for their own tasks.", s.amSetting).
			Fix("For %s%%, write %s.", decimal(min(100, s.amRatio)), decimal(min(100, s.amRatio)/100))
	case s.amRatio <= 0:
		l.problems.Report(problem.AMShare, s.amSetting.Place, "%s, so a queue runs only one application at a time.", s.amSetting).
			Fix("Write a ratio such as 0.1.")
	}
}

// warnOfNoApplication warns of a leaf that rejects every application.
func (l *loader) warnOfNoApplication(q *queue) (warned bool) {
	report := func(s setting, remedy string) bool {
		l.problems.Report(problem.UnusableQueue, s.Place, "The queue %s takes no application, because %s.", q.path, s).Fix("%s", remedy)
		return true
	}
	own := l.of(q, "maximum-applications")
	factor := l.of(q, "user-limit-factor").or(l.global("user-limit-factor"))
	userPercent := l.of(q, "minimum-user-limit-percent").or(l.global("minimum-user-limit-percent"))
	switch {
	case q.maxRunning == 0:
		limit := l.of(q, "max-parallel-apps").or(l.global("max-parallel-apps"))
		l.problems.Report(problem.UnusableQueue, limit.Place, "The queue %s starts no application, because %s.", q.path, limit).Fix("Write 1 or more.")
		return true
	case q.maxApplications <= 0 && own.isSet:
		return report(own, "Write 1 or more. To close a queue, set its state to STOPPED.")
	case q.maxApplications <= 0:
		capacity := q.shares[0].capacitySetting
		l.problems.Report(problem.UnusableQueue, capacity.Place, "The queue %s takes no application: its part of the cluster's maximum-applications "+
			"follows its guarantee, and comes to 0.", q.path).Fix("Give the queue a larger capacity, or set %s.", own.key)
		return true
	case !(q.maxApplicationsPerUser <= 0):
		return false
	case q.userLimitFactor == noFactor:
		return report(factor, "The value -1 needs Hadoop 3.4. Write a large number, such as 100.")
	case q.userLimitFactor <= 0:
		return report(factor, "Write 1 or more.")
	case q.userLimitPercent <= 0:
		return report(userPercent, "Write a percentage from 1 to 100.")
	}
	l.problems.Report(problem.UnusableQueue, userPercent.or(factor).Place, "The queue %s takes no application: of its %.0f applications, "+
		"minimum-user-limit-percent and user-limit-factor leave one user less than 1.", q.path, q.maxApplications).Fix("Raise %s.", own.key)
	return true
}

// warnOfNoContainer warns of a leaf in which the applications are accepted, and never start.
func (l *loader) warnOfNoContainer(q *queue) (warned bool) {
	if resource, lacks := scheduler.Lacks(l.rules.Counted(l.smallest), q.largest, l.smallest); lacks {
		place := firstPlace(l.of(q, "maximum-allocation").or(l.of(q, "maximum-allocation-mb")).or(l.of(q, "maximum-allocation-vcores")).Place, q.listedAt)
		l.problems.Report(problem.UnusableQueue, place, "The largest container of %s has %s, and the cluster's smallest has %s.",
			q.path, resource.Text(q.largest), resource.Text(l.smallest)).Fix("Raise the queue's maximum allocation. Name memory-mb and vcores both.")
		return true
	}
	label := hadoopconf.Trim(q.defaultLabel.value)
	s := q.share(label)
	if s == nil {
		l.problems.Report(problem.UnusableQueue, q.defaultLabel.Place, "The jobs of %s ask for the label %s by default, and wait for ever, "+
			"because the queue has no capacity for that label.", q.path, quote(label)).Fix("Set %s.", l.ofLabel(q, label, "capacity").key)
		return true
	}
	size := l.cluster.Size(partitionOf(label))
	resource, lacks := scheduler.Lacks(l.rules.Counted(l.smallest), s.reachable, l.smallest)
	_, clusterLacks := scheduler.Lacks(l.rules.Counted(l.smallest), size, l.smallest)
	isAboutParent := label != "" && q.parent.share(label) == nil
	if lacks && !clusterLacks && !isAboutParent {
		l.problems.Report(problem.UnusableQueue, s.maximumSetting.or(s.capacitySetting).Place,
			"The queue %s may have at most %s%s, and the smallest container has %s.",
			q.path, resource.Text(s.reachable), inPartition(label), resource.Text(l.smallest)).
			Fix("Raise %s, or the maximum of its parent.", s.maximumSetting.key)
		return true
	}
	return false
}

// warnOfMaximum warns of a maximum that the file sets, and that is below the guarantee or out of one user's reach.
func (l *loader) warnOfMaximum(q *queue, s *share) {
	// margin keeps a difference that comes from rounding from being a warning.
	const margin = 1.01
	guaranteed, maximum := float64(s.guaranteedRatio), float64(min(1, s.maxRatio))
	if yarn.Known(s.guaranteed.Memory + s.reachable.Memory) {
		guaranteed, maximum = s.guaranteed.Memory, s.reachable.Memory
	}
	if !s.maximumSetting.isSet || !(guaranteed > 0) || !(maximum > 0) {
		return
	}
	if guaranteed > maximum*margin {
		l.problems.Report(problem.IgnoredValue, s.maximumSetting.Place, "%s, which is less than the guarantee of %s. The queue never gets its guarantee.",
			s.maximumSetting, q.path).Fix("Raise the maximum, or lower the capacity.")
		return
	}
	ofUser := guaranteed * float64(q.userLimitFactor)
	fitsInFirstContainer := s.userLimit.Memory+l.smallest.Memory > s.reachable.Memory
	if l.hasNoUserCeiling(q) || ofUser*margin >= maximum || fitsInFirstContainer {
		return
	}
	factor := l.of(q, "user-limit-factor")
	l.problems.Report(problem.UnreachableMaximum, s.maximumSetting.Place,
		"One user can get only %s%% of the maximum of %s%s, because its user-limit-factor is %s. The rest stays idle unless other users take it.",
		percent(float32(ofUser/maximum)), q.path, inPartition(s.label), decimal(q.userLimitFactor)).
		Fix("To let one user reach the maximum, set %s to %s.", factor.key, scheduler.Decimal(math.Ceil(10*maximum/guaranteed-0.001)/10))
}

// warnOfCreation warns of a parent that is meant to create queues, and that cannot create a useful one.
func (l *loader) warnOfCreation(q *queue) {
	if q.kind == parentQueue && q.isFlexible && l.legacyMode && l.modeOf(q.children, q.shares) != weightMode {
		enabled := l.of(q, flexiblePrefix+"enabled")
		l.problems.Report(problem.UnusableQueue, enabled.Place, "Hadoop creates no queue under %s, and rejects the job, because the children "+
			"that are listed have no weights.", q.path).Fix("Write their capacities as weights, such as 1w.")
	}
	if q.kind == managedQueue && !strings.ContainsAny(l.of(q, legacyTemplate+"capacity").value, "123456789") && len(l.labelKeys[q.path]) == 0 {
		enabled := l.of(q, "auto-create-child-queue.enabled")
		l.problems.Report(problem.UnusableQueue, enabled.Place, "The queues that Hadoop creates under %s have no capacity.", q.path).
			Fix("Set %s.", l.of(q, legacyTemplate+"capacity").key)
	}
}
