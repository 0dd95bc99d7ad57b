package incident

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/yarn"
)

func TestAStackThatHadoopHasCutHidesNoSharedFrame(t *testing.T) {
	noise := regexp.MustCompile(`deep\d\(\) |\(\)`)
	// Each stack begins with its innermost call. The thread spins in "loop". A stack that ends in "..." has Hadoop's full depth.
	for name, c := range map[string]struct {
		stacks        []string
		shown, shared string
	}{
		"all are whole":               {[]string{"a try loop run", "b try loop run", "c loop run"}, "a try loop run", "loop run"},
		"a later one is cut":          {[]string{"a try loop run", "b try loop run", "c try ..."}, "a try loop run", "try loop run"},
		"the first is cut":            {[]string{"c try ...", "a try loop run", "b try loop run"}, "a try loop run", "try loop run"},
		"all are cut":                 {[]string{"c try ...", "a try loop ...", "b try ..."}, "a try loop", "try loop"},
		"one cannot tell":             {[]string{"e d ...", "a try loop run", "b try loop run"}, "a try loop run", "try loop run"},
		"two cannot tell":             {[]string{"a try loop run", "e d ...", "h g ..."}, "a try loop run", ""},
		"a cut one has left":          {[]string{"a try loop run", "a try loop run", "c loop ..."}, "a try loop run", "loop run"},
		"a whole one has left":        {[]string{"a sort ...", "a sort try ...", "b try loop run"}, "b try loop run", "try loop run"},
		"the thread has come to rest": {[]string{"a sort ...", "a sort try ...", "park take run"}, "park take run", ""},
		"the thread has rested":       {[]string{"a try loop run", "park take run", "c try ..."}, "a try loop run", "run"},
		"there is one dump":           {[]string{"a loop run"}, "a loop run", "a loop run"},
	} {
		var dumps []*yarn.Threads
		for number, methods := range c.stacks {
			stack := yarn.Stack{ID: "7"}
			methods, isCut := strings.CutSuffix(methods, "...")
			for isCut && len(stack.Frames)+len(strings.Fields(methods)) < yarn.StackDepth {
				stack.Frames = append(stack.Frames, fmt.Sprint("deep", number, "()"))
			}
			for method := range strings.FieldsSeq(methods) {
				stack.Frames = append(stack.Frames, method+"()")
			}
			dumps = append(dumps, &yarn.Threads{Scheduler: []yarn.Stack{stack}})
		}
		methodsOf := func(frames []string) string { return noise.ReplaceAllString(strings.Join(frames, " "), "") }
		thread := threadsInEveryDump(dumps)[0]
		if methodsOf(thread.Frames) != c.shown || methodsOf(thread.SharedFrames) != c.shared {
			t.Errorf("%s: shows %q and marks %q", name, thread.Frames, thread.SharedFrames)
		}
	}
}
