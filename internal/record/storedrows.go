package record

import (
	"cmp"
	"database/sql"
)

// readingsPerBatch is how many applications' rows are read with one query.
// A query costs more than the search for a row does, because database/sql starts a goroutine for each query of a transaction.
const readingsPerBatch = 250

// storedRows holds the rows of some applications, as they were before any of their readings was written.
type storedRows struct {
	t    *transaction
	rows []storedApplication
	// untaken has the index in rows for each id that has not been taken yet.
	untaken map[string]int
}

func (t *transaction) findRowsOf(readings []Reading) (storedRows, error) {
	ids := make([]string, len(readings))
	indexes := make(map[string]int, len(readings))
	for i := range readings {
		ids[i] = readings[i].ID
		indexes[ids[i]] = i
	}
	rows, err := t.findApplications(ids)
	return storedRows{t: t, rows: rows, untaken: indexes}, err
}

// take returns an application's present row. A row that was taken before may have been written since, so it is read again.
func (s storedRows) take(id string) (storedApplication, error) {
	index, isUntaken := s.untaken[id]
	if !isUntaken {
		return s.t.findApplication(id)
	}
	delete(s.untaken, id)
	return s.rows[index], nil
}

func (t *transaction) findApplication(id string) (storedApplication, error) {
	rows, err := t.findApplications([]string{id})
	return rows[0], err
}

// findApplications returns a row for each id. The row is zero if the record lacks the application.
func (t *transaction) findApplications(ids []string) ([]storedApplication, error) {
	rows := make([]storedApplication, len(ids))
	var index int
	var s storedApplication
	var custom []byte
	columns := []any{
		&index, &s.key, &s.queue, &s.outcome, &s.submitted, &s.launched, &s.finished, &s.ended,
		&s.chargedUntil, &s.total.memory, &s.total.vcores, &s.total.preemptedMemory, &custom,
		&s.job, &s.hours.first, &s.hours.end, &s.lastAttempt.Number, &s.lastAttempt.Node,
	}
	err := t.each("find_applications", []any{t.cluster, asJSON(ids, false)}, func(row *sql.Rows) error {
		err := row.Scan(columns...)
		rows[index] = s
		return cmp.Or(err, fromJSON(custom, &rows[index].total.custom))
	})
	return rows, err
}
