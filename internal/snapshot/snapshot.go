// Package snapshot is what the collectors publish and the exporter serves. A published value is never changed.
package snapshot

import (
	"time"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/yarn"
)

// Snapshot is all that is known of a cluster, or of a node, at one moment. A new one comes about once a second.
type Snapshot struct {
	Taken     time.Time
	Selection Selection
	// Ready is set once every source has been tried.
	Ready    bool
	Managers []yarn.Manager
	// Active is the ResourceManager that schedules, or nil when none answers so.
	Active  *yarn.Manager
	Sources []Source
	// Assigned is the count of containers assigned, or unknown.
	Assigned float64
	// Rates has the windows that are known.
	Rates []Rate
	// History has the one-minute rate of the last quarter of an hour, where it was known.
	History []PastRate
	diagnose.Report
	Bulk *Bulk
	// Roster has the hosts that should run a node's agent. It outlasts a failover, and is nil until there is a list.
	Roster []Member
	// Node is set in the snapshots of a node's agent, which know nothing of the cluster.
	Node *Node
}

// Member is a host of the cluster.
type Member struct{ Host, Rack, Partition, State string }

// Bulk is the part that grows with the cluster. Snapshots share one until a poll changes it.
type Bulk struct {
	yarn.Cluster
	ReservationAges []diagnose.ReservationAge
	// Waits is nil while the detectors are off.
	Waits *diagnose.Waits
}

// Source is the health of one kind of request.
type Source struct {
	Name string
	// Err is nil after a success.
	Err      *yarn.Error
	Duration time.Duration
	// Interval is zero for follow-up requests, which are sent on demand.
	Interval    time.Duration
	LastSuccess time.Time
	Requests    int
	// LastErr outlasts a recovery.
	LastErr     *yarn.Error
	LastFailure time.Time
}

// Rate is the containers assigned per second over a window.
type Rate struct {
	// Window is "1m", "5m" or "15m".
	Window    string
	PerSecond float64
}

// HistoryLength and HistoryStep are how far back Snapshot.History goes, and in what steps.
const (
	HistoryLength = 15 * time.Minute
	HistoryStep   = 5 * time.Second
)

// PastRate is the one-minute rate at a moment.
type PastRate struct {
	At        time.Time
	PerSecond float64
}

// Empty is what is known before the first request: nothing, so every detector is blind.
func Empty() *Snapshot {
	s := &Snapshot{Assigned: yarn.Unknown(), Bulk: &Bulk{}}
	for _, detector := range diagnose.Detectors() {
		s.BlindSpots = append(s.BlindSpots, diagnose.Blind(detector, "the first poll is under way", "Wait a few seconds."))
	}
	return s
}
