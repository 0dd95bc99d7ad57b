// Package families turns a snapshot into samples. Each metric is declared once, in the table of its subject.
package families

import (
	"github.com/prometheus/client_golang/prometheus"
	dto "github.com/prometheus/client_model/go"

	"yarn_exporter/internal/snapshot"
)

// Limits on the things whose number the cluster decides.
const (
	maxNodes    = 20_000
	maxQueues   = 10_000
	maxFindings = 500
)

// Dropped counts, by subject, the things that a limit left out.
type Dropped map[string]int

func bulkTables() []table {
	return []table{applicationTotals(), clusterSupply(), clusterDemand(), queueCounters(), reservationAges(), nodes()}
}

func liveTables(dropped Dropped) []table {
	// The limits come last, to count those before them.
	return []table{status(), resourceManagers(), stuckReservations(), sources(), limits(dropped)}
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
		for _, t := range tables {
			t.collect(s, out, dropped)
		}
	}))
	return registry.Gather()
}

// unchecked is a collector that describes nothing beforehand, so that it runs once.
type unchecked func(chan<- prometheus.Metric)

func (unchecked) Describe(chan<- *prometheus.Desc) {}

func (u unchecked) Collect(out chan<- prometheus.Metric) { u(out) }
