package yarn

import (
	"slices"
)

// Supply is what a set of nodes has.
type Supply struct {
	Nodes, Containers         float64
	Capacity, Allocated, Free Resources
	// LargestFree is the most of each resource that any one node could give to a container.
	LargestFree                               Resources
	RunningOpportunistic, QueuedOpportunistic float64
}

func (s *Supply) add(node Node, memoryOnly bool) {
	s.Nodes++
	s.Containers += node.Containers
	s.Capacity, s.Allocated = s.Capacity.Plus(node.Capacity), s.Allocated.Plus(node.Allocated)
	s.RunningOpportunistic += node.RunningOpportunistic
	s.QueuedOpportunistic += node.QueuedOpportunistic
	if node.State != "running" {
		return
	}
	free := node.Free.Max(Resources{})
	s.Free = s.Free.Plus(free)
	// Free memory is of no use beside no free vcore, unless the scheduler ignores those, as overcommitting shows.
	if free.Memory == 0 || node.Free.VCores == 0 && !memoryOnly {
		free = free.Times(0)
	}
	if s.LargestFree = s.LargestFree.Max(free); memoryOnly {
		s.LargestFree = Resources{Memory: s.LargestFree.Memory, VCores: Unknown()}
	}
}

// Partition is the nodes with one label, and the demand for them.
type Partition struct {
	Name string
	Supply
	Demand
}

func unknownSupply() Supply {
	u, r := Unknown(), UnknownResources()
	return Supply{u, u, r, r, r, r, u, u}
}

func unknownDemand() Demand {
	return Demand{UnknownResources(), UnknownResources(), Unknown(), Unknown()}
}

// PartitionOf gives the partition in which a node is scheduled. Only the Capacity scheduler heeds labels.
func (c Cluster) PartitionOf(node Node) string {
	if c.Scheduler != nil && c.Scheduler.Kind != CapacityScheduler {
		return DefaultPartition
	}
	return node.Partition
}

func (c Cluster) partitionsOfNodes() []Partition {
	if c.Nodes == nil {
		return nil
	}
	memoryOnly := c.Scheduler != nil && c.Scheduler.MemoryOnly
	partitions, index := []Partition{{Name: DefaultPartition, Demand: unknownDemand()}}, map[string]int{DefaultPartition: 0}
	for _, node := range c.Nodes.Managers {
		if node.State == "" { // Whether it counts cannot be told.
			partitions[0].Supply = unknownSupply()
		}
		if !node.Schedulable() {
			continue
		}
		node.Partition = c.PartitionOf(node)
		if _, seen := index[node.Partition]; !seen {
			index[node.Partition] = len(partitions)
			partitions = append(partitions, Partition{Name: node.Partition, Demand: unknownDemand()})
		}
		partitions[index[node.Partition]].add(node, memoryOnly)
	}
	return partitions
}

// Partitions lists those that have nodes or are known to the scheduler. It takes the result of Queues.
func (c Cluster) Partitions(queues []Queue) []Partition {
	partitions := c.partitionsOfNodes()
	named := func(name string) *Partition {
		i := slices.IndexFunc(partitions, func(p Partition) bool { return p.Name == name })
		if i < 0 {
			i, partitions = len(partitions), append(partitions, Partition{Name: name, Demand: unknownDemand()})
			if c.Nodes == nil {
				partitions[i].Supply = unknownSupply()
			}
		}
		return &partitions[i]
	}
	if c.Scheduler != nil {
		for i := range partitions { // No queue has a share of the rest, so nothing can ask for them.
			partitions[i].Demand = Demand{}
		}
	}
	if len(queues) > 0 {
		for _, share := range queues[0].Shares {
			named(share.Partition).Demand = Demand{share.Pending, share.Reserved, share.PendingContainers, share.ReservedContainers}
		}
	}
	if c.Totals != nil {
		// These are fresher than the beans, and know only the default partition.
		demand, totals := &named(DefaultPartition).Demand, c.Totals.Demand
		demand.Pending, demand.Reserved = demand.Pending.Or(totals.Pending), demand.Reserved.Or(totals.Reserved)
		demand.PendingContainers = Either(totals.PendingContainers, demand.PendingContainers)
		demand.ReservedContainers = Either(totals.ReservedContainers, demand.ReservedContainers)
	}
	return partitions
}

// Whole adds partitions up. Hadoop's own totals cover the default partition only. A sum that might leave a partition
// out is unknown.
func (c Cluster) Whole(partitions []Partition) Partition {
	var whole Partition
	for _, p := range partitions {
		for _, tally := range [...]*float64{&p.PendingContainers, &p.ReservedContainers, &p.Pending.Memory, &p.Pending.VCores} {
			if *tally < 0 { // It has drifted.
				*tally = Unknown()
			}
		}
		whole.Containers += p.Containers
		whole.Capacity, whole.Allocated = whole.Capacity.Plus(p.Capacity), whole.Allocated.Plus(p.Allocated)
		whole.Pending, whole.Reserved = whole.Pending.Plus(p.Pending), whole.Reserved.Plus(p.Reserved)
		whole.PendingContainers += p.PendingContainers
		whole.ReservedContainers += p.ReservedContainers
	}
	if c.Nodes == nil {
		whole.Supply = unknownSupply()
	}
	if c.Nodes == nil && c.Scheduler == nil {
		whole.Demand = unknownDemand()
	}
	return whole
}
