package yarn

import (
	"cmp"
	"context"
	"regexp"
	"strings"
)

const (
	nodeRest       = "/ws/v1/node"
	nodeBeanPrefix = "Hadoop:service=NodeManager,name="
)

// NodeInfo is what a NodeManager says of itself.
type NodeInfo struct {
	// Host is in lower case.
	Host, Version, HealthReport string
	Healthy                     bool
	// StartedOn is in seconds since the epoch, or zero where the release does not say.
	StartedOn float64
}

// NodeInfoEndpoint asks a NodeManager about itself.
func NodeInfoEndpoint() Endpoint[*NodeInfo] {
	return Endpoint[*NodeInfo]{nodeRest + "/info", func(reply object) (*NodeInfo, error) {
		o := reply.unwrap("nodeInfo")
		if !o.has("nodeHostName") && !o.has("nodeHealthy") {
			return nil, unexpected("nodeInfo")
		}
		return &NodeInfo{
			Host: strings.ToLower(o.text("nodeHostName")), Version: cmp.Or(o.text("nodeManagerVersion"), o.text("hadoopVersion")),
			Healthy: strings.Trim(o.raw("nodeHealthy"), `"`) != "false", HealthReport: o.text("healthReport"),
			StartedOn: Either(o.timestamp("nmStartupTime"), 0),
		}, nil
	}}
}

// The states of a container that matter to its cgroup.
const (
	ContainerRunning = "running"
	// ContainerDone is listed for a while after its cgroup should have gone.
	ContainerDone = "done"
	// ContainerForgotten is one that the NodeManager does not know.
	ContainerForgotten = "forgotten"
)

// Containers is a NodeManager's list, which access control may have cut.
type Containers struct {
	// States has each one's state, in lower case, by id.
	States map[string]string
}

// ContainersEndpoint asks a NodeManager for its containers.
func ContainersEndpoint() Endpoint[*Containers] {
	return Endpoint[*Containers]{nodeRest + "/containers", func(reply object) (*Containers, error) {
		containers := &Containers{map[string]string{}}
		if len(reply) == 0 { // No container is called a leak on this alone, so an odd way to say "none" is safe to take.
			return containers, nil
		}
		list, err := reply.collection("containers", "container")
		if err != nil {
			return nil, err
		}
		for o := range list.objects("container") {
			containers.States[o.text("id")] = strings.ToLower(cmp.Or(o.text("state"), "unknown"))
		}
		return containers, nil
	}}
}

// ContainerState asks for one container, which access control never hides. Only the NodeManager's own word makes
// it ContainerForgotten: a proxy's 404 is an error.
func ContainerState(ctx context.Context, client Client, from Address, id string) (string, error) {
	state, err := Endpoint[string]{nodeRest + "/containers/" + id, func(reply object) (string, error) {
		o := reply.unwrap("container")
		if o.text("id") != id || o.text("state") == "" {
			return "", unexpected("container")
		}
		return strings.ToLower(o.text("state")), nil
	}}.Fetch(ctx, client, from)
	if err != nil && Explain(err).Cause == NotFound && Explain(err).exception == "NotFoundException" {
		return ContainerForgotten, nil
	}
	return state, err
}

// NodeBeansEndpoint asks for NodeManagerMetrics.
func NodeBeansEndpoint() Endpoint[*Beans] {
	return beansEndpoint(nodeBeanPrefix + "NodeManagerMetrics")
}

// NodeJVMBeansEndpoint asks for a NodeManager's JvmMetrics.
func NodeJVMBeansEndpoint() Endpoint[*Beans] { return beansEndpoint(nodeBeanPrefix + "JvmMetrics") }

var containerID = regexp.MustCompile(`^container_(?:e\d+_)?(\d+_\d+)_\d+_\d+$`)

// IsContainerID tells whether a name is one, with an epoch or without.
func IsContainerID(name string) bool { return containerID.MatchString(name) }

// ApplicationOf gives the application that a container belongs to.
func ApplicationOf(container string) string {
	return containerID.ReplaceAllString(container, "application_$1")
}
