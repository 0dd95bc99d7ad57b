// Package families turns a snapshot into samples. Each metric is declared once, in the table of its subject.
package families

import (
	"sync"

	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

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
}

func newView(s *snapshot.Snapshot) *view {
	queues := sync.OnceValue(s.Bulk.Queues)
	return &view{s, queues, sync.OnceValue(func() []yarn.Partition { return s.Bulk.Partitions(queues()) })}
}

// shows tells whether queues and users are wanted in a partition.
func (v *view) shows(partition string) bool {
	return partition == yarn.DefaultPartition || v.Selection.Any(snapshot.Partitions)
}

func bulkTables() []table {
	return []table{
		applicationTotals(), nodeTotals(), resourceTotals(), reportedTotals(), partitions(), queues(), queueShares(), reservationAges(),
		users(), userUsages(), nodes(), applications(), largestApplications(), scheduler(),
	}
}

func liveTables(dropped Dropped) []table {
	// The limits come last, to count those before them.
	return []table{status(), resourceManagers(), sources(), assignments(), stuckReservations(), daemons(), rpcPorts(), limits(dropped)}
}

// Bulk gathers the families that grow with the cluster, and change only with Snapshot.Bulk.
// An error comes with all the samples that it does not concern.
func Bulk(s *snapshot.Snapshot) ([]*dto.MetricFamily, Dropped, error) {
	dropped := Dropped{}
	gathered, err := gather(s, bulkTables(), dropped)
	return gathered, dropped, err
}

// Live gathers the other families. It adds to what Bulk dropped.
func Live(s *snapshot.Snapshot, dropped Dropped) ([]*dto.MetricFamily, error) {
	return gather(s, liveTables(dropped), dropped)
}

func gather(s *snapshot.Snapshot, tables []table, dropped Dropped) ([]*dto.MetricFamily, error) {
	registry := prometheus.NewRegistry()
	registry.MustRegister(unchecked(func(out chan<- prometheus.Metric) {
		v := newView(s)
		for _, t := range tables {
			t.collect(v, out, dropped)
		}
	}))
	return registry.Gather()
}

// unchecked is a collector that describes nothing beforehand, so that it runs once.
type unchecked func(chan<- prometheus.Metric)

func (unchecked) Describe(chan<- *prometheus.Desc) {}

func (u unchecked) Collect(out chan<- prometheus.Metric) { u(out) }
