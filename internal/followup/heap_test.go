package followup

import (
	"fmt"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/notes"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// manager stands for the heap of a ResourceManager of 3.4.
type manager struct {
	startedOn time.Time
	// heap is what is left there, by the largest figures that the lab has measured.
	heap int
}

// The sizes as JSON of the result for a reserved node, and for a node that is offered to 100 applications.
const smallResult, largeResult = 500, 16_000

// probe starts an exporter with the notes, and has it probe once for an application if it may.
func (m *manager) probe(now time.Time, book *notes.Book, application string, ofDay float64, bytes int) (done bool) {
	var q Queue
	budget := &Budget{}
	budget.CountHeap(now, book, seconds(m.startedOn))
	probes := NewProbes(&q, budget)
	if !probes.Affords(now, application, 1, ofDay) {
		return false
	}
	probes.Begin("n1", application, seconds(now))
	for _, visited := range []float64{0, seconds(now) + 1} {
		probes.Ask(now)
		q.Answer(q.Next(activities.Source, now), now, &yarn.Activity{Visited: visited, Bytes: bytes})
		m.heap += max(1400, bytes*30/16)
		probes.TakeAnswers(now)
		q.ClearAnswers()
		now = now.Add(firstWait)
	}
	return true
}

// exhaust probes for an application until that is refused.
func (m *manager) exhaust(t *testing.T, now time.Time, book *notes.Book, application string, ofDay float64) {
	for m.probe(now, book, application, ofDay, largeResult) {
		if m.heap > 2*HeapPerLife {
			t.Fatalf("%d bytes are left after %v", m.heap, now.Sub(m.startedOn))
		}
	}
}

func TestTheHeapIsCappedForLifeAcrossRestarts(t *testing.T) {
	rm, book := &manager{startedOn: start}, notes.New()
	for month := range 1200 {
		rm.exhaust(t, start.Add(time.Duration(month)*30*day), book, fmt.Sprint("app", month), 1)
	}
	if rm.heap > HeapPerLife || rm.heap < HeapPerLife/2 {
		t.Errorf("%d bytes are left after a hundred years", rm.heap)
	}
	if saved, _ := book.MarshalJSON(); len(saved) > 16<<10 {
		t.Errorf("the notes take %d bytes", len(saved))
	}
}

func TestANewFaultIsConfirmedAfterMonthsOfNoise(t *testing.T) {
	yarntest.SkipIfShort(t)
	rm, book := &manager{startedOn: start}, notes.New()
	for days := range 3 * 365 {
		now := start.Add(time.Duration(days) * day)
		rm.exhaust(t, now, book, fmt.Sprint("routine", days), 0.5)
		rm.exhaust(t, now, book, "noisy", 1)
		// A new suspect may need a few probes of other nodes first.
		for i := 0; days%7 == 0 && i < 10; i++ {
			if !rm.probe(now, book, fmt.Sprint("stuck", days), 1, smallResult) {
				t.Fatalf("probe %d of a new suspect is refused on day %d", i+1, days)
			}
		}
	}
}

func TestAnExporterWithoutNotesTakesThePastAsSpent(t *testing.T) {
	rm := &manager{startedOn: start}
	now, book := start.Add(2*halfGrown), notes.New()
	if rm.exhaust(t, now, book, "noisy", 1); rm.heap > heapAtFirstSight {
		t.Errorf("%d bytes are left", rm.heap)
	}
	if !rm.probe(now, book, "stuck", 1, smallResult) {
		t.Error("a new suspect is refused")
	}
}

func TestEachLifeHasItsOwnAllowance(t *testing.T) {
	first, second := &manager{startedOn: start}, &manager{startedOn: start.Add(time.Minute)}
	now, book := start.Add(time.Hour), notes.New()
	first.exhaust(t, now, book, "noisy", 1)
	if !second.probe(now, book, "noisy", 1, largeResult) {
		t.Error("what was left on one ResourceManager counts against the other")
	}
	if first.probe(now, book, "noisy", 1, largeResult) {
		t.Error("a look at the other ResourceManager has renewed the allowance")
	}
}
