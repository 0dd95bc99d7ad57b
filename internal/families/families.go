// Package families turns a snapshot into samples. Each metric is declared once, in the table of its subject.
package families

import (
	"cmp"
	"io"
	"maps"
	"slices"
	"sync"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// Dropped counts, by collector, the things that its limit left out.
type Dropped map[string]int

// view is a snapshot, and what several tables derive from it.
type view struct {
	*snapshot.Snapshot
	queues     func() []yarn.Queue
	partitions func() []yarn.Partition
	// admitted has, by collector, whether each entity met so far is within the limit.
	admitted map[string]map[string]bool
	dropped  Dropped
}

func newView(s *snapshot.Snapshot, dropped Dropped) *view {
	queues := sync.OnceValue(s.Bulk.Queues)
	return &view{s, queues, sync.OnceValue(func() []yarn.Partition { return s.Bulk.Partitions(queues()) }), map[string]map[string]bool{}, dropped}
}

// shows tells whether queues and users are wanted in a partition.
func (v *view) shows(partition string) bool {
	return partition == yarn.DefaultPartition || v.Selection.Any(snapshot.Partitions) && v.admits(snapshot.Partitions, []string{"partition"}, []string{partition})
}

// admits applies a collector's limit, so that an entity has all of its series or none.
func (v *view) admits(collector string, labels, values []string) bool {
	limit := v.Selection.Limit(collector)
	if limit == 0 || len(labels) == 0 {
		return true
	}
	var entity string
	for i, label := range labels {
		if collector == snapshot.Partitions || label != "partition" && label != "leaf" && label != "reason" {
			entity += values[i] + "\xff"
		}
	}
	if v.admitted[collector] == nil {
		v.admitted[collector] = map[string]bool{}
	}
	admitted, met := v.admitted[collector][entity]
	if !met {
		admitted = len(v.admitted[collector]) < limit
		if v.admitted[collector][entity] = admitted; !admitted {
			v.dropped[collector]++
		}
	}
	return admitted
}

func bulkTables() []table {
	return []table{
		nodeTotals(), resourceTotals(), partitions(), queues(), queueShares(), queueWaits(),
		users(), userUsages(), nodes(), blacklistedNodes(), applications(), largestApplications(),
	}
}

func liveTables() []table {
	// The limits come last, to count those before them.
	return []table{
		up(), status(), resourceManagers(), sources(), assignments(), applicationTotals(), reportedTotals(), scheduler(),
		stalls(), stuckReservations(), reservationAges(), blacklistedAMs(), daemons(), rpcPorts(), limits(),
	}
}

func nodeTables() []table { return []table{cgroups(), nodeManager()} }

// SameBulk tells whether what Bulk wrote for one will do for another. The few figures that it takes from the
// totals then stay those of the moment when the lists were read.
func SameBulk(a, b *snapshot.Bulk) bool {
	lists := func(b *snapshot.Bulk) [6]any {
		return [...]any{b.Nodes, b.Scheduler, b.Applications, b.QueueBeans, b.PartitionBeans, b.Totals == nil}
	}
	x, y := cmp.Or(a.Waits, &diagnose.Waits{}), cmp.Or(b.Waits, &diagnose.Waits{})
	return a == b || a.Nodes != nil && lists(a) == lists(b) && slices.Equal(x.Queues, y.Queues) && maps.Equal(x.Blacklisted, y.Blacklisted)
}

// Bulk writes the families that grow with the cluster. The writer must not fail.
func Bulk(w io.Writer, s *snapshot.Snapshot) Dropped {
	out, dropped := text{spill: w}, Dropped{}
	if s.Node == nil {
		write(s, bulkTables(), dropped, &out)
	}
	out.flush()
	return dropped
}

// Live appends the other families. It adds to what Bulk dropped.
func Live(page []byte, s *snapshot.Snapshot, dropped Dropped) []byte {
	out := text{page: page}
	if s.Node != nil {
		write(s, append(nodeTables(), status(), sources()), dropped, &out)
	} else {
		write(s, liveTables(), dropped, &out)
	}
	return out.page
}

func write(s *snapshot.Snapshot, tables []table, dropped Dropped, out sink) {
	v := newView(s, dropped)
	for _, t := range tables {
		t.write(v, out)
	}
}
