package record

import (
	"errors"
	"strings"

	"modernc.org/sqlite"
	sqlite3 "modernc.org/sqlite/lib"
)

// A file that can only be read cannot be migrated. That is so for a command beside an older exporter, and for a start on a full disk.
// Its incidents, events and applications can still be read.

// The numbers of the migrations that have added what a read can do without.
const (
	jobsSchema         = 4
	attemptTimesSchema = 5
	sizesSchema        = 7
	daysSchema         = 8
)

// withAnySchema runs queries on a file that may lack migrations. If they need what it lacks, the error says what to do.
func (r *reading) withAnySchema(query func(*reading) error) error {
	var schema int64
	if err := r.tx.QueryRowContext(r.ctx, statement("schema_version")).Scan(&schema); err != nil {
		return err
	}
	if schema >= latestVersion() {
		return query(r)
	}
	r.oldSchema = schema
	err := query(r)
	if failure, isOfSQLite := errors.AsType[*sqlite.Error](err); isOfSQLite && failure.Code() == sqlite3.SQLITE_ERROR {
		return errNotUpgraded
	}
	return err
}

// withNewerColumns completes the statement list_applications with those columns that the file has.
func (r *reading) withNewerColumns(query string) string {
	job, times := statement("job_of_application"), statement("times_of_attempt")
	if r.lacks(jobsSchema) {
		job = "''"
	}
	if r.lacks(attemptTimesSchema) {
		times = ""
	}
	return strings.NewReplacer("{job}", job, "{times}", times).Replace(query)
}

func (r *reading) lacks(migration int64) bool { return r.oldSchema > 0 && r.oldSchema < migration }
