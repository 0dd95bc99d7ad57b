package diagnose

import (
	"fmt"
	"strings"

	"yarn_exporter/internal/yarn"
)

// Why an application waits.
const (
	amLimit          = "am_limit"
	userLimit        = "user_limit"
	queueMax         = "queue_max"
	maxApps          = "max_apps"
	partitionFull    = "partition_full"
	fragmented       = "fragmented"
	locality         = "locality"
	noNodes          = "no_nodes"
	amBlacklisted    = "am_blacklisted"
	amNotRegistered  = "am_not_registered"
	stateStore       = "state_store"
	recovering       = "recovering"
	stuckReservation = "stuck_reservation"
	schedulerStalled = "scheduler_stalled"
	unknown          = "unknown"
)

// Reasons lists the values of Finding.Reason.
func Reasons() []string {
	return []string{
		amLimit, userLimit, queueMax, maxApps, partitionFull, fragmented, locality, noNodes,
		amBlacklisted, amNotRegistered, stateStore, recovering, stuckReservation, schedulerStalled, unknown,
	}
}

// explanation is why one application waits.
type explanation struct {
	reason string
	// because completes "It waits because".
	because  string
	evidence []string
	remedy   string
	nodes    []string

	// placing is set once nothing holds it back but the placing of its containers.
	placing bool
	// partition is where it wants them.
	partition string
	// allowed is set when it is known that the scheduler should assign it a container now.
	allowed bool
	size    yarn.Resources
}

func because(reason, because, remedy string, evidence ...string) *explanation {
	return &explanation{reason: reason, because: because, remedy: remedy, evidence: evidence}
}

func unexplained(evidence ...string) *explanation {
	return because(unknown, "of something that the exporter cannot see", "See its diagnostics and its AM's log: yarn application -status ID; yarn logs -applicationId ID -am -1", evidence...)
}

// property names a setting of a queue, under either scheduler.
func (l *layout) property(queue, partition, capacity, fair string) string {
	if l.fair {
		return fmt.Sprintf("<%s> of %s in fair-scheduler.xml", fair, queue)
	}
	if partition != yarn.DefaultPartition {
		capacity = "accessible-node-labels." + partition + "." + capacity
	}
	return "yarn.scheduler.capacity." + queue + "." + capacity
}

// explain goes through what an application must pass, in the order in which it meets it.
func (l *layout) explain(w *waiter) explanation {
	if held := l.beforePlacement(w); held != nil {
		return *held
	}
	request, exact := w.firstRequest()
	e := l.placement(w, request, exact)
	e.placing, e.partition, e.size = true, request.Partition, request.Size
	if exact {
		e.evidence = append([]string{fmt.Sprintf("%s (%s) wants %.0f more of %s in the partition %s", w.app.ID, w.app.Name, request.Containers, request.Size, request.Partition)}, e.evidence...)
	}
	return *e
}

// firstRequest gives what the scheduler tries first. Until that is read, it gives the least that could be wanted.
func (w *waiter) firstRequest() (request yarn.Request, exact bool) {
	if len(w.requests) > 0 {
		return w.requests[0], true
	}
	request = yarn.Request{Size: yarn.Resources{Memory: 1 << 20, VCores: 1}, Partition: yarn.DefaultPartition}
	for _, usage := range w.app.Partitions {
		if usage.Pending.Any() {
			request.Partition = usage.Partition
			break
		}
	}
	return request, false
}

// beforePlacement finds what keeps an application from asking for containers at all.
func (l *layout) beforePlacement(w *waiter) *explanation {
	app := w.app
	hadoopSays := "Hadoop says: " + app.Diagnostics
	switch {
	case app.State == "running":
		return nil
	case app.State == "new_saving":
		return because(stateStore, "the ResourceManager's state store has not saved it",
			"Check the store that yarn.resourcemanager.store.class names, usually ZooKeeper or HDFS, and the ResourceManager's log.", "it is in the state NEW_SAVING")
	case app.State != "accepted":
		return unexplained("it is in the state " + strings.ToUpper(app.State) + ", before the scheduler accepts it; a slow renewal of its tokens can cause that")
	case app.Launch == yarn.Recovered:
		return because(recovering, "its AM has not registered again since the failover",
			"Wait. An AM that does not come back is replaced after yarn.am.liveness-monitor.expiry-interval-ms.", hadoopSays)
	case app.Launch == yarn.AwaitingRegistration || app.Allocated.Any():
		return because(amNotRegistered, "its AM has a container but has not registered",
			"Read the AM's log: yarn logs -applicationId "+app.ID+" -am -1. Check that its node can resolve and reach yarn.resourcemanager.scheduler.address.",
			fmt.Sprintf("it holds %s and is still ACCEPTED", app.Allocated))
	case len(l.nodes.byID) == 0:
		return nil
	}
	if held := l.applicationLimit(w, hadoopSays); held != nil {
		return held
	}
	return l.amLimit(w, hadoopSays)
}

func (l *layout) applicationLimit(w *waiter, hadoopSays string) *explanation {
	if w.app.Launch == yarn.OverUserApplications {
		return because(maxApps, w.app.User+" runs as many applications as allowed", "Raise <maxRunningApps> of the user, or <userMaxAppsDefault>, in fair-scheduler.xml.", hadoopSays)
	}
	if w.app.Launch != yarn.LaunchUnknown && w.app.Launch != yarn.OverQueueApplications {
		return nil
	}
	for _, queue := range l.lineage(w.queue) {
		if l.started[queue.Path] >= queue.MaxRunningApplications {
			return because(maxApps, queue.Path+" runs as many applications as it may", "Raise "+l.property(queue.Path, yarn.DefaultPartition, "max-parallel-apps", "maxRunningApps")+".",
				fmt.Sprintf("%s runs %.0f applications of its limit of %.0f", queue.Path, l.started[queue.Path], queue.MaxRunningApplications))
		}
	}
	return nil
}

func (l *layout) amLimit(w *waiter, hadoopSays string) *explanation {
	request, _ := w.firstRequest()
	var share *yarn.Share
	if queue := l.queues[w.queue]; queue != nil {
		share = queue.Share(request.Partition)
	}
	remedy := "Raise " + l.property(w.queue, request.Partition, "maximum-am-resource-percent", "maxAMShare") + ", or use smaller AMs."
	switch w.app.Launch {
	case yarn.OverUserAMLimit:
		return because(amLimit, w.app.User+"'s AMs take the user's share of "+w.queue, remedy+" A user's share grows with user-limit-factor and minimum-user-limit-percent.", hadoopSays)
	case yarn.OverQueueAMLimit:
		e := because(amLimit, "one more AM would pass the share that AMs have of "+w.queue, remedy, hadoopSays)
		if share != nil && share.AMLimit.Any() {
			e.evidence = []string{fmt.Sprintf("AMs use %s of their limit of %s in %s", share.AMUsed, share.AMLimit, w.queue), hadoopSays}
		}
		return e
	default:
		return nil
	}
}
