package snapshot

import (
	"time"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/yarn"
)

// Node is what an agent knows of its node. Whatever is not known now is nil.
type Node struct {
	Address string
	// Polled is when the last poll ended, whatever came of it.
	Polled     time.Time
	Info       *yarn.NodeInfo
	Containers *yarn.Containers
	Beans, JVM *yarn.Beans
	// Hierarchies has the directories that hold containers' cgroups.
	Hierarchies []string
	Cgroups     *diagnose.Census
	// NoCgroups says why this node's executor makes none, if it does not.
	NoCgroups string
}

// EmptyNode is what an agent knows before its first request.
func EmptyNode() *Snapshot {
	s := &Snapshot{Bulk: &Bulk{}, Node: &Node{}}
	s.BlindSpots = []diagnose.BlindSpot{diagnose.Blind(diagnose.CgroupsLeaked, "the first poll is under way", "Wait a few seconds.")}
	return s
}

// Classes lists the classes of finding that this kind of snapshot can hold.
func (s *Snapshot) Classes() []diagnose.Class {
	if s.Node != nil {
		return diagnose.NodeClasses()
	}
	return diagnose.ClusterClasses()
}

// Detectors lists the detectors that this kind of snapshot reports on.
func (s *Snapshot) Detectors() []string {
	if s.Node != nil {
		return []string{diagnose.CgroupsLeaked}
	}
	return diagnose.Detectors()
}

// Verdict sums the snapshot up, in words that fit a cluster or a node.
func (s *Snapshot) Verdict() (verdict, headline string) {
	verdict, headline = s.Report.Verdict()
	switch {
	case s.Node == nil || verdict != diagnose.Healthy:
		return verdict, headline
	case s.Node.NoCgroups != "":
		return verdict, "This NodeManager makes no cgroups, so none can leak"
	case s.Node.Cgroups != nil && s.Node.Cgroups.Counts[diagnose.CgroupUnknown] > 0:
		return verdict, "No leak is confirmed; some cgroups have yet to be checked"
	}
	return verdict, "No cgroup has leaked"
}
