// Package yarntest is a stand-in ResourceManager for tests that need what no real daemon can be made to do:
// hang on cue, hold thousands of reservations, or run for a day in a moment. Its replies have the shape of 3.4's.
package yarntest

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"syscall"
	"time"
)

// Node is a node. Memory is in MB.
type Node struct {
	Host, Rack, Label string
	Memory, Used      int
	Containers        int
	// ReservedBy is the application that has reserved it.
	ReservedBy *App
	// Silent is set when it has stopped heartbeating.
	Silent bool
	// State is RUNNING unless it is set. With Pulses, its real use changes for as long as it is not Silent.
	State  string
	Pulses bool
	// Unchecked is set while it heartbeats between two health checks.
	Unchecked bool

	// sent counts its heartbeats, and beats those that had a new health time.
	sent, beats, use int
	armed            time.Time
	recorded         map[string]any
}

// App is a running application. Memory is in MB.
type App struct {
	ID, User, Name, Queue string
	Used, Ask, Pending    int
	Blacklist             []string
	Masked, Hidden        bool
	// Accepted is when it was submitted, if its AM has yet to run.
	Accepted time.Time
}

// Manager is one ResourceManager. Change it through Network.Edit once requests may come.
type Manager struct {
	Down, Standby bool
	StartedOn     time.Time
	// PerSecond is how many containers it assigns, from StartedOn.
	PerSecond float64
	// AssignmentGauge is set if REST tells that too.
	AssignmentGauge bool
	// Heartbeat is the interval of the nodes, and CachePeriod that of JMX.
	Heartbeat, CachePeriod time.Duration
	// FrozenAt is when its scheduler stopped handling heartbeats, and RejectingSince when it began to reject proposals.
	FrozenAt, RejectingSince time.Time
	Nodes                    []*Node
	Apps                     []*App
	// ThreadsEnded is set when its asynchronous scheduling threads have.
	ThreadsEnded bool
	// BulkDelay is how long the replies that grow with the cluster take.
	BulkDelay time.Duration
	// NoActivities is set when it never records a node, as with multi-node placement.
	NoActivities bool
	// Overrides answer in its place, for request URIs that contain the key.
	Overrides map[string]http.HandlerFunc

	cachedAt, beansAt time.Time
	cachedBeans       []map[string]any
	cached            int
}

// NewManager returns an active ResourceManager with an empty cluster.
func NewManager() *Manager {
	return &Manager{StartedOn: time.Now(), Heartbeat: time.Second, CachePeriod: 10 * time.Second, Overrides: map[string]http.HandlerFunc{}}
}

// AddNode adds a node in the default rack and partition.
func (m *Manager) AddNode(memory, used int) *Node {
	node := &Node{
		Host: fmt.Sprintf("n%d.test", len(m.Nodes)+1), Rack: "/default-rack", Memory: memory, Used: used, Containers: min(used, 1),
	}
	m.Nodes = append(m.Nodes, node)
	return node
}

// AddApp adds an application that wants one container of a size.
func (m *Manager) AddApp(ask int) *App {
	app := &App{ID: fmt.Sprintf("application_1_%04d", len(m.Apps)+1), User: "alice", Name: "job", Queue: "default", Used: 1024, Ask: ask}
	m.Apps = append(m.Apps, app)
	return app
}

// Blacklists tells whether the application will not use a node.
func (a *App) Blacklists(n *Node) bool {
	return slices.Contains(a.Blacklist, n.Host) || slices.Contains(a.Blacklist, n.Rack)
}

// Request is one that the Network has carried.
type Request struct {
	At        time.Time
	Host, URI string
}

// Network carries requests to Managers without sockets, so that it works in virtual time.
type Network struct {
	mutex    sync.Mutex
	managers map[string]*Manager
	requests []Request
}

// NewNetwork serves the managers as rm1:8088, rm2:8088 and so on.
func NewNetwork(managers ...*Manager) *Network {
	n := &Network{managers: map[string]*Manager{}}
	for i, m := range managers {
		n.managers[fmt.Sprintf("rm%d:8088", i+1)] = m
	}
	return n
}

// Edit runs a change between requests.
func (n *Network) Edit(change func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	change()
}

// Requests lists those whose URI contains a text.
func (n *Network) Requests(containing string) []Request {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	return slices.DeleteFunc(slices.Clone(n.requests), func(r Request) bool { return !strings.Contains(r.URI, containing) })
}

// RoundTrip answers in memory.
func (n *Network) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	if !n.serve(r.URL.Host, w, r) {
		return nil, &net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}
	}
	if err := r.Context().Err(); err != nil {
		return nil, err
	}
	return w.Result(), nil
}

// ServeHTTP answers as the first manager, for a test that needs a socket.
func (n *Network) ServeHTTP(w http.ResponseWriter, r *http.Request) { n.serve("rm1:8088", w, r) }

func (n *Network) serve(host string, w http.ResponseWriter, r *http.Request) (up bool) {
	var override http.HandlerFunc
	var delay time.Duration
	n.Edit(func() {
		n.requests = append(n.requests, Request{time.Now(), host, r.URL.RequestURI()})
		m := n.managers[host]
		if up = m != nil && !m.Down; !up {
			return
		}
		for part, handler := range m.Overrides {
			if strings.Contains(r.URL.RequestURI(), part) {
				override = handler
				return
			}
		}
		if m.answer(w, r); IsBulk(r.URL.RequestURI()) {
			delay = m.BulkDelay
		}
	})
	time.Sleep(delay) // Like Hadoop, it goes on when the client has given up.
	if override != nil {
		override(w, r)
	}
	return up
}

var bulk = regexp.MustCompile(`/(nodes|scheduler)$|/apps\?states=NEW|QueueMetrics,(partition=[^&]*)?\*$`)

// IsBulk tells whether a request is for a whole list of nodes, queues or applications.
func IsBulk(uri string) bool { return bulk.MatchString(uri) }

// Hang is an override that never answers.
func Hang(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() }

// Reply is an override with a fixed answer.
func Reply(status int, body string) http.HandlerFunc {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.WriteHeader(status)
		_, _ = w.Write([]byte(body))
	}
}
