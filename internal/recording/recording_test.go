package recording

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"yarn_exporter/collectors"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
	"yarn_exporter/internal/yarntest"
)

// recordStandIn records two minutes of a cluster whose /scheduler is refused and whose queue beans hang.
func recordStandIn(t *testing.T) (file []byte, live *snapshot.Snapshot) {
	t.Helper()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.PerSecond = 20
		app, node := rm.AddApp(6144), rm.AddNode(8192, 0)
		node.ReservedBy, app.Blacklist = app, []string{node.Host}
		rm.Overrides["QueueMetrics,*"] = yarntest.Hang
		rm.Overrides["/cluster/metrics"] = func(w http.ResponseWriter, r *http.Request) {
			w.Header().Set("Set-Cookie", "hadoop.auth=secret")
			yarntest.Reply(403, "\xff no")(w, r)
		}
		var out bytes.Buffer
		recorder, err := NewRecorder(&out, Header{URLs: []string{"http://rm1:8088"}}, yarntest.NewNetwork(rm))
		if err != nil {
			t.Fatal(err)
		}
		cluster, err := collectors.New(collectors.Options{URLs: []string{"user:secret@rm1"}, Transport: recorder})
		if err != nil {
			t.Fatal(err)
		}
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(2*time.Minute, stop)
		cluster.Run(ctx, func(s *snapshot.Snapshot) { live = s })
		if err := recorder.Close(); err != nil {
			t.Fatal(err)
		}
		file = out.Bytes()
	})
	return file, live
}

func playAll(t *testing.T, file []byte) (last *snapshot.Snapshot) {
	t.Helper()
	player, err := NewPlayer(bytes.NewReader(file), yarn.DefaultMaxReplyBytes)
	if err == nil {
		err = player.Play(t.Context(), player.Header.Started, collectors.Options{}, func(s *snapshot.Snapshot, _ bool) { last = s })
	}
	if err != nil {
		t.Fatal(err)
	}
	return last
}

func TestAReplayShowsWhatTheLiveRunDid(t *testing.T) {
	file, live := recordStandIn(t)
	replayed := playAll(t, file)
	if len(replayed.Findings) != 1 || replayed.Findings[0].Summary != live.Findings[0].Summary || replayed.Rates[0] != live.Rates[0] {
		t.Errorf("live %v %v, replayed %v %v", live.Findings, live.Rates, replayed.Findings, replayed.Rates)
	}
	for i, source := range live.Sources {
		if got := replayed.Sources[i].Err; (got == nil) != (source.Err == nil) || got != nil && *got != *source.Err {
			t.Errorf("%s: live %v, replayed %v", source.Name, source.Err, got)
		}
	}
}

func TestARecordingHoldsNoSecret(t *testing.T) {
	file, _ := recordStandIn(t)
	inflated, _ := gzip.NewReader(bytes.NewReader(file))
	text, err := io.ReadAll(inflated)
	if err != nil || !bytes.Contains(text, []byte("clusterInfo")) || bytes.Contains(text, []byte("secret")) || bytes.Contains(text, []byte("dXNlcjpzZWNyZXQ")) {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestARecordingIsReadableUpToAnyCut(t *testing.T) {
	file, _ := recordStandIn(t)
	var length time.Duration
	for cut := 600; cut < len(file); cut += 37 {
		player, err := NewPlayer(bytes.NewReader(file[:cut]), yarn.DefaultMaxReplyBytes)
		if err != nil || !player.Cut || player.Length < length {
			t.Fatalf("cut at %d of %d: %v, %+v", cut, len(file), err, player)
		}
		length = player.Length
	}
	if s := playAll(t, file[:len(file)*3/4]); length < 115*time.Second || len(s.Findings) != 1 {
		t.Errorf("%v were readable; findings %v", length, s.Findings)
	}
}

func deflated(text string) io.ReadSeeker {
	var out bytes.Buffer
	w := gzip.NewWriter(&out)
	_, _ = io.WriteString(w, text)
	_ = w.Close()
	return bytes.NewReader(out.Bytes())
}

const headerLine = `{"format":"yarn_exporter recording","version":1,"urls":["http://rm1:8088"]}` + "\n"

func TestABadFileNamesItsFault(t *testing.T) {
	for words, file := range map[string]io.ReadSeeker{
		"not a recording":       strings.NewReader("hello"),
		"make one":              deflated(`{"some":"json"}` + "\n"),
		"upgrade":               deflated(strings.Replace(headerLine, ":1,", ":2,", 1)),
		"no reply":              deflated(headerLine),
		"after 1 replies":       deflated(headerLine + `{"url":"u","status":200}` + "\njunk\n"),
		"--yarn.max-reply-size": deflated(headerLine + `{"url":"u","status":200,"bytes":999999999999}` + "\n"),
	} {
		if _, err := NewPlayer(file, yarn.DefaultMaxReplyBytes); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("want %q, got %v", words, err)
		}
	}
}

func TestAnUnrecordedURLIsBlindnessAndNoOutage(t *testing.T) {
	file, _ := io.ReadAll(deflated(headerLine + `{"at_ms":100000,"url":"http://rm1:8088/other","status":200}` + "\n"))
	if s := playAll(t, file); len(s.Findings) > 0 || s.Managers[0].Err.Cause != yarn.Unrecorded {
		t.Errorf("%+v", s)
	}
}

// The file is never recorded again: it stands for those that users keep.
func TestFormatVersion1StillOpens(t *testing.T) {
	file, err := os.ReadFile("testdata/version1.rec")
	if err != nil {
		t.Fatal(err)
	}
	if s := playAll(t, file); s.Active.Info.Version != "2.9.2" || s.Assigned != 5 || len(s.Bulk.Nodes.Hosts) != 3 {
		t.Errorf("%+v", s)
	}
}
