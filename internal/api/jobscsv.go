package api

import (
	"net/http"
	"strconv"

	"example.com/yarn_exporter.git/internal/sheet"
)

// jobsCSV writes jobs as CSV.
type jobsCSV struct {
	table   csvTable
	hasGaps bool
}

func beginJobsCSV(w http.ResponseWriter, scope Scope, hasGaps, isEmpty bool) jobsCSV {
	columns := []string{
		"name", "user", "runs", "last_run", "last_application", "last_outcome", "period_seconds", "days_a_week",
		"queued_seconds", "running_seconds", "duration_seconds", "memory_byte_seconds", "vcore_seconds", "failure_rate", "has_gaps",
	}
	table := beginCSV(w, "jobs.csv", scope, columns...)
	if isEmpty && hasGaps {
		table.add("", sheet.OnlyGaps(columns, "")...)
	}
	return jobsCSV{table: table, hasGaps: hasGaps}
}

func (c jobsCSV) addJobs(page []clusterJob) {
	for _, job := range page {
		cells := []string{job.Name, job.User, strconv.Itoa(job.Runs), timeCell(job.LastRun), job.LastApplication, job.LastOutcome}
		u := job.Usual
		for _, figure := range []*float64{u.Period, u.DaysAWeek, u.Queued, u.Running, u.Duration, u.Memory, u.VCores, u.FailureRate} {
			cells = append(cells, figureCell(figure))
		}
		c.table.add(job.Cluster, append(cells, strconv.FormatBool(c.hasGaps))...)
	}
	abortOnError(c.table.flush())
}

func figureCell(figure *float64) string {
	if figure == nil {
		return ""
	}
	return numberCell(*figure)
}
