package boards

func cost() Board {
	// The agents have sources too, but no yarn_up.
	const servers = " and on (job, instance) yarn_up"
	const ours = ` and on (job, instance) yarn_exporter_build_info unless on (job, instance) go_info{node!=""}`
	return Board{Name: "exporter", title: "The exporter's cost", about: "What monitoring asks of Hadoop, and whether it sees.", rows: []row{
		{"Load on Hadoop", []line{{
			graphOf("Requests", perSecond, "Of all replicas together. Scrapes add none.",
				"{{source}}", "sum by (source) (rate(yarn_exporter_source_requests_total[$__rate_interval])"+servers+")"),
			graphOf("Share of a ResourceManager thread", ratio,
				"The time that requests take, decoding included. The bulk sources keep to 10% for each replica.",
				"{{instance}}", "sum by (instance) (rate(yarn_exporter_source_requests_total[$__rate_interval]) "+
					"* yarn_exporter_source_duration_seconds"+servers+")"),
			graphOf("ResourceManager CPU", count, "Cores, for all that it does.",
				"{{resourcemanager}}", "max by (resourcemanager) (rate(yarn_resourcemanager_cpu_seconds_total[$__rate_interval]))"),
		}, {
			graphOf("Duration of requests", seconds, "The last one of each source.", "{{source}}",
				"max by (source) (yarn_exporter_source_duration_seconds"+servers+")"),
			graphOf("Intervals", seconds, "The bulk sources lengthen theirs when Hadoop is slow.",
				"{{source}}", "max by (source) (yarn_exporter_source_interval_seconds"+servers+")"),
		}}},
		{"Blind spots", []line{{
			graphOf("Sources that fail", noValue, "1 while the last request has failed. The exporter's status page has the error.",
				"{{source}}", "1 - min by (source) (yarn_exporter_source_up"+servers+")"),
			graphOf("Blind detectors", noValue, "1 while its silence means nothing.",
				"{{detector}}", "min by (detector) (yarn_exporter_detector_blind"+servers+")"),
			graphOf("Entities left out", count, "Raise --limit.NAME to have them.",
				"{{collector}}", "max by (collector) (yarn_exporter_dropped_entities)"),
		}}},
		{"The exporter", []line{{
			graphOf("CPU", count, "Cores, for each server of any cluster.", "{{instance}}",
				"topk($top, rate(process_cpu_seconds_total[$__rate_interval])"+ours+")"),
			graphOf("Memory", bytes, "Resident, for each server of any cluster.",
				"{{instance}}", "topk($top, process_resident_memory_bytes"+ours+")"),
		}}},
	}}
}
