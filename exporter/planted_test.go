package exporter

import (
	"net/netip"
	"path/filepath"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/auth"
	"example.com/yarn_exporter.git/internal/declared"
	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
)

// This file builds a cluster on which alice works beside another user, who has a marker in each field of his work.

// Each marker begins with markerStart, or is an id with markedCluster in it.
const (
	markerStart   = "zq"
	markedCluster = "7770777"

	otherUser  = "zquser"
	holding    = "application_7770777_0001"
	ahead      = "application_7770777_0002"
	failed     = "application_7770777_0003"
	rejected   = "application_7770777_0004"
	restarting = "application_7770777_0005"

	ownWaiting = "application_1000_0011"
	ownKilled  = "application_1000_0012"
	ownFailed  = "application_1000_0013"

	sharedQueue = "root.shared"
	gibibyte    = 1 << 30
)

// markers lists what an administrator must find, and alice must not.
var markers = []string{
	otherUser, holding, ahead, failed, rejected, restarting, "container_7770777_0005_01_000001",
	"zqholdingname", "zqwaitingname", "zqfailedname", "zqtype", "zqtagkey", "zqtagvalue", "zqjobtag", "zqtypedqueue",
	"zqmessage", "zqdiagnostics", "zqremedy", "zqkiller", "zqwaitquote", "zqplace", "zqchange", "zqnodequote", "zqsharedquote",
	"zqrestartquote", "zqothercause", "zqstep", "zqunmarked", "zqthread", "zqframe", "zqevent", "zqblindjob", "zqsourceerror",
	"zqblindquote",
	"zqdeclared", "zqpattern", "zqlabelkey", "zqlabelvalue", "zqjobquote", "zqsharedrunquote", "zqbeanuser",
}

func memory(gibibytes float64) yarn.Resources {
	return yarn.Resources{Memory: gibibytes * gibibyte, VCores: gibibytes}
}

// planted is a server with that cluster. The proxy is at the address that httptest gives to a request.
type planted struct {
	guarded
	incidents []string
}

func proxyOfTests() auth.Users {
	proxy := auth.Proxy{Header: "X-User", Addresses: []netip.Prefix{netip.MustParsePrefix("192.0.2.1/32")}}
	return auth.Users{Proxy: proxy, Admins: []string{"carol"}}
}

func newPlanted(t *testing.T) planted {
	view := newTestView(t, ViewOptions{Cluster: "east", IsPrivate: func() bool { return true }})
	history := view.options.History
	s := plantedSnapshot(time.Now())
	plantInRecord(history.Record(), s)
	history.Observe(s)
	if err := history.Flush(); err != nil {
		t.Fatal(err)
	}
	view.take(s)

	var p planted
	p.Server = New(Options{Admins: auth.Admins{TokenFile: filepath.Join(t.TempDir(), "token")}, Users: proxyOfTests(), Profiling: true}, view)
	page, err := record.ListEntries[record.Incident](t.Context(), record.EntryQuery{Limit: 100}, history.Record())
	if err != nil {
		t.Fatal(err)
	}
	for _, i := range page.Entries {
		p.incidents = append(p.incidents, i.ID)
	}
	return p
}

func plantedSnapshot(now time.Time) *snapshot.Snapshot {
	s := snapshot.Empty(all.OfCluster())
	s.Taken = now
	s.Ready = true
	s.Hosts = []snapshot.Host{{Name: "n1", State: "running"}}
	unread := &yarn.Error{Cause: yarn.BadReply, Message: "the reply has zqsourceerror"}
	s.Sources = []snapshot.Source{{Name: "blacklists", Err: unread, LastErr: unread}}
	s.BlindSpots = []finding.BlindSpot{
		finding.JobHistory.Blind(finding.Say("no application has matched the declaration of %s", finding.Declaration("zqblindjob")), "Correct it."),
		finding.ReservationConfirmation.Blind(finding.Say("%s cannot be read: %s", finding.Application(holding), finding.Quote(unread.Message)), "Wait."),
		finding.AssignmentRate.Blind(finding.Say("rm1 cannot be asked: %s", finding.Quote("no source has zqblindquote")), "Wait."),
	}
	waits := plantedWaits(now)
	s.Findings = append(plantedFaults(now), waits.Findings...)
	s.Findings = append(s.Findings, failureOf(failed, otherUser, "zqmessage", now), failureOf(ownFailed, "alice", "alice's own message", now))

	users := []yarn.User{
		{Name: "alice", InactiveApplications: 1},
		{Name: otherUser, ActiveApplications: 2, Usages: []yarn.Usage{{Partition: yarn.DefaultPartition, Used: memory(8)}}},
	}
	scheduler := yarn.NewScheduler(yarn.FairScheduler)
	for _, path := range []string{"root", sharedQueue, "root.fair"} {
		queue := yarn.NewQueue(path)
		queue.Leaf = path != "root"
		queue.Shares = []yarn.Share{yarn.NewShare(yarn.DefaultPartition)}
		scheduler.Queues = append(scheduler.Queues, queue)
	}
	scheduler.Queues[1].Users = users
	node := yarn.Node{ID: "n1:1", Host: "n1", State: "running", Capacity: memory(8)}
	s.Bulk = &snapshot.Bulk{
		Cluster: yarn.Cluster{
			Nodes: &yarn.Nodes{Managers: []yarn.Node{node}, Hosts: []yarn.Node{node}}, Scheduler: scheduler, LastScheduler: scheduler,
			Applications: &yarn.Applications{List: plantedApplications()},
			QueueBeans:   &yarn.QueueBeans{UsersByQueue: map[string][]yarn.User{"root.fair": {{Name: "zqbeanuser"}}}},
		},
		Figures:  finding.Figures{Waits: waits, Jobs: plantedJobs()},
		Outcomes: &yarn.Outcomes{}, Listed: now,
	}
	s.LastKnown = s.LastKnown.With(s.Bulk)
	return s
}

func plantedApplications() []yarn.Application {
	return []yarn.Application{
		{
			ID: holding, User: otherUser, Name: "zqholdingname", Type: "zqtype", Tags: "job=zqjobtag", Queue: sharedQueue, State: "running",
			Allocated: memory(8), AM: yarn.AM{Host: "n1", Attempt: 1},
		},
		{ID: ahead, User: otherUser, Name: "zqwaitingname", Queue: sharedQueue, State: "accepted", Priority: 1},
		{ID: ownWaiting, User: "alice", Name: "alices-report", Queue: sharedQueue, State: "accepted"},
	}
}

func plantedWaits(now time.Time) *finding.Waits {
	waitOf := func(id, user, quote string) finding.Finding {
		return finding.Waiting.New(finding.Finding{
			Since: now.Add(-time.Minute), Application: id, User: user, Queue: sharedQueue,
			Reason: finding.QueueMax, Reasons: []string{finding.QueueMax, finding.StuckReservation},
			Holders: []finding.Holder{{Application: holding, User: otherUser, Queue: sharedQueue, Memory: 8 * gibibyte, VCores: 8}},
			Summary: finding.Say("%s waits because it is behind %s", finding.Application(id), finding.Application(holding)),
			Evidence: []finding.Sentence{
				finding.Say("Hadoop says: %s", finding.Quote(quote)),
				finding.Say("%s (%s) wants more", finding.Application(holding), finding.Quote("zqplace")),
				finding.Say("%s is reserved", finding.Node("n1")),
			},
			Remedy: finding.Say("Or end %s.", finding.Application(holding)),
		})
	}
	others := waitOf(ahead, otherUser, "zqwaitquote")
	others.Changes = []finding.Change{{File: finding.FairFile, User: "zqchange", Property: "maxRunningApps", Value: "2"}}
	scope := finding.LimitScope{Reason: finding.QueueMax, Queue: sharedQueue, Resource: "memory"}
	need := finding.Need{AM: memory(1), Limits: []finding.Limit{{LimitScope: scope}}}
	return &finding.Waits{
		Findings: []finding.Finding{others, waitOf(ownWaiting, "alice", "alice's own quotation")},
		Needs:    []finding.Need{need, need},
		Queues:   []finding.QueueWaits{{Queue: sharedQueue, Reason: finding.QueueMax, Leaf: true, Applications: 2}},
		InPartitions: []finding.QueueWaits{
			{Queue: sharedQueue, Partition: yarn.DefaultPartition, Reason: finding.QueueMax, Leaf: true, Applications: 2},
		},
	}
}

func failureOf(id, user, message string, now time.Time) finding.Finding {
	f := finding.Finding{
		Since: now, Application: id, User: user, Queue: sharedQueue, Node: "n1", Cause: yarn.OtherCause,
		Summary:  finding.Say("%s failed", finding.Application(id)),
		Evidence: []finding.Sentence{finding.Say("Hadoop says: %s", finding.Quote(message))},
		Remedy:   finding.Say("Or end %s.", finding.Application(holding)),
	}
	if user == otherUser {
		f.Remedy = finding.Say("Run zqremedy.")
	}
	return finding.ApplicationFailed.New(f)
}

func plantedFaults(now time.Time) []finding.Finding {
	says := func(text string) []finding.Sentence {
		return []finding.Sentence{finding.Say("Hadoop says: %s", finding.Quote(text))}
	}
	kill := finding.Say("End it: yarn application -kill %s", finding.Application(holding))
	return []finding.Finding{
		finding.ReservationStuck.New(finding.Finding{
			Since: now, Application: holding, User: otherUser, Queue: sharedQueue, Node: "n1", Evidence: says("zqholdingname"), Remedy: kill,
			Summary: finding.Say("%s holds a reservation on %s", finding.Application(holding), finding.Node("n1")),
		}),
		finding.Deadlock.New(finding.Finding{
			Since: now, Applications: []string{holding, ownWaiting}, Queue: sharedQueue, Remedy: kill,
			Summary: finding.Say("%s wait for each other", finding.Few(finding.Application, []string{ownWaiting, holding, ahead})),
		}),
		finding.NodeFailingContainers.New(finding.Finding{
			Since: now, Node: "n1", Applications: []string{failed}, Evidence: says("zqnodequote"),
			Summary: finding.Say("%s fails AMs", finding.Node("n1")), Remedy: finding.Say("All of them are %s's.", finding.User(otherUser)),
		}),
		finding.SharedFailure.New(finding.Finding{
			Since: now, Applications: []string{failed, ownFailed}, Error: "disk_full", Evidence: says("zqsharedquote"),
			Summary: finding.Say("The users %s fail", finding.Few(finding.User, []string{"alice", otherUser})),
		}),
		finding.ApplicationRestarting.New(finding.Finding{
			Since: now, Application: restarting, User: otherUser, Queue: sharedQueue, Evidence: says("zqrestartquote"),
			Containers: []string{"container_7770777_0005_01_000001"}, Summary: finding.Say("%s restarts", finding.Application(restarting)),
		}),
		finding.JobStopped.New(finding.Finding{
			Since: now, Job: "zqdeclared", Application: failed, User: otherUser, Evidence: says("zqjobquote"),
			Summary: finding.Say("The job %s has stopped", finding.Declaration("zqdeclared")),
		}),
		// Both users run this job. Its present run is alice's, and its last run is not.
		finding.JobOverdue.New(finding.Finding{
			Since: now, Job: "of-both", Application: ownWaiting, User: "alice",
			Summary:  finding.Say("The job %s is overdue: the room is held by %s", finding.Declaration("of-both"), finding.User(otherUser)),
			Evidence: append(says("zqsharedrunquote"), finding.Say("its last run, %s, failed", finding.Application(failed))),
		}),
	}
}

func plantedJobs() *declared.States {
	last := &declared.Run{ID: failed, User: otherUser, Outcome: yarn.Failed, Message: "zqmessage", Finished: 1}
	return &declared.States{Jobs: []declared.State{
		{
			Declaration: &declared.Declaration{
				Terms: declared.Terms{Name: "zqdeclared", Severity: finding.Warning, AlwaysRunning: true},
				Match: declared.Match{User: otherUser, Name: "zqpattern*"}, Labels: map[string]string{"zqlabelkey": "zqlabelvalue"},
			},
			IsStopped: true, HasMatched: true, Present: holding, Last: last,
		},
		{
			Declaration: &declared.Declaration{
				Terms: declared.Terms{Name: "of-both", Severity: finding.Warning, SucceedEvery: time.Hour}, Match: declared.Match{Queue: "shared"},
			},
			IsOverdue: true, HasMatched: true, Present: ownWaiting, PresentState: "accepted", Last: last, LastSuccess: last,
		},
	}}
}

func plantInRecord(stored *record.Cluster, s *snapshot.Snapshot) {
	now := s.Taken
	reading := func(id, user, name, outcome string) record.Reading {
		app := record.Application{
			ID: id, User: user, Name: name, Type: "SPARK", Queue: sharedQueue, Outcome: outcome,
			Submitted: now.Add(-3 * time.Hour), Launched: now.Add(-3 * time.Hour), Attempts: []record.Attempt{{Number: 1, Node: "n1"}},
			Amounts: record.Amounts{MemoryByteSeconds: 3600 * gibibyte, VCoreSeconds: 3600},
		}
		if user == otherUser {
			app.Type = "zqtype"
			app.Tags = []string{"zqtagkey=zqtagvalue"}
		}
		if outcome != "" {
			app.Finished = now.Add(-time.Minute)
			app.Ended = app.Finished
			app.Cause = yarn.OtherCause
		}
		return record.Reading{Application: app, At: now}
	}
	running := reading(holding, otherUser, "zqholdingname", "")
	running.Tags = []string{"job=zqjobtag"}
	broken := reading(failed, otherUser, "zqfailedname", yarn.Failed)
	broken.Message = "zqmessage"
	broken.Diagnostics = "zqdiagnostics"
	broken.Failure = new(failureOf(failed, otherUser, "zqmessage", now))
	refused := reading(rejected, otherUser, "zqfailedname", yarn.Failed)
	refused.Queue = "zqtypedqueue"
	killed := reading(ownKilled, "alice", "alices-report", yarn.Killed)
	killed.KilledBy = "zqkiller"
	killed.Message = "Application " + ownKilled + " was killed by user zqkiller at 10.0.0.1"
	killed.Diagnostics = killed.Message
	killed.Failure = new(failureOf(ownKilled, "alice", killed.Message, now))
	own := reading(ownFailed, "alice", "alices-report", yarn.Failed)
	own.Failure = new(failureOf(ownFailed, "alice", "alice's own message", now))

	changes := record.Changes{
		Readings: []record.Reading{
			running, broken, refused, killed, own, reading(ahead, otherUser, "zqwaitingname", ""), reading(ownWaiting, "alice", "alices-report", ""),
		},
		Since: now.Add(-24 * time.Hour), ReadUntil: now, Watches: []record.Range{{From: now.Add(-24 * time.Hour), To: now}},
	}
	for i := range s.Bulk.Waits.Findings {
		changes.Waits = append(changes.Waits, record.Waiting{Finding: &s.Bulk.Waits.Findings[i], Since: now.Add(-time.Hour), At: now})
	}
	stored.Write(changes, func() {})
	plantPastEntries(stored, now.Add(-time.Hour))
}

func plantPastEntries(stored *record.Cluster, at time.Time) {
	stall := func(summary finding.Sentence) finding.Finding {
		return finding.SchedulerStalled.New(finding.Finding{Since: at, Summary: summary})
	}
	stored.SaveIncident(record.Incident{
		ID: "a-stall", Until: at.Add(time.Minute), Occurrences: 1,
		Account: record.Account{
			Finding: stall(finding.Say("%s gets nothing", finding.Application(ahead))),
			Threads: []record.Thread{{Name: "zqthread", Frames: []string{"zqframe"}}},
		},
		OtherCauses: []record.Account{{Finding: stall(finding.Say("It spins at %s", finding.Quote("zqothercause")))}},
		Steps:       []record.Step{{At: at, Summary: finding.Say("Now: %s", finding.Quote("zqstep"))}},
	})
	stored.SaveIncident(record.Incident{
		ID: "of-an-earlier-release", Until: at.Add(time.Minute), Occurrences: 1,
		Account: record.Account{Finding: stall(finding.Unmarked("zqunmarked is stuck"))},
		Steps:   []record.Step{{At: at, Summary: finding.Unmarked("Found: zqunmarked is stuck")}},
	})
	stored.SaveEvent(record.Event{At: at, Kind: record.NodesChanged, Summary: finding.Unmarked("zqevent"), Nodes: []string{"n1"}})
}
