package families

import (
	"cmp"
	"hash/maphash"
	"io"
	"math"
	"slices"
	"strconv"
	"strings"
)

// sink takes a page, family by family. The function that it returns takes the samples of that family.
type sink interface {
	family(Description) func(value float64, ofThing, more []string)
	histograms(Description) func(h histogram, labels []string)
}

// text writes Prometheus's text format for the bulk of the page. There client_golang would cost more than a whole poll
// may: see BenchmarkEncoders. The tests compare the two.
type text struct {
	// out takes the page in pieces, so that it is never held whole.
	out  io.Writer
	page []byte
}

const pieceBytes = 64 << 10

var (
	escapeHelp  = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	escapeLabel = strings.NewReplacer(`\`, `\\`, "\n", `\n`, `"`, `\"`)
)

func headerOf(d Description) string {
	return "# HELP " + d.Name + " " + escapeHelp.Replace(d.Help) + "\n# TYPE " + d.Name + " " + d.Type + "\n"
}

func (t *text) histograms(d Description) func(histogram, []string) {
	header := headerOf(d)
	return func(h histogram, labels []string) {
		var pairs []byte
		for i, name := range d.Labels {
			pairs = append(appendLabel(append(append(pairs, name...), `="`...), labels[i]), `",`...)
		}
		t.page, header = append(t.page, header...), ""
		line := func(suffix string, pairs []byte, last string, value float64) {
			page := append(append(append(append(t.page, d.Name...), suffix...), pairs...), last...)
			t.page = append(appendValue(append(page, "} "...), value), '\n')
		}
		for i, bound := range h.bounds {
			line("_bucket{", pairs, `le="`+strconv.FormatFloat(bound, 'g', -1, 64)+`"`, h.counts[i])
		}
		line("_bucket{", pairs, `le="+Inf"`, h.count)
		line("_sum{", pairs[:len(pairs)-1], "", h.sum)
		if line("_count{", pairs[:len(pairs)-1], "", h.count); len(t.page) >= pieceBytes {
			t.flush()
		}
	}
}

func (t *text) family(d Description) func(float64, []string, []string) {
	header := headerOf(d)
	order := make([]int, len(d.Labels))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(d.Labels[a], d.Labels[b]) })
	seed, written := maphash.MakeSeed(), map[uint64]bool{}
	var thing []string

	return func(value float64, ofThing, more []string) {
		page := append(t.page, header...) //nolint:gocritic // It is stored unless the sample is dropped.
		start := len(page)
		page = append(page, d.Name...)
		before := byte('{')
		for _, i := range order {
			page = append(append(append(page, before), d.Labels[i]...), '=', '"')
			if i < len(ofThing) {
				page = appendLabel(page, ofThing[i])
			} else {
				page = appendLabel(page, more[i-len(ofThing)])
			}
			page, before = append(page, '"'), ','
		}
		if len(order) > 0 {
			page = append(page, '}')
		}
		// Things are distinct, but two of Hadoop's names can come to the same further labels.
		if len(more) > 0 {
			if !slices.Equal(thing, ofThing) { // A thing's samples come together.
				thing = ofThing
				clear(written)
			}
			series := maphash.Bytes(seed, page[start:])
			if written[series] {
				return
			}
			written[series] = true
		}
		t.page, header = append(appendValue(append(page, ' '), value), '\n'), ""
		if len(t.page) >= pieceBytes {
			t.flush()
		}
	}
}

func (t *text) flush() {
	_, _ = t.out.Write(t.page)
	t.page = t.page[:0]
}

func appendLabel(page []byte, value string) []byte {
	for i := range len(value) {
		if c := value[i]; c == '"' || c == '\\' || c == '\n' || c > '~' {
			return append(page, escapeLabel.Replace(strings.ToValidUTF8(value, "\uFFFD"))...)
		}
	}
	return append(page, value...)
}

func appendValue(page []byte, value float64) []byte {
	if value == math.Trunc(value) && math.Abs(value) < 1e15 {
		return strconv.AppendInt(page, int64(value), 10)
	}
	return strconv.AppendFloat(page, value, 'g', -1, 64)
}
