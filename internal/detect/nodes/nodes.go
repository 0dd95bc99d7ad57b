// Package nodes finds the nodes that are unhealthy, lost, silent or fail containers, and a cluster that has none.
package nodes

import (
	"cmp"
	"strings"
	"time"

	"yarn_exporter/internal/detect"
	"yarn_exporter/internal/finding"
	"yarn_exporter/internal/observe"
	"yarn_exporter/internal/yarn"
)

const (
	// lostNodeMemory is how long a lost node is reported. Hadoop lists it until it returns.
	lostNodeMemory = time.Hour
	// lostAfter is Hadoop's default for how long it waits for a heartbeat.
	lostAfter = 10 * time.Minute
)

// Detector goes by the states in the list of nodes.
var Detector = detect.Detector{
	Kinds: []finding.Kind{finding.NodeUnhealthy, finding.NodeLost},
	Needs: []observe.Source{observe.NodeList},
	New:   func() detect.Reporter { return &states{} },
}

// states has the hosts that are in a bad state.
type states struct {
	from *yarn.Nodes
	bad  map[string]badNode
}

type badNode struct {
	yarn.Node
	since time.Time
}

func (s *states) Observe(in detect.Input) {
	nodes := cmp.Or(in.Restated, in.Replies.Nodes)
	if nodes == nil || nodes == s.from {
		return
	}
	bad := map[string]badNode{}
	for _, host := range nodes.Hosts {
		if host.State != "unhealthy" && host.State != "lost" {
			continue
		}
		since := in.Now
		if before := s.bad[host.Host]; before.State == host.State {
			since = before.since
		}
		bad[host.Host] = badNode{host, since}
	}
	s.from, s.bad = nodes, bad
}

func (s *states) Report(in detect.Input, out *detect.Output) {
	if !in.StatesChanged.IsZero() && in.Now.Sub(in.StatesChanged) > in.PollInterval {
		out.AddBlindSpot(finding.NodeUnhealthy.Check(),
			"Hadoop's counts show that a node has changed its state, and no list has said which",
			"Its lists are slow, or fail: see the source 'nodes_not_running'. Run: yarn node -list -all")
	}
	for _, node := range s.bad {
		f := finding.Finding{
			Since: node.since, Node: node.Host,
			Evidence: []string{"its last health report: " + cmp.Or(node.HealthReport, "none")},
		}
		silence := in.HadoopTime(in.Now) - node.LastHealthUpdate
		lostLongAgo := in.Now.Sub(node.since) > lostNodeMemory || silence > (lostNodeMemory+lostAfter).Seconds()
		switch {
		case node.State == "unhealthy":
			f.Summary = node.Host + " is unhealthy, and takes no containers"
			f.Remedy = remedyFor(node.HealthReport)
			out.Add(finding.NodeUnhealthy, f)
		case !lostLongAgo:
			f.Summary = node.Host + " has stopped heartbeating, and Hadoop counts its containers as lost"
			f.Remedy = "Check the host, and start its NodeManager. If it is gone for good, nothing needs doing."
			out.Add(finding.NodeLost, f)
		}
	}
}

// remedyFor tells the NodeManager's own report on its disks from the output of a health script.
func remedyFor(report string) string {
	if strings.Contains(report, "local-dirs") || strings.Contains(report, "log-dirs") {
		return "Free or replace the disks that the report names. The node returns at its next check of them, within two minutes."
	}
	return "Fix what the report names. If it comes from a health script, the node returns at that script's next run: " +
		"every 10 minutes by default (yarn.nodemanager.health-checker.interval-ms)."
}
