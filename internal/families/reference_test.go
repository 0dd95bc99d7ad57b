package families

import (
	"fmt"
	"strings"
	"testing"

	"yarn_exporter/internal/yarntest"
)

const preface = `# Metrics

<!-- Generated from internal/families by "make generated". -->

- A value that Hadoop does not give, or that has expired, has no sample. It is never a zero.
- ` + "`queue`" + ` is the full path. A parent includes its children, so sum over ` + "`leaf=\"true\"`" + `.
- The default ` + "`partition` is `_default`. `node`" + ` is a host name in lower case.
- Counters start again from 0 at a failover or a restart.
- Upstream paths are under ` + "`/ws/v1/cluster`" + `; other names are JMX beans. "Since" is the first Hadoop release with the field, from 2.7 on.
- What a limit leaves out is counted in ` + "`yarn_exporter_dropped_entities`" + `, under the section's name.

The page also has ` + "`go_*`, `process_*` and `yarn_exporter_build_info`, and `yarn_exporter_replay_info{recording}`" + ` when it comes from a recording.
`

func code(text string) string {
	if text == "" {
		return ""
	}
	return "`" + text + "`"
}

func TestTheReferenceIsCurrent(t *testing.T) {
	var doc strings.Builder
	doc.WriteString(preface)
	declared := map[string]bool{}
	for _, section := range Reference() {
		fmt.Fprintf(&doc, "\n## %s\n\n", section.Subject)
		if section.Limit > 0 {
			fmt.Fprintf(&doc, "Limit: %d.\n\n", section.Limit)
		}
		doc.WriteString("| Metric | Type | Labels | Meaning | Upstream | Since |\n|---|---|---|---|---|---|\n")
		for _, f := range section.Families {
			if declared[f.Name] {
				t.Errorf("%s is declared twice", f.Name)
			}
			declared[f.Name] = true
			fmt.Fprintf(&doc, "| `%s` | %s | %s | %s | %s | %s |\n", f.Name, f.Type, strings.Join(f.Labels, ", "), f.Help, code(f.From), f.Since)
		}
	}
	yarntest.Golden(t, "../../docs/metrics.md", doc.String())
}
