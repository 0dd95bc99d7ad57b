package rules

import (
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/families"
	"yarn_exporter/internal/yarntest"
)

func read(t *testing.T, name string) string {
	t.Helper()
	text, err := os.ReadFile(name)
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

func TestRules(t *testing.T) {
	yarntest.Promtool(t, "", "check", "rules", "alerts.yml")
	yarntest.Promtool(t, "", "test", "rules", "alerts_test.yml")
}

func TestEveryAlertHasATestAndARunbook(t *testing.T) {
	rules, tests := read(t, "alerts.yml"), read(t, "alerts_test.yml")
	var alerts []string
	for _, match := range regexp.MustCompile(`- alert: (\w+)`).FindAllStringSubmatch(rules, -1) {
		alert := match[1]
		alerts = append(alerts, alert)
		if link := "runbook: /runbooks/" + alert + "\n"; !strings.Contains(rules, link) || !strings.Contains(tests, link) {
			t.Errorf("%s lacks its link, or a test in which it fires", alert)
		}
		runbook, _ := Runbook(alert)
		for _, heading := range []string{"# " + alert, "## Meaning", "## Impact", "## Diagnosis", "## Mitigation"} {
			if !strings.Contains(string(runbook), heading+"\n") {
				t.Errorf("the runbook of %s lacks %q", alert, heading)
			}
		}
	}
	for _, class := range diagnose.Classes() {
		if !slices.Contains(alerts, class.Alert) {
			t.Errorf("findings of the kind %s point to %s, which is no alert", class.Kind, class.Alert)
		}
	}
}

func TestRulesNameOnlyMetricsThatExist(t *testing.T) {
	known := map[string]bool{"yarn_cluster": true} // The target label.
	for _, section := range families.Reference() {
		for _, family := range section.Families {
			known[family.Name] = true
		}
	}
	for _, name := range regexp.MustCompile(`\byarn_\w+`).FindAllString(read(t, "alerts.yml"), -1) {
		if !known[name] {
			t.Errorf("there is no metric %s", name)
		}
	}
}

func TestAlertmanagerRoutesBySeverity(t *testing.T) {
	if _, err := exec.LookPath("amtool"); err != nil {
		t.Skip("there is no amtool; make e2e runs this configuration too")
	}
	for severity, receiver := range map[string]string{"critical": "page", "warning": "ticket", "info": "nobody"} {
		command := exec.Command("amtool", "config", "routes", "test", "--config.file=alertmanager.yml", "--verify.receivers="+receiver, "severity="+severity)
		if output, err := command.CombinedOutput(); err != nil {
			t.Errorf("%s: %v\n%s", severity, err, output)
		}
	}
}
