package diagnose

import (
	"cmp"
	"fmt"
	"time"

	"yarn_exporter/internal/yarn"
)

// lostNodeMemory is how long a lost node is news. Hadoop lists it until it returns.
const lostNodeMemory = time.Hour

// lostAfter is Hadoop's default for how long a silent node is still believed in.
const lostAfter = 10 * time.Minute

type sickNode struct {
	yarn.Node
	since time.Time
}

func (d *Doctor) observeSickNodes(now time.Time) {
	sick := map[string]sickNode{}
	for _, host := range d.cluster.Nodes.Hosts {
		if host.State == "unhealthy" || host.State == "lost" {
			if before := d.sick[host.Host]; before.State == host.State {
				sick[host.Host] = sickNode{host, before.since}
			} else {
				sick[host.Host] = sickNode{host, now}
			}
		}
	}
	d.sick = sick
}

func (d *Doctor) reportSickNodes(now time.Time, report *Report) {
	if d.cluster.Nodes == nil {
		report.blind(NodeHealth, "there is no current list of nodes", "See the error of the source 'nodes'.")
		return
	}
	for _, node := range d.sick {
		f := Finding{Severity: Warning, Confidence: Confirmed, Since: moment(node.since), Node: node.Host}
		f.Evidence = []string{"its last health report: " + cmp.Or(node.HealthReport, "none")}
		if node.State == "unhealthy" {
			f.Kind, f.Summary = NodeUnhealthy, node.Host+" is unhealthy, and takes no containers"
			f.Remedy = "Mend what the report names. Usually a disk is fuller than yarn.nodemanager.disk-health-checker.max-disk-utilization-per-disk-percentage."
		} else {
			silence := seconds(now) + yarn.Either(d.hadoopAhead, 0) - node.LastHealthUpdate
			if now.Sub(node.since) > lostNodeMemory || silence > (lostNodeMemory+lostAfter).Seconds() {
				continue
			}
			f.Kind, f.Summary = NodeLost, node.Host+" has stopped heartbeating, and its containers are given up"
			f.Remedy = fmt.Sprintf("Check the host and restart its NodeManager. If it is gone for good, add %s to yarn.resourcemanager.nodes.exclude-path.", node.Host)
		}
		report.Findings = append(report.Findings, f)
	}
}
