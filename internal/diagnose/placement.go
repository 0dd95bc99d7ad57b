package diagnose

import (
	"fmt"
	"slices"

	"yarn_exporter/internal/yarn"
)

// placement finds what keeps a request from being met. Without an exact request it can only tell what would hold
// up any request.
func (l *layout) placement(w *waiter, request yarn.Request, exact bool) *explanation {
	room, blacklisted := l.room(request.Partition, request.Size), l.nodes.at(w.blacklist)
	usable := without(room.free, blacklisted)
	free := without(usable, l.stuck)
	if s := l.stuckHolders[w.app.ID]; s != nil && len(free) == 0 {
		return blockedBy(s, "its own reservation is stuck")
	}
	if e := l.noNodes(w, request, room, blacklisted); e != nil {
		return e
	}
	if len(usable) > 0 && len(free) == 0 {
		return blockedBy(l.stuck[usable[0].ID], "a stuck reservation blocks the only room for it")
	}
	for _, limit := range []func(*waiter, yarn.Request) *explanation{l.partitionFull, l.noCapacity, l.queueMax, l.userLimit} {
		if e := limit(w, request); e != nil {
			return e
		}
	}
	if !exact {
		return unexplained("its requests have not been read")
	}
	if e := l.locality(request, free); e != nil {
		return e
	}
	if e := l.fragmented(request, room, free); e != nil {
		return e
	}
	if len(request.Places) > 0 || request.Constraint != "" {
		return because(locality, "it holds out for the places that it prefers", "Lower yarn.scheduler.capacity.node-locality-delay, or relax the application's placement.",
			fmt.Sprintf("%d nodes have room, and it prefers %s%s", len(free), few(request.Places), request.Constraint))
	}

	e := unexplained(fmt.Sprintf("%d nodes have room for it (%s)", len(free), few(hostsOf(free))))
	started := w.app.State == "running" || w.app.Launch == yarn.Activated
	if !started && !l.fair {
		e.remedy = "Check yarn.scheduler.capacity.user." + w.app.User + ".max-parallel-apps and the queue's, which Hadoop may not show. " + e.remedy
	}
	if !started || !l.surelyWithinLimits(w, request) {
		return e
	}
	e.evidence[0] += ", and " + w.queue + " and its user are within their limits"
	// Which nodes are reserved is not known, so there must be more live ones with room than reservations.
	since := w.stillSince.Add(samePoll)
	alive := heardFrom(free, since)
	// Through the JMX cache, only the second change is surely of later heartbeats.
	if len(free) == len(l.nodes.byID) && (heardFrom(l.nodes.ordered, since) > 0 || len(l.handled.after(since)) >= 2) {
		alive = max(alive, 1)
	}
	e.allowed = w.listedPlaces && float64(alive) > l.partitions[request.Partition].ReservedContainers
	return e
}

func blockedBy(s *suspect, why string) *explanation {
	return because(stuckReservation, why, "Clear the stuck reservation: see its own finding.",
		fmt.Sprintf("%s has %s free, but %s has reserved it and blacklists it", s.node.Host, s.node.Free, s.holder.app.ID))
}

func (l *layout) noNodes(w *waiter, request yarn.Request, room *room, blacklisted map[string]*watchedNode) *explanation {
	switch {
	case room.all == 0:
		return because(noNodes, "the partition "+request.Partition+" has no running node",
			"Start NodeManagers, mend the unhealthy ones, or label some: yarn node -list -all; yarn rmadmin -replaceLabelsOnNode.",
			fmt.Sprintf("0 of the cluster's %d running nodes are in %s", len(l.nodes.byID), request.Partition))
	case len(room.large) == 0:
		return because(noNodes, "no node is large enough for its container",
			"Ask for less, or raise yarn.nodemanager.resource.memory-mb or cpu-vcores. Lower yarn.scheduler.maximum-allocation-mb or -vcores to have such requests refused.",
			fmt.Sprintf("none of the %d running nodes of %s would fit it even when empty", room.all, request.Partition))
	case len(without(room.large, blacklisted)) > 0:
		return nil
	}
	hosts := hostsOf(room.large)
	evidence := fmt.Sprintf("%d of the %d running nodes of %s are large enough, and each is blacklisted: %s", len(room.large), room.all, request.Partition, few(hosts))
	if w.app.State == "running" {
		return because(noNodes, "it blacklists every node that is large enough", "Find out why its tasks failed there, and restart it.", evidence)
	}
	e := because(amBlacklisted, "its AM has failed on every node that could run it, and those are blacklisted",
		"Mend what made the AM fail, then kill and resubmit it. Lower yarn.resourcemanager.am-scheduling.node-blacklisting-disable-threshold, "+
			"which counts all nodes and not only the suitable ones.", evidence)
	e.nodes = hosts
	return e
}

func (l *layout) partitionFull(w *waiter, request yarn.Request) *explanation {
	partition := l.partitions[request.Partition]
	open := partition.Free
	if !l.fair { // What others have reserved counts as used.
		open = open.Minus(partition.Reserved.Or(yarn.Resources{})).Plus(reservedBy(w, request.Partition)).Max(yarn.Resources{})
	}
	kind, full := lacks(l.counted(request.Size), open, request.Size)
	if !full {
		return nil
	}
	return because(partitionFull, fmt.Sprintf("the partition %s has run out of %s", request.Partition, kind.name),
		"Wait, or add nodes. For queues below their guarantee to take it back, switch on yarn.resourcemanager.scheduler.monitor.enable or yarn.scheduler.fair.preemption.",
		fmt.Sprintf("%s of its %s is neither used nor reserved by others", kind.text(open), kind.text(partition.Capacity)))
}

func reservedBy(w *waiter, partition string) yarn.Resources {
	for _, usage := range w.app.Partitions {
		if usage.Partition == partition {
			return usage.Reserved
		}
	}
	return yarn.Resources{}
}

// noCapacity goes by Hadoop's listing the demand for a label, and no capacity, where none is configured.
// The maximum is then nothing.
func (l *layout) noCapacity(w *waiter, request yarn.Request) *explanation {
	queue := l.queues[w.queue]
	if l.fair || queue == nil || request.Partition == yarn.DefaultPartition {
		return nil
	}
	if share := queue.Share(request.Partition); share == nil || yarn.Known(share.GuaranteedRatio) || share.Used.Any() {
		return nil
	}
	return because(queueMax, w.queue+" has no capacity in the partition "+request.Partition,
		"Set "+l.property(w.queue, request.Partition, "capacity", "")+" and its ancestors', or submit to a queue that has some.",
		fmt.Sprintf("%s may use 0 of the %s of %s", w.queue, yarn.Bytes(l.partitions[request.Partition].Capacity.Memory), request.Partition))
}

func (l *layout) queueMax(w *waiter, request yarn.Request) *explanation {
	// From the top, since a leaf's own maximum is often just what it inherits.
	for _, queue := range slices.Backward(l.lineage(w.queue)) {
		share := queue.Share(request.Partition)
		if share == nil || queue.Path == "root" {
			continue
		}
		taken := l.taken(share)
		kind, over := lacks(l.counted(request.Size), share.Max, taken.Minus(reservedBy(w, request.Partition)).Plus(request.Size))
		if over {
			return because(queueMax, "one more container would pass the maximum of "+queue.Path, "Raise "+l.property(queue.Path, request.Partition, "maximum-capacity", "maxResources")+".",
				fmt.Sprintf("%s uses %s of its maximum of %s", queue.Path, kind.text(taken), kind.text(share.Max)))
		}
	}
	return nil
}

// userOf gives what a waiter's user has in a partition, and the limit there if that is known.
func (l *layout) userOf(w *waiter, partition string) (used, limit yarn.Resources, share *yarn.Share) {
	queue := l.queues[w.queue]
	if limit = yarn.UnknownResources(); queue == nil {
		return used, limit, nil
	}
	share = queue.Share(partition)
	if i := slices.IndexFunc(queue.Users, func(u yarn.User) bool { return u.Name == w.app.User }); i >= 0 {
		if queue.Users[i].LimitPartition == partition {
			limit = queue.Users[i].Limit
		}
		for _, usage := range queue.Users[i].Usages {
			if usage.Partition == partition {
				used = usage.Used
			}
		}
	}
	return used, limit, share
}

func (l *layout) userLimit(w *waiter, request yarn.Request) *explanation {
	used, limit, share := l.userOf(w, request.Partition)
	if l.fair || share == nil {
		return nil
	}
	if factor := l.queues[w.queue].UserLimitFactor; factor > 0 && share.Guaranteed.Any() {
		limit = limit.Or(share.Guaranteed.Times(factor))
	}
	// The scheduler compares each side's largest share of the cluster, and stops a user who is already past the limit.
	kinds, capacity, counts := l.counted(used), l.partitions[request.Partition].Capacity, used.Minus(reservedBy(w, request.Partition))
	dominant := func(amount yarn.Resources) (largest float64) {
		for _, kind := range kinds {
			largest = max(largest, kind.of(amount)/kind.of(capacity))
		}
		return largest
	}
	kind, over := lacks(kinds, limit, counts)
	if !over || !(dominant(counts) > dominant(limit)) {
		return nil
	}
	return because(userLimit, w.app.User+" has reached the limit for one user in "+w.queue,
		"Raise "+l.property(w.queue, yarn.DefaultPartition, "user-limit-factor", "")+" or, where users compete, its minimum-user-limit-percent.",
		fmt.Sprintf("%s uses %s of a limit of %s in %s", w.app.User, kind.text(used), kind.text(limit), w.queue))
}

func (l *layout) locality(request yarn.Request, free []*watchedNode) *explanation {
	if !request.Strict {
		return nil
	}
	accepted := l.nodes.at(request.Places)
	withRoom := len(free) - len(without(free, accepted))
	return because(locality, "it accepts only certain nodes", "Make room there, or have the application relax its locality (relaxLocality).",
		fmt.Sprintf("it insists on %s; %d running nodes are among those, and %d of them have room", few(request.Places), len(accepted), withRoom))
}

func (l *layout) fragmented(request yarn.Request, room *room, free []*watchedNode) *explanation {
	partition := l.partitions[request.Partition]
	const remedy = "Wait for containers to end, ask for smaller ones, or switch on preemption (yarn.resourcemanager.scheduler.monitor.enable or yarn.scheduler.fair.preemption)."
	switch {
	case len(room.free) == 0:
		return because(fragmented, "the free resources are spread too thin for its container", remedy,
			fmt.Sprintf("%s is free in all, but no node has more than %s", partition.Free, partition.LargestFree))
	case len(free) == 0:
		return because(fragmented, "the only nodes with room are on its blacklist", remedy, "it blacklists "+few(hostsOf(room.free)))
	case float64(len(free)) <= partition.ReservedContainers:
		return because(fragmented, "the nodes with room are kept for larger containers", remedy,
			fmt.Sprintf("%d nodes have room for it, and %.0f nodes are reserved", len(free), partition.ReservedContainers))
	}
	return nil
}

// surelyUnderMaxima is false where a figure is unknown.
func (l *layout) surelyUnderMaxima(path, partition string, size yarn.Resources) bool {
	for _, queue := range l.lineage(path) {
		share := queue.Share(partition)
		if share == nil {
			return false
		}
		// Any one resource at its maximum can stop the whole queue.
		taken := l.taken(share)
		for _, kind := range l.counted(taken.Plus(size)) {
			if !(kind.of(taken)+kind.of(size) <= kind.of(share.Max) && kind.of(taken) < kind.of(share.Max)) {
				return false
			}
		}
	}
	return l.queues[path] != nil
}

// surelyWithinLimits is stricter than the reasons above, and false where a figure is unknown: it stands behind a page.
func (l *layout) surelyWithinLimits(w *waiter, request yarn.Request) bool {
	if under := l.surelyUnderMaxima(w.queue, request.Partition, request.Size); !under || l.fair {
		return under
	}
	leaf := l.queues[w.queue]
	used, limit, share := l.userOf(w, request.Partition)
	// No user's limit is below this, however many compete.
	floor := share.Guaranteed.Times(min(yarn.Either(leaf.UserLimitFactor, 1), leaf.MinUserRatio))
	return !used.Any() || !slices.ContainsFunc(l.counted(used), func(kind resource) bool { return !(kind.of(used) <= kind.of(limit.Or(floor))) })
}
