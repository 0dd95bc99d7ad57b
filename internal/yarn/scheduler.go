package yarn

import (
	"cmp"
	"strings"
)

// The kinds of scheduler.
const (
	CapacityScheduler = "capacity"
	FairScheduler     = "fair"
	FIFOScheduler     = "fifo"
)

// Scheduler is the tree of queues.
type Scheduler struct {
	Kind string
	// Queues has parents before their children.
	Queues []Queue
	// LastReservedNode is the id of the node with the newest reservation, where the scheduler keeps it.
	LastReservedNode string
}

// Queue is one queue. A parent's figures include its children's.
type Queue struct {
	// Path is the full name, from root.
	Path string
	// Parent is empty for root.
	Parent string
	Leaf   bool
	Usages []Usage
}

// SchedulerEndpoint asks for the tree of queues.
func SchedulerEndpoint() Endpoint[*Scheduler] {
	return Endpoint[*Scheduler]{rest + "/scheduler", decodeScheduler}
}

func decodeScheduler(reply object) (*Scheduler, error) {
	o := reply.unwrap("scheduler").unwrap("schedulerInfo")
	kind := cmp.Or(o.text("type"), o.text("@xsi.type"))
	s := &Scheduler{Kind: strings.TrimSuffix(kind, "Scheduler")}
	switch s.Kind {
	case CapacityScheduler:
		s.addCapacityQueue(o, "")
		s.LastReservedNode = lastReservedNode(o.object("health"))
	case FairScheduler:
		s.addFairQueue(o.object("rootQueue"), "")
	case FIFOScheduler:
		s.Queues = []Queue{{Path: "root", Leaf: true}}
	case "":
		return nil, unexpected("schedulerInfo")
	default:
		return nil, failure(BadReply, "the scheduler %.80q is not one of Capacity, Fair and FIFO", kind)
	}
	return s, nil
}

// queuePath joins names. Some releases give a queue's own name, others its whole path.
func queuePath(parent, name string) string {
	if parent == "" {
		return "root"
	}
	return parent + "." + strings.TrimPrefix(name, parent+".")
}

func (s *Scheduler) addCapacityQueue(o object, parent string) {
	path := queuePath(parent, o.text("queueName"))
	// A parent of auto-created queues can be childless.
	leaf := o.has("numActiveApplications") || cmp.Or(o.text("type"), o.text("@xsi.type")) == "capacitySchedulerLeafQueueInfo"
	s.Queues = append(s.Queues, Queue{Path: path, Parent: parent, Leaf: leaf, Usages: o.usages("resources")})
	for child := range o.object("queues").objects("queue") {
		s.addCapacityQueue(child, path)
	}
}

func (s *Scheduler) addFairQueue(o object, parent string) {
	path := queuePath(parent, o.text("queueName"))
	s.Queues = append(s.Queues, Queue{Path: path, Parent: parent, Leaf: o.has("numActiveApps")})
	for child := range o.objects("childQueues") {
		if child.has("queueName") { // Before 2.8 the list has no wrapper.
			s.addFairQueue(child, path)
		}
		for wrapped := range child.objects("queue") {
			s.addFairQueue(wrapped, path)
		}
	}
}

func lastReservedNode(health object) string {
	for operation := range health.objects("operationsInfo") {
		if operation.text("operation") == "last-reservation" {
			return operation.text("nodeId")
		}
		for entry := range operation.objects("entry") { // Before 3.2.
			if entry.text("key") == "last-reservation" {
				return entry.object("value").text("nodeId")
			}
		}
	}
	return ""
}
