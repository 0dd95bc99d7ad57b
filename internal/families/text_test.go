package families

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarntest"
)

// reference is the sink that client_golang checks and encodes.
type reference []prometheus.Metric

func (r *reference) family(d Description) func(float64, []string, []string) {
	desc := prometheus.NewDesc(d.Name, d.Help, d.Labels, nil)
	kind := map[string]prometheus.ValueType{"gauge": prometheus.GaugeValue, "counter": prometheus.CounterValue}[d.Type]
	return func(value float64, ofThing, more []string) {
		*r = append(*r, prometheus.MustNewConstMetric(desc, kind, value, slices.Concat(ofThing, more)...))
	}
}

func (*reference) Describe(chan<- *prometheus.Desc) {}

func (r *reference) Collect(out chan<- prometheus.Metric) {
	for _, metric := range *r {
		out <- metric
	}
}

// samplesOf gives every test of this package the page's samples, once they have proved equal to client_golang's.
func samplesOf(t interface{ Fatalf(string, ...any) }, s *snapshot.Snapshot) map[string]float64 {
	var out bytes.Buffer
	dropped := Bulk(&out, s)
	bulk := out.Bytes()
	page := string(Live(bulk, s, dropped))

	var metrics reference
	write(s, slices.Concat(bulkTables(), liveTables()), Dropped{}, &metrics)
	registry := prometheus.NewRegistry()
	registry.MustRegister(&metrics)
	gathered, _ := registry.Gather() // It leaves out a repeated series, as the page must.
	var wanted strings.Builder
	for _, family := range gathered {
		if _, err := expfmt.MetricFamilyToText(&wanted, family); err != nil {
			t.Fatalf("%v", err)
		}
	}
	if !slices.Equal(withoutValues(page), withoutValues(wanted.String())) {
		t.Fatalf("the page is\n%s\nand client_golang's\n%s", page, wanted.String())
	}
	samples := yarntest.Samples(page)
	if len(samples) == len(metrics) && !maps.Equal(samples, yarntest.Samples(wanted.String())) {
		t.Fatalf("the values are\n%s\nand client_golang's\n%s", page, wanted.String())
	}
	return samples
}

func withoutValues(page string) (lines []string) {
	for line := range strings.Lines(page) {
		if line[0] != '#' {
			line = line[:strings.LastIndexByte(line, ' ')]
		}
		lines = append(lines, line)
	}
	slices.Sort(lines)
	return lines
}

func TestTwoNamesThatComeToOneSeriesGiveItOnce(t *testing.T) {
	events := func(class string) string {
		return `{` + beanName + `GenericEventTypeMetrics for ` + class + `","C_event_count":1}`
	}
	yarntest.WantSamples(t, samplesOf(t, snapshotOf(`{"beans":[`+events("a.B")+`,`+events("b.B")+`]}`)), want{`yarn_events_total{class="B",event="C"}`: 1})
}
