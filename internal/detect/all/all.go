// Package all lists the detectors, and everything that they can report.
package all

import (
	"slices"

	"example.com/yarn_exporter.git/internal/detect"
	"example.com/yarn_exporter.git/internal/detect/applications"
	"example.com/yarn_exporter.git/internal/detect/jobfaults"
	"example.com/yarn_exporter.git/internal/detect/nodes"
	"example.com/yarn_exporter.git/internal/detect/outage"
	"example.com/yarn_exporter.git/internal/detect/reservation"
	"example.com/yarn_exporter.git/internal/detect/restarts"
	"example.com/yarn_exporter.git/internal/detect/schedulerfile"
	"example.com/yarn_exporter.git/internal/detect/shared"
	"example.com/yarn_exporter.git/internal/detect/stall"
	"example.com/yarn_exporter.git/internal/detect/waiting"
	"example.com/yarn_exporter.git/internal/finding"
)

// Detectors returns the detectors for one cluster. A detector that reads another detector's figures must come later in the list.
func Detectors() []detect.Detector {
	return []detect.Detector{
		outage.Detector,
		reservation.Detector,
		waiting.Detector,
		stall.Detector,
		nodes.None,
		nodes.Failing,
		nodes.States(),
		applications.Detector,
		restarts.Detector,
		shared.Detector,
		jobfaults.Detector,
		schedulerfile.Detector,
	}
}

// OfCluster returns the catalog of everything that the server can report.
func OfCluster() finding.Catalog {
	catalog := detect.Catalog(Detectors()...)
	catalog.Checks = append(catalog.Checks, finding.AssignmentRate)
	return catalog
}

// OfNode returns the catalog of everything that a node's agent can report.
func OfNode() (catalog finding.Catalog) {
	catalog.Add(finding.NodeFailingContainers, finding.CgroupsLeaked, finding.ContainersKilled, finding.AMFailed)
	return catalog
}

// Kinds lists every kind that the server or a node's agent can report, each kind once.
func Kinds() []finding.Kind {
	kinds := OfCluster().Kinds
	for _, kind := range OfNode().Kinds {
		if !slices.ContainsFunc(kinds, func(k finding.Kind) bool { return k.Name == kind.Name }) {
			kinds = append(kinds, kind)
		}
	}
	return kinds
}
