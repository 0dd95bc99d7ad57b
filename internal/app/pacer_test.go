package app

import (
	"testing"
	"time"
)

func TestGarbageMayFillWhatTheLastPeakTook(t *testing.T) {
	var p pacer
	start := time.Now()
	for _, step := range []struct {
		why  string
		at   time.Duration
		live float64
		want int
	}{
		{"a first peak", 0, 50, 18},
		{"room up to 59", time.Second, 40, 47},
		{"a higher peak", time.Minute, 60, 18},
		{"never more than Go's default", 2 * time.Minute, 10, 100},
		{"the peak is forgotten", 7 * time.Minute, 10, 18},
	} {
		if got := p.garbagePercent(start.Add(step.at), step.live); got != step.want {
			t.Errorf("%s: got %d, want %d", step.why, got, step.want)
		}
	}
}
