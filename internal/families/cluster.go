package families

import (
	"slices"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

func applicationTotals() table {
	type T = *yarn.Totals
	return subject[T]{name: "cluster", each: one(func(s *snapshot.Snapshot) T { return s.Bulk.Totals }), families: []family[T]{
		{name: "yarn_cluster_applications", help: "Applications that the scheduler has: pending until they get a container, then running.",
			labels: []string{"state"}, from: "/metrics: appsPending, appsRunning",
			values: func(t T, emit emit) {
				emit(t.PendingApplications, "pending")
				emit(t.RunningApplications, "running")
			}},
		{name: "yarn_cluster_applications_submitted_total", help: "Applications submitted.", from: "/metrics: appsSubmitted",
			value: func(t T) float64 { return t.Submitted }},
		{name: "yarn_cluster_applications_finished_total", help: "Applications that have ended.",
			labels: []string{"result"}, from: "/metrics: appsCompleted, appsFailed, appsKilled",
			values: func(t T, emit emit) {
				emit(t.Completed, "completed")
				emit(t.Failed, "failed")
				emit(t.Killed, "killed")
			}},
	}}
}

func clusterSupply() table {
	type T = *yarn.Nodes
	return subject[T]{name: "cluster", each: one(func(s *snapshot.Snapshot) T { return s.Bulk.Nodes }), families: slices.Concat(
		[]family[T]{
			{name: "yarn_cluster_nodes", help: "Hosts in each state.", labels: []string{"state"}, from: "/nodes: state",
				values: func(nodes T, emit emit) {
					counts := map[string]float64{}
					for _, host := range nodes.Hosts {
						counts[host.State]++
					}
					for _, state := range yarn.NodeStates() {
						emit(counts[state], state)
					}
				}},
			{name: "yarn_cluster_allocated_containers", help: "Containers on the nodes of all partitions.", from: "/nodes: numContainers",
				value: func(nodes T) float64 { return nodes.Supply().Containers }},
		},
		amount(family[T]{name: "yarn_cluster_capacity", help: "%s of the usable nodes of all partitions.", from: "/nodes: totalResource"},
			func(nodes T) yarn.Resources { return nodes.Supply().Capacity }),
		amount(family[T]{name: "yarn_cluster_allocated", help: "%s allocated to containers in all partitions.", from: "/nodes: usedResource"},
			func(nodes T) yarn.Resources { return nodes.Supply().Allocated }),
	)}
}

func clusterDemand() table {
	type T = *yarn.Demand
	return subject[T]{name: "cluster", each: one(func(s *snapshot.Snapshot) T { return new(s.Bulk.Demand()) }), families: slices.Concat(
		[]family[T]{
			{name: "yarn_cluster_pending_containers", help: "Containers asked for and not yet assigned, in all partitions.",
				from:  "/metrics: containersPending; PartitionQueueMetrics: PendingContainers",
				value: func(d T) float64 { return d.PendingContainers }},
			{name: "yarn_cluster_reserved_containers", help: "Reservations in all partitions.",
				from:  "/metrics: containersReserved; PartitionQueueMetrics: ReservedContainers",
				value: func(d T) float64 { return d.ReservedContainers }},
		},
		amount(family[T]{name: "yarn_cluster_pending", help: "%s asked for and not yet assigned, in all partitions.", from: "/scheduler: pending; /metrics: pendingMB"},
			func(d T) yarn.Resources { return d.Pending }),
		amount(family[T]{name: "yarn_cluster_reserved", help: "%s reserved in all partitions.", from: "/scheduler: reserved; /metrics: reservedMB"},
			func(d T) yarn.Resources { return d.Reserved }),
	)}
}
