package record

import "slices"

// RowsOfJobs is like Rows for a query that has JobKey as its last key, and gives only the rows of some jobs.
// It finds the usage through each job's applications, which is quicker than reading the hours of all jobs.
func (v UsageView) RowsOfJobs(query UsageQuery, jobs []string) ([]UsageRow, error) {
	together := &shortcut{}
	var withShortcut, others []string
	for _, job := range jobs {
		own, err := v.shortcutFor(UsageQuery{Filter: Filter{Range: query.Range, Job: job}, By: query.By})
		if err != nil {
			return nil, err
		}
		if own.from == never || job == Removed {
			others = append(others, job)
			continue
		}
		withShortcut = append(withShortcut, job)
		together.spans = append(together.spans, own.spans...)
		together.from = own.from
	}
	// The applications that are no run of a job have no shortcut, so they take a query of their own.
	if len(others) > 1 || len(others) == 1 && others[0] != OneOff || len(together.spans) > maxSpans {
		rows, err := v.Rows(query)
		return onlyOfJobs(rows, jobs), err
	}
	sums := v.newSums(query)
	sums.shortcut = together
	rows, err := sums.wholeRows()
	rows = onlyOfJobs(rows, withShortcut)
	if err != nil || len(others) == 0 {
		return rows, err
	}
	query.Job = OneOff
	oneOffs, err := v.Rows(query)
	rows = append(rows, oneOffs...)
	slices.SortFunc(rows, func(a, b UsageRow) int { return slices.Compare(a.Keys, b.Keys) })
	return rows, err
}

func onlyOfJobs(rows []UsageRow, jobs []string) []UsageRow {
	return slices.DeleteFunc(rows, func(row UsageRow) bool { return !slices.Contains(jobs, row.Keys[len(row.Keys)-1]) })
}
