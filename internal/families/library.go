package families

import (
	"bytes"
	"slices"
	"strings"

	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/common/expfmt"
)

// library is the sink that client_golang checks and encodes.
type library []prometheus.Metric

func (l *library) family(d Description) func(float64, []string, []string) {
	desc, kind := prometheus.NewDesc(d.Name, d.Help, d.Labels, nil), prometheus.GaugeValue
	if d.Type == "counter" {
		kind = prometheus.CounterValue
	}
	return func(value float64, ofThing, more []string) {
		labels := slices.Concat(ofThing, more)
		for i := range labels {
			labels[i] = strings.ToValidUTF8(labels[i], "\uFFFD")
		}
		*l = append(*l, prometheus.MustNewConstMetric(desc, kind, value, labels...))
	}
}

func (l *library) histograms(d Description) func(histogram, []string) {
	desc := prometheus.NewDesc(d.Name, d.Help, d.Labels, nil)
	return func(h histogram, labels []string) {
		buckets := map[float64]uint64{}
		for i, bound := range h.bounds {
			buckets[bound] = uint64(h.counts[i])
		}
		*l = append(*l, prometheus.MustNewConstHistogram(desc, uint64(h.count), h.sum, buckets, labels...))
	}
}

func (*library) Describe(chan<- *prometheus.Desc) {}

func (l *library) Collect(out chan<- prometheus.Metric) {
	for _, metric := range *l {
		out <- metric
	}
}

func (l *library) appendTo(page []byte) []byte {
	registry := prometheus.NewRegistry()
	registry.MustRegister(l)
	// Its only error is a repeated series, where two of Hadoop's names come to the same labels. It keeps the first.
	gathered, _ := registry.Gather()
	out := bytes.NewBuffer(page)
	for _, family := range gathered {
		_, _ = expfmt.MetricFamilyToText(out, family) // It writes to memory.
	}
	return out.Bytes()
}
