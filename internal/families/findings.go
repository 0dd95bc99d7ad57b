package families

import (
	"maps"
	"slices"
	"strconv"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

func findingsOf(kind string) func(*view) []diagnose.Finding {
	return func(v *view) []diagnose.Finding {
		return slices.DeleteFunc(slices.Clone(v.Findings), func(f diagnose.Finding) bool { return f.Kind != kind })
	}
}

func stalls() table {
	return subject[*view]{collector: snapshot.Findings, each: one(func(v *view) *view { return v }), families: []family[*view]{
		{name: "yarn_scheduler_stalled", help: "Whether the scheduler has stalled for this cause. Absent while the detector is blind and has found nothing.", labels: []string{"cause"},
			values: func(v *view, emit emit) {
				if found := findingsOf(diagnose.SchedulerStalled)(v); len(found) > 0 {
					oneOf(emit, diagnose.Causes(), found[0].Cause)
				} else if !v.Blind(diagnose.SchedulerStalled) {
					oneOf(emit, diagnose.Causes(), "")
				}
			}},
		{name: "yarn_schedulable_applications", help: "Applications that have waited for more than a moment, although they are within every limit and their request fits.",
			value: func(v *view) float64 { return v.waits().Schedulable }},
	}}
}

func blacklistedAMs() table {
	type T = diagnose.Finding
	return subject[T]{
		collector: snapshot.Findings, labels: []string{"application", "user", "queue"},
		each: many(findingsOf(diagnose.AMBlacklisted), func(f T) []string { return []string{f.Application, f.User, f.Queue} }),
		families: []family[T]{
			{name: "yarn_am_blacklisted", help: "1 while every node that could run the application's AM is blacklisted.", from: "/apps/{id}/appattempts: nodesBlacklistedBySystem", since: "2.9",
				value: func(T) float64 { return 1 }},
		},
	}
}

func queueWaits() table {
	type T = diagnose.QueueWaits
	return subject[T]{
		collector: snapshot.Queues, labels: []string{"queue", "leaf", "reason"},
		each: many(func(v *view) []T { return v.waits().Queues }, func(w T) []string { return []string{w.Queue, strconv.FormatBool(w.Leaf), w.Reason} }),
		families: []family[T]{
			{name: "yarn_queue_waiting_applications", help: "Applications that have waited for more than a moment, while there are any.",
				value: func(w T) float64 { return float64(w.Applications) }},
			{name: "yarn_queue_longest_wait_seconds", help: "The longest that one of them has waited, for whatever reasons.",
				value: func(w T) float64 { return w.Longest.Seconds() }},
		},
	}
}

type blacklistedNode struct {
	host         string
	applications int
}

func blacklistedNodes() table {
	type T = blacklistedNode
	return subject[T]{
		collector: snapshot.Nodes, labels: []string{"node"},
		each: many(func(v *view) (nodes []T) {
			for _, host := range slices.Sorted(maps.Keys(v.waits().Blacklisted)) {
				nodes = append(nodes, T{host, v.waits().Blacklisted[host]})
			}
			return nodes
		}, func(n T) []string { return []string{n.host} }),
		families: []family[T]{
			{name: "yarn_node_blacklisting_applications", help: "Waiting applications that blacklist the node, while there are any.", from: "/apps/{id}/appattempts",
				value: func(n T) float64 { return float64(n.applications) }},
		},
	}
}

func (v *view) waits() diagnose.Waits {
	if v.Bulk.Waits == nil {
		return diagnose.Waits{Schedulable: yarn.Unknown()}
	}
	return *v.Bulk.Waits
}
