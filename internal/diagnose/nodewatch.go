package diagnose

import (
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

// nodeWatch remembers how each running node has changed from poll to poll.
type nodeWatch struct {
	byID map[string]*watchedNode
	// ordered has them as Hadoop listed them.
	ordered []*watchedNode
	// lastGain is the last poll at which any gained a container; heardFrom counts the polls at which any was heard.
	lastGain  time.Time
	heardFrom int
	// byPlace is built when a blacklist first needs it.
	byPlace map[string][]*watchedNode
}

type watchedNode struct {
	*yarn.Node
	// polled is when it was last read, in a list or alone, and asked the last narrow poll that asked for it.
	polled, asked time.Time
	// changed is the last poll that showed its use changed, or the node for the first time.
	changed time.Time
	// gained is the last poll that showed more containers. A reserved node gains none.
	gained time.Time
	// heard is the last poll that showed a newer health update, which only a heartbeat brings.
	heard time.Time
}

func (w *nodeWatch) observe(now time.Time, nodes *yarn.Nodes) {
	next := nodeWatch{lastGain: w.lastGain, heardFrom: w.heardFrom, byID: make(map[string]*watchedNode, len(nodes.Managers))}
	for i := range nodes.Managers {
		node := &watchedNode{Node: &nodes.Managers[i], polled: now, changed: now}
		if node.State != "running" {
			continue
		}
		if before := w.byID[node.ID]; before != nil {
			*node = before.then(now, node.Node)
		}
		if node.gained.Equal(now) {
			next.lastGain = now
		}
		if node.heard.Equal(now) {
			next.heardFrom = w.heardFrom + 1
		}
		next.byID[node.ID], next.ordered = node, append(next.ordered, node)
	}
	*w = next
}

// then gives what is known after another reading.
func (n watchedNode) then(now time.Time, read *yarn.Node) watchedNode {
	if read.Containers > n.Containers {
		n.gained = now
	}
	if read.LastHealthUpdate > n.LastHealthUpdate {
		n.heard = now
	}
	if read.Containers != n.Containers || read.Allocated.Memory != n.Allocated.Memory {
		n.changed = now
	}
	n.Node, n.polled = read, now
	return n
}

// at returns the nodes that blacklist entries stand for, by id.
func (w *nodeWatch) at(places []string) map[string]*watchedNode {
	if len(places) == 0 {
		return nil
	}
	if w.byPlace == nil {
		w.byPlace = map[string][]*watchedNode{}
		for _, node := range w.byID {
			for _, place := range node.Places() {
				w.byPlace[place] = append(w.byPlace[place], node)
			}
		}
	}
	found := map[string]*watchedNode{}
	for _, place := range places {
		for _, node := range w.byPlace[place] {
			found[node.ID] = node
		}
	}
	return found
}

func (n *watchedNode) isAt(place string) bool {
	places := n.Places()
	return slices.Contains(places[:], place)
}

// hasRoom tells whether a container would fit now.
func (n *watchedNode) hasRoom(size yarn.Resources) bool {
	for name, amount := range size.Custom {
		if n.Free.Custom[name] < amount {
			return false
		}
	}
	// Vcores are overcommitted only where the scheduler goes by memory alone.
	lacksVCores := n.Free.VCores >= 0 && n.Free.VCores < size.VCores
	return n.Free.Memory >= size.Memory && !lacksVCores
}
