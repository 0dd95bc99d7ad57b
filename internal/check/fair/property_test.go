package fair

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/yarn"
)

// draw makes random files. Most values suit their settings, so that many files are accepted and reach every step.
type draw struct{ *rand.Rand }

func (d draw) of(choices ...string) string { return choices[d.IntN(len(choices))] }

func (d draw) setting(names []string) string {
	name := d.of(names...)
	value := d.of("0", "1", "-1", "7", "2147483647")
	switch {
	case d.IntN(60) == 0:
		value = d.of("", " ", "=", ",", "%", ",%", "=,", "a=%", "<x/>", "99999999999999999999 mb, 1 vcores")
	case strings.Contains(name, "Resources") || name == "maxContainerAllocation":
		value = d.of("0 mb, 0 vcores", "1024 mb, 1 vcores", "900000 mb, 900 vcores", "0%", "30%", "400%", "memory-mb=5", "vcores=3", "gpu=2")
	case strings.Contains(name, "Policy") || strings.Contains(name, "Mode"):
		value = d.of("fair", "drf", "drf", "fifo")
	case strings.HasPrefix(name, "acl"):
		value = d.of(" ", "*", "u", "u, v w")
	case name == "weight" || strings.Contains(name, "AMShare"):
		value = d.of("0", "-1", "0.01", "3", "NaN", "Infinity", "1e-45", "1e38")
	}
	return fmt.Sprintf("<%[1]s>%[2]s</%[1]s>", name, value)
}

func (d draw) queues(depth int) (text string) {
	for range d.IntN(depth + 1) {
		text += fmt.Sprintf("<queue name='%s' type='%s'>%s%s</queue>", d.of("a", "b", "default", "root", "ROOT", "c", "d"), d.of("", "", "", "parent"),
			d.setting(queueSettings), d.queues(depth-1))
	}
	return text
}

func (d draw) rule(inner string) string {
	return fmt.Sprintf("<rule name='%s' create='%s' queue='%s'>%s</rule>",
		d.of(ruleNames...), d.of("true", "false"), d.of("", "a", "a.b", "a..b", "root", "root.", " "), inner)
}

func (d draw) file() string {
	text := d.queues(3)
	if d.IntN(2) == 0 {
		text = inRoot(d.setting(queueSettings) + text)
	}
	last := d.of("<rule name='reject'/>", "<rule name='default' queue='a.b'/>", d.rule(""))
	return text + d.setting(topSettings) + d.setting(topSettings) + d.of("", rules(last), rules(d.rule(d.of("", d.rule("")))+last))
}

func TestAnyFileGivesATreeAndWholeSentences(t *testing.T) {
	var inForce queuefile.InForce
	seeds := uint64(3000)
	if testing.Short() {
		seeds = 500
	}
	for seed := range seeds {
		d := draw{rand.New(rand.NewPCG(seed, 0))}
		text := d.file()
		c := cluster(d.of("2.9", "3.1", "3.2", "3.3", "3.5"), "yarn.resource-types=gpu", d.of("yarn.acl.enable=true", "yarn.scheduler.minimum-allocation-mb=0"))
		c.Sizes = []map[string]yarn.Resources{c.Sizes, nil, {yarn.DefaultPartition: {}}}[d.IntN(3)]
		c.Leaves = []string{"root.a.b.c", "root.x", "x"}
		file := Read(parse(t, text), c)

		for _, p := range slices.Concat(file.Problems, file.Refresh(inForce)) {
			if p.Line == 0 || !strings.HasSuffix(p.Summary, ".") || !strings.HasSuffix(p.Remedy, ".") || strings.Contains(p.Summary+p.Remedy, "%!") {
				t.Fatalf("seed %d: %s gives %+v", seed, text, p)
			}
		}
		inForce.Queues = nil
		isParent := map[string]bool{"": true}
		for _, queue := range file.Queues {
			if !isParent[parentOf(queue.Path)] {
				t.Fatalf("seed %d: %s gives %s without a parent", seed, text, queue.Path)
			}
			isParent[queue.Path] = !queue.Leaf
			file.Created(queue.Path + ".new")
			queue.ActiveApplications = float64(d.IntN(2))
			inForce.Queues = append(inForce.Queues, queue.Queue)
		}
	}
}
