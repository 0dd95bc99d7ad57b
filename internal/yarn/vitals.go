package yarn

// Vitals is the counters that show whether the scheduler works. All come through the JMX cache.
type Vitals struct {
	// NodeUpdates counts the heartbeats that the scheduler has handled, and Heartbeats those that have arrived.
	NodeUpdates, Heartbeats         float64
	CommitSuccesses, CommitFailures float64
	// Refreshes has numbers that are new each time the cache is filled. There are two, from two requests, since the
	// one that arrives during a refresh gets the old values.
	Refreshes [2]float64
}

// Vitals picks them out of the beans.
func (c Cluster) Vitals() Vitals {
	capacity := c.SchedulerBeans.Bean("CapacitySchedulerMetrics")
	v := Vitals{
		NodeUpdates:     Either(capacity.Get("NodeUpdateNumOps"), c.FairBeans.Bean("FSOpDurations").Get("NodeUpdateCallNumOps")),
		Heartbeats:      Unknown(),
		CommitSuccesses: capacity.Get("CommitSuccessNumOps"),
		CommitFailures:  capacity.Get("CommitFailureNumOps"),
	}
	for i, beans := range [...]*Beans{c.SchedulerBeans, c.JVMBeans} {
		jvm := beans.Bean("JvmMetrics")
		v.Refreshes[i] = jvm.Get("MemHeapUsedM") + jvm.Get("MemNonHeapUsedM") + jvm.Get("GcCount")
	}
	for _, port := range c.RPCBeans.Family("RpcDetailedActivityForPort") {
		v.Heartbeats = Either(port.Get("NodeHeartbeatNumOps"), v.Heartbeats)
	}
	return v
}
