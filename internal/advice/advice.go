// Package advice has the remedies that several detectors give.
package advice

import (
	"cmp"
	"fmt"

	"yarn_exporter/internal/yarn"
)

// Drain tells how to take a node out of service without ending its containers.
func Drain(host string) string {
	return "To drain it, add " + host + " to the file in yarn.resourcemanager.nodes.exclude-path, " +
		"and run: yarn rmadmin -refreshNodes -g 3600 -server"
}

// OneUser comes before any advice about a node, where all that fails on it is one user's.
func OneUser(user string) string {
	return "All of them are " + user + "'s. If they fail on other nodes too, or the message names a path that the job sets, " +
		"the job is at fault and the node is not. Otherwise: "
}

// These give back what an application holds and does not use.
const (
	Idle = "Spark: set spark.dynamicAllocation.enabled and spark.dynamicAllocation.shuffleTracking.enabled, so that idle executors go. " +
		"If it is forgotten, end it."
	Oversized = "Lower spark.executor.memory, or mapreduce.map.memory.mb and mapreduce.reduce.memory.mb. Leave room for its peak."
)

// settings has, for each process, what sizes its container and what sizes its heap.
var settings = map[yarn.Process]struct{ what, container, heap string }{
	yarn.SparkExecutor: {"Spark executor", "spark.executor.memoryOverhead", "spark.executor.memory"},
	yarn.SparkDriver:   {"Spark driver", "spark.driver.memoryOverhead", "spark.driver.memory"},
	yarn.SparkLauncher: {"Spark AM", "spark.yarn.am.memoryOverhead", "spark.yarn.am.memory"},
	yarn.MapTask:       {"map task", "mapreduce.map.memory.mb", "-Xmx in mapreduce.map.java.opts"},
	yarn.ReduceTask:    {"reduce task", "mapreduce.reduce.memory.mb", "-Xmx in mapreduce.reduce.java.opts"},
	yarn.MapReduceAM:   {"MapReduce AM", "yarn.app.mapreduce.am.resource.mb", "-Xmx in yarn.app.mapreduce.am.command-opts"},
}

// Memory is for a container that the NodeManager has killed for that kind of memory.
func Memory(exit yarn.Exit, virtual bool) string {
	setting := settings[exit.Process]
	raise := cmp.Or(setting.container, "the memory that the application asks for this container")
	if virtual {
		return "A JVM maps much more virtual memory than it uses. Raise " + raise + ". For all jobs, raise " +
			"yarn.nodemanager.vmem-pmem-ratio or set yarn.nodemanager.vmem-check-enabled to false, at the NodeManagers' next restart."
	}
	if over := exit.Used - exit.Limit; over > 0 {
		raise += fmt.Sprintf(" by more than %s. The %s may not have reached its peak", yarn.Bytes(over), cmp.Or(setting.what, "container"))
	}
	return "Raise " + raise + "."
}

// Heap is for a JVM that has run out of it.
func Heap(process yarn.Process) string {
	switch setting := settings[process]; process {
	case yarn.OtherProcess:
		return "Give the JVM that failed a larger heap, and its container as much more memory."
	case yarn.SparkExecutor, yarn.SparkDriver, yarn.SparkLauncher:
		return "Raise " + setting.heap + "."
	default:
		return "Raise " + setting.heap + ", and " + setting.container + " by as much."
	}
}

// MemoryUse writes the figures of such a kill, or nothing if they are not known.
func MemoryUse(exit yarn.Exit, virtual bool) []string {
	kind := "physical"
	if virtual {
		kind = "virtual"
	}
	if !yarn.Known(exit.Used + exit.Limit) {
		return nil
	}
	return []string{fmt.Sprintf("the %s used %s of %s memory, and its limit was %s",
		cmp.Or(settings[exit.Process].what, "container"), yarn.Bytes(exit.Used), kind, yarn.Bytes(exit.Limit))}
}
