package web

import (
	"strings"
	"time"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
)

// failedRowsOfNode is the number of failed applications on a node's page.
const failedRowsOfNode = 20

// nodeBody is the body of node.html.
type nodeBody struct {
	// Node is nil if the list of nodes does not have the node.
	Node *nodeRow
	// Checked is the time of the node's last health check, or zero.
	Checked time.Time
	// Failed has the applications whose failure is blamed on the node, and AMs has the AMs that run on the node.
	Failed, AMs               table
	Others                    otherContainers
	Links                     nodeLinks
	Faults, Incidents, Events table
}

// nodePage shows one node. A node that Hadoop no longer lists still has a page while an incident names the node.
func nodePage(p *page) any {
	host := strings.ToLower(p.Name)
	namesHost := func(f finding.Finding) bool { return namesNode(f, host) }
	ofHost := record.EntryFilter{Node: host}
	found := p.chooseFirst(func(c Cluster) bool { return c.node(host) != nil || c.hasNodePage(host) })
	if !found {
		found = p.chooseFirst(func(c Cluster) bool { return len(p.forCluster(c).incidentRows(ofHost, 0, 1)) > 0 })
	}
	if !found && p.RecordError() != nil {
		return p.notReadable("nodes", "node")
	}
	if !found {
		return p.notListed("nodes", "node", "Hadoop lists no host “"+host+"”.", "nodes")
	}
	p.show("node", "nodes", host)

	ams := p.amsOn(host)
	body := nodeBody{
		Failed:    p.someApplications(failedRowsOfNode, "failed_on", host),
		AMs:       firstRows(p, ams, len(ams), ""),
		Links:     p.linksOfNode(host),
		Faults:    p.faultCards(namesHost),
		Incidents: p.someIncidents(fewRows, "node", host),
		Events:    p.someEvents(fewRows, "node", host),
	}
	if node := p.node(host); node != nil {
		body.Node = &nodeRow{Node: node}
		body.Others = containersBeside(ams, node)
		body.Checked = p.RecordTime(node.LastHealthUpdate)
	}
	return body
}
