package yarn

// Totals is the ResourceManager's own summary. It is cheap, and never cached.
type Totals struct {
	Submitted, Completed, Failed, Killed     float64
	PendingApplications, RunningApplications float64
	// Demand covers the default partition only, from 2.8.2 on.
	Demand Demand
}

// Demand is what applications have asked for and not yet got.
type Demand struct {
	Pending, Reserved                     Resources
	PendingContainers, ReservedContainers float64
}

// TotalsEndpoint asks for the cluster's summary.
func TotalsEndpoint() Endpoint[*Totals] { return Endpoint[*Totals]{rest + "/metrics", decodeTotals} }

func decodeTotals(reply object) (*Totals, error) {
	o := reply.unwrap("clusterMetrics")
	if !o.has("appsSubmitted") && !o.has("appsRunning") {
		return nil, unexpected("clusterMetrics")
	}
	return &Totals{
		Submitted:           o.number("appsSubmitted"),
		Completed:           o.number("appsCompleted"),
		Failed:              o.number("appsFailed"),
		Killed:              o.number("appsKilled"),
		PendingApplications: o.number("appsPending"),
		RunningApplications: o.number("appsRunning"),
		Demand: Demand{
			Pending:            o.amounts("pendingMB", "pendingVirtualCores"),
			Reserved:           o.amounts("reservedMB", "reservedVirtualCores"),
			PendingContainers:  o.number("containersPending"),
			ReservedContainers: o.number("containersReserved"),
		},
	}, nil
}
