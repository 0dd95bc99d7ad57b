package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/tidwall/gjson"
)

// shownQueues holds each queue of a reply of /scheduler by its path. The exporter's own decoder is on trial, so it is not used.
type shownQueues map[string]gjson.Result

// get returns Hadoop's reply at a route below /ws/v1/cluster.
func (t *trial) get(route string) ([]byte, error) {
	request, err := http.NewRequestWithContext(context.Background(), http.MethodGet, t.lab.URLs[0]+"/ws/v1/cluster/"+route, nil)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Accept", "application/json")
	reply, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	defer reply.Body.Close()
	return io.ReadAll(reply.Body)
}

// awaitActive waits for the last of Hadoop's services. On a busy machine, they start well after its ports have opened.
func (t *trial) awaitActive() error {
	for range mostPolls {
		info, err := t.get("info")
		if err != nil || gjson.GetBytes(info, "clusterInfo.haState").Str == "ACTIVE" {
			return err
		}
		time.Sleep(pollInterval)
	}
	return errors.New("the ResourceManager does not become active")
}

// readScheduler asks Hadoop, and keeps the reply under a name.
func (t *trial) readScheduler(name string) (shownQueues, error) {
	body, err := t.get("scheduler")
	if err != nil {
		return nil, err
	}
	queues := shownQueues{}
	info := gjson.GetBytes(body, "scheduler.schedulerInfo")
	if !info.Exists() {
		return nil, fmt.Errorf("/scheduler answered %.200q", body)
	}
	if t.isFair() {
		queues.addFair(info.Get("rootQueue"))
	} else {
		queues.addCapacity("root", info)
	}
	return queues, os.WriteFile(filepath.Join(t.dir, name+".json"), body, 0o600)
}

func (s shownQueues) addFair(queue gjson.Result) {
	s[queue.Get("queueName").Str] = queue
	for _, child := range queue.Get("childQueues.queue").Array() {
		s.addFair(child)
	}
}

func (s shownQueues) addCapacity(path string, queue gjson.Result) {
	s[path] = queue
	for _, child := range queue.Get("queues.queue").Array() {
		s.addCapacity(path+"."+child.Get("queueName").Str, child)
	}
}

func sizeOf(resource gjson.Result) size {
	return size{mb: resource.Get("memory").Float(), vcores: resource.Get("vCores").Float()}
}

// entryWith returns the entry of a list whose field has a value. The result does not exist if there is no such entry.
func entryWith(list gjson.Result, field, value string) gjson.Result {
	for _, entry := range list.Array() {
		if entry.Get(field).Str == value {
			return entry
		}
	}
	return gjson.Result{}
}

// bounds returns a queue's guarantee and maximum in a partition, and whether Hadoop shows them.
func (c *cluster) bounds(queue gjson.Result, partition string) (guarantee, maximum size, isShown bool) {
	if c.isFair() {
		return sizeOf(queue.Get("minResources")), sizeOf(queue.Get("maxResources")), true
	}
	shown := entryWith(queue.Get("capacities.queueCapacitiesByPartition"), "partitionName", partition)
	if shown.Get("effectiveMinResource").Exists() {
		return sizeOf(shown.Get("effectiveMinResource")), sizeOf(shown.Get("effectiveMaxResource")), true
	}
	// Hadoop 2 shows only percentages.
	whole := c.sizes[partition]
	part := func(field string) size { return whole.times(shown.Get(field).Float() / 100) }
	return part("absoluteCapacity"), part("absoluteMaxCapacity"), shown.Exists()
}

// userLimit returns the limit that the Capacity scheduler shows for a user in a leaf, and whether it shows one.
func userLimit(leaf gjson.Result, user string) (size, bool) {
	limit := entryWith(leaf.Get("users.user"), "username", user).Get("userResourceLimit")
	return sizeOf(limit), limit.Exists()
}
