package app

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

const (
	// leastGarbagePercent is below Go's default of 100, because a new list replaces most of the heap at once.
	leastGarbagePercent = 14
	mostGarbagePercent  = 100
	// peakMemory is how long a peak of the live heap counts. It covers a few readings of the lists.
	peakMemory = 5 * time.Minute
)

// PaceGarbageCollector sets the pace of Go's garbage collector from now on, unless $GOGC does. Call it once.
func PaceGarbageCollector() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(leastGarbagePercent)
		new(pacer).adjustAfterNextCollection()
	}
}

// pacer chooses how much garbage may pile up before it is collected.
//
// The live heap peaks while an old and a new list are both held, and that peak decides the size of the process.
// Between the peaks, garbage may fill the same memory. This saves collections, and costs no more memory.
type pacer struct {
	peak   float64
	peakAt time.Time
}

// adjustAfterNextCollection makes an object that is garbage at once. Go calls the object's cleanup after the next collection.
func (p *pacer) adjustAfterNextCollection() {
	runtime.AddCleanup(new(pacer), (*pacer).adjust, p)
}

func (p *pacer) adjust() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(p.garbagePercent(time.Now(), float64(live[0].Value.Uint64())))
	p.adjustAfterNextCollection()
}

// garbagePercent returns the value of GOGC for the present live heap.
func (p *pacer) garbagePercent(now time.Time, live float64) int {
	if live >= p.peak || now.Sub(p.peakAt) > peakMemory {
		p.peak = live
		p.peakAt = now
	}
	affordable := p.peak * (100 + leastGarbagePercent) / max(live, 1)
	return min(int(affordable)-100, mostGarbagePercent)
}
