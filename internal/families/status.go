package families

import (
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
)

func up() table {
	type T = *view
	return subject[T]{
		each: always(),
		families: []family[T]{
			{
				name:  "yarn_up",
				help:  "Whether an active ResourceManager answers.",
				from:  "/info: haState",
				value: func(s T) float64 { return oneIf(s.Active != nil) },
			},
		},
	}
}

func queueChanges() table {
	type T = *view
	return subject[T]{
		collector: snapshot.Queues,
		each:      always(),
		families: []family[T]{
			{
				name: "yarn_queues_changed_timestamp_seconds",
				help: "When the exporter last noticed that queues were added, removed or given other settings. " +
					"Absent until the first change.",
				from:  "/scheduler",
				value: func(s T) float64 { return valueIf(!s.QueuesChanged.IsZero(), timestamp(s.QueuesChanged)) },
			},
		},
	}
}

// status has the counts of findings, and the blind detectors. An agent has this table too.
func status() table {
	type T = *view
	return subject[T]{
		each: always(),
		families: []family[T]{
			{
				name:   "yarn_findings",
				help:   "Findings, as /api/v1/findings lists them.",
				labels: []string{"kind", "severity"},
				values: func(s T, emit emit) {
					type key struct{ kind, severity string }
					counts := map[key]float64{}
					for _, f := range s.Findings {
						counts[key{kind: f.Kind, severity: f.Severity}]++
					}
					for _, kind := range s.Catalog.Kinds {
						for _, severity := range kind.Severities() {
							emit(counts[key{kind: kind.Name, severity: severity}], kind.Name, severity)
						}
					}
				},
			},
			{
				name:   "yarn_exporter_detector_blind",
				help:   "Whether a detector lacks what it needs, so that its silence means nothing.",
				labels: []string{"detector"},
				values: func(s T, emit emit) {
					for _, check := range s.Catalog.Checks {
						emit(oneIf(s.Blind(check)), check.Name)
					}
				},
			},
		},
	}
}

func assignments() table {
	type T = *view
	const locality = "QueueMetrics,q0=root: Aggregate{NodeLocal,RackLocal,OffSwitch}ContainersAllocated"
	return subject[T]{
		collector: snapshot.Assignments,
		each:      always(),
		families: []family[T]{
			{
				name:  "yarn_containers_assigned_total",
				help:  "Containers assigned in all partitions since the ResourceManager became active.",
				from:  locality,
				value: func(s T) float64 { return s.Assigned },
			},
			{
				name:   "yarn_containers_assigned_per_second",
				help:   "Containers assigned per second in all partitions. Absent until the window is covered.",
				labels: []string{"window"},
				from:   locality,
				values: func(s T, emit emit) {
					for _, rate := range s.Rates {
						emit(rate.PerSecond, rate.Window)
					}
				},
			},
		},
	}
}

// eachManager returns the things of a subject that has series for each configured ResourceManager.
func eachManager() things[yarn.Manager] {
	return eachOf(
		func(v *view) []yarn.Manager { return v.Managers },
		func(m yarn.Manager) []string { return []string{m.Address.Name()} },
	)
}

func resourceManagers() table {
	type T = yarn.Manager
	return subject[T]{
		labels: []string{"resourcemanager"},
		each:   eachManager(),
		families: []family[T]{
			{
				name:  "yarn_resourcemanager_up",
				help:  "Whether this ResourceManager answers, in any HA state.",
				from:  "/info",
				value: func(m T) float64 { return oneIf(m.Info != nil) },
			},
			{
				name:   "yarn_resourcemanager_ha_state",
				help:   "1 for the ResourceManager's HA state, 0 for the others.",
				labels: []string{"state"},
				from:   "/info: haState",
				values: func(m T, emit emit) {
					if m.Info != nil {
						emitStates(emit, yarn.HAStates(), m.Info.HAState)
					}
				},
			},
			{
				name:   "yarn_resourcemanager_info",
				help:   "The ResourceManager's Hadoop release. Always 1.",
				labels: []string{"version"},
				from:   "/info: resourceManagerVersion",
				values: func(m T, emit emit) {
					if m.Info != nil {
						emit(1, m.Info.Version)
					}
				},
			},
			{
				name: "yarn_resourcemanager_active_since_timestamp_seconds",
				help: "When the ResourceManager became active. Absent on a standby.",
				from: "/info: startedOn",
				values: func(m T, emit emit) {
					if m.Info != nil && m.Info.Active() {
						emit(m.Info.StartedOn)
					}
				},
			},
		},
	}
}

// sources describes the requests that the exporter sends to Hadoop. An agent has this table too.
func sources() table {
	type T = snapshot.Source
	return subject[T]{
		labels: []string{"source"},
		each: eachOf(
			func(v *view) []T { return v.Sources },
			func(s T) []string { return []string{s.Name} },
		),
		families: []family[T]{
			{
				name:  "yarn_exporter_source_up",
				help:  "Whether the source's last request succeeded.",
				value: func(s T) float64 { return oneIf(s.Err == nil) },
			},
			{
				name:   "yarn_exporter_source_failure_info",
				help:   "Why the source's last request failed. Always 1, and absent after a success.",
				labels: []string{"cause"},
				values: func(s T, emit emit) {
					if s.Err != nil {
						emit(1, string(s.Err.Cause))
					}
				},
			},
			{
				name:  "yarn_exporter_source_duration_seconds",
				help:  "How long the source's last request took, decoding included.",
				value: func(s T) float64 { return valueIf(s.Requests > 0, s.Duration.Seconds()) },
			},
			{
				name:  "yarn_exporter_source_last_success_timestamp_seconds",
				help:  "When the source last succeeded.",
				value: func(s T) float64 { return valueIf(!s.LastSuccess.IsZero(), timestamp(s.LastSuccess)) },
			},
			{
				name:  "yarn_exporter_source_interval_seconds",
				help:  "How often the source is asked. Absent for follow-up requests.",
				value: func(s T) float64 { return valueIf(s.Interval > 0, s.Interval.Seconds()) },
			},
			{
				name:  "yarn_exporter_source_requests_total",
				help:  "Requests that the source has sent to Hadoop.",
				value: func(s T) float64 { return float64(s.Requests) },
			},
		},
	}
}

func droppedEntities() table {
	type T = *view
	return subject[T]{
		each: always(),
		families: []family[T]{
			{
				name:   "yarn_exporter_dropped_entities",
				help:   "Nodes, queues or other things that the collector's limit leaves out of the metrics.",
				labels: []string{"collector"},
				values: func(v T, emit emit) {
					for _, c := range snapshot.Collectors() {
						emit(valueIf(c.Limit > 0 && v.Selection.Any(c.Name), float64(v.dropped[c.Name])), c.Name)
					}
				},
			},
		},
	}
}
