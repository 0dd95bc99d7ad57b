package incident

import (
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/yarn"
)

func TestAStackThatHadoopHasCutHidesNoSharedFrame(t *testing.T) {
	// Each stack begins with its innermost call. The thread spins in "loop".
	for name, c := range map[string]struct {
		stacks        []string
		shown, shared string
	}{
		"all are whole":         {[]string{"a try loop run", "b try loop run", "c loop run"}, "a try loop run", "loop run"},
		"a later one is cut":    {[]string{"a try loop run", "b try loop run", "d c try"}, "a try loop run", "try loop run"},
		"the first is cut":      {[]string{"d c try", "a try loop run", "b try loop run"}, "a try loop run", "try loop run"},
		"all are cut":           {[]string{"d c try", "a try loop", "e b try"}, "a try loop", "try loop"},
		"one cannot tell":       {[]string{"f e d", "a try loop run", "b try loop run"}, "a try loop run", "try loop run"},
		"two cannot tell":       {[]string{"a try loop run", "f e d", "i h g"}, "a try loop run", ""},
		"a cut one has left":    {[]string{"a try loop run", "a try loop run", "d c loop"}, "a try loop run", "loop run"},
		"the thread has rested": {[]string{"a try loop run", "park take run", "d c try"}, "a try loop run", "run"},
		"there is one dump":     {[]string{"a loop run"}, "a loop run", "a loop run"},
	} {
		var dumps []*yarn.Threads
		for _, methods := range c.stacks {
			stack := yarn.Stack{ID: "7"}
			for method := range strings.FieldsSeq(methods) {
				stack.Frames = append(stack.Frames, method+"()")
			}
			dumps = append(dumps, &yarn.Threads{Scheduler: []yarn.Stack{stack}})
		}
		methodsOf := func(frames []string) string { return strings.ReplaceAll(strings.Join(frames, " "), "()", "") }
		thread := threadsInEveryDump(dumps)[0]
		if methodsOf(thread.Frames) != c.shown || methodsOf(thread.SharedFrames) != c.shared {
			t.Errorf("%s: shows %q and marks %q", name, thread.Frames, thread.SharedFrames)
		}
	}
}
