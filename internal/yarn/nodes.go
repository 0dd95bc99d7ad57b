package yarn

import (
	"cmp"
	"slices"
	"strings"
)

// Node is one NodeManager's registration or, in Nodes.Hosts, all of one host's.
type Node struct {
	// ID is host:port, as Hadoop spells it.
	ID string
	// Host is in lower case.
	Host      string
	Rack      string
	Partition string
	// State is one of NodeStates.
	State               string
	Containers          float64
	Capacity, Allocated Resources
	// Free takes no account of a reservation on the node.
	Free                  Resources
	LastHealthUpdate      float64
	Version, HealthReport string
	// HostUse and ContainerUse are what is really used. Their VCores are cores kept busy.
	HostUse, ContainerUse                     Resources
	RunningOpportunistic, QueuedOpportunistic float64
}

// NodeStates lists the values of Node.State: the living ones first, the most useful first among them.
func NodeStates() []string {
	return []string{"running", "decommissioning", "unhealthy", "new", "lost", "rebooted", "shutdown", "decommissioned"}
}

// Alive tells whether the ResourceManager believes that the NodeManager runs.
func (n Node) Alive() bool { return n.Schedulable() || n.State == "unhealthy" || n.State == "new" }

// Schedulable tells whether the node counts towards the cluster's capacity.
func (n Node) Schedulable() bool { return n.State == "running" || n.State == "decommissioning" }

// Nodes is the list of nodes, seen in two ways.
type Nodes struct {
	// Managers has each registration. A host that restarted on another port has several.
	Managers []Node
	// Hosts has each host once: its living registrations summed, else its latest dead one.
	Hosts []Node
}

// NodesEndpoint asks for the nodes in every state.
func NodesEndpoint() Endpoint[*Nodes] { return Endpoint[*Nodes]{rest + "/nodes", decodeNodes} }

func decodeNodes(reply object) (*Nodes, error) {
	list, err := reply.collection("nodes", "node")
	if err != nil {
		return nil, err
	}
	length := list.length("node")
	nodes := &Nodes{make([]Node, 0, length), make([]Node, 0, length)}
	listed, hosts := make(map[[2]string]bool, length), make(map[string]int, length)
	for o := range list.records("node") {
		node := decodeNode(o)
		key := [2]string{node.ID, node.State}
		if node.Host == "" || listed[key] {
			continue
		}
		listed[key] = true
		nodes.Managers = append(nodes.Managers, node)
		if i, seen := hosts[node.Host]; seen {
			nodes.Hosts[i] = mergeNodes(nodes.Hosts[i], node)
		} else {
			hosts[node.Host] = len(nodes.Hosts)
			nodes.Hosts = append(nodes.Hosts, node)
		}
	}
	return nodes, nil
}

func decodeNode(o object) Node {
	id, host := o.text("id"), o.text("nodeHostName")
	node := Node{
		ID:               cmp.Or(id, host),
		Host:             strings.ToLower(cmp.Or(host, id[:max(0, strings.LastIndexByte(id, ':'))])),
		Rack:             o.text("rack"),
		Partition:        DefaultPartition,
		State:            strings.ToLower(o.text("state")),
		Containers:       o.number("numContainers"),
		Allocated:        o.resources("usedResource").Or(o.amounts("usedMemoryMB", "usedVirtualCores")),
		Free:             o.resources("availableResource").Or(o.amounts("availMemoryMB", "availableVirtualCores")),
		Capacity:         o.resources("totalResource"),
		LastHealthUpdate: o.timestamp("lastHealthUpdate"),
		Version:          o.text("version"),
		HealthReport:     o.text("healthReport"),

		RunningOpportunistic: o.number("numRunningOpportContainers"),
		QueuedOpportunistic:  o.number("numQueuedContainers"),
	}
	var use object
	if node.Alive() { // A dead node keeps its last report.
		use = o.object("resourceUtilization")
	}
	node.HostUse, node.ContainerUse = use.amounts("nodePhysicalMemoryMB", "nodeCPUUsage"), use.amounts("aggregatedContainersPhysicalMemoryMB", "containersCPUUsage")
	for label := range o.elements("nodeLabels") {
		node.Partition = partitionName(text(label.raw))
	}
	if node.Schedulable() {
		// Memory-only scheduling overcommits vcores, and one too many looks like the sentinel.
		if strings.Trim(o.raw("availableVirtualCores"), `"`) == "-1" {
			node.Free.VCores = -1
		}
		node.Capacity = node.Capacity.Or(node.Allocated.Plus(node.Free))
	}
	return node
}

func mergeNodes(a, b Node) Node {
	if !a.Alive() && (b.Alive() || b.LastHealthUpdate > a.LastHealthUpdate) {
		return b
	}
	if !b.Alive() {
		return a
	}
	states := NodeStates()
	if cmp.Or(slices.Index(states, b.State)-slices.Index(states, a.State), cmp.Compare(a.LastHealthUpdate, b.LastHealthUpdate)) < 0 {
		a, b = b, a
	}
	if b.Schedulable() {
		a.Containers += b.Containers
		a.Capacity = a.Capacity.Plus(b.Capacity)
		a.Allocated = a.Allocated.Plus(b.Allocated)
		a.Free = a.Free.Plus(b.Free)
		a.ContainerUse = a.ContainerUse.Plus(b.ContainerUse)
		a.RunningOpportunistic += b.RunningOpportunistic
		a.QueuedOpportunistic += b.QueuedOpportunistic
	}
	return a
}
