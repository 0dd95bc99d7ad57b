// Package rate derives a true rate from a counter that is read through a cache.
//
// JMX repeats a value for a whole cache period, so a reading says little about the moment at which it was taken.
// The counter is known at two kinds of moment: when the value is seen to change, and one cache period before
// any reading that still shows the old value. A Meter keeps those points and interpolates between them.
package rate

import (
	"sort"
	"time"
)

const (
	// Tick is how often a Meter expects a reading.
	Tick = time.Second
	// LongestWindow is how far back a Meter remembers.
	LongestWindow = 15 * time.Minute

	// A change that is first seen after a longer pause than this cannot be dated.
	maxPause = 3 * Tick
	// There is at most one point a reading; the rest is room for readings that come early.
	ringSize = 2 * int(LongestWindow/Tick)
)

type point struct {
	at    time.Time
	count float64
}

// Meter holds one run of a counter. The zero value is not usable: see NewMeter.
type Meter struct {
	cachePeriod time.Duration
	ring        [ringSize]point
	added       int

	latest point
	// since is when the latest value was first read.
	since time.Time
	// undated is set when that was after a pause, so that the value may have been up to a cache period old.
	undated bool
	// unsettled is set while the latest value is a change that no second reading has confirmed.
	unsettled bool
}

// NewMeter returns a Meter for a counter whose readings are cached for the given period.
func NewMeter(cachePeriod time.Duration) *Meter { return &Meter{cachePeriod: cachePeriod} }

// Reset begins a new run, as a new active ResourceManager does.
func (m *Meter) Reset() { *m = Meter{cachePeriod: m.cachePeriod} }

// Observe takes a reading. A counter that has gone down begins a new run.
func (m *Meter) Observe(at time.Time, count float64) {
	if count < m.latest.count || at.Before(m.latest.at) {
		m.Reset()
	}
	first, paused := m.latest.at.IsZero(), at.Sub(m.latest.at) > maxPause
	changed := first || count != m.latest.count

	if m.unsettled {
		m.unsettled = false
		// The cache can expire between two attributes of one reply. The next reading then completes the change.
		if changed && !paused && m.cachePeriod > maxPause {
			m.add(point{m.since, count})
			m.latest, m.since = point{at, count}, at
			return
		}
		m.add(point{m.since, m.latest.count})
	}
	switch {
	case changed:
		// Where every reading is slow, roughly dated changes are better than none.
		m.undated = first || paused && !m.undated
		m.since, m.unsettled = at, !m.undated
	case at.Sub(m.since) > m.cachePeriod:
		m.add(point{at.Add(-m.cachePeriod), count})
	}
	m.latest = point{at, count}
}

func (m *Meter) add(p point) {
	if n := m.added; n >= 2 && m.point(n-1).count == p.count && m.point(n-2).count == p.count {
		m.added-- // A flat stretch needs its two ends only.
	}
	m.ring[m.added%ringSize] = p
	m.added++
}

func (m *Meter) point(i int) point { return m.ring[i%ringSize] }

// PerSecond returns the rate over the window that ends at the last moment known, if the run covers it.
func (m *Meter) PerSecond(window time.Duration) (float64, bool) {
	if m.added == 0 {
		return 0, false
	}
	oldest, end := max(0, m.added-ringSize), m.point(m.added-1)
	start := end.at.Add(-window)
	next := oldest + sort.Search(m.added-oldest, func(i int) bool { return m.point(oldest + i).at.After(start) })
	if next == oldest {
		return 0, false
	}
	before, after := m.point(next-1), m.point(next)
	span, rise := after.at.Sub(before.at), after.count-before.count
	// Work done during a long gap in the readings could lie on either side of the window's start.
	if rise > 0 && span > 2*m.cachePeriod+window/2 {
		return 0, false
	}
	atStart := before.count + rise*float64(start.Sub(before.at))/float64(span)
	return max(0, end.count-atStart) / window.Seconds(), true
}
