package e2e

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"yarn_exporter/collectors"
	"yarn_exporter/e2e/lab"
	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/yarntest"
)

// cell is the seconds to find the slowest of a recording's faults.
func (s score) cell() string {
	text, slowest := "silent", 0.0
	for _, f := range s.faults {
		if f.first.IsZero() {
			text = "MISSED"
			break
		}
		slowest = max(slowest, f.first.Sub(f.From).Seconds())
		text = fmt.Sprintf("%.0f s", slowest)
	}
	if len(s.unfounded) > 0 {
		text += fmt.Sprintf(", %d FALSE", len(s.unfounded))
	}
	return text
}

// The scorecard is also the test that every fault is found within a minute, and nothing else.
func TestScorecard(t *testing.T) {
	var table strings.Builder
	fmt.Fprintf(&table, "| Scenario | Must be found | %s |\n|---|---|%s\n", strings.Join(lab.Releases(), " | "), strings.Repeat("--:|", len(lab.Releases())))
	covered, unfounded := map[string]bool{}, 0
	for _, scenario := range must(lab.Scenarios("*")) {
		var cells, due []string
		for _, release := range lab.Releases() {
			if cells = append(cells, ""); !slices.Contains(scenario.Releases, release) {
				continue
			}
			t.Run(scenario.Name+"/"+release, func(t *testing.T) {
				r := replay(t, scenario, release, collectors.Options{})
				result := r.check(t)
				cells[len(cells)-1], unfounded = result.cell(), unfounded+len(result.unfounded)
				for _, f := range result.faults {
					name := f.Kind
					if detail := f.Facts["cause"] + f.Facts["reason"]; detail != "" {
						name = detail
					}
					if covered[name] = true; !slices.Contains(due, name) {
						due = append(due, name)
					}
				}
			})
		}
		fmt.Fprintf(&table, "| %s | %s | %s |\n", scenario.Name, strings.Join(due, ", "), strings.Join(cells, " | "))
	}
	fmt.Fprintf(&table, "\nFalse findings: %d.\n", unfounded)
	if os.Getenv("SCORECARD") != "" {
		fmt.Print(table.String())
	}
	for _, name := range slices.Concat(diagnose.Causes(), diagnose.Reasons()) {
		if !covered[name] {
			t.Errorf("no scenario shows %s", name)
		}
	}
	const marker = "<!-- From here on, written by \"make generated\". -->\n"
	path := lab.Path("docs", "detection.md")
	prose, _, _ := strings.Cut(string(must(os.ReadFile(path))), marker)
	yarntest.Golden(t, path, prose+marker+table.String())
}
