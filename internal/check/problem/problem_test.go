package problem

import (
	"testing"

	"example.com/yarn_exporter.git/internal/hadoopconf"
)

func TestAProblemThatManyQueuesInheritIsListedOnce(t *testing.T) {
	var list List
	for range 3 {
		list.Report(AMShare, hadoopconf.Place{Line: 4}, "The share is %d.", 10).Fix("Write 0.1.")
	}
	if len(list.All()) != 1 || Refused(list.All()) {
		t.Errorf("got %+v, want one warning", list.All())
	}
}

func TestTheNearestNameIsCloseOrAbsent(t *testing.T) {
	known := []string{"capacity", "maximum-capacity", "user-limit-factor", "state"}
	for typed, want := range map[string]string{
		"capcity":           "capacity",
		"max-capacity":      "maximum-capacity",
		"USER_LIMIT_FACTOR": "user-limit-factor",
		"owner":             "",
	} {
		if got := Nearest(typed, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", typed, got, want)
		}
	}
}
