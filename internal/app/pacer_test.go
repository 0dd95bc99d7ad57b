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
		{"a first peak", 0, 50, 14},
		{"room up to 57", time.Second, 40, 42},
		{"a higher peak", time.Minute, 60, 14},
		{"never more than Go's default", 2 * time.Minute, 10, 100},
		{"the peak is forgotten", 7 * time.Minute, 10, 14},
	} {
		if got := p.garbagePercent(start.Add(step.at), step.live); got != step.want {
			t.Errorf("%s: got %d, want %d", step.why, got, step.want)
		}
	}
}
