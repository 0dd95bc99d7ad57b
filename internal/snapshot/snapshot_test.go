package snapshot

import (
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/yarn"
)

func TestBeforeTheFirstPollEveryCheckIsBlind(t *testing.T) {
	for _, s := range []*Snapshot{Empty(all.OfCluster()), EmptyNode(all.OfNode())} {
		if verdict, _ := s.Verdict(); verdict != finding.Uncertain || len(s.BlindSpots) != len(s.Catalog.Checks) {
			t.Errorf("%s: %+v", verdict, s.BlindSpots)
		}
	}
}

func TestVerdicts(t *testing.T) {
	lost := finding.NodeLost.New(finding.Finding{Summary: finding.Unmarked("lost")})
	for want, s := range map[string]Snapshot{
		"healthy: No fault, and nothing": {Report: finding.Report{BlindSpots: []finding.BlindSpot{finding.ReservationConfirmation.Blind(finding.Sentence{}, "")}}},
		"healthy: No fault; some":        {Report: finding.Report{Findings: []finding.Finding{finding.Waiting.New(finding.Finding{})}}},
		"unknown: No fault is seen yet":  {Report: finding.Report{Unsettled: true}},
		"warning: lost (and 1 more)":     {Report: finding.Report{Findings: []finding.Finding{lost, lost}, Unsettled: true}},
		"healthy: This NodeManager":      {Node: &Node{NoCgroups: "why"}},
		"warning: The NodeManager calls": {Node: &Node{Info: &yarn.NodeInfo{Healthy: false}}},
		"healthy: No cgroup has leaked":  {Node: &Node{}},
	} {
		if verdict, headline := s.Verdict(); !strings.HasPrefix(verdict+": "+headline, want) {
			t.Errorf("got %s: %s, want %s", verdict, headline, want)
		}
	}
}

func TestASelectionHasDefaults(t *testing.T) {
	s := Selection{Enabled: map[string]bool{Users: false}, Limits: map[string]int{Nodes: 7}}
	if s.Any(Users, PerApplication) || !s.Any(Users, Queues) || s.Limit(Nodes) != 7 || s.Limit(Queues) != 10_000 || s.Limit(Cluster) != 0 {
		t.Errorf("%+v", s)
	}
}
