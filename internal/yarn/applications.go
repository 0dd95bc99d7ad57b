package yarn

import (
	"cmp"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Application is one unfinished application.
type Application struct {
	ID, User, Name, Type string
	// Progress is a ratio.
	Progress float64
	// Queue is the leaf's name alone on some releases: see Cluster.QueuePath.
	Queue string
	// State is Hadoop's, in lower case.
	State string
	// Started is in seconds since the epoch, and Age in seconds, both by Hadoop's clock.
	Started, Age float64
	// NeverRan is set while it has had no container at all.
	NeverRan bool
	// Launch is how far an accepted application's AM has come, and Diagnostics is Hadoop's own words for it.
	Launch      Launch
	Diagnostics string
	// Masked is set when the caller may not view the application. Only Partitions is true then.
	Masked                       bool
	Containers                   float64
	Allocated, Reserved, Pending Resources
	PreemptedContainers          float64
	// Partitions is given by the Capacity scheduler alone.
	Partitions []Usage
	// Requests is filled by ApplicationEndpoint alone, in the order in which the scheduler tries them.
	Requests []Request
}

// Request is an application's unmet demand for containers of one size.
type Request struct {
	Size       Resources
	Containers float64
	Partition  string
	// Places has the hosts and racks that it prefers or, if Strict, the only ones that it accepts.
	Places []string
	Strict bool
	// Constraint is a placement constraint, as Hadoop prints it.
	Constraint string
}

// Launch is what an accepted application's diagnostics say of its AM.
type Launch int

// The steps of a launch, and what can hold it up.
const (
	LaunchUnknown Launch = iota
	Activated
	OverQueueAMLimit
	OverUserAMLimit
	OverQueueApplications
	OverUserApplications
	AwaitingRegistration
	Recovered
)

func launchOf(diagnostics string) Launch {
	for _, sign := range []struct {
		words  string
		launch Launch
	}{
		{"Attempt recovered after RM restart", Recovered},
		{"waiting for AM container to", AwaitingRegistration},
		{"since it's unmanaged", AwaitingRegistration},
		{"Queue's AM resource limit exceeded", OverQueueAMLimit},
		{"exceeds maximum AM resource allowed", OverQueueAMLimit},
		{"User's AM resource limit exceeded", OverUserAMLimit},
		{"Application is Activated", Activated},
	} {
		if strings.Contains(diagnostics, sign.words) {
			return sign.launch
		}
	}
	if !strings.Contains(diagnostics, "maximum limit of runnable applications") {
		return LaunchUnknown
	}
	if strings.Contains(diagnostics, `The user "`) {
		return OverUserApplications
	}
	return OverQueueApplications
}

// Applications is the list of unfinished applications.
type Applications struct{ List []Application }

// ApplicationsEndpoint asks for unfinished applications, without their requests, which can be huge.
func ApplicationsEndpoint() Endpoint[*Applications] {
	return Endpoint[*Applications]{rest + "/apps?states=NEW,NEW_SAVING,SUBMITTED,ACCEPTED,RUNNING&deSelects=resourceRequests", decodeApplications}
}

// ApplicationEndpoint asks for one listed application, with its requests.
func ApplicationEndpoint(id string) Endpoint[*Application] {
	return Endpoint[*Application]{rest + "/apps/" + id, func(reply object) (*Application, error) {
		o := reply.unwrap("app")
		app := decodeApplication(o)
		if app.ID != id {
			return nil, unexpected("app")
		}
		app.Requests = decodeRequests(o)
		return &app, nil
	}}
}

// decodeRequests joins each request for "*" with those for hosts and racks, which say where its containers should go.
func decodeRequests(app object) []Request {
	type key struct{ priority, id float64 }
	type group struct {
		Request
		hosts, racks []string
	}
	groups := map[key]*group{}
	for o := range app.objects("resourceRequests") {
		if !(o.number("numContainers") > 0) {
			continue
		}
		k := key{Either(o.number("priority"), Either(o.object("priority").number("priority"), 0)), Either(o.number("allocationRequestId"), 0)}
		if groups[k] == nil {
			groups[k] = &group{}
		}
		g, relaxed := groups[k], strings.Trim(o.raw("relaxLocality"), `"`) != "false"
		switch name := o.text("resourceName"); {
		case name == "*" || name == "":
			g.Request = Request{
				Size: o.resources("capability"), Containers: o.number("numContainers"), Partition: partitionName(o.text("nodeLabelExpression")),
				Strict: name == "*" && !relaxed, Constraint: o.text("placementConstraint"),
			}
		case !strings.HasPrefix(name, "/"):
			g.hosts = append(g.hosts, name)
		case relaxed: // A rack that is not relaxed is only the way to its hosts.
			g.racks = append(g.racks, name)
		}
	}
	var requests []Request
	for _, k := range slices.SortedFunc(maps.Keys(groups), func(a, b key) int { return cmp.Or(cmp.Compare(a.priority, b.priority), cmp.Compare(a.id, b.id)) }) {
		if g := groups[k]; g.Containers > 0 && g.Size.Memory > 0 {
			g.Places = slices.Concat(g.hosts, g.racks)
			requests = append(requests, g.Request)
		}
	}
	return requests
}

// IsApplicationID tells whether a text has the form of an application's id.
func IsApplicationID(text string) bool { return applicationID.MatchString(text) }

// applicationID also keeps anything else out of the URLs that ids go into.
var applicationID = regexp.MustCompile(`^application_\d+_\d+$`)

func decodeApplications(reply object) (*Applications, error) {
	list, err := reply.collection("apps", "app")
	if err != nil {
		return nil, err
	}
	apps, listed := &Applications{}, map[string]bool{}
	for o := range list.records("app") {
		if app := decodeApplication(o); applicationID.MatchString(app.ID) && !listed[app.ID] {
			listed[app.ID] = true
			apps.List = append(apps.List, app)
		}
	}
	return apps, nil
}

func decodeApplication(o object) Application {
	app := Application{
		ID:                  o.text("id"),
		User:                o.text("user"),
		Name:                o.text("name"),
		Type:                o.text("applicationType"),
		Progress:            o.percent("progress"),
		Pending:             UnknownResources(),
		PreemptedContainers: o.number("numNonAMContainerPreempted") + o.number("numAMContainerPreempted"),
		Queue:               o.text("queue"),
		State:               strings.ToLower(o.text("state")),
		Started:             o.timestamp("startedTime"),
		Masked:              o.number("startedTime") == 0,
		Partitions:          o.usages("resourceInfo"),
	}
	if app.State == "accepted" {
		app.Diagnostics, app.Launch = strings.TrimSpace(o.text("diagnostics")), launchOf(fullText(o.raw("diagnostics")))
	}
	app.NeverRan = o.number("memorySeconds") == 0
	if app.Masked {
		o = nil // Its zeros are not measurements.
	}
	app.Age = o.milliseconds("elapsedTime")
	app.Containers = o.number("runningContainers")
	app.Allocated = o.amounts("allocatedMB", "allocatedVCores")
	app.Reserved = o.amounts("reservedMB", "reservedVCores")
	// Before 2.10.1 and 3.2.2 the plain fields leave out labelled partitions.
	if len(app.Partitions) > 0 {
		var sum Usage
		for _, usage := range app.Partitions {
			sum = sum.plus(usage)
		}
		app.Allocated, app.Reserved, app.Pending = sum.Used, sum.Reserved, sum.Pending
	}
	return app
}

// Blacklist is the places that the scheduler will not use for an application.
type Blacklist struct {
	// Places holds host names, racks and, with yarn.scheduler.include-port-in-node-name, host:port pairs. It is sorted.
	Places []string
}

// BlacklistEndpoint asks for one listed application's blacklist.
func BlacklistEndpoint(id string) Endpoint[*Blacklist] {
	return Endpoint[*Blacklist]{rest + "/apps/" + id + "/appattempts", decodeBlacklist}
}

func decodeBlacklist(reply object) (*Blacklist, error) {
	list, err := reply.collection("appAttempts", "appAttempt")
	if err != nil {
		return nil, err
	}
	var newest object
	var bySystem []string
	for attempt := range list.objects("appAttempt") {
		if newest == nil || attempt.number("id") > newest.number("id") {
			newest = attempt
		}
		// An attempt shows no list until it has a container, so this one is found on its forerunners.
		bySystem = append(bySystem, places(attempt.raw("nodesBlacklistedBySystem"))...)
	}
	// The scheduler goes by the system's list while it places the AM, and by the application's afterwards.
	found := places(newest.raw("blacklistedNodes"))
	if newest.text("containerId") == "" {
		found = append(found, bySystem...)
	}
	slices.Sort(found)
	return &Blacklist{Places: slices.Compact(found)}, nil
}

func places(raw string) []string {
	var found []string
	for place := range strings.SplitSeq(fullText(raw), ",") {
		if place = strings.TrimSpace(place); place != "" {
			found = append(found, strings.Clone(strings.ToValidUTF8(place, "\uFFFD")))
		}
	}
	return found
}

// Places gives the names by which a blacklist can mean this node.
func (n Node) Places() [3]string {
	host := n.ID
	if colon := strings.LastIndexByte(host, ':'); colon >= 0 {
		host = host[:colon]
	}
	return [3]string{host, n.ID, n.Rack}
}
