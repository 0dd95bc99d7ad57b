package rate

import (
	"math"
	"testing"
	"time"

	"pgregory.net/rapid"
)

var epoch = time.Unix(1_700_000_000, 0)

// bean is Hadoop's lazy cache in front of a true counter: the first read after expiry takes a new value.
type bean struct {
	truth   func(seconds float64) float64
	period  float64
	taken   float64
	value   float64
	started bool
}

func (b *bean) read(at float64) float64 {
	if !b.started || at-b.taken >= b.period+0.001 {
		b.started, b.taken, b.value = true, at, math.Floor(b.truth(at))
	}
	return b.value
}

type world struct {
	bean
	meter *Meter
	// rival is the interval at which another program reads the bean, or 0.
	rival, nextRival float64
	jitter           func() float64
}

func drawWorld(t *rapid.T, truth func(float64) float64) *world {
	period := rapid.SampledFrom([]float64{1, 10, 60}).Draw(t, "cache period")
	w := &world{bean: bean{truth: truth, period: period}, meter: NewMeter(time.Duration(period) * time.Second)}
	if rapid.Bool().Draw(t, "another reader") {
		w.rival = rapid.Float64Range(0.2, 30).Draw(t, "its interval")
		w.nextRival = rapid.Float64Range(-period, 0).Draw(t, "its phase")
	}
	delays := rapid.SliceOfN(rapid.Float64Range(0, 0.05), 7, 7).Draw(t, "delays")
	i := 0
	w.jitter = func() float64 { i++; return delays[i%len(delays)] }
	return w
}

func (w *world) tick(second int) {
	at := float64(second) + w.jitter()
	for ; w.rival > 0 && w.nextRival < at; w.nextRival += w.rival {
		w.read(w.nextRival)
	}
	w.meter.Observe(epoch.Add(time.Duration(at*float64(time.Second))), w.read(at))
}

func steady(perSecond float64) func(float64) float64 {
	return func(at float64) float64 { return 1e6 + perSecond*at }
}

func TestSteadyLoadIsWithinThreePercentAtEveryReading(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		load := rapid.Float64Range(5, 5000).Draw(t, "load")
		w := drawWorld(t, steady(load))
		for second := range 1200 {
			w.tick(second)
			for _, window := range []time.Duration{time.Minute, 5 * time.Minute, LongestWindow} {
				got, known := w.meter.PerSecond(window)
				switch elapsed := float64(second); {
				case known && elapsed < window.Seconds():
					t.Fatalf("%v is known after %d s", window, second)
				case !known && elapsed > window.Seconds()+2*w.period+5:
					t.Fatalf("%v is unknown after %d s", window, second)
				case known && math.Abs(got/load-1) > 0.03:
					t.Fatalf("%v after %d s reads %v, want %v", window, second, got, load)
				}
			}
		}
	})
}

func TestABurstIsCountedWholeAndThenTheRateIsZero(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		at := rapid.Float64Range(200, 300).Draw(t, "time of the burst")
		w := drawWorld(t, func(now float64) float64 {
			if now < at {
				return 7
			}
			return 607
		})
		peak := 0.0
		for second := range 600 {
			w.tick(second)
			got, known := w.meter.PerSecond(time.Minute)
			peak = max(peak, got)
			if float64(second) > at+60+2*w.period+5 && (!known || got != 0) {
				t.Fatalf("%.0f s after the burst: %v, known %v", float64(second)-at, got, known)
			}
		}
		// With a cache as long as the window, one tick of the burst falls outside it.
		if least := 10 * min(1, 60/(w.period+1.1)); peak < least-1e-9 || peak > 10+1e-9 {
			t.Fatalf("600 containers in a minute peaked at %v/s", peak)
		}
	})
}

func TestAGapInPollingGivesNoSpike(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		w := drawWorld(t, steady(100))
		from, length := rapid.IntRange(130, 200).Draw(t, "start"), rapid.IntRange(3, 400).Draw(t, "length")
		for second := range 900 {
			if second >= from && second < from+length {
				continue
			}
			w.tick(second)
			got, known := w.meter.PerSecond(time.Minute)
			if known && math.Abs(got-100) > 3 || !known && second > from+length+200 {
				t.Fatalf("after %d s: %v, known %v", second, got, known)
			}
		}
	})
}

func TestAnyReadingsGiveAFiniteRateThatTheCounterAllows(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		meter, at, count, highest := NewMeter(10*time.Second), epoch, 0.0, 0.0
		for range rapid.IntRange(1, 400).Draw(t, "readings") {
			at = at.Add(time.Duration(rapid.IntRange(-1, 20).Draw(t, "step")) * time.Second)
			count = max(0, count+float64(rapid.IntRange(-2, 60).Draw(t, "change")))
			highest = max(highest, count)
			meter.Observe(at, count)
			if got, _ := meter.PerSecond(time.Minute); !(got >= 0 && got <= highest/60) {
				t.Fatalf("rate %v from a counter that reached %v", got, highest)
			}
		}
	})
}

func feed(meter *Meter, from, to int, count func(second int) float64) {
	for second := from; second < to; second++ {
		meter.Observe(epoch.Add(time.Duration(second)*time.Second), count(second))
	}
}

func cached(second int) float64 { return float64(second / 11 * 11 * 20) }

func TestACounterThatFallsBeginsANewRun(t *testing.T) {
	meter := NewMeter(10 * time.Second)
	feed(meter, 0, 200, cached)
	feed(meter, 200, 250, func(second int) float64 { return cached(second - 200) })
	if got, known := meter.PerSecond(time.Minute); known {
		t.Errorf("50 s into a new run the rate is %v", got)
	}
}

func TestAReplyThatMixesTwoSnapshotsIsHarmless(t *testing.T) {
	meter := NewMeter(10 * time.Second)
	for second := range 300 {
		count := cached(second)
		if second == 110 {
			count -= 200
		}
		meter.Observe(epoch.Add(time.Duration(second)*time.Second), count)
		if got, known := meter.PerSecond(time.Minute); known && math.Abs(got-20) > 1e-9 {
			t.Fatalf("after %d s the rate is %v, want 20", second, got)
		}
	}
}

func TestSlowReadingsStillGiveARate(t *testing.T) {
	meter := NewMeter(10 * time.Second)
	for second := 0; second < 300; second += 12 {
		meter.Observe(epoch.Add(time.Duration(second)*time.Second), float64(20*second))
	}
	if got, known := meter.PerSecond(time.Minute); !known || math.Abs(got-20) > 1e-9 {
		t.Errorf("rate %v, known %v; want 20", got, known)
	}
}
