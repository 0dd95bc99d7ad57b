package yarn

import (
	"cmp"
	"net/url"
	"strings"
	"time"
)

// Activity is the Capacity scheduler's account of its latest recorded visit to one node.
type Activity struct {
	// Stamp differs between recordings. It is empty when there is none.
	Stamp string
	// Recorded is in seconds since the epoch. Before 3.3 it is known only on a ResourceManager that runs in UTC.
	Recorded float64
	// Full is set for the empty, undated recording that a node without room or reservation gives before 3.3.
	Full bool
	// StuckApplication has reserved the node and is skipped because it blacklists it.
	StuckApplication string
	// Bytes is the size of the recording as JSON, which is near what it takes on the heap.
	Bytes int
	// Diagnostic says why there is no recording.
	Diagnostic string
}

// ActivityEndpoint returns the previous recording for a node, and makes the scheduler take a new one.
// It is the only endpoint that changes anything in the ResourceManager.
func ActivityEndpoint(nodeID string) Endpoint[*Activity] {
	return Endpoint[*Activity]{rest + "/scheduler/activities?nodeId=" + url.QueryEscape(nodeID), decodeActivity}
}

func decodeActivity(reply object) (*Activity, error) {
	o := reply.unwrap("activities")
	if !o.has("nodeId") && !o.has("diagnostic") && !o.has("allocations") {
		return nil, unexpected("activities")
	}
	activity := &Activity{
		Stamp:      cmp.Or(o.text("timestamp"), o.text("timeStamp")),
		Recorded:   o.timestamp("timestamp"),
		Bytes:      len(o.raw("allocations")),
		Diagnostic: o.text("diagnostic"),
	}
	activity.Full = activity.Diagnostic == "do not have available resources"
	// Other zone abbreviations are ambiguous.
	if at, err := time.Parse("Mon Jan 02 15:04:05 UTC 2006", strings.Replace(activity.Stamp, "GMT", "UTC", 1)); err == nil {
		activity.Recorded = float64(at.Unix()) + 0.999 // It is cut to the second.
	}
	for allocation := range o.objects("allocations") {
		if holder := reservationHolder(allocation); holder != "" && skippedForBlacklist(allocation.object("root"), holder, false) {
			activity.StuckApplication = holder
		}
	}
	return activity, nil
}

// reservationHolder names the application whose reservation the scheduler tried and left as it was.
// The blacklist's diagnostic alone proves nothing: it also appears when a free node is offered to the application.
func reservationHolder(allocation object) string {
	switch allocation.text("finalAllocationState") {
	case "DEFAULT":
		// From 3.3, a visit that starts at the root queue always ends in another state.
		if name := allocation.object("root").text("name"); applicationID.MatchString(name) {
			return name
		}
	case "SKIPPED":
		// Before 3.3, a skipped visit names a container only if that is reserved there.
		if match := containerID.FindStringSubmatch(allocation.text("allocatedContainerId")); match != nil {
			return "application_" + match[1]
		}
	}
	return ""
}

func skippedForBlacklist(step object, application string, within bool) bool {
	within = within || step.text("name") == application
	diagnostic := step.text("diagnostic")
	if within && (strings.HasPrefix(diagnostic, "Node is blacklisted") || strings.HasPrefix(diagnostic, "Skip black listed node")) {
		return true
	}
	for child := range step.objects("children") {
		if skippedForBlacklist(child, application, within) {
			return true
		}
	}
	return false
}
