package yarn

import (
	"slices"
	"strings"
	"unique"
)

const (
	jmx        = "/jmx?qry="
	beanPrefix = "Hadoop:service=ResourceManager,name="
)

// Bean is the numeric attributes of one JMX bean, as Hadoop names and scales them.
type Bean map[string]float64

// Get returns an attribute, or Unknown.
func (b Bean) Get(attribute string) float64 {
	if value, ok := b[attribute]; ok {
		return value
	}
	return Unknown()
}

// decodeBeans calls visit with the name, less beanPrefix, of each bean in a reply.
func decodeBeans(reply object, visit func(name string, bean object)) error {
	if !reply.has("beans") {
		return unexpected("beans")
	}
	for bean := range reply.objects("beans") {
		visit(strings.TrimPrefix(bean.text("name"), beanPrefix), bean)
	}
	return nil
}

func (o object) bean() Bean {
	bean := make(Bean, len(o))
	for _, m := range o {
		if value := number(m.raw); Known(value) && !strings.HasPrefix(m.key, "tag.") {
			bean[unique.Make(strings.ToValidUTF8(m.key, "\uFFFD")).Value()] = value
		}
	}
	return bean
}

// AssignedEndpoint asks how many containers have been assigned since the ResourceManager became active.
func AssignedEndpoint() Endpoint[float64] {
	return Endpoint[float64]{jmx + beanPrefix + "QueueMetrics,q0=root", func(reply object) (float64, error) {
		assigned := Unknown()
		err := decodeBeans(reply, func(name string, o object) {
			if name != "QueueMetrics,q0=root" {
				return
			}
			// The aggregate counter misses labelled nodes, and counts moved and recovered containers again.
			assigned = Either(
				o.number("AggregateNodeLocalContainersAllocated")+o.number("AggregateRackLocalContainersAllocated")+o.number("AggregateOffSwitchContainersAllocated"),
				o.number("AggregateContainersAllocated"))
		})
		if err == nil && (!Known(assigned) || assigned < 0) {
			err = failure(BadReply, "/jmx has no container counter for the root queue: the ResourceManager may be changing state")
		}
		return assigned, err
	}}
}

// QueueBeans holds each queue's bean by the queue's path. A deleted queue's bean stays until the next failover.
type QueueBeans struct{ ByQueue map[string]Bean }

// QueueBeansEndpoint asks for every queue's bean.
func QueueBeansEndpoint() Endpoint[*QueueBeans] {
	return Endpoint[*QueueBeans]{jmx + beanPrefix + "QueueMetrics,*", func(reply object) (*QueueBeans, error) {
		beans := &QueueBeans{ByQueue: map[string]Bean{}}
		return beans, decodeBeans(reply, func(name string, o object) {
			if keys, ok := strings.CutPrefix(name, "QueueMetrics,"); ok && !strings.Contains(keys, ",user=") {
				beans.ByQueue[beanQueue(keys, o)] = o.bean()
			}
		})
	}}
}

// beanQueue gives the path of the queue whose bean has the keys "q0=root,q1=a".
func beanQueue(keys string, bean object) string {
	if path := bean.text("tag.Queue"); path != "" {
		return path
	}
	var names []string
	for key := range strings.SplitSeq(keys, ",") {
		_, name, _ := strings.Cut(key, "=")
		names = append(names, name)
	}
	return strings.Join(slices.DeleteFunc(names, func(name string) bool { return name == "" }), ".")
}

// PartitionBeans holds each partition's bean. There are none before 2.10.1, 3.2.2 and 3.3.1, nor for a partition never used.
type PartitionBeans struct{ ByPartition map[string]Bean }

// PartitionBeansEndpoint asks for every partition's bean.
func PartitionBeansEndpoint() Endpoint[*PartitionBeans] {
	return Endpoint[*PartitionBeans]{jmx + beanPrefix + "PartitionQueueMetrics,partition=*", func(reply object) (*PartitionBeans, error) {
		beans := &PartitionBeans{ByPartition: map[string]Bean{}}
		return beans, decodeBeans(reply, func(name string, o object) {
			if label, ok := strings.CutPrefix(name, "PartitionQueueMetrics,partition="); ok && !strings.Contains(label, ",") {
				beans.ByPartition[partitionName(label)] = o.bean()
			}
		})
	}}
}
