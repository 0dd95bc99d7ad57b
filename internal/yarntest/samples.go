package yarntest

import (
	"fmt"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// Samples reads a page into values by series, each spelled as on the page.
func Samples(page string) map[string]float64 {
	samples := map[string]float64{}
	for line := range strings.Lines(page) {
		if space := strings.LastIndexByte(line, ' '); line[0] != '#' {
			samples[line[:space]], _ = strconv.ParseFloat(strings.TrimSpace(line[space:]), 64)
		}
	}
	return samples
}

// Series spells a series from a name and pairs of a label and its value.
func Series(name string, pairs ...string) string {
	var labels []string
	for pair := range slices.Chunk(pairs, 2) {
		labels = append(labels, fmt.Sprintf("%s=%q", pair[0], pair[1]))
	}
	if slices.Sort(labels); len(labels) == 0 {
		return name
	}
	return name + "{" + strings.Join(labels, ",") + "}"
}

// WantSamples checks the wanted series. NaN wants one to be absent.
func WantSamples(t *testing.T, samples, want map[string]float64) {
	t.Helper()
	for _, series := range slices.Sorted(maps.Keys(want)) {
		got, present := samples[series]
		switch wanted := want[series]; {
		case present == math.IsNaN(wanted):
			t.Errorf("%s: present is %v (%v), want %v", series, present, got, wanted)
		case math.Abs(got-wanted) > 1e-6*math.Abs(wanted):
			t.Errorf("%s is %v, want %v", series, got, wanted)
		}
	}
}
