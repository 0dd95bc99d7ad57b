package yarn

import (
	"iter"
	"strings"

	"github.com/tidwall/gjson"
)

// maxDepth bounds the nesting of a reply, since gjson.Valid recurses without a limit of its own.
const maxDepth = 256

// outline has an object or an array, and then all those inside it, in order. With it a value is split without
// reading its children. gjson alone reads each byte once for each level above it, and queues nest a dozen deep.
type outline []extent

type extent struct{ bytes, commas, inside int32 }

// survey outlines a body, refuses deep nesting, and replaces the bare NaN and Infinity that Java prints with null.
func survey(body string) (string, outline, error) {
	var mended strings.Builder
	var open []int
	shape, copied := make(outline, 0, len(body)/128), 0
	for i := 0; i < len(body); i++ {
		switch body[i] {
		case '"':
			i = stringEnd(body, i) - 1
		case '{', '[':
			if open = append(open, len(shape)); len(open) > maxDepth {
				return "", nil, failure(BadReply, "the reply is nested deeper than the limit of %d levels", maxDepth)
			}
			shape = append(shape, extent{bytes: int32(mended.Len() + i - copied)}) // Its start, until it ends.
		case ',':
			if len(open) > 0 {
				shape[open[len(open)-1]].commas++
			}
		case '}', ']':
			if len(open) > 0 {
				at := open[len(open)-1]
				shape[at].bytes, shape[at].inside = int32(mended.Len()+i+1-copied)-shape[at].bytes, int32(len(shape)-at-1)
				open = open[:len(open)-1]
			}
		case 'N', 'I', '-':
			for _, word := range [...]string{"NaN", "Infinity", "-Infinity"} {
				if strings.HasPrefix(body[i:], word) {
					mended.WriteString(body[copied:i])
					mended.WriteString("null")
					copied = i + len(word)
					i = copied - 1
					break
				}
			}
		}
	}
	if copied > 0 {
		mended.WriteString(body[copied:])
		body = mended.String()
	}
	return body, shape, nil
}

// stringEnd gives the place after the string that begins at i.
func stringEnd(text string, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

// member is a valid JSON value, and its key if it has one.
type member struct {
	key, raw string
	shape    outline
}

// children yields the members of an object, or the elements of an array.
func (m member) children() iter.Seq[member] {
	return func(yield func(member) bool) {
		raw, shapes, keyed := m.raw, m.shape[1:], m.raw[0] == '{'
		var child member
		for i, wantKey := 1, keyed; i < len(raw)-1; {
			end := i + 1
			switch child.shape = nil; raw[i] {
			case ' ', '\t', '\r', '\n', ',', ':':
				i++
				continue
			case '"':
				end = stringEnd(raw, i)
			case '{', '[':
				end, child.shape, shapes = i+int(shapes[0].bytes), shapes[:1+shapes[0].inside], shapes[1+shapes[0].inside:]
			default:
				for raw[end] > ' ' && raw[end] != ',' && end < len(raw)-1 {
					end++
				}
			}
			child.raw, i = raw[i:end], end
			if wantKey {
				if child.key = child.raw[1 : len(child.raw)-1]; strings.IndexByte(child.key, '\\') >= 0 {
					child.key = gjson.Parse(child.raw).Str
				}
			} else if !yield(child) {
				return
			}
			wantKey = keyed && !wantKey
		}
	}
}

// object is nil for any other value.
func (m member) object() object {
	if !strings.HasPrefix(m.raw, "{") {
		return nil
	}
	// Past that, a flood of commas would cost more memory than members do.
	o := make(object, 0, min(m.shape[0].commas+1, 256))
	for child := range m.children() {
		o = append(o, child)
	}
	return o
}
