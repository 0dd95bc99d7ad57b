// Package compare finds the differences between the queues of a scheduler file and the queues that are in force. It does no I/O.
package compare

import (
	"slices"
	"strings"

	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/yarn"
)

// Difference is one thing that a file has in another way than the queues in force. Its JSON form is public.
type Difference struct {
	Queue string `json:"queue"`
	// Partition is empty for a setting of the whole queue.
	Partition string `json:"partition,omitempty"`
	Setting   string `json:"setting"`
	// Before is the value in force, and After is the file's value. Both are written for people.
	Before string `json:"before"`
	After  string `json:"after"`
	// NamesUsers is set if the values may name users.
	NamesUsers bool `json:"-"`
}

// The setting and its values for a queue that only one side has.
const (
	existence = "queue"
	absent    = "absent"
)

// comparison collects the differences of a file.
type comparison struct {
	file *queuefile.File
	// isLive is set if the queues in force are those of a ResourceManager, which shows only some settings, and rounds some.
	isLive bool
	// onlyProof is set if a difference must prove that Hadoop has not loaded the file.
	onlyProof bool
	// old has the queues in force by their paths, and hasChildren has those of them that have a child.
	old         map[string]*queuefile.Queue
	hasChildren map[string]bool

	// path and partition say what is being compared.
	path, partition string
	found           []Difference
}

// WithFile returns what changes if a file replaces an earlier file: the settings, and the limits that follow from them.
func WithFile(file, earlier *queuefile.File) []Difference {
	return (&comparison{file: file}).with(earlier.Queues)
}

// WithCluster returns what changes if a file replaces the queues of a ResourceManager, as far as Hadoop shows those.
func WithCluster(file *queuefile.File, live []yarn.Queue) []Difference {
	return (&comparison{file: file, isLive: true}).with(asInFile(live))
}

// ProofOfDrift returns the differences that a ResourceManager cannot have once it has loaded the file.
// It leaves out all that depends on the cluster's size, on yarn-site.xml, or on the state of a queue before the last refresh.
func ProofOfDrift(file *queuefile.File, live []yarn.Queue) []Difference {
	return (&comparison{file: file, isLive: true, onlyProof: true}).with(asInFile(live))
}

func asInFile(live []yarn.Queue) []queuefile.Queue {
	queues := make([]queuefile.Queue, len(live))
	for i := range live {
		queues[i].Queue = live[i]
	}
	return queues
}

func (c *comparison) with(inForce []queuefile.Queue) []Difference {
	c.old = make(map[string]*queuefile.Queue, len(inForce))
	c.hasChildren = map[string]bool{}
	for i := range inForce {
		c.old[inForce[i].Path] = &inForce[i]
		c.hasChildren[yarn.ParentQueue(inForce[i].Path)] = true
	}
	reservable := reservableQueues(c.file.Queues)
	isOfReservation := func(path string) bool {
		return c.isLive && slices.ContainsFunc(reservable, func(prefix string) bool { return strings.HasPrefix(path, prefix) })
	}
	isListed := make(map[string]bool, len(c.file.Queues))
	for i := range c.file.Queues {
		queue := &c.file.Queues[i]
		isListed[queue.Path] = true
		c.path = queue.Path
		switch old := c.old[queue.Path]; {
		case isOfReservation(queue.Path):
		case c.onlyProof && c.file.Rules.Fair && queue.Line == 0 && queue.Path != "root":
			// Hadoop adds this queue by itself at a start. A reload leaves it as an earlier file has made it.
		case old != nil:
			c.compareQueue(old, queue)
		default:
			c.add(existence, absent, kindOf(queue))
		}
	}
	for i := range inForce {
		if old := &inForce[i]; !isListed[old.Path] && !isOfReservation(old.Path) {
			c.path = old.Path
			c.compareUnlisted(old)
		}
	}
	return c.found
}

// compareUnlisted is for a queue in force that the file does not list.
func (c *comparison) compareUnlisted(old *queuefile.Queue) {
	if !c.isLive || !c.mayBeCreated(old) {
		isOnItsWayOut := old.State == "stopped" || old.State == "draining"
		if !c.onlyProof || !isOnItsWayOut {
			c.add(existence, kindOf(old), absent)
		}
		return
	}
	// A created queue may keep what its template said when it was created.
	if c.onlyProof || !old.Leaf {
		return
	}
	if created, exists := c.file.Created(old.Path); exists {
		c.compareQueue(old, &created)
	}
}

// mayBeCreated tells whether Hadoop may have created a live queue by itself. The FairScheduler does not say.
func (c *comparison) mayBeCreated(old *queuefile.Queue) bool {
	return c.file.Rules.Fair || old.IsDynamic()
}

// reservableQueues returns the start of the paths below each reservable queue. Hadoop makes and names the leaves there by itself.
// Such a queue shows only by its first leaf, which is named after it.
func reservableQueues(queues []queuefile.Queue) (prefixes []string) {
	for i := range queues {
		parent := yarn.ParentQueue(queues[i].Path)
		if strings.HasSuffix(queues[i].Path, parent[strings.LastIndexByte(parent, '.')+1:]+"-default") {
			prefixes = append(prefixes, parent+".")
		}
	}
	return prefixes
}

func kindOf(queue *queuefile.Queue) string {
	if queue.Leaf {
		return "leaf"
	}
	return "parent"
}

func (c *comparison) add(setting, before, after string) {
	c.found = append(c.found, Difference{Queue: c.path, Partition: c.partition, Setting: setting, Before: before, After: after})
}
