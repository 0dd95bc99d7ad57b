package yarn

import (
	"cmp"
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

// InfoEndpoint asks a ResourceManager about itself.
func InfoEndpoint() Endpoint[*Info] { return Endpoint[*Info]{rest + "/info", decodeInfo} }

func decodeInfo(reply object) (*Info, error) {
	o := reply.unwrap("clusterInfo")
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
}
