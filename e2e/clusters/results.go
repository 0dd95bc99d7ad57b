package main

// result is how the exporter did on one cluster.
type result struct {
	Seed    uint64 `json:"seed"`
	Cluster string `json:"cluster"`
	// CriticalAlarms counts the critical findings and critical alerts while the cluster was healthy.
	CriticalAlarms int `json:"pages"`
	// Suspected counts the suspected stalls while the cluster was healthy.
	Suspected int `json:"suspected_stalls"`
	// Waits counts the lasting waits that the lab knows of. Explained counts the waits whose finding has a known reason.
	Waits       int `json:"waits"`
	Explained   int `json:"explained"`
	WithChanges int `json:"with_changes"`
	Applied     int `json:"changes_applied"`
	Worked      int `json:"changes_worked"`
	// Stall is the kind of stall that was injected, if any.
	Stall string `json:"stall,omitempty"`
	// FoundAfter is the seconds from the stall to its critical finding. It is zero if the finding or its alert never came.
	FoundAfter float64 `json:"found_after,omitempty"`
}
