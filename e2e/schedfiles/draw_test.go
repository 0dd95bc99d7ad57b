package main

import (
	"testing"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/yarn"
)

func TestASeedAlwaysDrawsTheSameFiles(t *testing.T) {
	for _, release := range lab.Releases() {
		for seed := range uint64(100) {
			if first, second := draw(release, seed), draw(release, seed); first.digest() != second.digest() {
				t.Errorf("seed %d gives two different cases for %s", seed, release)
			}
		}
	}
}

func TestTheCasesDifferAndHaveBothSchedulersAndRefreshes(t *testing.T) {
	const cases = 1000
	digests := map[string]bool{}
	capacity, refreshes := 0, 0
	for seed := range uint64(cases) {
		e := draw("3.4.1", seed)
		digests[e.digest()] = true
		if e.scheduler == yarn.CapacityScheduler {
			capacity++
		}
		if e.hasOldFile() {
			refreshes++
		}
	}
	if len(digests) < cases-2 || capacity < 600 || capacity > 700 || refreshes < 200 || refreshes > 300 {
		t.Errorf("of %d cases, %d differ, %d are for the Capacity scheduler, and %d have a refresh", cases, len(digests), capacity,
			refreshes)
	}
}
