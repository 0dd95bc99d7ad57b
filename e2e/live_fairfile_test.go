//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/check/fair"
	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

// This file has a lab that runs allocation files, and the ways to look at what a file does there.

// fairLab is a ResourceManager with one node of 16 GiB and 16 vcores.
type fairLab struct {
	*lab.Lab
	cluster queuefile.Cluster
	// ids has the id of each application that Hadoop has taken, by its name. An application that it has refused has none.
	ids map[string]string
}

// startFairLab starts with an allocation file, and with settings of the form "KEY VALUE".
func startFairLab(t *testing.T, release, allocations string, settings ...string) *fairLab {
	t.Helper()
	f := &fairLab{Lab: startLabAs(t, "lab", release, nil), ids: map[string]string{}}
	f.cluster = queuefile.Cluster{Release: must(queuefile.ParseRelease(release)), SiteKnown: true}
	f.cluster.Sizes = map[string]yarn.Resources{yarn.DefaultPartition: {Memory: 16 << 30, VCores: 16}}
	for _, setting := range append([]string{"yarn.scheduler.fair.assignmultiple true", "yarn.scheduler.fair.update-interval-ms 100"}, settings...) {
		do(t, f.Lab, "set "+setting)
		name, value, _ := strings.Cut(setting, " ")
		f.cluster.Site = append(f.cluster.Site, hadoopconf.Property{Name: name, Value: value})
	}
	do(t, f.Lab, "scheduler-file "+writeAllocations(t, allocations))
	do(t, f.Lab, "start")
	do(t, f.Lab, "node 16384 16")
	return f
}

func writeAllocations(t *testing.T, allocations string) string {
	return writeFile(t, "fair-scheduler.xml", "<allocations>"+allocations+"</allocations>")
}

// check returns our reading of a file, for this lab.
func (f *fairLab) check(t *testing.T, allocations string) queuefile.File {
	return fair.Read(must(hadoopconf.ReadXML(writeAllocations(t, allocations))), f.cluster)
}

func (f *fairLab) reload(t *testing.T, allocations string) {
	t.Helper()
	do(t, f.Lab, "scheduler-file "+writeAllocations(t, allocations))
	do(t, f.Lab, "refresh")
}

// run runs commands of the lab. A submission may be refused.
func (f *fairLab) run(t *testing.T, commands ...string) {
	t.Helper()
	for _, command := range commands {
		words := strings.Fields(command)
		if words[0] != "submit" {
			do(t, f.Lab, command)
		} else if answer := do(t, f.Lab, "try "+command); !strings.HasPrefix(answer, "refused") {
			f.ids[words[1]] = answer
		}
	}
}

func (f *fairLab) killAll(t *testing.T) {
	for name := range f.ids {
		do(t, f.Lab, "try kill "+name)
	}
	clear(f.ids)
}

func (f *fairLab) queues() []yarn.Queue {
	client := rest.NewClient(rest.NewTransport(), rest.DefaultMaxReplyBytes)
	return must(rest.SchedulerEndpoint().Fetch(context.Background(), client, must(yarn.ParseAddress(f.URLs[0])))).Queues
}

// look answers a question: "app NAME" or "queue-of NAME" for an application, "admin USER PATH", or a setting and a queue's path.
func (f *fairLab) look(question string) string {
	words := strings.Fields(question)
	switch words[0] {
	case "app", "queue-of":
		return f.lookAtApplication(words[0], words[1])
	case "admin":
		query := fmt.Sprintf("/ws/v1/cluster/queues/%s/access?user=%s&queue-acl-type=ADMINISTER_QUEUE&user.name=ops", words[2], words[1])
		return gjson.Get(get(f.URLs[0]+query), "allowed").String()
	}
	queues := f.queues()
	i := slices.IndexFunc(queues, func(queue yarn.Queue) bool { return queue.Path == words[1] })
	if i < 0 {
		return "absent"
	}
	queue := queues[i]
	return fmt.Sprint(map[string]any{
		"leaf":       queue.Leaf,
		"policy":     queue.Policy,
		"apps":       queue.MaxRunningApplications,
		"preemption": queue.Settings.Preemption,
		"min":        queue.Shares[0].Guaranteed,
		"max":        queue.Shares[0].Max,
		"steady":     queue.Shares[0].SteadyFairShare,
	}[words[0]])
}

func (f *fairLab) lookAtApplication(question, name string) string {
	app := gjson.Get(get(f.URLs[0]+"/ws/v1/cluster/apps/"+f.ids[name]), "app")
	switch {
	case f.ids[name] == "" || app.Get("state").String() == "FAILED":
		return "rejected"
	case question == "queue-of":
		return app.Get("queue").String()
	}
	return fmt.Sprintf("holds %d", max(0, app.Get("runningContainers").Int()))
}

// expect waits for an answer. An answer about containers must then last for some heartbeats, since it may be true only so far.
func (f *fairLab) expect(t *testing.T, question, want string) {
	t.Helper()
	for deadline := time.Now().Add(40 * time.Second); f.look(question) != want && time.Now().Before(deadline); {
		time.Sleep(200 * time.Millisecond)
	}
	if strings.HasPrefix(want, "holds") {
		time.Sleep(3 * time.Second)
	}
	if got := f.look(question); got != want {
		t.Errorf("%s: got %q, want %q", question, got, want)
	}
}

func expectCheck(t *testing.T, problems []problem.Problem, want problem.Check) {
	t.Helper()
	if !slices.ContainsFunc(problems, func(p problem.Problem) bool { return p.Check == want }) {
		t.Errorf("got %v, want %s", problems, want.ID)
	}
}
