package main

import (
	"hash/fnv"
	"math/rand/v2"
	"slices"

	"example.com/yarn_exporter.git/internal/yarn"
)

// example is one generated case: a directory of Hadoop's configuration, as an operator has it.
// It is drawn from the settings that Hadoop documents and from the slips that people make, with no regard to our checks.
//
// The order of the random draws decides which case a seed gives. If you change that order, results.jsonl must be made again.
type example struct {
	*rand.Rand
	release, scheduler string
	// known is the release whose manual the author has read. It may be later than the release that runs.
	known string
	// files holds the content of each file, by its path in the directory. The files before a refresh are in old/.
	files map[string][]byte
	// traits says in a few words what was drawn.
	traits []string

	site, resourceTypes settings
	hasGPUs             bool
	// maxMB and maxVCores are the cluster's maximum allocation.
	maxMB, maxVCores int
}

// draw returns the case of a seed. Each release gets other cases.
func draw(release string, seed uint64) *example {
	stream := fnv.New64()
	_, _ = stream.Write([]byte(release)) // A hash takes every write.
	e := &example{Rand: rand.New(rand.NewPCG(seed, stream.Sum64())), release: release, known: release, files: map[string][]byte{}}
	if release < "3.4" && e.oneIn(10) {
		e.known = "3.4.1"
		e.note("from a later manual")
	}
	hasRefresh := e.oneIn(4)
	slips := pick(e, 0, 0, 0, 1, 1, 1, 1, 1, 1, 1, 2, 3)
	if hasRefresh {
		slips = pick(e, 0, 0, 0, 1)
	}
	e.drawSite()
	if e.IntN(100) < 65 {
		e.scheduler = yarn.CapacityScheduler
		e.drawCapacityCase(hasRefresh, slips)
	} else {
		e.scheduler = yarn.FairScheduler
		e.drawFairCase(hasRefresh, slips)
	}
	e.saveSite()
	return e
}

func (e *example) fileName() string { return e.scheduler + "-scheduler.xml" }

func (e *example) hasOldFile() bool { return e.files["old/"+e.fileName()] != nil }

// knows tells whether the author's manual is of the given release, or of a later release. The given release is 2.10 or 3.x.
func (e *example) knows(release string) bool {
	if release == "2.10" {
		return e.known != "2.9.2"
	}
	return e.known >= release
}

func (e *example) note(trait string) { e.traits = append(e.traits, trait) }

// oneIn is true with a probability of 1/n.
func (e *example) oneIn(n int) bool { return e.IntN(n) == 0 }

// pick draws one of the choices. A choice that is listed twice is twice as likely.
func pick[T any](e *example, choices ...T) T { return choices[e.IntN(len(choices))] }

// some draws n different choices.
func some[T any](e *example, n int, choices []T) []T {
	shuffled := slices.Clone(choices)
	e.Shuffle(len(shuffled), func(i, j int) { shuffled[i], shuffled[j] = shuffled[j], shuffled[i] })
	return shuffled[:min(n, len(shuffled))]
}

// edit is a named change to a file of type F. It may be a slip, or a change that was meant.
type edit[F any] struct {
	name string
	// weight is how likely the edit is, compared with the others of its list.
	weight int
	apply  func(F)
}

// applyOne draws one of the edits, and applies it.
func applyOne[F any](e *example, file F, edits []edit[F]) {
	var tickets []edit[F]
	for _, edit := range edits {
		for range edit.weight {
			tickets = append(tickets, edit)
		}
	}
	chosen := pick(e, tickets...)
	e.note(chosen.name)
	chosen.apply(file)
}

// split divides a total into n whole parts, of which none is 0 if the total allows that.
func (e *example) split(total, n int) []int {
	parts := make([]int, n)
	for i := range total {
		if i < n {
			parts[i]++
		} else {
			parts[min(e.IntN(n), e.IntN(n))]++
		}
	}
	return parts
}

var queueNames = []string{
	"prod", "dev", "etl", "adhoc", "batch", "analytics", "spark", "hive", "llap", "ml", "reports", "streaming", "marketing", "sales",
	"finance", "research", "low", "high", "team-a", "team_b", "Q1", "users", "ops", "test", "ingest", "bi", "search", "ads", "risk", "2024",
}

// oddQueueNames are names that people try, and that Hadoop may not like.
var oddQueueNames = []string{
	"data.science", "data science", "", " etl2 ", "root", "équipe", "a:b", "dev/test", "R&D", "root.extra", "Default",
}
