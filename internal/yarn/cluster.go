package yarn

import (
	"maps"
	"slices"
	"strings"
)

// Cluster is the latest reply of each endpoint of the active ResourceManager: nil where there is none, or it
// has expired. Replies are never changed, so a new pointer means a new reply.
type Cluster struct {
	Totals                     *Totals
	Nodes                      *Nodes
	Scheduler                  *Scheduler
	Applications               *Applications
	QueueBeans, PartitionBeans *QueueBeans
	SchedulerBeans, FairBeans  *Beans
}

// tree lists the queues that exist. Without the scheduler's reply it goes by the beans.
func (c Cluster) tree() []Queue {
	if c.Scheduler != nil {
		return c.Scheduler.Queues
	}
	if c.QueueBeans == nil {
		return nil
	}
	paths, parents := map[string]bool{}, map[string]bool{}
	for key := range c.QueueBeans.queues {
		paths[key.path], parents[ParentQueue(key.path)] = true, true
	}
	var queues []Queue
	for _, path := range slices.Sorted(maps.Keys(paths)) {
		queue := newQueue(path)
		queue.Leaf, queue.Shares = !parents[path], []Share{newShare(DefaultPartition)}
		queues = append(queues, queue)
	}
	return queues
}

// Queues lists the queues that exist, with what the scheduler leaves out filled in from the beans and the nodes.
func (c Cluster) Queues() []Queue {
	queues, supplies := slices.Clone(c.tree()), map[string]Supply{}
	for _, partition := range c.partitionsOfNodes() {
		supplies[partition.Name] = partition.Supply
	}
	for i := range queues {
		q := &queues[i]
		q.Bean, q.Shares = c.QueueBeans.bean(q.Path, DefaultPartition), slices.Clone(q.Shares)
		if q.Leaf && len(q.Users) == 0 && c.QueueBeans != nil && (c.Scheduler == nil || c.Scheduler.Kind != CapacityScheduler) {
			q.Users = c.QueueBeans.users[q.Path]
		}
		for j := range q.Shares {
			share := &q.Shares[j]
			if share.Bean = q.Bean; share.Partition != DefaultPartition {
				share.Bean = c.PartitionBeans.bean(q.Path, share.Partition)
			}
			share.fillFromBean()
			// Before 3.1 a queue's capacities are given as ratios only.
			if supply, known := supplies[share.Partition]; known {
				share.Guaranteed = share.Guaranteed.Or(supply.Capacity.times(share.GuaranteedRatio))
				share.Max = share.Max.Or(supply.Capacity.times(share.MaxRatio))
			}
		}
	}
	return queues
}

func (s *Share) fillFromBean() {
	fill := func(amount *Resources, containers *float64, name string) {
		if !Known(amount.VCores) {
			*amount = s.Bean.resources(name).Or(*amount)
		}
		*containers = Either(*containers, s.Bean.Get(name+"Containers"))
		if !Known(*containers) && amount.Memory == 0 {
			*containers = 0 // No container is without memory.
		}
	}
	fill(&s.Used, &s.AllocatedContainers, "Allocated")
	fill(&s.Pending, &s.PendingContainers, "Pending")
	fill(&s.Reserved, &s.ReservedContainers, "Reserved")
}

// QueuePaths returns a function that gives the full path for an application's queue, or "" if it cannot tell.
// Up to 3.3, the Capacity scheduler's applications name their leaf alone.
func (c Cluster) QueuePaths() func(name string) string {
	if c.Scheduler != nil && c.Scheduler.Kind == FIFOScheduler {
		return func(string) string { return "root." + fifoQueue }
	}
	paths := map[string]string{}
	for _, queue := range c.tree() {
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
