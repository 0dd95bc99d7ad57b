package record

import (
	"cmp"
	"encoding/base64"
	"errors"
	"fmt"
)

// Position is a row's place in the order of a list. A row's key is unique over all clusters, so lists of several clusters can be merged.
type Position struct {
	// Value is the value by which the list is sorted, and Key decides between equal values.
	Value, Key int64
	// Text takes the place of Value in a list that is sorted by one of the TextSorts. Such a list has no cursor.
	Text string
}

// scanTargets returns where a row's value and key go.
func (p *Position) scanTargets(sort string) []any {
	if isTextSort(sort) {
		return []any{&p.Text, &p.Key}
	}
	return []any{&p.Value, &p.Key}
}

// Compare orders two positions, the smaller first.
func (p Position) Compare(other Position) int {
	return cmp.Or(cmp.Compare(p.Value, other.Value), cmp.Compare(p.Text, other.Text), cmp.Compare(p.Key, other.Key))
}

// Cursor returns the text with which a client asks for the rows after this position, in the list with the named order.
func (p Position) Cursor(order string) string {
	return base64.RawURLEncoding.EncodeToString(fmt.Appendf(nil, "%s %d %d", order, p.Value, p.Key))
}

var errBadCursor = errors.New("give the value of \"next\" from the last reply, and keep the same order")

// ParseCursor returns the position that Cursor has written for the same order.
func ParseCursor(cursor, order string) (Position, error) {
	var p Position
	decoded, _ := base64.RawURLEncoding.DecodeString(cursor) // The comparison below refuses any other text.
	_, _ = fmt.Sscanf(string(decoded), order+" %d %d", &p.Value, &p.Key)
	if p.Cursor(order) != cursor {
		return Position{}, errBadCursor
	}
	return p, nil
}
