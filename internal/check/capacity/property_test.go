package capacity

import (
	"strings"
	"testing"

	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/yarn"
)

var drawnValues = []string{
	"", " ", "0", "-1", "50", "100", "NaN", "1e40", "true", "STOPPED", "*", "a,a", "a,,b", "a.b", " , ", "2w", "w", "[]", "[=]", "[memory=0]",
	"[memory=4096,vcores=2]", "[memory=50%,vcores=1w]", "json", "{}", "null", `{"rules":[null,{}]}`, "u:x:.", "u:%user:a..%user", "${x}", "fair",
}

func TestAnySettingsGiveProblemsWithARemedyAndNoPanic(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		text := two
		for range rapid.IntRange(0, 40).Draw(r, "settings") {
			holder := rapid.SampledFrom([]string{"", "root.", "root.a.", "root.a.b.", "root..", "root.a.leaf-queue-template.",
				"root.a.accessible-node-labels.x.", "root.a.accessible-node-labels.."}).Draw(r, "holder")
			name := rapid.SampledFrom(vocabulary).Draw(r, "term").name
			text += holder + name + "=" + rapid.SampledFrom(drawnValues).Draw(r, "value") + "; "
		}
		file := readText(text, clusterOf(t, rapid.SampledFrom(versions).Draw(r, "version")))
		file.Created("root.a.x.y")
		inForce := queuefile.InForce{Queues: []yarn.Queue{yarn.NewQueue("root"), yarn.NewQueue("root.a"), yarn.NewQueue("root.z")}}
		for _, p := range append(file.Problems, file.Refresh(inForce)...) {
			if p.Summary == "" || p.Remedy == "" || strings.Contains(p.Summary+p.Remedy, "%!") {
				r.Errorf("got %+v", p)
			}
		}
	})
}
