package yarn

// Totals is the ResourceManager's own summary. It is cheap, and never cached.
type Totals struct {
	Submitted, Completed, Failed, Killed     float64
	PendingApplications, RunningApplications float64
	// These cover the default partition only, from 2.8.2 on. They are running tallies, and can drift.
	Demand                         Demand
	Capacity, Allocated, Available Resources
	Containers                     float64
	// Nodes counts registrations by state.
	Nodes map[string]float64
	// RMEvents and SchedulerEvents are the lengths of the two dispatchers' queues.
	RMEvents, SchedulerEvents float64
	// SchedulerBusy is the ratio of a core that the scheduler's event thread used in the last minute.
	SchedulerBusy float64
	// AssignedPerSecond counts the containers of the last whole second, in all partitions. It is known from 3.4 on.
	AssignedPerSecond float64
}

// Demand is what applications have asked for and not yet got.
type Demand struct {
	Pending, Reserved                     Resources
	PendingContainers, ReservedContainers float64
}

// TotalsEndpoint asks for the cluster's summary.
func TotalsEndpoint() Endpoint[*Totals] {
	return Endpoint[*Totals]{Path: rest + "/metrics", decode: decodeTotals}
}

func decodeTotals(reply object) (*Totals, error) {
	o := reply.unwrap("clusterMetrics")
	if !o.has("appsSubmitted") && !o.has("appsRunning") {
		return nil, unexpected("clusterMetrics")
	}
	nodes := map[string]float64{}
	for _, state := range NodeStates() {
		nodes[state] = o.number(state + "Nodes")
	}
	nodes["running"] = o.number("activeNodes")
	return &Totals{
		Submitted:           o.number("appsSubmitted"),
		Completed:           o.number("appsCompleted"),
		Failed:              o.number("appsFailed"),
		Killed:              o.number("appsKilled"),
		PendingApplications: o.number("appsPending"),
		RunningApplications: o.number("appsRunning"),
		RMEvents:            o.number("rmEventQueueSize"),
		SchedulerEvents:     o.number("schedulerEventQueueSize"),
		SchedulerBusy:       o.percent("rmSchedulerBusyPercent"),
		AssignedPerSecond:   o.number("containerAssignedPerSecond"),
		Capacity:            o.amounts("totalMB", "totalVirtualCores"),
		Allocated:           o.amounts("allocatedMB", "allocatedVirtualCores"),
		Available:           o.amounts("availableMB", "availableVirtualCores"),
		Containers:          o.number("containersAllocated"),
		Nodes:               nodes,
		Demand: Demand{
			Pending:            o.amounts("pendingMB", "pendingVirtualCores"),
			Reserved:           o.amounts("reservedMB", "reservedVirtualCores"),
			PendingContainers:  o.number("containersPending"),
			ReservedContainers: o.number("containersReserved"),
		},
	}, nil
}
