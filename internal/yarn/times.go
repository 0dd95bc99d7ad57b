package yarn

import (
	"math"
	"time"
)

// Time converts seconds since 1970, as Hadoop's times are held. A time that is unknown, or that has not come, gives the zero time.
func Time(seconds float64) time.Time {
	if !Known(seconds) || seconds <= 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(math.Round(1000 * seconds))).UTC()
}

// Seconds is the reverse of Time.
func Seconds(t time.Time) float64 {
	if t.IsZero() {
		return 0
	}
	return float64(t.UnixMilli()) / 1000
}

// ShiftedTime is Time, moved on by a duration. The zero time stays as it is.
func ShiftedTime(seconds float64, by time.Duration) time.Time {
	t := Time(seconds)
	if t.IsZero() {
		return t
	}
	return t.Add(by)
}
