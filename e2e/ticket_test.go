package e2e

import (
	"archive/zip"
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/yarn_exporter.git/collectors"
	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/declared"
	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/incident"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/recording"
	"example.com/yarn_exporter.git/internal/replay"
	"example.com/yarn_exporter.git/internal/report"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/state"
	"example.com/yarn_exporter.git/internal/ticket"
	"example.com/yarn_exporter.git/internal/yarn/rest"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// handedOn is an incident, and the recording in its ticket.
type handedOn struct {
	record.Incident
	recording []byte
}

// ticketsOf watches a cluster as the server does, with a flight recorder, and returns the ticket of each incident.
// It must run in virtual time.
func ticketsOf(
	t *testing.T, header recording.Header, transport http.RoundTripper, options collectors.Options, length time.Duration,
) []handedOn {
	dir := must(state.Open(state.Options{Path: t.TempDir()}))
	defer dir.Close()
	history := incident.New("default", dir.Part("default"))
	flight := recording.NewFlight(history.Files(), header, transport)
	history.RecordWith(flight.Save)
	options.URLs = header.URLs
	options.Transport = flight
	ctx, stop := context.WithTimeout(t.Context(), length)
	defer stop()
	var running sync.WaitGroup
	running.Go(func() { flight.Run(ctx) })
	must(collectors.New(options)).Run(ctx, history.Observe)
	running.Wait()

	var tickets []handedOn
	for _, i := range listed[record.Incident](t, history, record.EntryFilter{}) {
		var zipped bytes.Buffer
		if err := ticket.Write(t.Context(), &zipped, history, i, false); err != nil {
			t.Fatal(err)
		}
		archive := must(zip.NewReader(bytes.NewReader(zipped.Bytes()), int64(zipped.Len())))
		tickets = append(tickets, handedOn{Incident: i, recording: must(io.ReadAll(must(archive.Open(i.ID + "/recording.rec"))))})
	}
	return tickets
}

// steadyPlayer answers like Hadoop if the same request comes twice in one moment. A Player refuses to repeat a list of nodes.
type steadyPlayer struct {
	*replay.Player
	// bodies holds each body by its URL and its moment.
	bodies sync.Map
}

func (p *steadyPlayer) RoundTrip(r *http.Request) (*http.Response, error) {
	key := r.URL.String() + p.Now().String()
	reply, err := p.Player.RoundTrip(r)
	if err == nil && reply.StatusCode == http.StatusOK {
		p.bodies.Store(key, must(io.ReadAll(reply.Body)))
	}
	if body, isKnown := p.bodies.Load(key); isKnown {
		return &http.Response{StatusCode: http.StatusOK, Body: io.NopCloser(bytes.NewReader(body.([]byte))), Request: r}, nil
	}
	return reply, err
}

// diagnose does with a recording what "diagnose --replay" does.
func diagnose(t *testing.T, file []byte) report.Report {
	player := must(replay.NewPlayer(bytes.NewReader(file), rest.DefaultMaxReplyBytes))
	watch := report.Watch{Subject: player.Header.Subject}
	err := player.Play(t.Context(), player.Header.Started, collectors.Options{}, func(s *snapshot.Snapshot, _ bool) { watch.Observe(s) })
	if err != nil {
		t.Fatal(err)
	}
	return watch.Report("", "recording.rec")
}

// checkTickets wants a ticket of each of the kinds, and wants every ticket's replay to lead with the incident's finding.
func checkTickets(t *testing.T, tickets []handedOn, kinds ...string) {
	for _, kind := range kinds {
		if !slices.ContainsFunc(tickets, func(i handedOn) bool { return i.Kind == kind }) {
			t.Fatalf("there is no incident of the kind %s", kind)
		}
	}
	for _, i := range tickets {
		r := diagnose(t, i.recording)
		leads := len(r.Findings) > 0 && r.Findings[0].Key() == i.Key() && r.Findings[0].Cause == i.Cause
		if !leads || !strings.HasPrefix(r.Summary, r.Findings[0].Summary.String()) || r.ExitCode() == 0 {
			t.Errorf("the ticket of %+v replays to:\n%s", i.Key(), r.Text())
		}
	}
}

func TestEachKindsTicketReplaysToItsFindingAndLeadsWithIt(t *testing.T) {
	t.Parallel()
	kindsByScenario := map[string][]string{
		"roles":                    {"no_active_resourcemanager", "resourcemanager_flapping", "several_active_resourcemanagers"},
		"stall-frozen":             {"scheduler_stalled"},
		"reservation-host":         {"reservation_stuck"},
		"am-blacklisted":           {"am_blacklisted"},
		"deadlock":                 {"deadlock"},
		"cluster-capacity":         {"node_unhealthy"},
		"nodes-lost-busy":          {"node_lost"},
		"real-dead-nodes":          {"node_silent"},
		"nodes-scale-in":           {"nodes_left"},
		"nodes-vanish-at-failover": {"nodes_missing"},
		"real-flink-restarts":      {"application_restarting"},
		"real-failures-queues":     {"shared_failure"},
		"real-no-java":             {"node_failing_containers"},
	}
	// No recording has these kinds, so the next tests make them.
	tested := []string{"no_running_nodes", "job_stopped", "job_overdue", "job_slow"}
	// This kind's incident has no recording, because it rests on a file of the exporter's host.
	tested = append(tested, finding.SchedulerFile.Name)
	for scenario, kinds := range kindsByScenario {
		tested = append(tested, kinds...)
		t.Run(scenario, func(t *testing.T) {
			if scenario != "reservation-host" {
				yarntest.SkipIfShort(t)
			}
			t.Parallel()
			file := must(os.ReadFile(lab.Path("e2e", "recordings", "3.4.1", scenario+".rec")))
			synctest.Test(t, func(t *testing.T) {
				player := must(replay.NewPlayer(bytes.NewReader(file), rest.DefaultMaxReplyBytes))
				time.Sleep(time.Until(player.Header.Started))
				options := collectors.Options{
					Clock:          player,
					PollInterval:   time.Duration(player.Header.PollIntervalMs) * time.Millisecond,
					JMXCachePeriod: time.Duration(player.Header.JMXCachePeriodMs) * time.Millisecond,
				}
				checkTickets(t, ticketsOf(t, player.Header, &steadyPlayer{Player: player}, options, player.Length), kinds...)
			})
		})
	}
	for _, kind := range all.OfCluster().Kinds {
		canBeIncident := kind.Alerts[finding.Critical] != "" || kind.Alerts[finding.Warning] != ""
		if canBeIncident && !slices.Contains(tested, kind.Name) {
			t.Errorf("add a scenario for the kind %s", kind.Name)
		}
	}
}

func TestTheTicketOfAFaultThatTakesLongToShowReplaysToIt(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	faults := map[string]func(*yarntest.Network, *yarntest.Manager){
		"resourcemanager_flapping": func(network *yarntest.Network, rm *yarntest.Manager) {
			rm.AddNode(8192, 1024)
			// An outage has just begun a recording, which does not reach back to the first change.
			time.AfterFunc(15*time.Minute, func() { network.Edit(func() { rm.Down = true }) })
			time.AfterFunc(16*time.Minute, func() { network.Edit(func() { rm.Down = false }) })
			for _, minute := range []time.Duration{7, 12, 16} {
				time.AfterFunc(minute*time.Minute, func() { network.Edit(func() { rm.StartedOn = time.Now() }) })
			}
		},
		"no_running_nodes": func(network *yarntest.Network, rm *yarntest.Manager) {
			time.AfterFunc(16*time.Minute, func() { network.Edit(func() { rm.AddApp(1024).Accepted = time.Now() }) })
		},
	}
	for kind, begin := range faults {
		synctest.Test(t, func(t *testing.T) {
			rm := yarntest.NewManager()
			network := yarntest.NewNetwork(rm)
			begin(network, rm)
			header := recording.Header{URLs: []string{"http://rm1:8088"}}
			tickets := ticketsOf(t, header, network, collectors.Options{}, 20*time.Minute)
			checkTickets(t, tickets, kind)
			length := must(replay.NewPlayer(bytes.NewReader(tickets[0].recording), rest.DefaultMaxReplyBytes)).Length
			if kind == "no_running_nodes" && length > 8*time.Minute {
				t.Errorf("the recording of a sudden fault is %v long", length)
			}
		})
	}
}

func TestTheTicketOfADeclaredJobReplaysWithoutItsNamesAndItsFile(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.StartedOn = time.Now().Add(-time.Hour)
		rm.AddNode(8192, 1024)
		file := &declared.File{}
		for length, terms := range map[time.Duration]declared.Terms{
			13 * time.Minute: {Name: "stream", AlwaysRunning: true, StopGrace: time.Minute},
			time.Minute:      {Name: "nightly", SucceedBy: must(declared.NewSchedule("*/8 * * * *", time.UTC))},
			time.Hour:        {Name: "long", MaxDuration: 12 * time.Minute},
		} {
			terms.Severity = finding.Warning
			run := rm.AddJob("bob", time.Now(), length)
			run.Name, run.Tags = "private-"+terms.Name, "private"
			if terms.AlwaysRunning {
				run.Diagnostics = "java.lang.OutOfMemoryError: Java heap space in private"
			}
			file.Jobs = append(file.Jobs, &declared.Declaration{Terms: terms, Match: declared.Match{Name: run.Name, Tag: "private"}})
		}
		header := recording.Header{URLs: []string{"http://rm1:8088"}}
		tickets := ticketsOf(t, header, yarntest.NewNetwork(rm), collectors.Options{Jobs: file}, 20*time.Minute)
		checkTickets(t, tickets, "job_stopped", "job_overdue", "job_slow")
		for _, i := range tickets {
			text := must(io.ReadAll(must(gzip.NewReader(bytes.NewReader(i.recording)))))
			if bytes.Contains(i.recording, []byte("private")) || bytes.Contains(text, []byte("private")) {
				t.Errorf("the recording of %s has users' text", i.Kind)
			}
		}
	})
}

func TestATicketWhoseReplayLacksItsFaultIsNotHealthy(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	quiet := must(os.ReadFile(lab.Path("e2e", "recordings", "3.4.1", "real-healthy.rec")))
	if r := diagnose(t, quiet); r.Verdict != finding.Healthy {
		t.Fatal(r.Text())
	}
	r := diagnose(t, slices.Concat(recording.Subject{Kind: "deadlock"}.Prefix(), quiet))
	if r.Verdict != finding.Uncertain || !strings.Contains(r.Summary, "saved for the fault deadlock") {
		t.Error(r.Text())
	}
}
