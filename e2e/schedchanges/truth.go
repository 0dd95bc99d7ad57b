package main

import (
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const (
	// stillPolls is how many polls in a row must find no change before the cluster counts as settled.
	stillPolls   = 12
	pollInterval = 250 * time.Millisecond
	mostPolls    = 400
)

// truth is the lab's own list of containers and unmet requests, in sorted words.
type truth []string

// application is what the lab knows of one application.
type application struct {
	user, queue string
	// containers includes the AM's container.
	containers, wanted int
	// held has the sum of its containers in each partition.
	held map[string]size
}

// applications returns the applications by their ids.
func (t truth) applications() map[string]*application {
	applications := map[string]*application{}
	for _, word := range t {
		fields := strings.Split(word, ",")
		what, id, partition := fields[0], fields[1], fields[5]
		if what == "node" {
			continue
		}
		if applications[id] == nil {
			applications[id] = &application{user: fields[2], queue: fields[3], held: map[string]size{}}
		}
		a := applications[id]
		if what == "wanted" {
			a.wanted++
			continue
		}
		mb, _ := strconv.ParseFloat(fields[6], 64)
		vcores, _ := strconv.ParseFloat(fields[7], 64)
		a.containers++
		a.held[partition] = a.held[partition].plus(size{mb: mb, vcores: vcores})
	}
	return applications
}

func (t *trial) truth() (truth, error) {
	answer, err := t.lab.Do("truth")
	return slices.Sorted(strings.FieldsSeq(answer)), err
}

// settle waits until the scheduler gives out no more containers, and returns the truth then.
func (t *trial) settle() (settled truth, err error) {
	still := 0
	for range mostPolls {
		time.Sleep(pollInterval)
		now, err := t.truth()
		if err != nil {
			return nil, err
		}
		if !slices.Equal(now, settled) {
			settled = now
			still = 0
		}
		still++
		if still <= stillPolls {
			continue
		}
		if haveArrived, err := t.allContainersHaveArrived(settled); haveArrived || err != nil {
			return settled, err
		}
	}
	return nil, errors.New("the cluster does not settle")
}

// allContainersHaveArrived compares Hadoop's count of containers with the lab's. On a busy machine, a launch can take many seconds.
func (t *trial) allContainersHaveArrived(known truth) (bool, error) {
	reply, err := t.get("apps?states=ACCEPTED,RUNNING")
	underWay := 0
	for _, count := range gjson.GetBytes(reply, "apps.app.#.runningContainers").Array() {
		underWay += int(count.Int())
	}
	for _, a := range known.applications() {
		underWay -= a.containers
	}
	return underWay == 0, err
}
