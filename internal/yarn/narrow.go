package yarn

import "net/url"

// These endpoints each ask for a small part of a bulk reply.

// Reserving has the reserved memory of each queue that has any, by its path, in all partitions.
type Reserving map[string]float64

// ReservingEndpoint asks for one attribute of every queue's bean, which is a fortieth of the beans. Hadoop obeys
// "get"; should anything on the way drop that, "qry" still keeps the reply to those beans.
func ReservingEndpoint(labelled bool) Endpoint[Reserving] {
	pattern := beanPrefix + "QueueMetrics,*"
	if labelled {
		pattern = beanPrefix + "*QueueMetrics,*"
	}
	return Endpoint[Reserving]{jmx(pattern) + "&get=" + pattern + "::ReservedMB", func(reply object) (Reserving, error) {
		reserving := Reserving{}
		return reserving, decodeBeans(reply, func(name string, o object) {
			if mb := o.number("ReservedMB"); mb > 0 {
				if key, user := parseQueueBeanName(name); key.path != "" && user == "" {
					reserving[key.path] += mb * (1 << 20)
				}
			}
		})
	}}
}

// QueueApplicationsEndpoint asks for the applications in one queue. Up to 3.3, the name must be spelled as they spell it.
func QueueApplicationsEndpoint(name string) Endpoint[*Applications] {
	return Endpoint[*Applications]{rest + "/apps?queue=" + url.QueryEscape(name) + "&states=ACCEPTED,RUNNING&deSelects=resourceRequests", decodeApplications}
}

// NodeEndpoint asks for one listed node.
func NodeEndpoint(id string) Endpoint[*Node] {
	return Endpoint[*Node]{rest + "/nodes/" + url.PathEscape(id), func(reply object) (*Node, error) {
		node := decodeNode(reply.unwrap("node"))
		if node.ID != id {
			return nil, unexpected("node")
		}
		return &node, nil
	}}
}
