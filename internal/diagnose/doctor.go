// Package diagnose turns observations of a cluster into findings, and says which follow-up requests it wants.
// It does no I/O and reads no clock.
package diagnose

import (
	"fmt"
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

// Settings is what the detectors need to know of how the cluster is polled.
type Settings struct {
	PollInterval, CachePeriod time.Duration
	// Focus is an application that comes first, whatever the bounds.
	Focus string
	// Activities allows requests to /scheduler/activities.
	Activities bool
	// Off leaves only the detector of an outage.
	Off bool
}

// Doctor holds the detectors' memory of one cluster. It is not safe for concurrent use.
type Doctor struct {
	settings Settings
	outage   outage
	budget   budget
	run
}

// run is what is known of the present active ResourceManager. Reservations do not outlive it.
type run struct {
	cluster yarn.Cluster
	// queues is nil until filledQueues is called for the present lists.
	queues []yarn.Queue
	nodes  nodeWatch
	// hadoopAhead is Hadoop's clock less ours, in seconds.
	hadoopAhead float64
	// shortLists counts the polls in a row whose list lacked most of the running applications.
	shortLists int
	// masked counts the listed applications that may not be viewed.
	masked int
	// startedOn is when the ResourceManager became active, by its clock, and activeSince by ours.
	startedOn   float64
	activeSince time.Time
	// recovered is set when it has taken over applications from before that.
	recovered bool
	sick      map[string]sickNode
	reservations
	waiting
	vitals
}

// New returns a Doctor that has seen nothing.
func New(settings Settings) *Doctor {
	d := &Doctor{settings: settings}
	d.Reset(yarn.Unknown())
	return d
}

// Reset forgets the active ResourceManager, for one that became so at the given time.
func (d *Doctor) Reset(startedOn float64) {
	d.run = run{startedOn: startedOn, hadoopAhead: yarn.Unknown(), reservations: reservations{holders: map[string]*holder{}, probes: map[string]*probe{}}}
}

// Observe takes the latest replies. Those already seen cost nothing.
func (d *Doctor) Observe(now time.Time, cluster yarn.Cluster) {
	before := d.cluster
	if cluster == before {
		return
	}
	d.cluster = cluster
	if cluster.Scheduler != before.Scheduler || cluster.Nodes != before.Nodes || cluster.QueueBeans != before.QueueBeans || cluster.PartitionBeans != before.PartitionBeans {
		d.queues = nil
	}
	if cluster.Nodes != nil && cluster.Nodes != before.Nodes {
		d.nodes.observe(now, cluster.Nodes)
		d.observeSickNodes(now)
	}
	d.observeVitals(now, before)
	if cluster.Applications != nil && cluster.Applications != before.Applications {
		d.observeApplications(now)
		d.observeHolders(now)
		d.observeWaiters(now)
	}
	d.reviewHolders(now)
	d.explained = nil
}

func (d *Doctor) observeApplications(now time.Time) {
	running := 0.0
	d.masked = 0
	for _, app := range d.cluster.Applications.List {
		d.hadoopAhead = yarn.Either(app.Started+app.Age-seconds(now), d.hadoopAhead)
		if app.State == "running" || app.State == "accepted" {
			running++
		}
		if app.Masked {
			d.masked++
		}
		d.recovered = d.recovered || app.Started < d.startedOn
	}
	if yarn.Known(d.startedOn + d.hadoopAhead) {
		d.activeSince = time.UnixMilli(int64(1000 * (d.startedOn - d.hadoopAhead)))
	}
	if totals := d.cluster.Totals; totals != nil && running < totals.RunningApplications/2 {
		d.shortLists++
	} else {
		d.shortLists = 0
	}
}

// filtered tells whether Hadoop leaves other users' applications out of the list. One short list can be chance.
func (d *Doctor) filtered() bool { return d.shortLists >= 3 }

// hiddenApplications says how Hadoop's access control hides applications, or nothing if it does not.
func (d *Doctor) hiddenApplications() string {
	switch {
	case d.filtered():
		return "Hadoop leaves most running applications out of the list (yarn.webapp.filter-entity-list-by-user)"
	case d.masked > 0:
		return fmt.Sprintf("Hadoop hides the requests and blacklists of %d applications", d.masked)
	}
	return ""
}

// Report gives the findings and the blind spots.
func (d *Doctor) Report(now time.Time) Report {
	var report Report
	d.outage.report(now, d.settings.PollInterval, &report)
	if d.settings.Off {
		for _, detector := range []string{SchedulerStalled, ReservationStuck, ReservationConfirmation, AMBlacklisted, NodeHealth, Waiting} {
			report.blind(detector, "the detectors are switched off", "Leave out --no-collector.findings.")
		}
	} else {
		d.conclude(now)
		d.reportStall(&report)
		d.reportReservations(now, &report)
		d.reportSickNodes(now, &report)
		d.reportWaits(&report)
	}
	slices.SortFunc(report.Findings, compareFindings)
	return report
}

// conclude goes round the circle once: a waiter that nothing explains can show a stall, and a stall explains waiters.
func (d *Doctor) conclude(now time.Time) {
	if d.explained == nil {
		d.explain(now)
	}
	before := d.stall
	if d.judgeStall(now); d.explained == nil || (before == nil) != (d.stall == nil) {
		d.explained = d.summariseWaits()
	}
}

func seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }
