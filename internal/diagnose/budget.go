package diagnose

import (
	"slices"
	"sort"
	"time"
)

// The limits on requests for activities, each of which leaves a recording on the ResourceManager's heap.
const (
	activitiesPerMinute = 20
	activitiesPerDay    = 500
	day                 = 24 * time.Hour
	// A recording grows with the applications that the node was offered to. Each so many bytes count as a request more.
	bytesPerRequest = 16 << 10
)

// budget holds the last day's spending, oldest first.
type budget struct{ requests, surcharges []time.Time }

// allows tells whether n more requests stay within a share of each limit.
func (b *budget) allows(now time.Time, n int, ofMinute, ofDay float64) bool {
	return float64(within(b.requests, now, time.Minute)+n) <= ofMinute*activitiesPerMinute && float64(b.today(now)+n) <= ofDay*activitiesPerDay
}

// spentForToday tells whether a whole probe has to wait for hours rather than seconds.
func (b *budget) spentForToday(now time.Time) bool { return b.today(now)+2 > activitiesPerDay }

func (b *budget) today(now time.Time) int {
	return within(b.requests, now, day) + within(b.surcharges, now, day)
}

func (b *budget) spend(now time.Time) { b.requests = add(b.requests, now, 1) }

// surcharge accounts for the size of what the requests of one probe have left behind.
func (b *budget) surcharge(now time.Time, bytes int) {
	b.surcharges = add(b.surcharges, now, min(bytes/bytesPerRequest, activitiesPerDay))
}

func add(times []time.Time, now time.Time, n int) []time.Time {
	return append(times[len(times)-within(times, now, day):], slices.Repeat([]time.Time{now}, n)...)
}

func within(times []time.Time, now time.Time, period time.Duration) int {
	return len(times) - sort.Search(len(times), func(i int) bool { return now.Sub(times[i]) <= period })
}
