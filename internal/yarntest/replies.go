package yarntest

import (
	"cmp"
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"time"
)

type object = map[string]any

func (m *Manager) answer(w http.ResponseWriter, r *http.Request) {
	path := strings.TrimPrefix(r.URL.Path, "/ws/v1/cluster")
	var reply any
	switch {
	case path == "/info":
		state := map[bool]string{false: "ACTIVE", true: "STANDBY"}[m.Standby]
		reply = object{"clusterInfo": object{"startedOn": m.StartedOn.UnixMilli(), "haState": state, "resourceManagerVersion": "3.4.1"}}
	case path == "/jmx" && r.URL.Query().Has("get"):
		reserved := 0
		for _, partitions := range m.reservations() {
			reserved += partitions[""]
		}
		reply = object{"beans": []object{{"name": "Hadoop:service=ResourceManager,name=QueueMetrics,q0=root,q1=default", "ReservedMB": reserved}}}
	case path == "/jmx":
		reply = object{"beans": m.beans(r.URL.Query().Get("qry"))}
	case m.Standby:
		http.Redirect(w, r, "http://elsewhere.invalid/", http.StatusTemporaryRedirect)
		return
	case path == "/metrics":
		reply = object{"clusterMetrics": m.totals()}
	case path == "/scheduler":
		reply = object{"scheduler": object{"schedulerInfo": m.scheduler()}}
	case path == "/nodes":
		reply = object{"nodes": object{"node": m.nodes()}}
	case strings.HasPrefix(path, "/nodes/"):
		reply = object{"node": m.nodes()[slices.IndexFunc(m.Nodes, func(n *Node) bool { return "/nodes/"+n.Host+":8041" == path })]}
	case path == "/apps":
		reply = object{"apps": object{"app": m.apps()}}
	case path == "/scheduler/activities":
		reply = object{"activities": m.activities(r.URL.Query().Get("nodeId"))}
	default:
		id, rest, _ := strings.Cut(strings.TrimPrefix(path, "/apps/"), "/")
		i := slices.IndexFunc(m.Apps, func(a *App) bool { return a.ID == id })
		switch {
		case i < 0:
			http.NotFound(w, r)
			return
		case rest == "":
			app := m.app(m.Apps[i], m.reservations())
			app["resourceRequests"] = []object{{"resourceName": "*", "numContainers": 1, "capability": memory(m.Apps[i].Ask)}}
			reply = object{"app": app}
		default:
			attempt := object{"id": 1, "containerId": "container_1_0001_01_000001", "blacklistedNodes": strings.Join(m.Apps[i].Blacklist, ", ")}
			reply = object{"appAttempts": object{"appAttempt": []object{attempt}}}
		}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func memory(mb int) object { return object{"memory": mb, "vCores": min(mb, 1)} }

func (m *Manager) beans(query string) []object {
	if strings.HasSuffix(query, "name=*Metrics*") {
		return m.schedulerBeans()[:2]
	}
	if strings.HasSuffix(query, "name=Rpc*") {
		return m.schedulerBeans()[2:]
	}
	if !strings.Contains(query, "name=QueueMetrics") {
		return []object{}
	}
	if time.Since(m.cachedAt) > m.CachePeriod || m.cachedAt.Before(m.StartedOn) {
		m.cachedAt, m.cached = time.Now(), int(m.PerSecond*m.worked().Seconds())
	}
	if m.Standby {
		m.cached = 0
	}
	return []object{{
		"name": "Hadoop:service=ResourceManager,name=QueueMetrics,q0=root", "AggregateContainersAllocated": m.cached / 2,
		"AggregateNodeLocalContainersAllocated": 0, "AggregateRackLocalContainersAllocated": 0, "AggregateOffSwitchContainersAllocated": m.cached,
	}}
}

// worked is for how long the scheduler has handled heartbeats.
func (m *Manager) worked() time.Duration {
	return cmp.Or(m.FrozenAt, time.Now()).Sub(m.StartedOn)
}

// beats counts a node's heartbeats in the time since the start.
func (m *Manager) beats(node int, since time.Duration) int {
	return int((since + m.Heartbeat*time.Duration(node)/7) / m.Heartbeat)
}

func (m *Manager) schedulerBeans() []object {
	if time.Since(m.beansAt) > m.CachePeriod {
		heartbeats, updates, failures := 0, 0, 0
		for i, n := range m.Nodes {
			if !n.Silent {
				n.sent = m.beats(i, time.Since(m.StartedOn))
			}
			heartbeats += n.sent
			updates += min(n.sent, m.beats(i, m.worked()))
		}
		if !m.RejectingSince.IsZero() {
			failures = int(2 * time.Since(m.RejectingSince).Seconds())
		}
		const prefix = "Hadoop:service=ResourceManager,name="
		m.beansAt, m.cachedBeans = time.Now(), []object{
			{"name": prefix + "JvmMetrics", "MemHeapUsedM": time.Now().Unix(), "MemNonHeapUsedM": 1, "GcCount": 1},
			{"name": prefix + "CapacitySchedulerMetrics", "NodeUpdateNumOps": updates, "CommitFailureNumOps": failures, "CommitSuccessNumOps": 0},
			{"name": prefix + "RpcDetailedActivityForPort8031", "NodeHeartbeatNumOps": heartbeats},
		}
	}
	return m.cachedBeans
}

func (m *Manager) scheduler() object {
	var capacity, used, reserved int
	for _, n := range m.Nodes {
		if capacity, used = capacity+n.Memory, used+n.Used; n.ReservedBy != nil {
			reserved += n.ReservedBy.Ask
		}
	}
	capacities := object{"queueCapacitiesByPartition": object{"partitionName": "", "absoluteCapacity": 100, "absoluteMaxCapacity": 100}}
	leaf := object{
		"type": "capacitySchedulerLeafQueueInfo", "queueName": "default", "capacities": capacities, "userLimit": 100, "userLimitFactor": 1,
		"resources": object{"resourceUsagesByPartition": object{"used": memory(used + reserved), "reserved": memory(reserved), "amLimit": memory(capacity)}},
	}
	return object{"type": "capacityScheduler", "queueName": "root", "capacities": capacities, "queues": object{"queue": []object{leaf}}}
}

func (m *Manager) totals() object {
	reserved := 0
	for _, n := range m.Nodes {
		if n.ReservedBy != nil {
			reserved++
		}
	}
	pending := len(slices.DeleteFunc(slices.Clone(m.Apps), func(a *App) bool { return a.Pending == 0 }))
	totals := object{
		"appsSubmitted": len(m.Apps), "appsRunning": len(m.Apps), "activeNodes": len(m.Nodes), "unhealthyNodes": 0, "containersReserved": reserved, "containersPending": pending,
	}
	if second := m.worked().Truncate(time.Second).Seconds(); m.AssignmentGauge {
		totals["containerAssignedPerSecond"] = int(m.PerSecond*second) - int(m.PerSecond*max(0, second-1))
	}
	return totals
}

func (m *Manager) nodes() []object {
	nodes := []object{}
	for i, n := range m.Nodes {
		if !n.Silent && !n.Unchecked {
			n.beats = m.beats(i, time.Since(m.StartedOn))
		}
		nodes = append(nodes, object{
			"lastHealthUpdate": 1 + n.beats,
			"id":               n.Host + ":8041", "nodeHostName": n.Host, "rack": n.Rack, "state": "RUNNING", "nodeLabels": []string{n.Label}, "numContainers": n.Containers,
			"usedMemoryMB": n.Used, "availMemoryMB": n.Memory - n.Used, "usedVirtualCores": n.Containers, "availableVirtualCores": 64 - n.Containers,
		})
	}
	return nodes
}

// reservations gives the reserved memory by application and label.
func (m *Manager) reservations() map[*App]map[string]int {
	reserved := map[*App]map[string]int{}
	for _, n := range m.Nodes {
		if a := n.ReservedBy; a != nil {
			if reserved[a] == nil {
				reserved[a] = map[string]int{}
			}
			reserved[a][n.Label] += a.Ask
		}
	}
	return reserved
}

func (m *Manager) apps() []object {
	apps, reserved := []object{}, m.reservations()
	for _, a := range m.Apps {
		if !a.Hidden {
			apps = append(apps, m.app(a, reserved))
		}
	}
	return apps
}

func (m *Manager) app(a *App, reserved map[*App]map[string]int) object {
	usages := []object{{"partitionName": "", "used": memory(a.Used), "reserved": memory(reserved[a][""]), "pending": memory(a.Pending)}}
	for label, mb := range reserved[a] {
		if label != "" {
			usages = append(usages, object{"partitionName": label, "used": memory(0), "reserved": memory(mb), "pending": memory(0)})
		}
	}
	app := object{
		"id": a.ID, "user": a.User, "name": a.Name, "queue": a.Queue, "state": "RUNNING", "startedTime": m.StartedOn.UnixMilli(),
		"elapsedTime": time.Since(m.StartedOn).Milliseconds(), "resourceInfo": object{"resourceUsagesByPartition": usages},
	}
	if a.Masked {
		app["startedTime"], app["elapsedTime"] = 0, 0
	}
	return app
}

// activities returns the previous recording and asks for another, which the next heartbeat makes.
func (m *Manager) activities(id string) object {
	i := slices.IndexFunc(m.Nodes, func(n *Node) bool { return n.Host+":8041" == id })
	if i < 0 {
		return object{"nodeId": id, "diagnostic": "Cannot find node manager with given node id"}
	}
	n := m.Nodes[i]
	beat := n.armed.Add(time.Second)
	if !n.armed.IsZero() && time.Now().After(beat) && !n.Silent && !m.NoActivities {
		n.recorded["timestamp"] = beat.UnixMilli()
		previous := n.recorded
		n.armed, n.recorded = time.Now(), n.visit(id)
		return previous
	}
	n.armed, n.recorded = time.Now(), n.visit(id)
	return object{"nodeId": id, "diagnostic": "waiting for display"}
}

func (n *Node) visit(id string) object {
	allocation := object{"finalAllocationState": "SKIPPED", "root": object{"name": "root", "diagnostic": "Node is blacklisted"}}
	if a := n.ReservedBy; a != nil && a.Blacklists(n) {
		allocation = object{"finalAllocationState": "DEFAULT", "root": object{"name": a.ID, "children": []object{{"diagnostic": "Node is blacklisted"}}}}
	} else if a != nil {
		allocation = object{"finalAllocationState": "RESERVED", "root": object{"name": "root.default", "allocationState": "RE_RESERVED"}}
	}
	return object{"nodeId": id, "allocations": []object{allocation}}
}
