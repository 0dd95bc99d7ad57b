// Package diagnose turns observations of a cluster into findings, and says which follow-up requests it wants.
// It does no I/O and reads no clock.
package diagnose

import (
	"time"

	"yarn_exporter/internal/yarn"
)

// Settings is what the detectors need to know of how the cluster is polled.
type Settings struct {
	PollInterval time.Duration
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
	nodes   nodeWatch
	// hadoopAhead is Hadoop's clock less ours, in seconds.
	hadoopAhead float64
	// shortLists counts the polls in a row whose list lacked most of the running applications.
	shortLists int
	reservations
}

// New returns a Doctor that has seen nothing.
func New(settings Settings) *Doctor {
	d := &Doctor{settings: settings}
	d.Reset()
	return d
}

// Reset forgets the active ResourceManager, after a failover or a restart.
func (d *Doctor) Reset() {
	d.run = run{hadoopAhead: yarn.Unknown(), reservations: reservations{holders: map[string]*holder{}, probes: map[string]*probe{}}}
}

// Observe takes the latest replies. Those already seen cost nothing.
func (d *Doctor) Observe(now time.Time, cluster yarn.Cluster) {
	before := d.cluster
	if cluster == before {
		return
	}
	d.cluster = cluster
	if cluster.Nodes != nil && cluster.Nodes != before.Nodes {
		d.nodes.observe(now, cluster.Nodes)
	}
	if cluster.Applications != nil && cluster.Applications != before.Applications {
		d.observeApplications(now)
		d.observeHolders(now)
	}
	d.reviewHolders(now)
}

func (d *Doctor) observeApplications(now time.Time) {
	running := 0.0
	for _, app := range d.cluster.Applications.List {
		d.hadoopAhead = yarn.Either(app.Started+app.Age-seconds(now), d.hadoopAhead)
		if app.State == "running" || app.State == "accepted" {
			running++
		}
	}
	if totals := d.cluster.Totals; totals != nil && running < totals.RunningApplications/2 {
		d.shortLists++
	} else {
		d.shortLists = 0
	}
}

// filtered tells whether Hadoop leaves other users' applications out of the list. One short list can be chance.
func (d *Doctor) filtered() bool { return d.shortLists >= 3 }

// Report gives the findings and the blind spots.
func (d *Doctor) Report(now time.Time) Report {
	var report Report
	d.outage.report(now, d.settings.PollInterval, &report)
	if d.settings.Off {
		for _, detector := range []string{ReservationStuck, ReservationConfirmation} {
			report.blind(detector, "the detectors are switched off", "Leave out --no-collector.findings.")
		}
	} else {
		d.reportReservations(now, &report)
	}
	report.sort()
	return report
}

func seconds(t time.Time) float64 { return float64(t.UnixMilli()) / 1000 }
