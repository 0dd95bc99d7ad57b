package capacity

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/hadoopconf"
)

// This file has the settings that decide who is served first: ordering policies, priorities and preemption.

// leafPolicy is an order in which a leaf serves its applications.
type leafPolicy struct {
	name, class  string
	major, minor int
}

var leafPolicies = []leafPolicy{
	{"fifo", "FifoOrderingPolicy", 2, 9},
	{"fair", "FairOrderingPolicy", 2, 9},
	{"fifo-with-partitions", "FifoOrderingPolicyWithExclusivePartitions", 2, 10},
	{"fifo-for-pending-apps", "FifoOrderingPolicyForPendingApps", 3, 3},
}

// parentPolicies lists the orders in which a parent serves its children.
var parentPolicies = []string{"utilization", "priority-utilization"}

func (l *loader) readPolicies(q *queue) {
	q.priority = l.whole(l.of(q, "priority"), 0)
	l.readPreemption(q)
	if sorting := l.of(q, "multi-node-sorting.policy").or(l.global("multi-node-sorting.policy")); sorting.isSet && l.since(3, 2) {
		l.checkNodeSortingClass(sorting, hadoopconf.Trim(sorting.value))
	}
	if q.kind != leafQueue {
		l.readParentPolicy(q)
		return
	}
	l.readLeafPolicy(q)
	l.whole(l.global("node-locality-delay"), 0)
	l.whole(l.global("rack-locality-additional-delay"), 0)
	q.defaultPriority = l.whole(l.of(q, "default-application-priority"), 0)
	l.checkPriorityACL(l.of(q, "acl_application_max_priority"))
}

func (l *loader) readLeafPolicy(q *queue) {
	q.policy = "fifo"
	s := l.of(q, "ordering-policy")
	if !s.isSet {
		return
	}
	var names, classes []string
	for _, policy := range leafPolicies {
		class := schedulerPackage + "policy." + policy.class
		if l.since(policy.major, policy.minor) {
			names = append(names, policy.name)
			classes = append(classes, class)
		}
		if s.value == class || hadoopconf.Trim(s.value) == policy.name {
			q.policy = policy.name
		}
	}
	if slices.Contains(parentPolicies, hadoopconf.Trim(s.value)) {
		l.problems.Report(problem.BadValue, s.Place, "%s, which is a policy for parents, and %s is a leaf.", s, q.path).
			Fix("Write fifo or fair.")
		return
	}
	l.checkClass(s, hadoopconf.Trim(s.value), names, classes)
}

func (l *loader) readParentPolicy(q *queue) {
	q.policy = parentPolicies[0]
	if !q.isRoot() {
		q.policy = q.parent.policy
	}
	s := l.of(q, "ordering-policy")
	value := hadoopconf.Trim(s.value)
	isForLeaves := slices.ContainsFunc(leafPolicies, func(policy leafPolicy) bool { return policy.name == value })
	switch {
	case !s.isSet:
	case isForLeaves:
		l.problems.Report(problem.LeafOnlySetting, s.Place, "%s, which is a policy for leaves, and %s is a parent.", s, q.path).
			Fix("Move the setting to each leaf. A parent takes only utilization or priority-utilization.")
	case l.checkClass(s, value, parentPolicies, nil):
		q.policy = value
	}
}

func (l *loader) readPreemption(q *queue) {
	q.preemption = l.setting("yarn.resourcemanager.scheduler.monitor.enable").isOn(false)
	q.innerPreemption = l.setting("yarn.resourcemanager.monitor.capacity.preemption.intra-queue-preemption.enabled").isOn(false)
	parentAllows := q.isRoot() || q.parent.preemption
	parentAllowsInner := q.isRoot() || q.parent.innerPreemption
	q.preemption = q.preemption && !l.of(q, "disable_preemption").isOn(!parentAllows)
	q.innerPreemption = q.innerPreemption && !l.of(q, "intra-queue-preemption.disable_preemption").isOn(!parentAllowsInner)
}

// priorityGroup matches one entry of acl_application_max_priority.
var priorityGroup = regexp.MustCompile(`\[([^\]]+)`)

func (l *loader) checkPriorityACL(s setting) {
	for _, match := range priorityGroup.FindAllStringSubmatch(s.value, -1) {
		entry := hadoopconf.Trim(match[1])
		if entry != "" && !isPriorityEntry(entry) {
			l.refuseValue(s, "a list of priorities that Hadoop can read",
				"Write each entry as [user=NAMES group=NAMES max_priority=N default_priority=N], with spaces between the parts.")
		}
	}
}

// isPriorityEntry tells whether an entry names somebody, has a max_priority, and has nothing that Hadoop does not know.
func isPriorityEntry(entry string) bool {
	has := map[string]bool{}
	for _, text := range hadoopconf.Tokens(entry, ' ') {
		parts := strings.Split(strings.TrimRight(text, "="), "=")
		if len(parts) < 2 {
			continue
		}
		key := strings.ToLower(hadoopconf.Trim(parts[0]))
		_, err := strconv.ParseInt(parts[1], 10, 32)
		isName := key == "user" || key == "group"
		isPriority := (key == "max_priority" || key == "default_priority") && err == nil
		if !isName && !isPriority {
			return false
		}
		has[key] = true
	}
	return has["max_priority"] && (has["user"] || has["group"])
}
