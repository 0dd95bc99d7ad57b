package yarn

import (
	"strings"

	"github.com/tidwall/gjson"
)

// outline has an object or an array, and then all those inside it, in order. With it a value is split without
// reading its children. gjson alone reads each byte once for each level above it.
// Only the records of long lists are split this way, for the CPU target of a poll: see BenchmarkSplitters.
type outline []extent

type extent struct{ bytes, commas, inside int32 }

// member is a valid JSON value, and its key if it has one.
type member struct {
	key, raw string
	shape    outline
}

// appendMembers adds the members of an object, or the elements of an array.
func (m member) appendMembers(members []member) []member {
	if m.shape == nil {
		return m.appendUnoutlined(members)
	}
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
		if !wantKey {
			members = append(members, child)
		} else if child.key = child.raw[1 : len(child.raw)-1]; strings.IndexByte(child.key, '\\') >= 0 {
			child.key = gjson.Parse(child.raw).Str
		}
		wantKey = keyed && !wantKey
	}
	return members
}

func (m member) appendUnoutlined(members []member) []member {
	gjson.Parse(m.raw).ForEach(func(key, value gjson.Result) bool {
		members = append(members, member{key: key.Str, raw: value.Raw})
		return true
	})
	return members
}

// stringEnd gives the place after the string that begins at i.
func stringEnd[T string | []byte](text T, i int) int {
	for i++; i < len(text) && text[i] != '"'; i++ {
		if text[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func (m member) children() []member {
	if m.shape == nil {
		return m.appendMembers([]member{})
	}
	return m.appendMembers(make([]member, 0, m.shape[0].commas+1))
}

// object is nil for any other value.
func (m member) object() object {
	if !strings.HasPrefix(m.raw, "{") {
		return nil
	}
	return m.children()
}
