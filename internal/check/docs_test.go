package check

import (
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// firstSentence matches what a check's page says after its severity.
var firstSentence = regexp.MustCompile(`(?s)\*\*An? \w+(?:\.\*\*|\*\*,.*?\.)\s(.*?\.)\s`)

var link = regexp.MustCompile(`\[(.*?)\]\(.*?\)`)

func TestTheManualListsEveryCheck(t *testing.T) {
	rows := []string{"| Check | Severity | Finds |", "|---|---|---|"}
	for _, c := range problem.Checks() {
		page, err := os.ReadFile("../../docs/checks/" + c.ID + ".md")
		match := firstSentence.FindSubmatch(page)
		if match == nil {
			t.Fatalf("the page of %s does not begin with its severity and a sentence (%v)", c.ID, err)
		}
		finds := link.ReplaceAllString(strings.ReplaceAll(string(match[1]), "\n", " "), "$1")
		rows = append(rows, fmt.Sprintf("| [`%s`](checks/%[1]s.md) | %s | %s |", c.ID, c.Severity, finds))
	}
	yarntest.GoldenSection(t, "../../docs/check.md", "checks", strings.Join(rows, "\n"))
}
