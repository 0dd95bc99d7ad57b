package yarn

import (
	"slices"
	"strings"
)

func fairChildren(parent object) []object {
	var children []object
	for child := range parent.objects("childQueues") {
		if child.has("queueName") { // Before 2.8 the list has no wrapper.
			children = append(children, child)
		}
		children = slices.AppendSeq(children, child.objects("queue"))
	}
	return children
}

func decodeFairQueue(o object, q *Queue) {
	q.Leaf = o.has("numActiveApps") || o.kind() == "fairSchedulerLeafQueueInfo"
	q.Policy = strings.ToLower(o.text("schedulingPolicy"))
	q.ActiveApplications, q.InactiveApplications = o.number("numActiveApps"), o.number("numPendingApps")
	q.MaxRunningApplications = o.limit("maxApps")

	// Pending is left to the bean: demandResources stops at the queue's maximum.
	share := q.share(DefaultPartition)
	share.Guaranteed, share.Max = o.resources("minResources"), o.resources("maxResources")
	share.Used, share.Reserved, share.AMUsed = o.resources("usedResources"), o.resources("reservedResources"), o.resources("amUsedResources")
	share.AllocatedContainers, share.PendingContainers, share.ReservedContainers = o.number("allocatedContainers"), o.number("pendingContainers"), o.number("reservedContainers")
	share.FairShare, share.SteadyFairShare = o.resources("fairResources"), o.resources("steadyFairResources")
	// Only a parent with the policy drf shares out anything but memory.
	if share.SteadyFairShare.VCores == 0 {
		share.FairShare = Resources{Memory: share.FairShare.Memory, VCores: Unknown()}
		share.SteadyFairShare = Resources{Memory: share.SteadyFairShare.Memory, VCores: Unknown()}
	}
	// The limit is worked out when an AM is placed, and never where it is switched off.
	if limit := o.resources("amMaxResources"); limit.Any() {
		share.AMLimit = limit
	}
	cluster := o.resources("clusterResources").Memory
	if cluster > 0 {
		share.GuaranteedRatio, share.MaxRatio = share.Guaranteed.Memory/cluster, share.Max.Memory/cluster
	}
}
