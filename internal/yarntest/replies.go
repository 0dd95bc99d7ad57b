package yarntest

import (
	"cmp"
	"encoding/json"
	"io"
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
		reply = object{"beans": []object{{"name": "Hadoop:service=ResourceManager,name=QueueMetrics,q0=root,q1=default",
			"ReservedMB": reserved}}}
	case path == "/jmx":
		reply = object{"beans": m.beans(r.URL.Query().Get("qry"))}
	case path == "/conf":
		reply = object{"property": object{"key": r.URL.Query().Get("name"), "value": "false"}}
	case path == "/stacks":
		_, _ = io.WriteString(w, m.threads())
		return
	case path == "/get-node-labels":
		reply = object{}
	case m.Standby:
		http.Redirect(w, r, "http://elsewhere.invalid/", http.StatusTemporaryRedirect)
		return
	case path == "/metrics":
		reply = object{"clusterMetrics": m.totals()}
	case path == "/scheduler":
		reply = object{"scheduler": object{"schedulerInfo": m.scheduler()}}
	case path == "/nodes":
		reply = object{"nodes": object{"node": inStates(r, m.nodes())}}
	case strings.HasPrefix(path, "/nodes/"):
		reply = object{"node": m.node(slices.IndexFunc(m.Nodes, func(n *Node) bool { return "/nodes/"+n.Host+":8041" == path }))}
	case path == "/apps":
		reply = object{"apps": object{"app": inStates(r, m.apps())}}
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
			attempt := object{
				"id": 1, "containerId": "container_1_0001_01_000001", "blacklistedNodes": strings.Join(m.Apps[i].Blacklist, ", "),
			}
			reply = object{"appAttempts": object{"appAttempt": []object{attempt}}}
		}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

func inStates(r *http.Request, list []object) []object {
	states := r.URL.Query().Get("states")
	return slices.DeleteFunc(list, func(o object) bool {
		state, _ := o["state"].(string)
		return states != "" && !slices.Contains(strings.Split(states, ","), state)
	})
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
		"AggregateNodeLocalContainersAllocated": 0, "AggregateRackLocalContainersAllocated": 0,
		"AggregateOffSwitchContainersAllocated": m.cached,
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
			{"name": prefix + "CapacitySchedulerMetrics", "NodeUpdateNumOps": updates,
				"CommitFailureNumOps": failures, "CommitSuccessNumOps": 0},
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
		"resources": object{"resourceUsagesByPartition": object{
			"used": memory(used + reserved), "reserved": memory(reserved), "amLimit": memory(capacity),
		}},
	}
	return object{"type": "capacityScheduler", "queueName": "root", "capacities": capacities, "queues": object{"queue": []object{leaf}}}
}

func (m *Manager) totals() object {
	reserved, states := 0, map[string]int{}
	for _, n := range m.Nodes {
		if states[n.State]++; n.ReservedBy != nil {
			reserved++
		}
	}
	accepted := len(slices.DeleteFunc(slices.Clone(m.Apps), func(a *App) bool { return a.Accepted.IsZero() }))
	pending := len(slices.DeleteFunc(slices.Clone(m.Apps), func(a *App) bool { return a.Pending == 0 }))
	totals := object{
		"appsSubmitted": len(m.Apps), "appsRunning": len(m.Apps) - accepted, "appsPending": accepted, "activeNodes": states[""],
		"unhealthyNodes": states["UNHEALTHY"], "lostNodes": states["LOST"], "containersReserved": reserved, "containersPending": pending,
	}
	if second := m.worked().Truncate(time.Second).Seconds(); m.AssignmentGauge {
		totals["containerAssignedPerSecond"] = int(m.PerSecond*second) - int(m.PerSecond*max(0, second-1))
	}
	return totals
}

func (m *Manager) nodes() []object {
	nodes := []object{}
	for i := range m.Nodes {
		nodes = append(nodes, m.node(i))
	}
	return nodes
}

func (m *Manager) node(i int) object {
	n := m.Nodes[i]
	if !n.Silent && !n.Unchecked {
		n.beats = m.beats(i, time.Since(m.StartedOn))
	}
	node := object{
		"lastHealthUpdate": 1 + n.beats,
		"id":               n.Host + ":8041", "nodeHostName": n.Host, "rack": n.Rack,
		"state": cmp.Or(n.State, "RUNNING"), "nodeLabels": []string{n.Label}, "numContainers": n.Containers,
		"usedMemoryMB": n.Used, "availMemoryMB": n.Memory - n.Used,
		"usedVirtualCores": n.Containers, "availableVirtualCores": 64 - n.Containers,
	}
	if n.State != "" {
		node["lastHealthUpdate"] = time.Now().UnixMilli()
	}
	if n.Pulses {
		if !n.Silent {
			n.use = 1000 + int(time.Since(m.StartedOn)/(3*time.Second))
		}
		node["resourceUtilization"] = object{"nodePhysicalMemoryMB": n.use}
	}
	return node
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
	if !a.Accepted.IsZero() {
		app["state"], app["diagnostics"], app["memorySeconds"] = "ACCEPTED", "Application is Activated", 0
		app["startedTime"], app["elapsedTime"] = a.Accepted.UnixMilli(), time.Since(a.Accepted).Milliseconds()
	}
	if a.Masked {
		app["startedTime"], app["elapsedTime"] = 0, 0
	}
	return app
}

// activities returns the previous recording and asks for another, which the next heartbeat makes.
func (m *Manager) activities(id string) object {
	if id == "" {
		return m.anyActivities()
	}
	i := slices.IndexFunc(m.Nodes, func(n *Node) bool { return n.Host+":8041" == id })
	if i < 0 {
		return object{"nodeId": id, "diagnostic": "Cannot find node manager with given node id"}
	}
	n := m.Nodes[i]
	beat := n.armed.Add(time.Second)
	if !n.armed.IsZero() && time.Now().After(beat) && !n.Silent && !m.NoActivities && !m.ThreadsEnded {
		n.recorded["timestamp"] = beat.UnixMilli()
		previous := n.recorded
		n.armed, n.recorded = time.Now(), m.visit(n, id)
		return previous
	}
	n.armed, n.recorded = time.Now(), m.visit(n, id)
	return object{"nodeId": id, "diagnostic": "waiting for display"}
}

func (m *Manager) anyActivities() object {
	if m.ThreadsEnded || !m.FrozenAt.IsZero() || !slices.ContainsFunc(m.Nodes, func(n *Node) bool { return !n.Silent }) {
		return object{"diagnostic": "waiting for next allocation"}
	}
	return object{"nodeId": "any", "timestamp": time.Now().Add(-time.Since(m.StartedOn) % m.Heartbeat).UnixMilli()}
}

func (m *Manager) threads() string {
	if m.ThreadsEnded {
		return "Process Thread Dump: " + time.Now().String() +
			"\nThread 9 (Thread-9):\n    CapacityScheduler$ResourceCommitterService.run(X)\n"
	}
	return "Process Thread Dump: \n"
}

func (m *Manager) visit(n *Node, id string) object {
	allocation := object{"finalAllocationState": "SKIPPED", "root": object{"name": "root", "diagnostic": "Node is blacklisted"}}
	if a := n.ReservedBy; a != nil && a.Blacklists(n) {
		allocation = object{
			"finalAllocationState": "DEFAULT", "root": object{"name": a.ID, "children": []object{{"diagnostic": "Node is blacklisted"}}},
		}
	} else if a != nil {
		allocation = object{"finalAllocationState": "RESERVED", "root": object{"name": "root.default", "allocationState": "RE_RESERVED"}}
	}
	if !m.RejectingSince.IsZero() {
		allocation = object{"finalAllocationState": "ALLOCATED", "updatedContainerId": "container_1_9999_01_000002"}
	}
	return object{"nodeId": id, "allocations": []object{allocation}}
}
