package report

import (
	"strings"
	"testing"
)

func TestJSONCannotSteerATerminal(t *testing.T) {
	var out strings.Builder
	if err := WriteJSON(&out, "é<\u009b\u202e\U000e0041"); err != nil || out.String() != `"é<\u009b\u202e\udb40\udc41"`+"\n" {
		t.Errorf("got %s, %v", out.String(), err)
	}
}
