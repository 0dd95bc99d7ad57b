package yarn

import (
	"cmp"
	"strings"
)

// fifoQueue is the name of the FIFO scheduler's one bean, which has no root above it.
const fifoQueue = "default"

var errNoRootBean = failure(BadReply, "/jmx has no container counter for the root queue: the ResourceManager may be changing state")

// LacksRootBean tells whether AssignedEndpoint found no bean of the name that it tried.
func LacksRootBean(err *Error) bool { return err != nil && *err == *errNoRootBean }

// AssignedEndpoint asks how many containers have been assigned since the ResourceManager became active.
func AssignedEndpoint(fifo bool) Endpoint[float64] {
	root := "QueueMetrics,q0=root"
	if fifo {
		root = "QueueMetrics,q0=" + fifoQueue
	}
	return Endpoint[float64]{Path: jmx(beanPrefix + root), decode: func(reply object) (float64, error) {
		assigned := Unknown()
		err := decodeBeans(reply, func(name string, o object) {
			if name != root {
				return
			}
			// The aggregate counter misses labelled nodes, and counts moved and recovered containers again.
			assigned = Either(
				o.number("AggregateNodeLocalContainersAllocated")+o.number("AggregateRackLocalContainersAllocated")+
					o.number("AggregateOffSwitchContainersAllocated"),
				o.number("AggregateContainersAllocated"))
		})
		if err == nil && !(assigned >= 0) {
			err = errNoRootBean
		}
		return assigned, err
	}}
}

// QueueBeans holds queues' beans. Those of a deleted queue, and of a user who has left, stay until the next failover.
type QueueBeans struct {
	queues map[queueKey]Bean
	// users is by queue. It leaves out those without applications.
	users map[string][]User
}

type queueKey struct{ path, partition string }

func (b *QueueBeans) bean(path, partition string) Bean {
	if b == nil {
		return nil
	}
	return b.queues[queueKey{path, partition}]
}

// QueueBeansEndpoint asks for every queue's bean. Its resources and container gauges cover the default partition only.
func QueueBeansEndpoint() Endpoint[*QueueBeans] {
	return jmxEndpoint(jmx(beanPrefix+"QueueMetrics,*"), beginQueueBeans)
}

// PartitionBeansEndpoint asks for the queues' beans in labelled partitions. There are none before 2.10.1, 3.2.2 and
// 3.3.1, nor before a queue first uses the partition.
func PartitionBeansEndpoint() Endpoint[*QueueBeans] {
	return jmxEndpoint(jmx(beanPrefix+"PartitionQueueMetrics,partition=?*,q0=root,*"), beginQueueBeans)
}

func beginQueueBeans() (*QueueBeans, func(string, object)) {
	beans := &QueueBeans{queues: map[queueKey]Bean{}, users: map[string][]User{}}
	return beans, func(name string, o object) {
		key, user := parseQueueBeanName(name)
		paths := []string{key.path}
		if key.path == fifoQueue {
			paths = []string{"root", "root." + fifoQueue}
		}
		for _, path := range paths {
			switch {
			case path == "":
			case user == "":
				beans.queues[queueKey{path, key.partition}] = queueBean(o)
			case key.partition == DefaultPartition && o.number("AppsRunning")+o.number("AppsPending") > 0:
				beans.users[path] = append(beans.users[path], decodeUserBean(cmp.Or(o.text("tag.User"), user), o.bean()))
			}
		}
	}
}

// queueBean keeps only the attributes that are read, which are about half.
func queueBean(o object) Bean {
	used := make(object, 0, 64)
	for _, m := range o {
		for _, prefix := range [...]string{"Aggregate", "App", "Allocated", "Pending", "Reserved", "running_", "ActiveUsers"} {
			if strings.HasPrefix(m.key, prefix) {
				used = append(used, m)
			}
		}
	}
	return used.bean()
}

// parseQueueBeanName reads "PartitionQueueMetrics,partition=gpu,q0=root,q1=a,user=bob". It gives no path for other beans.
func parseQueueBeanName(name string) (key queueKey, user string) {
	name, user, _ = strings.Cut(name, ",user=")
	kind, keys, _ := strings.Cut(name, ",")
	key.partition = DefaultPartition
	var path []string
	for pair := range strings.SplitSeq(keys, ",") {
		if k, value, _ := strings.Cut(pair, "="); k == "partition" {
			key.partition = partitionName(value)
		} else {
			path = append(path, value)
		}
	}
	// The default partition's own beans repeat the plain ones.
	if kind == "QueueMetrics" || kind == "PartitionQueueMetrics" && key.partition != DefaultPartition {
		key.path = strings.Join(path, ".")
	}
	return key, user
}

func decodeUserBean(name string, bean Bean) User {
	usage := newUsage(DefaultPartition)
	usage.Used = bean.resources("Allocated")
	return User{
		Name: name, Limit: UnknownResources(), Usages: []Usage{usage},
		ActiveApplications: bean.Get("AppsRunning"), InactiveApplications: bean.Get("AppsPending"),
	}
}
