package diagnose

import (
	"cmp"
	"slices"
	"time"
)

// Kinds of finding.
const (
	ReservationStuck        = "reservation_stuck"
	NoActiveResourceManager = "no_active_resourcemanager"
	SchedulerStalled        = "scheduler_stalled"
	AMBlacklisted           = "am_blacklisted"
	NodeUnhealthy           = "node_unhealthy"
	NodeLost                = "node_lost"
	CgroupsLeaked           = "cgroups_leaked"
	Waiting                 = "waiting"
)

// Severities: a page, a ticket, and context.
const (
	Critical = "critical"
	Warning  = "warning"
	Info     = "info"
)

// Confidences.
const (
	Confirmed = "confirmed"
	Suspected = "suspected"
)

// Detectors that are not named after a kind of finding.
const (
	ReservationConfirmation = "reservation_confirmation"
	NodeHealth              = "node_health"
	AssignmentRate          = "assignment_rate"
)

// Finding is one thing that is wrong. Its JSON form is public.
type Finding struct {
	Kind        string    `json:"kind"`
	Severity    string    `json:"severity"`
	Confidence  string    `json:"confidence"`
	Since       time.Time `json:"since"`
	Application string    `json:"application,omitempty"`
	User        string    `json:"user,omitempty"`
	Queue       string    `json:"queue,omitempty"`
	Node        string    `json:"node,omitempty"`
	Nodes       []string  `json:"nodes,omitempty"`
	Containers  []string  `json:"containers,omitempty"`
	PIDs        []int     `json:"pids,omitempty"`
	Cause       string    `json:"cause,omitempty"`
	Reason      string    `json:"reason,omitempty"`
	Summary     string    `json:"summary"`
	Evidence    []string  `json:"evidence"`
	Remedy      string    `json:"remedy"`
}

// Class is a kind of finding at one severity, and the alert whose runbook covers it.
type Class struct{ Kind, Severity, Alert string }

// Classes lists every class that a finding can have.
func Classes() []Class { return slices.Concat(NodeClasses(), ClusterClasses()) }

// NodeClasses lists those that a node's agent reports.
func NodeClasses() []Class { return []Class{{CgroupsLeaked, Warning, "YarnCgroupsLeaked"}} }

// ClusterClasses lists those that the server reports, the gravest first.
func ClusterClasses() []Class {
	return []Class{
		{NoActiveResourceManager, Critical, "YarnNoActiveResourceManager"},
		{SchedulerStalled, Critical, "YarnSchedulerStalled"},
		{ReservationStuck, Critical, "YarnReservationStuck"},
		{ReservationStuck, Warning, "YarnReservationSuspected"},
		{AMBlacklisted, Warning, "YarnAMBlacklisted"},
		{NodeUnhealthy, Warning, "YarnNodeUnhealthy"},
		{NodeLost, Warning, "YarnNodeLost"},
		{Waiting, Info, "YarnApplicationsWaiting"},
	}
}

// Alert names the runbook for this finding.
func (f Finding) Alert() string { return Classes()[f.class()].Alert }

func (f Finding) class() int {
	return slices.IndexFunc(Classes(), func(c Class) bool { return c.Kind == f.Kind && c.Severity == f.Severity })
}

// BlindSpot says why a detector's silence means nothing. Its JSON form is public.
type BlindSpot struct {
	Detector string `json:"detector"`
	// Disables says what goes unseen.
	Disables string `json:"disables"`
	Reason   string `json:"reason"`
	Remedy   string `json:"remedy"`
}

// Detectors lists the values of BlindSpot.Detector for a cluster. A node's agent has only CgroupsLeaked.
func Detectors() []string {
	return []string{NoActiveResourceManager, SchedulerStalled, ReservationStuck, ReservationConfirmation, AMBlacklisted, NodeHealth, Waiting, AssignmentRate}
}

// GrantJMX is the remedy where /jmx cannot be read.
const GrantJMX = "See the errors of the sources 'assignments' and 'scheduler_beans'. If /jmx is refused, add the exporter's user to yarn.admin.acl, " +
	"or switch off hadoop.security.instrumentation.requires.admin."

// Blind describes a detector's blind spot.
func Blind(detector, reason, remedy string) BlindSpot {
	return BlindSpot{Detector: detector, Reason: reason, Remedy: remedy, Disables: map[string]string{
		NoActiveResourceManager: "telling whether a ResourceManager is active",
		SchedulerStalled:        "finding a stalled scheduler",
		ReservationStuck:        "finding stuck reservations",
		ReservationConfirmation: "confirming stuck reservations, which stay suspicions",
		AMBlacklisted:           "finding AMs that blacklists have trapped",
		NodeHealth:              "finding unhealthy and lost nodes",
		CgroupsLeaked:           "finding leaked cgroups",
		Waiting:                 "saying why applications wait",
		AssignmentRate:          "the count and rate of assigned containers",
	}[detector]}
}

// Report is all that the detectors have to say at one moment.
type Report struct {
	// Findings has the gravest first.
	Findings   []Finding
	BlindSpots []BlindSpot
	// Unsettled is set while the scheduler has been watched too briefly to call it well, or work too briefly to say that it waits.
	Unsettled bool
}

// Blind tells whether a detector is.
func (r *Report) Blind(detector string) bool {
	return slices.ContainsFunc(r.BlindSpots, func(b BlindSpot) bool { return b.Detector == detector })
}

func (r *Report) blind(detector, reason, remedy string) {
	r.BlindSpots = append(r.BlindSpots, Blind(detector, reason, remedy))
}

func compareFindings(a, b Finding) int {
	if a.Kind != b.Kind || a.Severity != b.Severity {
		return a.class() - b.class()
	}
	return cmp.Or(a.Since.Compare(b.Since), cmp.Compare(a.Application, b.Application), cmp.Compare(a.Node, b.Node))
}

// Key is the same for a finding and its later versions.
func (f Finding) Key() [4]string { return [4]string{f.Kind, f.Severity, f.Application, f.Node} }

// moment is a time as findings give it.
func moment(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }

// WaitsForStuckReservation tells whether this is a wait that another finding is the cause of.
func (f Finding) WaitsForStuckReservation() bool { return f.Reason == stuckReservation }
