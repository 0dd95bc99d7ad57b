package usage

import (
	"cmp"
	"slices"
	"time"
)

// counters is the series of one kind. A new one is shown as zero for a moment: Prometheus counts only what it sees rise.
type counters[T any] struct {
	byKey map[Key]*counter[T]
	// shown is nil when something has changed. heldUntil is when the next of the new ones is to show its value.
	shown     []Series[T]
	heldUntil time.Time
}

type counter[T any] struct {
	value   T
	shownAt time.Time
}

// at gives a series to add to. Past the limit, that is the one of the others.
func (c *counters[T]) at(l *Ledger, key Key) *T {
	if c.byKey == nil {
		c.byKey = map[Key]*counter[T]{}
	}
	if c.byKey[key] == nil && len(c.byKey) >= l.Limit {
		if key.And != "" {
			key.And = Others
		}
		if c.byKey[key] == nil && len(c.byKey) >= 2*l.Limit {
			key.Queue = Others
		}
	}
	if c.byKey[key] == nil {
		c.byKey[key] = &counter[T]{}
	}
	c.shown = nil
	return &c.byKey[key].value
}

func (c *counters[T]) show(now time.Time, hold time.Duration) (series []Series[T], changed bool) {
	if len(c.byKey) == 0 || c.shown != nil && (c.heldUntil.IsZero() || now.Before(c.heldUntil)) {
		return c.shown, false
	}
	c.shown, c.heldUntil = make([]Series[T], 0, len(c.byKey)), time.Time{}
	for key, counter := range c.byKey {
		s := Series[T]{Key: key}
		if counter.shownAt = cmp.Or(counter.shownAt, now.Add(hold)); !now.Before(counter.shownAt) {
			s.Value = counter.value
		} else if c.heldUntil.IsZero() || counter.shownAt.Before(c.heldUntil) {
			c.heldUntil = counter.shownAt
		}
		c.shown = append(c.shown, s)
	}
	slices.SortFunc(c.shown, func(a, b Series[T]) int { return cmp.Or(cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.And, b.And)) })
	return c.shown, true
}
