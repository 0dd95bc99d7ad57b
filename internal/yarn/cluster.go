package yarn

import (
	"maps"
	"slices"
	"strings"
)

// Cluster is the latest reply of each endpoint of the active ResourceManager: nil where there is none, or it
// has expired. Replies are never changed, so a new pointer means a new reply.
type Cluster struct {
	Totals         *Totals
	Nodes          *Nodes
	Scheduler      *Scheduler
	Applications   *Applications
	QueueBeans     *QueueBeans
	PartitionBeans *PartitionBeans
}

// Queues lists the queues that exist. Without the scheduler's reply it goes by the beans.
func (c Cluster) Queues() []Queue {
	if c.Scheduler != nil {
		return c.Scheduler.Queues
	}
	if c.QueueBeans == nil {
		return nil
	}
	var queues []Queue
	parents := map[string]bool{}
	for _, path := range slices.Sorted(maps.Keys(c.QueueBeans.ByQueue)) {
		queues = append(queues, Queue{Path: path, Parent: ParentQueue(path)})
		parents[ParentQueue(path)] = true
	}
	for i := range queues {
		queues[i].Leaf = !parents[queues[i].Path]
	}
	return queues
}

// ParentQueue gives the path of a queue's parent, or "" for root.
func ParentQueue(path string) string { return path[:max(0, strings.LastIndexByte(path, '.'))] }

// QueuePaths returns a function that gives the full path for an application's queue, or "" if it cannot tell.
// Up to 3.3, the Capacity scheduler's applications name their leaf alone.
func (c Cluster) QueuePaths() func(name string) string {
	if c.Scheduler != nil && c.Scheduler.Kind == FIFOScheduler {
		return func(string) string { return c.Scheduler.Queues[len(c.Scheduler.Queues)-1].Path }
	}
	paths := map[string]string{}
	for _, queue := range c.Queues() {
		if !queue.Leaf {
			continue
		}
		name := queue.Path[strings.LastIndexByte(queue.Path, '.')+1:]
		if _, ambiguous := paths[name]; ambiguous {
			paths[name] = ""
		} else {
			paths[name] = queue.Path
		}
	}
	return func(name string) string {
		switch {
		case strings.HasPrefix(name, "root."):
			return name
		case strings.Contains(name, "."):
			return "root." + name
		}
		return paths[name]
	}
}

// Supply is what a set of nodes has.
type Supply struct {
	Capacity, Allocated Resources
	Containers          float64
}

// Supply adds up the nodes of every partition. Hadoop's own totals cover the default partition only.
func (n *Nodes) Supply() Supply {
	var total Supply
	for _, node := range n.Managers {
		if node.Schedulable() {
			total = Supply{total.Capacity.Plus(node.Capacity), total.Allocated.Plus(node.Allocated), total.Containers + node.Containers}
		}
	}
	return total
}

// Demand adds up the demand in every partition. A part that would leave one out is unknown.
func (c Cluster) Demand() Demand {
	unknown := Demand{UnknownResources(), UnknownResources(), Unknown(), Unknown()}
	if c.Totals == nil {
		return unknown
	}
	demand := c.Totals.Demand
	if c.Scheduler == nil {
		if c.Nodes == nil || c.labelled() {
			return unknown
		}
		return demand
	}
	if c.Scheduler.Kind != CapacityScheduler { // The others have no partitions.
		return demand
	}
	var pending, reserved Resources
	var byPartition, labelledDemand bool
	for _, queue := range c.Scheduler.Queues {
		if queue.Parent != "root" {
			continue
		}
		for _, usage := range queue.Usages {
			byPartition = true
			labelledDemand = labelledDemand || usage.Partition != DefaultPartition && (usage.Pending.Any() || usage.Reserved.Any())
			pending, reserved = pending.Plus(usage.Pending), reserved.Plus(usage.Reserved)
		}
	}
	if byPartition {
		demand.Pending, demand.Reserved = pending, reserved
	}
	if c.PartitionBeans != nil && len(c.PartitionBeans.ByPartition) > 0 {
		for name, bean := range c.PartitionBeans.ByPartition {
			if name != DefaultPartition {
				demand.PendingContainers += bean.Get("PendingContainers")
				demand.ReservedContainers += bean.Get("ReservedContainers")
			}
		}
	} else if labelledDemand {
		demand.PendingContainers, demand.ReservedContainers = Unknown(), Unknown()
	}
	return demand
}

func (c Cluster) labelled() bool {
	return slices.ContainsFunc(c.Nodes.Managers, func(node Node) bool { return node.Partition != DefaultPartition })
}
