package families

import (
	"fmt"
	"iter"
	"math"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// family declares one metric of a T. A name that ends in _total makes it a counter.
type family[T any] struct {
	name, help string
	// labels come after the subject's.
	labels []string
	// from is the upstream field, and since the first Hadoop release that has it, where that is later than 2.7.
	from, since string
	// Either value gives the one sample, or values gives several. Unknown numbers give none.
	value  func(T) float64
	values func(T, emit)
}

type emit func(value float64, labels ...string)

// subject is a kind of thing that has metrics, such as a node.
type subject[T any] struct {
	name   string
	labels []string
	// each yields the things and their label values, the most important first.
	each func(*snapshot.Snapshot) iter.Seq2[T, []string]
	// limit caps their number, where the cluster decides that.
	limit    int
	families []family[T]
}

// table is a subject of any type.
type table interface {
	collect(*snapshot.Snapshot, chan<- prometheus.Metric, Dropped)
	describe() Section
}

func (s subject[T]) collect(snap *snapshot.Snapshot, out chan<- prometheus.Metric, dropped Dropped) {
	var labels []string
	emitters := make([]emit, len(s.families))
	for i, f := range s.families {
		desc, kind := prometheus.NewDesc(f.name, f.help, slices.Concat(s.labels, f.labels), nil), f.kind()
		emitters[i] = func(value float64, more ...string) {
			// Hadoop's 32-bit counters wrap below zero.
			if !yarn.Known(value) || math.IsInf(value, 0) || kind == prometheus.CounterValue && value < 0 {
				return
			}
			metric, err := prometheus.NewConstMetric(desc, kind, value, slices.Concat(labels, more)...)
			if err != nil {
				metric = prometheus.NewInvalidMetric(desc, err)
			}
			out <- metric
		}
	}
	if s.limit > 0 {
		dropped[s.name] += 0
	}
	seen := map[string]bool{}
	for thing, values := range s.each(snap) {
		key := strings.Join(values, "\xff")
		if seen[key] {
			continue
		}
		if s.limit > 0 && len(seen) == s.limit {
			dropped[s.name]++
			continue
		}
		seen[key], labels = true, values
		for i, f := range s.families {
			if f.values != nil {
				f.values(thing, emitters[i])
			} else {
				emitters[i](f.value(thing))
			}
		}
	}
}

func (f family[T]) kind() prometheus.ValueType {
	if strings.HasSuffix(f.name, "_total") {
		return prometheus.CounterValue
	}
	return prometheus.GaugeValue
}

// one is the each of a subject that exists at most once.
func one[T any](get func(*snapshot.Snapshot) *T) func(*snapshot.Snapshot) iter.Seq2[*T, []string] {
	return func(s *snapshot.Snapshot) iter.Seq2[*T, []string] {
		return func(yield func(*T, []string) bool) {
			if thing := get(s); thing != nil {
				yield(thing, nil)
			}
		}
	}
}

// many is the each of a subject that is a list.
func many[T any](list func(*snapshot.Snapshot) []T, labels func(T) []string) func(*snapshot.Snapshot) iter.Seq2[T, []string] {
	return func(s *snapshot.Snapshot) iter.Seq2[T, []string] {
		return func(yield func(T, []string) bool) {
			for _, thing := range list(s) {
				if !yield(thing, labels(thing)) {
					return
				}
			}
		}
	}
}

// amount declares the three families of one amount of resources. Its help has a %s for the kind of resource.
func amount[T any](like family[T], get func(T) yarn.Resources) []family[T] {
	memory, vcores, custom := like, like, like
	memory.name, memory.help = like.name+"_memory_bytes", fmt.Sprintf(like.help, "Memory")
	memory.value = func(thing T) float64 { return get(thing).Memory }
	vcores.name, vcores.help = like.name+"_vcores", fmt.Sprintf(like.help, "Virtual cores")
	vcores.value = func(thing T) float64 { return get(thing).VCores }
	custom.name, custom.help = like.name+"_resources", fmt.Sprintf(like.help, "Custom resources")
	custom.labels, custom.since = []string{"resource"}, max(like.since, "2.10")
	custom.values = func(thing T, emit emit) {
		for name, value := range get(thing).Custom {
			emit(value, name)
		}
	}
	return []family[T]{memory, vcores, custom}
}

// oneOf gives 1 for the present state and 0 for the others.
func oneOf(emit emit, states []string, present string) {
	for _, state := range states {
		emit(truth(state == present), state)
	}
}

func truth(is bool) float64 {
	if is {
		return 1
	}
	return 0
}
