package replay

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"example.com/yarn_exporter.git/collectors"
	"example.com/yarn_exporter.git/internal/recording"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarn/rest"
	"example.com/yarn_exporter.git/internal/yarntest"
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
		recorder, err := recording.NewRecorder(&out, recording.Header{URLs: []string{"http://rm1:8088"}}, yarntest.NewNetwork(rm))
		if err != nil {
			t.Fatal(err)
		}
		cluster, err := collectors.New(collectors.Options{URLs: []string{"user:secret@rm1"}, Transport: recorder, ListTimeout: 10 * time.Second})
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
	player, err := NewPlayer(bytes.NewReader(file), rest.DefaultMaxReplyBytes)
	if err == nil {
		err = player.Play(t.Context(), player.Header.Started, collectors.Options{}, func(s *snapshot.Snapshot, _ bool) { last = s })
	}
	if err != nil {
		t.Fatal(err)
	}
	return last
}

func TestAReplayShowsWhatTheLiveRunDid(t *testing.T) {
	t.Parallel()
	file, live := recordStandIn(t)
	replayed := playAll(t, file)
	if len(replayed.Findings) != 1 || replayed.Findings[0].Summary.String() != live.Findings[0].Summary.String() || replayed.Rates[0] != live.Rates[0] {
		t.Errorf("live %v %v, replayed %v %v", live.Findings, live.Rates, replayed.Findings, replayed.Rates)
	}
	for i, source := range live.Sources {
		if got := replayed.Sources[i].Err; (got == nil) != (source.Err == nil) || got != nil && *got != *source.Err {
			t.Errorf("%s: live %v, replayed %v", source.Name, source.Err, got)
		}
	}
}

func TestARecordingHoldsNoSecret(t *testing.T) {
	t.Parallel()
	file, _ := recordStandIn(t)
	inflated, _ := gzip.NewReader(bytes.NewReader(file))
	text, err := io.ReadAll(inflated)
	if err != nil || !bytes.Contains(text, []byte("clusterInfo")) || bytes.Contains(text, []byte("secret")) || bytes.Contains(text, []byte("dXNlcjpzZWNyZXQ")) {
		t.Errorf("%v\n%s", err, text)
	}
}

func TestARecordingIsReadableUpToAnyCut(t *testing.T) {
	t.Parallel()
	file, _ := recordStandIn(t)
	var length time.Duration
	for cut := 600; cut < len(file); cut += 37 {
		player, err := NewPlayer(bytes.NewReader(file[:cut]), rest.DefaultMaxReplyBytes)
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
	t.Parallel()
	for words, file := range map[string]io.ReadSeeker{
		"not a recording":       strings.NewReader("hello"),
		"make one":              deflated(`{"some":"json"}` + "\n"),
		"upgrade":               deflated(strings.Replace(headerLine, ":1,", ":3,", 1)),
		"no reply":              deflated(headerLine),
		"after 1 reply:":        deflated(headerLine + `{"url":"u","status":200}` + "\njunk\n"),
		"--yarn.max-reply-size": deflated(headerLine + `{"url":"u","status":200,"bytes":999999999999}` + "\n"),
	} {
		if _, err := NewPlayer(file, rest.DefaultMaxReplyBytes); err == nil || !strings.Contains(err.Error(), words) {
			t.Errorf("want %q, got %v", words, err)
		}
	}
}

func TestAnUnrecordedURLIsBlindnessAndNoOutage(t *testing.T) {
	t.Parallel()
	file, _ := io.ReadAll(deflated(headerLine + `{"at_ms":100000,"url":"http://rm1:8088/other","status":200}` + "\n"))
	if s := playAll(t, file); len(s.Findings) > 0 || s.Managers[0].Err.Cause != yarn.Unrecorded {
		t.Errorf("%+v", s)
	}
}

// The file is never recorded again: it stands for those that users keep.
func TestFormatVersion1StillOpens(t *testing.T) {
	t.Parallel()
	file, err := os.ReadFile("testdata/version1.rec")
	if err != nil {
		t.Fatal(err)
	}
	if s := playAll(t, file); s.Active.Info.Version != "2.9.2" || s.Assigned != 5 || len(s.Bulk.Nodes.Hosts) != 3 {
		t.Errorf("%+v", s)
	}
}

func TestARecordingIsWrittenAsVersion2(t *testing.T) {
	t.Parallel()
	var file bytes.Buffer
	if _, err := recording.NewRecorder(&file, recording.Header{}, nil); err != nil {
		t.Fatal(err)
	}
	if _, header, err := recording.NewReader(&file, 0); err != nil || header.Version != 2 {
		t.Errorf("version %d, %v", header.Version, err)
	}
}

func TestAThreadDumpIsReplayedOnceAndOnlyNearItsTime(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		var file bytes.Buffer
		recorder, _ := recording.NewRecorder(&file, recording.Header{URLs: []string{"http://rm1:8088"}}, yarntest.NewNetwork(yarntest.NewManager()))
		address, _ := yarn.ParseAddress("rm1")
		dump := func(from http.RoundTripper) error {
			_, err := rest.ThreadsEndpoint().Fetch(t.Context(), rest.NewClient(from, 1<<20), address)
			return err
		}
		if err := errors.Join(dump(recorder), recorder.Close()); err != nil {
			t.Fatal(err)
		}
		player, _ := NewPlayer(bytes.NewReader(file.Bytes()), 1<<20)
		if first, second := dump(player), dump(player); first != nil || second == nil {
			t.Errorf("got %v, and then %v", first, second)
		}
		player, _ = NewPlayer(bytes.NewReader(file.Bytes()), 1<<20)
		if <-player.Wake(time.Now().Add(time.Minute)); dump(player) == nil {
			t.Error("it is served a minute later")
		}
	})
}

// A list that takes seconds is read rarely. Its replay must not take the same one again for nodes that stand still.
func TestALargeAndSlowClusterReplaysWithoutSilentNodes(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	var out bytes.Buffer
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		rm.BulkDelay = 3 * time.Second
		rm.Overrides["QueueMetrics,*"] = yarntest.Reply(200, `{"beans":[`+strings.Repeat(" ", 2<<20)+`]}`)
		for range 50 {
			rm.AddNode(8192, 0).Pulses = true
		}
		recorder, _ := recording.NewRecorder(&out, recording.Header{URLs: []string{"http://rm1:8088"}}, yarntest.NewNetwork(rm))
		cluster, _ := collectors.New(collectors.Options{URLs: []string{"rm1"}, Transport: recorder})
		ctx, stop := context.WithCancel(t.Context())
		time.AfterFunc(10*time.Minute, stop)
		cluster.Run(ctx, func(*snapshot.Snapshot) {})
		_ = recorder.Close()
	})
	inflated, _ := gzip.NewReader(bytes.NewReader(out.Bytes()))
	text, _ := io.ReadAll(inflated)
	for name, file := range map[string]io.ReadSeeker{"new": bytes.NewReader(out.Bytes()), "old": deflated(strings.ReplaceAll(string(text), "took_ms", "unknown"))} {
		player, err := NewPlayer(file, rest.DefaultMaxReplyBytes)
		if err != nil || player.Cut {
			t.Fatal(err)
		}
		var last *snapshot.Snapshot
		_ = player.Play(t.Context(), player.Header.Started, collectors.Options{}, func(s *snapshot.Snapshot, _ bool) {
			if last = s; len(s.Findings) > 0 {
				t.Fatalf("%s: %s", name, s.Findings[0].Summary)
			}
		})
		if len(last.Bulk.Nodes.Hosts) != 50 || last.Bulk.QueueBeans == nil {
			t.Errorf("%s: %d nodes", name, len(last.Bulk.Nodes.Hosts))
		}
	}
}

func TestAReplayThatAsksLessOftenMissesNoEndedApplication(t *testing.T) {
	t.Parallel()
	list := func(id int) []byte {
		return fmt.Appendf(nil, `{"apps":{"app":[{"id":"application_1_%04d","state":"KILLED"}]}}`, id)
	}
	replies := []reply{}
	for _, entry := range []recording.Entry{
		{AtMs: 1000, Status: http.StatusOK, Body: list(1)},
		{AtMs: 2000, Cause: yarn.Unreachable},
		{AtMs: 3000, Status: http.StatusOK, Body: []byte(`{"apps":null}`)},
		{AtMs: 4000, Status: http.StatusOK, Body: list(2)},
		{AtMs: 9000, Status: http.StatusOK, Body: list(3)},
	} {
		replies = append(replies, reply{Entry: entry})
	}
	replies = joinOverdue(replies, 5*time.Second)
	const want = `{"apps":{"app":[{"id":"application_1_0001","state":"KILLED"},{"id":"application_1_0002","state":"KILLED"}]}}`
	if len(replies) != 2 || string(replies[0].Body) != want {
		t.Errorf("%d replies, and the first is %s", len(replies), replies[0].Body)
	}
}
