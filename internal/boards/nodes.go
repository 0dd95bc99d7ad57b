package boards

func nodes() Board {
	const picked = `{node=~"$node"}`
	top := func(promQL string) string { return "topk($top, max by (node) (" + promQL + "))" }
	// An agent that writes a text file has no label node, and instance names its host.
	topAgents := func(promQL string) string { return "topk($top, sum by (node, instance) (" + promQL + "))" }
	const agent = "{{node}} {{instance}}"
	return Board{
		Name: "nodes", title: "Nodes and cgroups", about: "Unhealthy and busy nodes, and what containers have left behind.",
		variables: []variable{{"node", "yarn_node_containers"}},
		rows: []row{
			{"Health", []line{{
				graphOf("Nodes by state", count, "A host that restarted on another port counts once.",
					"{{state}}", `max by (state) (yarn_cluster_nodes) > 0`),
			}, {
				listOf("Nodes out of service", noValue, "The exporter's status page has their health reports.",
					`max by (node, state) (yarn_node_state{state=~"unhealthy|lost|decommissioning|rebooted", node=~"$node"}) == 1`),
				listOf("Releases", count, "Nodes by partition and Hadoop release.",
					`count by (partition, version) (group by (node, partition, version) (yarn_node_info`+picked+`))`),
			}, {
				listOf("Silent and failing nodes", noValue,
					"Hadoop lists them as running. A silent one has stopped reporting, and a failing one fails containers at once.",
					`label_replace(max by (node) (yarn_node_silent`+picked+`), "fault", "silent", "", "") or `+
						`label_replace(max by (node) (yarn_node_failing_containers`+picked+`), "fault", "failing", "", "")`),
				graphOf("How containers end", perSecond, "On the chosen nodes together, from their agents.",
					"{{cause}}", "sum by (cause) (rate(yarn_nodemanager_container_exits_total"+picked+"[$__rate_interval]))"),
			}}},
			{"Load", []line{{
				graphOf("Containers", count, "The nodes that have most.", "{{node}}", top("yarn_node_containers"+picked)),
				graphOf("Memory allocated", ratio, "The fullest nodes.", "{{node}}",
					top("yarn_node_allocated_memory_bytes"+picked+" / (yarn_node_capacity_memory_bytes"+picked+" > 0)")),
				graphOf("Memory allocated and really used", bytes,
					"On the chosen nodes together. A wide gap means that containers ask for too much.",
					"allocated", "sum(max by (node) (yarn_node_allocated_memory_bytes"+picked+"))",
					"used", "sum(max by (node) (yarn_node_container_memory_usage_bytes"+picked+"))"),
			}}},
			{"Cgroups, from yarn_exporter node", []line{{
				graphOf("Cgroups by state", count, "One is unknown while its NodeManager cannot be asked.",
					"{{state}}", "sum by (state) (yarn_nodemanager_cgroups"+picked+")"),
				graphOf("Leaked cgroups", count, "'yarn_exporter sweep' lists them on the node.",
					agent, topAgents(`yarn_nodemanager_cgroups{state=~"leaked_.*", node=~"$node"}`)),
				graphOf("Memory held by leaks", bytes, "YARN believes it free.",
					agent, topAgents("yarn_nodemanager_leaked_memory_bytes"+picked)),
			}, {
				graphOf("Oldest leak", seconds, "The nodes with the oldest.", agent,
					topAgents("yarn_nodemanager_oldest_leak_age_seconds"+picked)),
				graphOf("Containers that end", perSecond, "On the chosen nodes together.",
					"{{result}}", "sum by (result) (rate(yarn_nodemanager_containers_ended_total"+picked+"[$__rate_interval]))"),
				graphOf("Nodes with the fullest disks", ratio, "All of a node's good disks together. One of them can be fuller: "+
					"by default a NodeManager gives up each disk that passes 90%, and that then leaves this figure.",
					agent, "topk($top, max by (node, instance) (yarn_nodemanager_disk_usage_ratio"+picked+"))"),
			}}},
		},
	}
}
