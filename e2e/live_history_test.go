//go:build e2e

package e2e

import (
	"cmp"
	"html"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"example.com/yarn_exporter.git/e2e/lab"
)

// STATE_DIR keeps what it writes.
func TestLiveASpinIsRememberedAfterAKill(t *testing.T) {
	t.Parallel()
	commands := must(lab.Scenarios("stall-loop"))[0].Commands
	start := 1 + slices.Index(commands, "start")
	l := startLabAs(t, "lab", "3.3.6", nil, commands[:start]...)
	address, dir := freeAddress(), cmp.Or(os.Getenv("STATE_DIR"), t.TempDir())
	stalls := func(path string) gjson.Result {
		return gjson.Get(get("http://"+address+"/api/v1/incidents"), `incidents.#(kind=="scheduler_stalled")#`+path)
	}
	kill := startKillable(t, address, l.URLs, "--state.dir="+dir)
	runUntil(t, l, commands[start:], "mark begins")
	eventually(t, 2*minute, "three dumps", func() bool { return stalls("|0.threads.0.states.#").Int() == 3 })
	id := stalls("|0.id").Str
	time.Sleep(time.Second)
	kill()
	if err := l.Stop(); err != nil {
		t.Fatal(err)
	}

	startKillable(t, address, l.URLs, "--state.dir="+dir)
	eventually(t, minute, "it ends, since Hadoop has", func() bool { return stalls("|0.until").Exists() })
	if stalls("|#").Int() != 1 {
		t.Errorf("%s", stalls(""))
	}
	page := get("http://" + address + "/incidents/" + id)
	for _, frame := range stalls("|0.threads.0.shared_frames").Array() {
		if !strings.Contains(page, "<mark>"+html.EscapeString(frame.Str)+"</mark>") {
			t.Errorf("the page does not mark %s", frame)
		}
	}
	if get("http://"+address+"/incidents/"+id+"/recording") == "" {
		t.Error("its recording is not served")
	}
	checkTheSpin(t, dir)
}
