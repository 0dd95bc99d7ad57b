package diagnose

import (
	"sort"
	"time"
)

// The limits on requests for activities, each of which leaves a recording on the ResourceManager's heap.
const (
	activitiesPerMinute = 20
	activitiesPerDay    = 500
	day                 = 24 * time.Hour
)

// budget holds the times of the last day's requests, oldest first.
type budget struct{ sent []time.Time }

// allows tells whether n more requests stay within a share of both limits.
func (b *budget) allows(now time.Time, n int, share float64) bool {
	return float64(b.within(now, time.Minute)+n) <= share*activitiesPerMinute && float64(b.within(now, day)+n) <= share*activitiesPerDay
}

// spentForToday tells whether a whole probe has to wait for hours rather than seconds.
func (b *budget) spentForToday(now time.Time) bool { return b.within(now, day)+2 > activitiesPerDay }

func (b *budget) spend(now time.Time) { b.sent = append(b.sent[len(b.sent)-b.within(now, day):], now) }

func (b *budget) within(now time.Time, period time.Duration) int {
	return len(b.sent) - sort.Search(len(b.sent), func(i int) bool { return now.Sub(b.sent[i]) <= period })
}
