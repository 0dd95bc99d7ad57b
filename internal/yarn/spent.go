package yarn

import "strings"

// Spent is Hadoop's own accounting of an application, over all of its attempts so far. Its amounts are resources times
// seconds, and unknown if the caller may not view it.
type Spent struct {
	Allocated Resources
	// PreemptedMemory is the part of that which went to containers that were preempted.
	PreemptedMemory float64
	// Preempted is set if it counts any such container. After a failover it counts none, and Hadoop shows all memory as preempted.
	Preempted bool
	// StartDelay is the seconds from its submission to the launch of its first AM. It is unknown until then, and before 2.10.
	StartDelay float64
}

func decodeSpent(app object) Spent {
	spent := Spent{
		Allocated:       Resources{Memory: app.number("memorySeconds") * (1 << 20), VCores: app.number("vcoreSeconds")},
		PreemptedMemory: app.number("preemptedMemorySeconds") * (1 << 20),
		Preempted:       app.number("numNonAMContainerPreempted")+app.number("numAMContainerPreempted") > 0,
		StartDelay:      max(0, app.timestamp("launchTime")-app.timestamp("startedTime")),
	}
	if app.number("startedTime") == 0 {
		return Spent{Allocated: UnknownResources(), StartDelay: Unknown()}
	}
	if strings.Count(app.raw("resourceSecondsMap"), `"key"`) <= 2 { // Memory and vcores.
		return spent
	}
	spent.Allocated.Custom = map[string]float64{}
	for entry := range app.object("resourceSecondsMap").objects("entry") {
		if name, value := entry.text("key"), entry.number("value"); name != "memory-mb" && name != "vcores" && value > 0 {
			spent.Allocated.Custom[name] = value
		}
	}
	return spent
}
