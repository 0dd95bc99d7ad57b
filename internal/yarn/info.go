package yarn

import (
	"cmp"
	"fmt"
	"strings"
)

const rest = "/ws/v1/cluster"

// Info is what a ResourceManager says of itself. A standby answers it too.
type Info struct {
	// StartedOn, in seconds since the epoch, is set anew each time the ResourceManager becomes active.
	StartedOn float64
	// HAState is one of HAStates.
	HAState string
	Version string
}

// HAStates lists the values of Info.HAState.
func HAStates() []string { return []string{"active", "standby", "initializing", "stopping"} }

// Active tells whether this ResourceManager schedules.
func (i Info) Active() bool { return i.HAState == "active" }

// ServesBeans tells whether /jmx describes this ResourceManager. Before 3.3, a standby redirects it.
func (i Info) ServesBeans() bool { return i.Active() || i.AtLeast(3, 3) }

// AtLeast tells whether it runs a release or a later one. An odd version counts as old.
func (i Info) AtLeast(major, minor int) bool {
	var hasMajor, hasMinor int
	_, _ = fmt.Sscanf(i.Version, "%d.%d", &hasMajor, &hasMinor)
	return hasMajor > major || hasMajor == major && hasMinor >= minor
}

var errRouter = failure(Router, "this is a federation router, whose sums hide failed sub-clusters and whose /jmx describes only itself: "+
	"run an exporter for each sub-cluster, with its own ResourceManagers as --yarn.url")

// InfoEndpoint asks a ResourceManager about itself.
func InfoEndpoint() Endpoint[*Info] { return Endpoint[*Info]{Path: rest + "/info", decode: decodeInfo} }

func decodeInfo(reply object) (*Info, error) {
	o := reply.unwrap("clusterInfo").unwrap("federationClusterInfo")
	// A router lists its sub-clusters, if it has any, under zeros of its own.
	if o.has("subCluster") || o.number("id") == 0 && o.number("startedOn") == 0 && !o.has("haState") {
		return nil, errRouter
	}
	info := &Info{
		StartedOn: Either(o.timestamp("startedOn"), o.timestamp("id")),
		// Releases without HA have no such field.
		HAState: strings.ToLower(cmp.Or(o.text("haState"), "active")),
		Version: cmp.Or(o.text("resourceManagerVersion"), o.text("hadoopVersion")),
	}
	if !Known(info.StartedOn) {
		return nil, unexpected("clusterInfo")
	}
	return info, nil
}

// Manager is one ResourceManager and its latest answer: Info or Err, or neither before the first.
type Manager struct {
	Address Address
	Info    *Info
	Err     *Error
	// ActiveElsewhere is set if, as a standby, it last said that another ResourceManager is active.
	ActiveElsewhere bool
	// The daemon's own beans. A standby serves them from 3.3 on.
	JVM, RPC, Process *Beans
}
