package families

import (
	"strconv"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

type queue struct {
	yarn.Queue
	bean yarn.Bean
}

func queueCounters() table {
	type T = queue
	return subject[T]{
		name: "queues", labels: []string{"queue", "leaf"}, limit: maxQueues,
		each: many(func(s *snapshot.Snapshot) (queues []T) {
			if s.Bulk.QueueBeans == nil {
				return nil
			}
			for _, q := range s.Bulk.Queues() {
				queues = append(queues, queue{q, s.Bulk.QueueBeans.ByQueue[q.Path]})
			}
			return queues
		}, func(q T) []string { return []string{q.Path, strconv.FormatBool(q.Leaf)} }),
		families: []family[T]{
			{name: "yarn_queue_containers_allocated_total",
				help:  "Hadoop's own count of containers allocated. It misses labelled nodes, and counts moved and recovered containers again.",
				from:  "QueueMetrics: AggregateContainersAllocated",
				value: func(q T) float64 { return q.bean.Get("AggregateContainersAllocated") }},
		},
	}
}
