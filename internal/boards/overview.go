package boards

// Queries take the maximum over instances, so that replicas of the exporter count once.

func overview() Board {
	return Board{Name: "overview", title: "Overview", about: "What is wrong with the cluster, and how full it is.", rows: []row{
		{"Verdict", []line{{
			numberOf("Verdict", noValue,
				"The most serious finding. Blind means that a detector lacks what it needs: the exporter's status page says what.",
				`3 * group(yarn_findings{severity="critical"} > 0) or 2 * group(yarn_findings{severity="warning"} > 0) `+
					`or group(min by (detector) (yarn_exporter_detector_blind{detector!~"cgroups_leaked|containers_killed|node_silent"}) `+
					`== 1) or 0 * group(yarn_up)`,
				state{"Healthy", "green"}, state{"Blind", "purple"}, state{"Warning", "orange"}, state{"Critical", "red"}),
			numberOf("ResourceManager", noValue, "Whether an active one answers.",
				`max(yarn_up)`, state{"None answers", "red"}, state{"Active", "green"}),
			numberOf("Assigned", perSecond, "Containers assigned in the last minute, in all partitions.",
				`max(yarn_containers_assigned_per_second{window="1m"})`),
			numberOf("Running applications", count, "Applications that have a container.",
				`max(yarn_cluster_applications{state="running"})`),
			numberOf("Running nodes", count, "Hosts that take containers.", `max(yarn_cluster_nodes{state="running"})`),
			numberOf("Memory allocated", ratio, "In all partitions. A full cluster is no fault.",
				`max(yarn_cluster_allocated_memory_bytes / (yarn_cluster_capacity_memory_bytes > 0))`),
		}, {
			listOf("Findings", count,
				"What the exporter and the nodes' agents find now. Their status pages have the evidence and the remedy.",
				`max by (severity, kind, node) (yarn_findings) > 0`),
			listOf("Alerts", noValue, "Alerts that fire. Each has a runbook at /runbooks/NAME on the exporter.",
				`group by (severity, alertname, node, queue, application) (ALERTS{alertname=~"Yarn.*", alertstate="firing"})`),
		}}},
		{"Work", []line{{
			graphOf("Containers assigned", perSecond, "From the exporter's own ring buffer, so it has no spike at a failover.",
				"over {{window}}", `max by (window) (yarn_containers_assigned_per_second)`),
			graphOf("Why applications wait", count, "Applications that have waited for more than a moment.",
				"{{reason}}", `max by (reason) (reason:yarn_waiting_applications:sum)`),
		}, {
			graphOf("Applications", count, "An application is pending until it has a container.",
				"{{state}}", `max by (state) (yarn_cluster_applications)`),
			graphOf("Applications that end", count, "By their final status, in the five minutes before each point.",
				"{{outcome}}", `max by (outcome) (sum by (instance, outcome) (increase(yarn_application_outcomes_total[5m])))`),
			graphOf("Why applications fail", count, "Since the exporter started. Its status page names the latest.",
				"{{cause}}", `max by (cause) (sum by (instance, cause) (yarn_application_outcomes_total{outcome="failed"}))`),
		}}},
		{"Room", []line{{
			graphOf("Memory", bytes, "In all partitions.",
				"capacity", `max(yarn_cluster_capacity_memory_bytes)`, "allocated", `max(yarn_cluster_allocated_memory_bytes)`,
				"reserved", `max(yarn_cluster_reserved_memory_bytes)`, "pending", `max(yarn_cluster_pending_memory_bytes)`),
			graphOf("Partitions", ratio,
				"How much of each is allocated. Virtual cores can pass 100% where the scheduler counts only memory.",
				"{{partition}} memory", `max by (partition) (partition:yarn_allocated_memory:ratio)`,
				"{{partition}} vcores", `max by (partition) (partition:yarn_allocated_vcores:ratio)`),
			graphOf("Largest free slot", bytes, "The largest container that would fit now, however much is free in all.",
				"{{partition}}", `max by (partition) (yarn_partition_largest_free_memory_bytes)`),
		}}},
		{"ResourceManagers", []line{{
			listOf("Roles", noValue, "The HA state of each one that answers.",
				`max by (resourcemanager, state) (yarn_resourcemanager_ha_state) == 1`),
		}, {
			graphOf("Heap", ratio, "Watch the troughs: they are what no collection frees.",
				"{{resourcemanager}}",
				`max by (resourcemanager) (yarn_resourcemanager_heap_used_bytes / yarn_resourcemanager_heap_max_bytes)`),
			graphOf("Garbage collection", ratio, "The part of the time spent on it.",
				"{{resourcemanager}}", `max by (resourcemanager) (rate(yarn_resourcemanager_gc_seconds_total[$__rate_interval]))`),
			graphOf("RPC queues", count, "Calls that wait for a handler.",
				"{{resourcemanager}} port {{port}}", `max by (resourcemanager, port) (yarn_resourcemanager_rpc_queue_length)`),
		}}},
	}}
}
