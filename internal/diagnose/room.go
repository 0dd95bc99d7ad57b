package diagnose

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

// layout is one poll's queues and nodes, indexed for explaining many applications.
type layout struct {
	fair, memoryOnly bool
	queues           map[string]*yarn.Queue
	partitions       map[string]yarn.Partition
	nodes            *nodeWatch
	// handled counts the heartbeats of running nodes that the scheduler has handled. It is empty if others may be among them.
	handled signal
	// stuck has the nodes that a stuck reservation blocks, by id, and stuckHolders the applications.
	stuck        map[string]*suspect
	stuckHolders map[string]*suspect
	// started counts the applications that have containers, in each queue and below it.
	started map[string]float64
	rooms   map[string]*room
}

func (d *Doctor) newLayout() *layout {
	l := &layout{
		fair: d.cluster.Scheduler.Kind == yarn.FairScheduler, memoryOnly: d.cluster.Scheduler.MemoryOnly, nodes: &d.nodes,
		queues: map[string]*yarn.Queue{}, partitions: map[string]yarn.Partition{}, started: map[string]float64{}, rooms: map[string]*room{},
		stuck: map[string]*suspect{}, stuckHolders: map[string]*suspect{},
	}
	if totals := d.cluster.Totals; totals != nil && !(totals.Nodes["decommissioning"] > 0) {
		l.handled = d.nodeUpdates
	}
	queues, pathOf := d.filledQueues(), d.cluster.QueuePaths()
	for i := range queues {
		l.queues[queues[i].Path] = &queues[i]
	}
	for _, partition := range d.cluster.Partitions(queues) {
		l.partitions[partition.Name] = partition
	}
	for _, app := range d.cluster.Applications.List {
		for queue := pathOf(app.Queue); queue != "" && (app.State == "running" || app.Allocated.Any() || app.Launch == yarn.Activated); queue = yarn.ParentQueue(queue) {
			l.started[queue]++
		}
	}
	for _, h := range d.holders {
		for id, s := range h.suspects {
			if s.verdict == stuck {
				l.stuck[id], l.stuckHolders[h.app.ID] = s, s
			}
		}
	}
	return l
}

// filledQueues saves working them out again after each follow-up request.
func (d *Doctor) filledQueues() []yarn.Queue {
	if d.queues == nil {
		d.queues = d.cluster.Queues()
	}
	return d.queues
}

// lineage gives a queue and its ancestors.
func (l *layout) lineage(path string) (queues []*yarn.Queue) {
	for ; l.queues[path] != nil; path = yarn.ParentQueue(path) {
		queues = append(queues, l.queues[path])
	}
	return queues
}

// resource is one kind of resource.
type resource struct {
	name string
	of   func(yarn.Resources) float64
}

func (r resource) text(amount yarn.Resources) string {
	if r.name == "memory" {
		return yarn.Bytes(r.of(amount))
	}
	return fmt.Sprintf("%.4g %s", r.of(amount), r.name)
}

// counted lists the kinds of resource that the scheduler counts and that an amount has.
func (l *layout) counted(amount yarn.Resources) []resource {
	kinds := []resource{{"memory", func(r yarn.Resources) float64 { return r.Memory }}}
	if l.memoryOnly {
		return kinds
	}
	kinds = append(kinds, resource{"vcores", func(r yarn.Resources) float64 { return r.VCores }})
	for _, name := range slices.Sorted(maps.Keys(amount.Custom)) {
		if amount.Custom[name] > 0 {
			kinds = append(kinds, resource{name, func(r yarn.Resources) float64 { return r.Custom[name] }})
		}
	}
	return kinds
}

// lacks returns a kind of resource of which there is known to be too little.
func lacks(kinds []resource, have, want yarn.Resources) (resource, bool) {
	for _, kind := range kinds {
		if kind.of(want) > kind.of(have) {
			return kind, true
		}
	}
	return resource{}, false
}

// room is the running nodes of a partition that could take a container of one size.
type room struct {
	all int
	// large would fit it when empty; free have room now.
	large, free []*watchedNode
}

func (l *layout) room(partition string, size yarn.Resources) *room {
	key := partition + "\xff" + fmt.Sprint(size)
	if l.rooms[key] == nil {
		r, kinds := &room{}, l.counted(size)
		for _, node := range l.nodes.ordered {
			if !l.fair && node.Partition != partition {
				continue
			}
			r.all++
			if _, small := lacks(kinds, node.Capacity, size); !small {
				r.large = append(r.large, node)
			}
			if _, full := lacks(kinds, node.Free, size); !full {
				r.free = append(r.free, node)
			}
		}
		l.rooms[key] = r
	}
	return l.rooms[key]
}

// without leaves out the nodes that are keys of a map. It copies nothing if that is empty.
func without[T any](nodes []*watchedNode, excluded map[string]T) []*watchedNode {
	if len(excluded) == 0 {
		return nodes
	}
	return slices.DeleteFunc(slices.Clone(nodes), func(node *watchedNode) bool { _, out := excluded[node.ID]; return out })
}

// heardFrom counts the nodes that have shown a sign of life since a time. A dead node is listed for ten minutes more.
func heardFrom(nodes []*watchedNode, since time.Time) (alive int) {
	for _, node := range nodes {
		if node.heard.After(since) {
			alive++
		}
	}
	return alive
}

// taken is what counts against a queue's maximum.
func (l *layout) taken(share *yarn.Share) yarn.Resources {
	if l.fair {
		return share.Used
	}
	return share.Used.Plus(share.Reserved.Or(yarn.Resources{}))
}

func hostsOf(nodes []*watchedNode) []string {
	var hosts []string
	for _, node := range nodes {
		hosts = append(hosts, node.Host)
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// few writes the beginning of a list.
func few(names []string) string {
	const shown = 5
	text := fmt.Sprint(names[:min(len(names), shown)])
	if text = text[1 : len(text)-1]; len(names) > shown {
		return fmt.Sprintf("%s and %d more", text, len(names)-shown)
	}
	return text
}
