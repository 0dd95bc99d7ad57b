package collectors

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// rosterMemory is how long a host stays after Hadoop stops listing it. A new active ResourceManager lists nothing
// until the nodes have registered again.
const rosterMemory = 10 * time.Minute

// roster is the hosts that should run a node's agent.
type roster struct {
	from   *yarn.Nodes
	listed map[string]time.Time
	// members is nil until there has been a list.
	members []snapshot.Member
}

func (r *roster) observe(now time.Time, nodes *yarn.Nodes) {
	if nodes == nil || nodes == r.from {
		return
	}
	members, listed := make(map[string]snapshot.Member, len(nodes.Hosts)), make(map[string]time.Time, len(nodes.Hosts))
	for _, m := range r.members {
		if now.Sub(r.listed[m.Host]) <= rosterMemory {
			members[m.Host], listed[m.Host] = m, r.listed[m.Host]
		}
	}
	for _, n := range nodes.Hosts {
		members[n.Host], listed[n.Host] = snapshot.Member{Host: n.Host, Rack: n.Rack, Partition: n.Partition, State: n.State}, now
		if n.State == "decommissioned" || n.State == "shutdown" {
			delete(members, n.Host)
		}
	}
	r.from, r.listed = nodes, listed
	r.members = slices.AppendSeq(make([]snapshot.Member, 0, len(members)), maps.Values(members))
	slices.SortFunc(r.members, func(a, b snapshot.Member) int { return cmp.Compare(a.Host, b.Host) })
}
