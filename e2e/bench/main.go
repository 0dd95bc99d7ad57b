// Command bench measures the exporter against its targets. docs/performance.md explains each figure.
//
// usage: bench [scale] [record] [pages] [failures] [jobs] [check] [stress] [agent] [hadoop]
//
// With RECORDS=DIR, the filled records are kept in that directory for later runs. "bench fill" only fills them.
// "bench cpu" runs only the rows of scale that are about CPU. "bench serve" serves the full-size stand-in, to profile an exporter by hand.
package main

import (
	"fmt"
	"log"
	"os"
)

// table is the results so far.
type table struct {
	rows   []string
	missed int
}

func (t *table) add(what, target string, met bool, format string, figures ...any) {
	verdict := "met"
	if target == "" {
		verdict = ""
	} else if !met {
		verdict = "MISSED"
		t.missed++
	}
	row := fmt.Sprintf("| %s | %s | %s | %s |", what, fmt.Sprintf(format, figures...), target, verdict)
	log.Print(row)
	t.rows = append(t.rows, row)
}

func (t *table) note(what, format string, figures ...any) { t.add(what, "", true, format, figures...) }

func main() {
	args := os.Args[1:]
	switch {
	case len(args) == 3 && args[0] == "baseline": // Whatever is measured runs in a process of its own.
		serveBaseline(args[1], args[2])
	case len(args) == 2 && args[0] == "churn":
		churn(args[1])
	case len(args) == 1 && args[0] == "serve":
		fmt.Println(startStandIn(fullSize).URL)
		select {}
	case len(args) == 0:
		measure("scale", "record", "pages", "owners", "failures", "jobs", "check", "stress", "agent", "hadoop")
	default:
		measure(args...)
	}
}

// measure runs the named parts and prints their table. It exits with an error if a target is missed.
func measure(names ...string) {
	parts := map[string]func(*table){
		"scale": measureScale, "cpu": measureOnlyCPU, "stress": measureStress, "agent": measureAgent, "hadoop": measureHadoop,
		"record": measureRecord, "pages": measurePages, "owners": measureOwners, "fill": fillRecords,
		"failures": measureFailures, "jobs": measureJobs, "check": measureCheck,
	}
	for _, name := range names {
		if parts[name] == nil {
			log.Fatal("the parts are scale, cpu, fill, record, pages, owners, failures, jobs, check, stress, agent and hadoop")
		}
	}
	results := run(parts, names)
	fmt.Println("\n| What | Measured | Target | |\n|---|---|---|---|")
	for _, row := range results.rows {
		fmt.Println(row)
	}
	if results.missed > 0 {
		log.Fatalf("%d targets are missed, of %d rows", results.missed, len(results.rows))
	}
}

func run(parts map[string]func(*table), names []string) (results table) {
	defer removeTemporaryRecords()
	for _, name := range names {
		parts[name](&results)
	}
	return results
}

// must panics on an error, so that deferred calls stop what has been started.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
