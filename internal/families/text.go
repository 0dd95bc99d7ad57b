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
}

// text writes Prometheus's text format. Gathering with client_golang costs several times a whole poll, so that is
// left to the tests, which compare the two.
type text struct {
	page []byte
	// spill, if set, takes the page in pieces, so that a large one is never held whole.
	spill io.Writer
}

const spillBytes = 64 << 10

var (
	escapeHelp  = strings.NewReplacer(`\`, `\\`, "\n", `\n`)
	escapeLabel = strings.NewReplacer(`\`, `\\`, "\n", `\n`, `"`, `\"`)
)

func (t *text) family(d Description) func(float64, []string, []string) {
	order := make([]int, len(d.Labels))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(a, b int) int { return cmp.Compare(d.Labels[a], d.Labels[b]) })
	header := "# HELP " + d.Name + " " + escapeHelp.Replace(d.Help) + "\n# TYPE " + d.Name + " " + d.Type + "\n"
	seed, written := maphash.MakeSeed(), map[uint64]bool{}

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
			series := maphash.Bytes(seed, page[start:])
			if written[series] {
				return
			}
			written[series] = true
		}
		t.page, header = append(appendValue(append(page, ' '), value), '\n'), ""
		if t.spill != nil && len(t.page) >= spillBytes {
			t.flush()
		}
	}
}

func (t *text) flush() {
	_, _ = t.spill.Write(t.page)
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
