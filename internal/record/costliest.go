package record

import (
	"cmp"
	"database/sql"
	"slices"
)

// firstDepth is how many of the largest applications are looked at first. Each further round looks at four times as many.
const firstDepth = 256

// Weights says how much one unit of each amount of a Tally counts. Weights only put usage in order, and are not for sums of money.
type Weights struct{ Memory, VCores, GPUs float64 }

// Of returns the weight of some usage.
func (w Weights) Of(t Tally) float64 {
	return w.Memory*float64(t.Memory) + w.VCores*float64(t.VCores) + w.GPUs*float64(t.Custom[GPU])
}

// Heaviest returns at most count of the rows, the heaviest first. It leaves out the rows that weigh nothing, and reuses the slice.
func (w Weights) Heaviest(rows []UsageRow, count int) []UsageRow {
	rows = slices.DeleteFunc(rows, func(row UsageRow) bool { return w.Of(row.Tally) <= 0 })
	slices.SortFunc(rows, func(a, b UsageRow) int {
		return cmp.Or(cmp.Compare(w.Of(b.Tally), w.Of(a.Tally)), slices.Compare(a.Keys, b.Keys))
	})
	return rows[:min(count, len(rows))]
}

// CostliestApplications returns the applications with the heaviest usage within a query's range.
// The keys of each row are the application, its user and its job. The argument begun is Tally.Applications for the whole query.
//
// No application has more usage in a range than in its whole life. So the search walks down the indexes of whole usage, and stops
// when the applications that it has not reached cannot weigh more than those that it has. A range with few applications is read whole.
func (v UsageView) CostliestApplications(query UsageQuery, weights Weights, begun int64, count int) ([]UsageRow, error) {
	query.By = []string{ApplicationKey, "user", JobKey}
	for depth := int64(firstDepth); depth < begun; depth *= 4 {
		unreached, err := v.amountsAtDepth(depth)
		if err != nil {
			return nil, err
		}
		rows, err := v.usageAbove(query, weights, unreached)
		if err != nil {
			return nil, err
		}
		rows = weights.Heaviest(rows, count)
		if len(rows) == count && weights.Of(rows[count-1].Tally) >= weights.Of(unreached) {
			return rows, nil
		}
	}
	rows, err := v.Rows(query)
	rows = slices.DeleteFunc(rows, func(row UsageRow) bool { return row.Keys[0] == Removed })
	return weights.Heaviest(rows, count), err
}

func (v UsageView) amountsAtDepth(depth int64) (amounts Tally, err error) {
	var gpus int64
	arguments := []any{sql.Named("cluster", v.reading.cluster), sql.Named("depth", depth)}
	err = v.reading.each(statement("find_amounts_at_depth"), arguments, func(row *sql.Rows) error {
		return row.Scan(&amounts.Memory, &amounts.VCores, &gpus)
	})
	amounts.addCustom(GPU, gpus)
	return amounts, err
}

// usageAbove returns the query's rows for the applications whose whole usage is above any of the amounts that have a weight.
func (v UsageView) usageAbove(query UsageQuery, weights Weights, amounts Tally) ([]UsageRow, error) {
	limit := func(name string, weight float64, amount int64) sql.NamedArg {
		if weight == 0 {
			return sql.Named(name, int64(never))
		}
		return sql.Named(name, amount)
	}
	from, to := query.bounds()
	spans, err := v.listSpans(statement("list_spans_above"), sql.Named("from", from/hour), sql.Named("to", to/hour+1),
		limit("memory", weights.Memory, amounts.Memory),
		limit("vcores", weights.VCores, amounts.VCores),
		limit("gpus", weights.GPUs, amounts.Custom[GPU]))
	if err != nil || len(spans) == 0 {
		return nil, err
	}
	sums := v.newSums(query)
	sums.shortcut = &shortcut{spans: spans}
	sums.plan.where.bind("all_spans", asJSON(spans, false))
	sums.plan.where.add(statement("is_among_spans"))
	return sums.wholeRows()
}
