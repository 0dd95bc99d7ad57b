package e2e

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// scenarioCheck is a check that only some scenarios get. It must not change the replay, which other checks share.
type scenarioCheck struct {
	name  string
	globs []string
	run   func(*testing.T, replayed)
}

var scenarioChecks = []scenarioCheck{
	{"page", []string{"cluster-*"}, checkLastPage},
	{"golden page", []string{"cluster-capacity", "cluster-fair"}, checkGoldenPage},
	{"rate", []string{"rate*"}, checkReplayedRate},
	{"use", []string{"usage-*"}, checkUse},
	{"start delays", []string{"usage-*"}, checkStartDelays},
	{"idle Spark session", []string{"real-waste"}, checkIdleSparkSession},
	{"free reservation", []string{"reservation-host"}, checkReservationIsFree},
	{"reservation in sight", []string{"reservation-harmless", "reservation-fair", "reservation-am"}, checkReservationInPlainSight},
	{"outcomes", []string{"outcomes", "real-healthy", "real-memory", "real-no-java"}, checkOutcomes},
	{"record", []string{"*"}, checkRecord},
	{"privacy", []string{"*"}, checkPrivacy},
	{"recorded outcomes", []string{"outcomes", "real-healthy", "real-memory", "real-no-java"}, checkRecordedOutcomes},
	{"recorded use", []string{"usage-*"}, checkRecordedUse},
	{"memory kills", []string{"real-memory"}, checkMemoryKills},
	{"remedies", []string{"real-failures-*", "real-flink-restarts", "real-clock-skew"}, checkRemedies},
	{"no secret", []string{"outcomes", "real-memory"}, checkNoSecret},
	{"events", []string{"outcomes"}, checkFailoverAndRestartEvents},
	{"queue events", []string{"*"}, checkQueueEvents},
	{"opening", []string{"demo"}, checkDemoOpening},
}

func (c scenarioCheck) appliesTo(scenario lab.Scenario) bool {
	return slices.ContainsFunc(c.globs, func(glob string) bool { return must(path.Match(glob, scenario.Name)) })
}

func TestEachScenarioCheckHasItsScenarios(t *testing.T) {
	for _, check := range scenarioChecks {
		for _, glob := range check.globs {
			if len(must(lab.Scenarios(glob))) == 0 {
				t.Errorf("%s: no scenario matches %s", check.name, glob)
			}
		}
	}
}

// scorecardRow has a scenario's scores, in the order of lab.Releases. A release without a recording has nil.
type scorecardRow struct {
	scenario string
	scores   []*score
}

// releasesToReplay returns the releases on which a scenario was recorded. With -short, it returns only one of them.
func releasesToReplay(scenario lab.Scenario) []string {
	const mainRelease = "3.4.1"
	switch {
	case !testing.Short():
		return scenario.Releases
	case slices.Contains(scenario.Releases, mainRelease):
		return []string{mainRelease}
	}
	return scenario.Releases[:1]
}

// TestScorecard replays each recording once, and runs every check on that replay.
// Each fault must be found within a minute, and nothing else may be found.
// Only the score outlasts a subtest, so memory holds one replay for each subtest that runs.
func TestScorecard(t *testing.T) {
	t.Parallel()
	var rows []scorecardRow
	for _, scenario := range must(lab.Scenarios("*")) {
		row := scorecardRow{scenario: scenario.Name, scores: make([]*score, len(lab.Releases()))}
		rows = append(rows, row)
		for column, release := range lab.Releases() {
			if !slices.Contains(releasesToReplay(scenario), release) {
				continue
			}
			t.Run(scenario.Name+"/"+release, func(t *testing.T) {
				t.Parallel()
				row.scores[column] = playScenario(t, scenario, release, everything()).checkAll(t)
			})
		}
	}
	// A cleanup runs after the parallel subtests.
	t.Cleanup(func() {
		isPartial := testing.Short() || strings.Contains(flag.Lookup("test.run").Value.String(), "/")
		if t.Failed() || isPartial {
			return // Such a run must not reach the docs.
		}
		checkEveryFaultHasAScenario(t, rows)
		table := scorecardTable(rows)
		if os.Getenv("SCORECARD") != "" {
			fmt.Print(table)
		}
		yarntest.GoldenSection(t, lab.Path("docs", "scorecard.md"), "scorecard", table)
	})
}

// programs lists the replay of the server, and then the replays of its agents.
func (r replayed) programs() []replayed {
	programs := []replayed{r}
	for _, host := range slices.Sorted(maps.Keys(r.agents)) {
		programs = append(programs, r.agents[host])
	}
	return programs
}

// checkAll runs every check on the replay of the server and of its agents, and returns their joint score.
func (r replayed) checkAll(t *testing.T) *score {
	var joint score
	for _, program := range r.programs() {
		program.checkMarks(t)
		program.checkSentences(t)
		program.checkReasonsOfBlindness(t)
		own := program.check(t)
		joint.faults = append(joint.faults, own.faults...)
		joint.unfounded = append(joint.unfounded, own.unfounded...)
		if slices.Contains(quotingRecordings(), program.path) {
			t.Run("redacted", func(t *testing.T) { checkRedactedReplay(t, program) })
		}
	}
	if len(joint.faults) == 0 {
		joint.partlyBlind = r.checkSight(t)
	}
	for _, check := range scenarioChecks {
		if check.appliesTo(r.scenario) {
			t.Run(check.name, func(t *testing.T) { check.run(t, r) })
		}
	}
	return &joint
}

func (row scorecardRow) faults() (faults []fault) {
	for _, s := range row.scores {
		if s != nil {
			faults = append(faults, s.faults...)
		}
	}
	return faults
}

// name returns the fault's cause or reason if its mark gives one, and otherwise its kind.
func (f fault) name() string {
	if detail := f.Facts["cause"] + f.Facts["reason"]; detail != "" {
		return detail
	}
	return f.Kind
}

func checkEveryFaultHasAScenario(t *testing.T, rows []scorecardRow) {
	kinds, names := map[string]bool{}, map[string]bool{}
	for _, row := range rows {
		for _, f := range row.faults() {
			kinds[f.Kind] = true
			names[f.name()] = true
		}
	}
	// A recording has Hadoop's replies, and no file of the exporter's host. TestLiveAFileThatIsNotInForceIsFound shows this kind.
	kinds[finding.SchedulerFile.Name] = true
	for _, kind := range all.OfCluster().Kinds {
		if !kinds[kind.Name] {
			t.Errorf("no scenario shows %s", kind.Name)
		}
	}
	for _, name := range slices.Concat(finding.StallCauses(), finding.WaitReasons()) {
		if !names[name] {
			t.Errorf("no scenario shows %s", name)
		}
	}
}

func scorecardTable(rows []scorecardRow) string {
	var table strings.Builder
	releases := lab.Releases()
	fmt.Fprintf(&table, "| Scenario | Must be found | %s |\n", strings.Join(releases, " | "))
	fmt.Fprintf(&table, "|---|---|%s\n", strings.Repeat("--:|", len(releases)))
	unfounded := 0
	for _, row := range rows {
		var due []string
		for _, f := range row.faults() {
			if !slices.Contains(due, f.name()) {
				due = append(due, f.name())
			}
		}
		cells := make([]string, len(releases))
		for column, s := range row.scores {
			if s != nil {
				cells[column] = s.cell()
				unfounded += len(s.unfounded)
			}
		}
		fmt.Fprintf(&table, "| %s | %s | %s |\n", row.scenario, strings.Join(due, ", "), strings.Join(cells, " | "))
	}
	fmt.Fprintf(&table, "\nFalse findings: %d.\n", unfounded)
	return table.String()
}

// cell gives the seconds that it took to find the slowest of a recording's faults. The score must be of a test that passed.
func (s score) cell() string {
	if s.partlyBlind {
		return "silent, partly blind"
	}
	if len(s.faults) == 0 {
		return "silent"
	}
	slowest := 0.0
	for _, f := range s.faults {
		slowest = max(slowest, f.first.Sub(f.From).Seconds())
	}
	return fmt.Sprintf("%.0f s", slowest)
}
