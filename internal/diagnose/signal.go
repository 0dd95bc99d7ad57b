package diagnose

import (
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

// samePoll is how far apart the replies of one poll may be.
const samePoll = 2 * time.Second

// signalMemory is how many changes a signal keeps: enough for minutes of one-second polls.
const signalMemory = 256

// signal is a number that is watched for when it changes.
type signal struct {
	// changes begins with the first reading.
	changes []reading
	// read is zero while the number is unknown.
	read time.Time
}

type reading struct {
	at    time.Time
	value float64
}

func (s *signal) observe(now time.Time, value float64) {
	if !yarn.Known(value) {
		*s = signal{}
		return
	}
	if !s.known() || value != s.last().value {
		s.changes = append(s.changes[max(0, len(s.changes)-signalMemory):], reading{now, value})
	}
	s.read = now
}

// observeNew takes readings of which some may be from before the last, and notes those that it has not had.
func (s *signal) observeNew(now time.Time, values []float64) {
	for _, value := range values {
		if yarn.Known(value) && !slices.ContainsFunc(s.changes[max(0, len(s.changes)-4):], func(r reading) bool { return r.value == value }) {
			s.observe(now, value)
		}
	}
}

func (s *signal) known() bool { return len(s.changes) > 0 }

func (s *signal) last() reading {
	if !s.known() {
		return reading{value: yarn.Unknown()}
	}
	return s.changes[len(s.changes)-1]
}

// flat is how long it has been seen to stay the same.
func (s *signal) flat() time.Duration { return s.read.Sub(s.last().at) }

// after gives the changes that were seen after a time.
func (s *signal) after(t time.Time) []reading {
	if i := slices.IndexFunc(s.changes, func(r reading) bool { return r.at.After(t) }); i >= 0 {
		return s.changes[max(1, i):]
	}
	return nil
}

// rise is how much it has grown in the changes that were seen after a time.
func (s *signal) rise(t time.Time) float64 {
	changes := len(s.after(t))
	if changes == 0 {
		return 0
	}
	return s.last().value - s.changes[len(s.changes)-changes-1].value
}
