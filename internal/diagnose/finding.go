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
	Summary     string    `json:"summary"`
	Evidence    []string  `json:"evidence"`
	Remedy      string    `json:"remedy"`
}

// Class is a kind of finding at one severity, and the alert whose runbook covers it.
type Class struct{ Kind, Severity, Alert string }

// Classes lists every class that a finding can have.
func Classes() []Class {
	return []Class{
		{NoActiveResourceManager, Critical, "YarnNoActiveResourceManager"},
		{ReservationStuck, Critical, "YarnReservationStuck"},
		{ReservationStuck, Warning, "YarnReservationSuspected"},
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
	Reason   string `json:"reason"`
	Remedy   string `json:"remedy"`
}

// Detectors lists the values of BlindSpot.Detector.
func Detectors() []string {
	return []string{NoActiveResourceManager, ReservationStuck, ReservationConfirmation, AssignmentRate}
}

// Report is all that the detectors have to say at one moment.
type Report struct {
	// Findings has the gravest first.
	Findings   []Finding
	BlindSpots []BlindSpot
}

func (r *Report) blind(detector, reason, remedy string) {
	r.BlindSpots = append(r.BlindSpots, BlindSpot{detector, reason, remedy})
}

func (r *Report) sort() {
	slices.SortFunc(r.Findings, func(a, b Finding) int {
		return cmp.Or(a.class()-b.class(), a.Since.Compare(b.Since), cmp.Compare(a.Application, b.Application), cmp.Compare(a.Node, b.Node))
	})
}

// moment is a time as findings give it.
func moment(t time.Time) time.Time { return t.UTC().Truncate(time.Second) }
