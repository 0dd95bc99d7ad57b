package record

import (
	"context"
	"time"
)

// This file lets the loops go on from their saved points while the database is still being upgraded, which can take minutes.
// A loop without its point would start its counters again, and would take what Hadoop no longer lists for a gap.

// shortOpening is how long a loop waits for the database to be opened, before it takes its point from the file as it was.
const shortOpening = time.Second

// savedPoint is one cluster's row of progress.
type savedPoint struct {
	Progress
	hasLostWrites bool
}

// keepEarlyProgress reads each cluster's point, by the cluster's folder, before anything changes the file.
// It keeps nothing after an error, as for a file whose tables are too old.
func (db *DB) keepEarlyProgress(p *pools) {
	commits, err := number(p.writer, "count_of_commits")
	// Lost commits are dealt with when the database is opened, and the loops must wait for that.
	if err != nil || commits == 0 || commits < max(db.commits, witnessedCommits(db.options.Path)) {
		return
	}
	rows, err := p.writer.Query(statement("list_progress"))
	if err != nil {
		return
	}
	defer rows.Close()
	points := map[string]savedPoint{}
	for rows.Next() {
		var folder string
		var point savedPoint
		if rows.Scan(&folder, &point.Content, &point.IsBehind, &point.hasLostWrites) != nil {
			return
		}
		point.IsBehind = point.IsBehind || !db.wasInStep()
		points[folder] = point
	}
	if rows.Err() == nil {
		db.earlyProgress.Store(&points)
	}
}

// pointDuringOpening returns a cluster's point from before the upgrade. It returns false unless the database is slow to open.
func (c *Cluster) pointDuringOpening(ctx context.Context) (savedPoint, bool) {
	select {
	case <-c.db.attempted:
	case <-time.After(shortOpening):
	case <-ctx.Done():
	}
	points := c.db.earlyProgress.Load()
	if points == nil {
		return savedPoint{}, false
	}
	return (*points)[c.folder], true
}
