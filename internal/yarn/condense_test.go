package yarn

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/iotest"

	"github.com/tidwall/gjson"
	"pgregory.net/rapid"
)

func TestCondensingLosesNothingThatIsRead(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		attributes := rapid.SampledFrom([]string{"", `"attributes":{},`, `"attributes":{"a":"b"},`, `"tags":[],`}).Draw(t, "attributes")
		var entries []string
		for _, name := range rapid.SampledFrom([][]string{{"memory-mb", "vcores"}, {"memory-mb", "vcores", "gpu"}, {"gpu", "memory-mb", "vcores"}, {"memory-mb", "gpu"}, {}}).Draw(t, "types") {
			entries = append(entries, fmt.Sprintf(`{%s"name":%q,"value":3}`, attributes, name))
		}
		amount := `{"memory":1` + typesStart + strings.Join(entries, ",") + `]}}`
		var nodes []string
		for i := range rapid.IntRange(0, 300).Draw(t, "nodes") {
			nodes = append(nodes, fmt.Sprintf(`{"id":"n%d:1","usedResource":%s,"healthReport":%q}`, i, amount, amount))
		}
		whole := strings.Repeat(" ", rapid.IntRange(0, 500).Draw(t, "offset")) + `{"nodes":{"node":[` + strings.Join(nodes, ",") + `]}}`
		kept, err := NewClient(nil, 1<<20).read(t.Context(), iotest.HalfReader(strings.NewReader(whole)), rapid.IntRange(0, 2*len(whole)).Draw(t, "expected"))
		want, _ := NodesEndpoint().Decode(whole)
		if got, _ := NodesEndpoint().Decode(kept); err != nil || want == nil || fmt.Sprint(got) != fmt.Sprint(want) {
			t.Fatalf("%v: %.500s", err, kept)
		}
		if standard := len(entries) > 1 && strings.Contains(entries[1], "vcores") && !strings.Contains(attributes, `"a"`); standard && strings.Contains(kept, `"name":"vcores"`) {
			t.Fatalf("not condensed: %.500s", kept)
		}
	})
}

// gjson is the reference.
func FuzzSplit(f *testing.F) {
	f.Add(` {"a" : [1, -Infinity,{"b\"":NaN}, [], "]"] ,"":{ },"c":true}`)
	var same func(ours member, theirs gjson.Result) bool
	same = func(ours member, theirs gjson.Result) bool {
		if ours.raw != theirs.Raw || ours.shape == nil {
			return ours.raw == theirs.Raw && theirs.Type != gjson.JSON
		}
		children, alike := slices.Collect(ours.children()), true
		theirs.ForEach(func(key, value gjson.Result) bool {
			if alike = len(children) > 0 && children[0].key == key.Str && same(children[0], value); alike {
				children = children[1:]
			}
			return alike
		})
		return alike && len(children) == 0
	}
	f.Fuzz(func(t *testing.T, body string) {
		if _, err := parse(body); err == nil {
			body, shape, _ := survey(strings.TrimSpace(body))
			if !same(member{raw: body, shape: shape}, gjson.Parse(body)) {
				t.Errorf("%s is split wrongly", body)
			}
		}
	})
}

func FuzzCondense(f *testing.F) {
	f.Add(typesStart + `{"attributes":{},"name":"memory-mb"},{"name":"vcores"}]}`)
	f.Fuzz(func(t *testing.T, body string) {
		kept, err := NewClient(nil, 1<<30).read(t.Context(), strings.NewReader(body), 0)
		if err != nil || len(kept) > len(body) || !strings.Contains(body, typesStart) && kept != body {
			t.Errorf("%q, %v", kept, err)
		}
	})
}
