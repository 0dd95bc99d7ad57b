package snapshot

// The collectors: the parts of the page that can be switched on and off.
const (
	Assignments    = "assignments"
	Cluster        = "cluster"
	Findings       = "findings"
	Queues         = "queues"
	Partitions     = "partitions"
	Resources      = "resources"
	Users          = "users"
	Nodes          = "nodes"
	Applications   = "applications"
	PerApplication = "per-application"
	Usage          = "usage"
	Scheduler      = "scheduler"
	Daemon         = "daemon"
)

// Collector describes one of them.
type Collector struct {
	Name, Help string
	OptIn      bool
	// Limit is the default cap on its entities, where the cluster decides their number.
	Limit int
}

// Collectors lists them all.
func Collectors() []Collector {
	return []Collector{
		{Name: Assignments, Help: "the count and rate of assigned containers"},
		{Name: Cluster, Help: "the totals of the cluster"},
		{Name: Findings, Help: "the detectors of faults in scheduling and on nodes", Limit: 500},
		{Name: Queues, Help: "each queue", Limit: 10_000},
		{Name: Partitions, Help: "each partition, and queues and users in labelled ones", Limit: 1000},
		{Name: Resources, Help: "custom resources, such as GPUs"},
		{Name: Users, Help: "each user in each queue", Limit: 5000},
		{Name: Nodes, Help: "each node", Limit: 20_000},
		{Name: Applications, Help: "applications by queue, state and type", Limit: 5000},
		{Name: PerApplication, Help: "the largest applications, one by one", OptIn: true, Limit: 100},
		{Name: Usage, Help: "use and waiting over time, by queue and user", Limit: 5000},
		{Name: Scheduler, Help: "the scheduler's operations and events"},
		{Name: Daemon, Help: "each ResourceManager's heap, threads and RPC"},
	}
}

// Selection is what the user chose, by collector. What it leaves out has its default.
type Selection struct {
	Enabled map[string]bool
	Limits  map[string]int
}

func collector(name string) Collector {
	for _, c := range Collectors() {
		if c.Name == name {
			return c
		}
	}
	return Collector{}
}

// IsCollector tells whether there is a collector of that name.
func IsCollector(name string) bool { return collector(name).Name != "" }

// Any tells whether any of the collectors is on.
func (s Selection) Any(names ...string) bool {
	for _, name := range names {
		if on, chosen := s.Enabled[name]; on || !chosen && !collector(name).OptIn {
			return true
		}
	}
	return false
}

// Limit gives the cap on a collector's entities, or 0 for none.
func (s Selection) Limit(name string) int {
	if limit := s.Limits[name]; limit > 0 {
		return limit
	}
	return collector(name).Limit
}
