package families

import (
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

func nodes() table {
	type T = yarn.Node
	return subject[T]{
		name: "nodes", labels: []string{"node"}, limit: maxNodes,
		each: many(func(s *snapshot.Snapshot) []T {
			if s.Bulk.Nodes == nil {
				return nil
			}
			return s.Bulk.Nodes.Hosts
		}, func(n T) []string { return []string{n.Host} }),
		families: []family[T]{
			{name: "yarn_node_containers", help: "Containers that the ResourceManager has on the node.", from: "/nodes: numContainers",
				value: func(n T) float64 { return n.Containers }},
		},
	}
}
