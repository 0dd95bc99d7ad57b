package main

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"example.com/yarn_exporter.git/internal/yarn"
)

// The limits that are compared, by the beginning of their names in check's JSON.
const (
	guaranteed      = "guaranteed"
	maximum         = "max"
	amLimit         = "am_limit"
	limitOfUser     = "user_limit"
	maxApplications = "max_applications"
	maxRunning      = "max_running_applications"
)

// judgeLimits ends all work, and compares the limits. Hadoop's limits for AMs and users move with the load, and check gives them for an
// idle cluster.
func (t *trial) judgeLimits() error {
	for _, command := range t.submissions {
		if words := strings.Fields(command); words[0] == "submit" {
			if err := t.do("kill " + words[1]); err != nil {
				return err
			}
		}
	}
	// A refresh makes the Capacity scheduler work out its limits again.
	if err := t.do("refresh"); err != nil {
		return err
	}
	queues, err := t.readScheduler("idle")
	if err != nil {
		return err
	}
	for _, path := range slices.Sorted(maps.Keys(queues)) {
		for _, partition := range slices.Sorted(maps.Keys(t.sizes)) {
			t.judgeQueue(path, partition, queues[path])
		}
	}
	leaves := slices.DeleteFunc(t.leaves(), func(leaf *queue) bool { return !queues[leaf.path].Exists() })
	return t.probe(pick(t.cluster, leaves...))
}

// row returns check's limits for a queue in a partition.
func (t *trial) row(path, partition string) gjson.Result {
	for _, row := range t.answer.Get("queues").Array() {
		if row.Get("queue").Str == path && row.Get("partition").Str == cmp.Or(partition, yarn.DefaultPartition) {
			return row
		}
	}
	return gjson.Result{}
}

func (t *trial) judgeQueue(path, partition string, queue gjson.Result) {
	guarantee, most, isShown := t.bounds(queue, partition)
	hasNoShare := partition != "" && guarantee.mb == 0 && !t.row(path, partition).Exists()
	if !isShown || hasNoShare {
		return
	}
	t.compare(path, partition, guaranteed, guarantee)
	t.compare(path, partition, maximum, most)
	isCapacityLeaf := queue.Get("maxApplications").Exists()
	usage := entryWith(queue.Get("resources.resourceUsagesByPartition"), "partitionName", partition)
	if isCapacityLeaf && usage.Exists() {
		t.compare(path, partition, amLimit, sizeOf(usage.Get("amLimit")))
	}
	if partition == "" && isCapacityLeaf {
		t.compareNumber(path, partition, maxApplications, maxApplications, queue.Get("maxApplications").Float(), 0)
	}
	for _, field := range []string{"maxApps", "maxParallelApps"} {
		if limit := queue.Get(field); partition == "" && limit.Exists() && limit.Int() < math.MaxInt32 {
			t.compareNumber(path, partition, maxRunning, maxRunning, limit.Float(), 0)
		}
	}
}

// probe lets one user take all it can in one leaf of the idle cluster. Only then does Hadoop show the Capacity scheduler's limit for a
// user, and the FairScheduler's limit for AMs.
func (t *trial) probe(leaf *queue) error {
	submission := t.submission("probe", leaf, fmt.Sprint("user=dave am=", t.minimumMB))
	if err := t.do(submission, fmt.Sprintf("ask probe 400 %d 1", t.minimumMB)); err != nil {
		return err
	}
	if _, err := t.settle(); err != nil {
		return err
	}
	queues, err := t.readScheduler("probed")
	if err != nil {
		return err
	}
	queue := queues[leaf.path]
	if t.isFair() {
		// Without a limit for AMs, Hadoop goes on showing the last limit that the queue had.
		hasLimit := cmp.Or(leaf.settings["maxAMShare"], t.root.settings["queueMaxAMShareDefault"]) != "-1"
		if hasLimit {
			t.compare(leaf.path, "", amLimit, sizeOf(queue.Get("amMaxResources")))
		}
		return nil
	}
	limit, isShown := userLimit(queue, "dave")
	_, most, _ := t.bounds(queue, "")
	held := sizeOf(queue.Get("resourcesUsed"))
	// The limit that Hadoop shows grows with what the user holds. So it is final only if the queue's maximum has not stopped the user.
	switch {
	case !isShown:
	case held.mb+float64(t.minimumMB) > most.mb:
		t.compareMemory(leaf.path, "", limitOfUser, most.mb)
	case t.countsVCores && held.vcores+1 > most.vcores:
		t.compareNumber(leaf.path, "", limitOfUser, limitOfUser+"_vcores", most.vcores, 1)
	default:
		t.compare(leaf.path, "", limitOfUser, size{mb: min(limit.mb, most.mb), vcores: min(limit.vcores, most.vcores)})
	}
	return nil
}

// compare allows a difference of one minimum allocation.
func (t *trial) compare(path, partition, limit string, hadoops size) {
	t.compareMemory(path, partition, limit, hadoops.mb)
	if t.countsVCores {
		t.compareNumber(path, partition, limit, limit+"_vcores", hadoops.vcores, 1)
	}
}

func (t *trial) compareMemory(path, partition, limit string, mb float64) {
	const mib = 1 << 20
	t.compareNumber(path, partition, limit, limit+"_memory_bytes", mb*mib, float64(t.minimumMB)*mib)
}

// compareNumber counts a field of check's JSON as wrong if it is missing, or too far from Hadoop's figure.
func (t *trial) compareNumber(path, partition, limit, field string, hadoops, tolerance float64) {
	ours := t.row(path, partition).Get(field)
	isRight := ours.Type == gjson.Number && math.Abs(ours.Num-hadoops) <= tolerance
	if !t.result.Limits.count(limit, isRight) {
		t.note("%s, partition %q: %s is %q, but Hadoop shows %.0f", path, partition, field, ours.Raw, hadoops)
	}
}
