package jsonscan

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
)

// scan returns the value of "v" in each record, and what is left of the list.
func scan(reply string, pieceSize int) (values []string, rest string, err error) {
	scanner := NewScanner(Lists{`"list":[`: func(record Value) int {
		values = append(values, strings.Clone(record.Member("v").Raw()))
		return len(values)
	}})
	for piece := range slices.Chunk([]byte(reply), pieceSize) {
		if err := scanner.Write(piece); err != nil {
			return nil, "", err
		}
	}
	object, err := scanner.Finish()
	return values, object.Member("list").Raw(), err
}

func TestAReplyReadsTheSameInPiecesOfAnySize(t *testing.T) {
	const reply = `{"x":"\"list\":[", "list" : [{"v":"a\\"},{"v":"}\"NaN"},{"v":NaN},{"v":[-Infinity,INF,-INF,{}]},{},7]}`
	want := []string{`"a\\"`, `"}\"NaN"`, `null`, `[null,null,null,{}]`, ``}
	for size := 1; size <= len(reply); size++ {
		values, rest, err := scan(reply, size)
		if err != nil || !slices.Equal(values, want) || rest != `[ 1 , 2 , 3 , 4 , 5 ,7]` {
			t.Errorf("in pieces of %d: %q, %q, %v", size, values, rest, err)
		}
	}
}

func TestABadReplyIsRefusedInPiecesOfAnySize(t *testing.T) {
	nested := func(depth int) string {
		return `{"list":[{"v":` + strings.Repeat("[", depth-3) + strings.Repeat("]", depth-3) + `}]}`
	}
	for reply, want := range map[string]error{
		" ": ErrEmpty, "<html>": ErrMarkup, "[]": ErrNotObject, nested(MaxDepth): nil, nested(MaxDepth + 1): ErrTooDeep,
		`{"list":[{"v":1,}]}`: ErrInvalid, `{"list":[{}{}]}`: ErrInvalid, `{"list":[1{}]}`: ErrInvalid, `{"list":[{}]`: ErrInvalid,
	} {
		for size := 1; size <= len(reply); size++ {
			if _, _, err := scan(reply, size); !errors.Is(err, want) {
				t.Errorf("%.30s in pieces of %d: got %v, want %v", reply, size, err, want)
			}
		}
	}
}

func TestOnlyOneRecordOfALongListIsHeld(t *testing.T) {
	scanner := NewScanner(Lists{`"nodes":{"node":[`: func(Value) int { return 0 }})
	record := fmt.Appendf(nil, `{"id":"%s"},`, strings.Repeat("x", 4000))
	err := scanner.Write([]byte(`{"nodes" : {"node" : [`))
	for range MaxHeldBytes / len(record) {
		err = errors.Join(err, scanner.Write(record), scanner.Write(record[:100]), scanner.Write(record[100:]))
	}
	if err != nil || cap(scanner.held) > 1<<20 {
		t.Errorf("%d bytes are held, %v", cap(scanner.held), err)
	}
}
