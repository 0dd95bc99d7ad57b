// Command bench measures the exporter against its targets. docs/performance.md explains each figure.
//
// usage: bench [scale] [stress] [agent] [hadoop]
package main

import (
	"fmt"
	"log"
	"os"
	"slices"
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
		verdict, t.missed = "MISSED", t.missed+1
	}
	row := fmt.Sprintf("| %s | %s | %s | %s |", what, fmt.Sprintf(format, figures...), target, verdict)
	log.Print(row)
	t.rows = append(t.rows, row)
}

func (t *table) note(what, format string, figures ...any) { t.add(what, "", true, format, figures...) }

func main() {
	args := os.Args[1:]
	// What is measured runs in a process of its own.
	if len(args) == 3 && args[0] == "baseline" {
		serveBaseline(args[1], args[2])
	} else if len(args) == 2 && args[0] == "churn" {
		churn(args[1])
		return
	}
	var results table
	for _, part := range []struct {
		name string
		run  func(*table)
	}{{"scale", measureScale}, {"stress", measureStress}, {"agent", measureAgent}, {"hadoop", measureHadoop}} {
		if len(args) == 0 || slices.Contains(args, part.name) {
			part.run(&results)
		}
	}
	fmt.Println("\n| What | Measured | Target | |\n|---|---|---|---|")
	for _, row := range results.rows {
		fmt.Println(row)
	}
	if results.missed > 0 || len(results.rows) == 0 {
		log.Fatalf("%d targets are missed, of %d rows", results.missed, len(results.rows))
	}
}

// must panics, so that deferred calls stop what has been started.
func must[T any](value T, err error) T {
	check(err)
	return value
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
