package e2e

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"encoding/json"
	"fmt"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/cause"
	"example.com/yarn_exporter.git/internal/redact"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

// exchange is one entry of a recording, with its body.
type exchange struct {
	AtMs   int64  `json:"at_ms"`
	URL    string `json:"url"`
	Status int    `json:"status,omitempty"`
	TookMs int64  `json:"took_ms,omitempty"`
	Cause  string `json:"cause,omitempty"`
	Error  string `json:"error,omitempty"`
	Bytes  int    `json:"bytes,omitempty"`
	Same   bool   `json:"same,omitempty"`
	body   string
}

func readExchanges(file []byte) (header []byte, all []exchange) {
	in := bufio.NewReader(must(gzip.NewReader(bytes.NewReader(file))))
	header = must(in.ReadBytes('\n'))
	for {
		var x exchange
		line, err := in.ReadBytes('\n')
		if err != nil || json.Unmarshal(line, &x) != nil {
			return header, all
		}
		if x.Bytes > 0 && !x.Same {
			body := make([]byte, x.Bytes+1)
			if _, err := io.ReadFull(in, body); err != nil {
				return header, all
			}
			x.body = string(body[:x.Bytes])
		}
		all = append(all, x)
	}
}

type decoder struct {
	url    *regexp.Regexp
	decode func(url, body string) (any, error)
}

// decoderOf passes the last part of the URL to the endpoint.
func decoderOf[T any](url string, endpoint func(string) rest.Endpoint[T]) decoder {
	return decoder{regexp.MustCompile(url), func(url, body string) (any, error) {
		return endpoint(url[strings.LastIndexAny(url, "/=")+1:]).Decode(body)
	}}
}

func fixedDecoder[T any](url string, endpoint rest.Endpoint[T]) decoder {
	return decoderOf(url, func(string) rest.Endpoint[T] { return endpoint })
}

// decoders has each decoder once, with the URLs that it serves.
var decoders = []decoder{
	fixedDecoder(`/cluster/info$`, rest.InfoEndpoint()), fixedDecoder(`/metrics$`, rest.TotalsEndpoint()),
	fixedDecoder(`/nodes(\?|$)`, rest.NodesEndpoint()), decoderOf(`/nodes/`, rest.NodeEndpoint),
	fixedDecoder(`/scheduler$`, rest.SchedulerEndpoint()), fixedDecoder(`/activities`, rest.ActivityEndpoint("")),
	fixedDecoder(`/apps\?(states|queue)`, rest.ApplicationsEndpoint()), fixedDecoder(`finishedTimeBegin`, rest.EndedEndpoint(0)),
	decoderOf(`/apps/\w+$`, rest.ApplicationEndpoint), fixedDecoder(`/appattempts$`, rest.BlacklistEndpoint("a")),
	fixedDecoder(`/apps/\w+/appattempts$`, rest.AttemptsEndpoint("a")), decoderOf(`/appattempts/`, rest.AttemptExitEndpoint),
	decoderOf(`/conf\?`, rest.SettingEndpoint), fixedDecoder(`/scheduler-conf$`, rest.SchedulerSettingsEndpoint()),
	fixedDecoder(`/get-node-labels$`, rest.LabelsEndpoint()), fixedDecoder(`/stacks$`, rest.ThreadsEndpoint()),
	fixedDecoder(`(\*Metrics\*|%3FMetrics|Rpc\*|Durations|System|ManagerMetrics|JvmMetrics)$`, rest.JVMBeansEndpoint()),
	fixedDecoder(`=QueueMetrics,\*$`, rest.QueueBeansEndpoint()), fixedDecoder(`=PartitionQueueMetrics`, rest.PartitionBeansEndpoint()),
	fixedDecoder(`q0=root|q0=default`, rest.AssignedEndpoint(false)), fixedDecoder(`name=QueueMetrics,\*`, rest.ReservingEndpoint("")),
	fixedDecoder(`/node/info$`, rest.NodeInfoEndpoint()), fixedDecoder(`ContainerResource_`, rest.ContainerUsesEndpoint()),
	{regexp.MustCompile(`/node/containers$`), func(_, body string) (any, error) {
		containers, err := rest.ContainersEndpoint().Decode(body)
		if err != nil {
			return nil, err
		}
		var exits []yarn.Exit
		for _, ended := range containers.Ended {
			exits = append(exits, cause.OfContainer(ended))
		}
		return []any{containers, exits}, nil
	}},
}

// realReplies has, for each of decoders, a small reply that is not an empty list.
var realReplies = sync.OnceValue(func() []exchange {
	chosen := make([]exchange, len(decoders))
	// Of two replies, the better has users' text, or is nearer to 2 kB.
	distance := func(body string) int {
		if hasDiagnostics.MatchString(body) {
			return len(body) - 1<<30
		}
		return max(len(body)-2000, 20*(2000-len(body)))
	}
	for _, name := range []string{
		"3.4.1/real-no-java", "3.4.1/real-no-java.n3.lab", "3.4.1/real-waste.n1.lab", "3.4.1/stall-async", "3.4.1/quiet-lent",
		"3.4.1/reservation-rack", "3.3.6/waiting-two-limits",
	} {
		_, all := readExchanges(must(os.ReadFile(lab.Path("e2e", "recordings", name+".rec"))))
		tried := map[string]int{}
		for _, x := range all {
			if x.Status != http.StatusOK || x.body == "" || tried[x.URL] > 10 {
				continue
			}
			tried[x.URL]++
			for n, d := range decoders {
				if d.url.MatchString(x.URL) && (chosen[n].body == "" || distance(x.body) < distance(chosen[n].body)) {
					chosen[n] = x
				}
			}
		}
	}
	return chosen
})

var hasDiagnostics = regexp.MustCompile(`"diagnostics(Info)?":"[^"]`)

func redacted(r *redact.Redactor, url string, status int, body string) string {
	var out strings.Builder
	reply := r.Reply(&out, url, status)
	for piece := range slices.Chunk([]byte(body), 32<<10) {
		_, _ = reply.Write(piece)
	}
	reply.Flush()
	return out.String()
}

func TestARealReplyMayBeCutAtAnyOffset(t *testing.T) {
	// The work grows with the square of the length, so the middle of a long reply is sampled.
	everyOffsetBytes := 2000
	if testing.Short() {
		everyOffsetBytes = 300
	}
	for n, x := range realReplies() {
		t.Run(decoders[n].url.String(), func(t *testing.T) {
			t.Parallel()
			if _, err := decoders[n].decode(x.URL, x.body); err != nil {
				t.Fatalf("no good reply: %v", err)
			}
			isDump := strings.HasSuffix(x.URL, "/stacks")
			body := strings.TrimSpace(x.body)
			for length := range len(body) {
				if length > everyOffsetBytes && length%(len(body)/8) != 0 && os.Getenv("ALL_RECORDINGS") == "" {
					continue
				}
				cut := body[:length]
				for _, text := range []string{cut, redacted(redact.New(), x.URL, 200, cut), redacted(redact.NewFullText(), x.URL, 200, cut)} {
					// A dump has no mark at its end. Only the connection tells that one was cut.
					if _, err := decoders[n].decode(x.URL, text); err == nil && !isDump {
						t.Fatalf("%q passes for a whole reply", text)
					}
				}
			}
		})
	}
}

type answer struct {
	status int
	body   string
}

func (a answer) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: a.status, Body: io.NopCloser(strings.NewReader(a.body))}, nil
}

// readEveryWay gives a body to one decoder, as it is and as both kinds of recording have it, and to the reader of error pages.
func readEveryWay(t *testing.T, n int, body string) {
	url := realReplies()[n].URL
	_, _ = decoders[n].decode(url, body)
	for _, r := range []*redact.Redactor{redact.New(), redact.NewFullText()} {
		recorded := redacted(r, url, http.StatusOK, body)
		_, _ = decoders[n].decode(url, recorded)
		if strings.HasPrefix(body, "<") && json.Valid([]byte(recorded)) {
			t.Errorf("the page %q became %q", body, recorded)
		}
		redacted(r, url, http.StatusForbidden, body)
	}
	client := rest.NewClient(answer{http.StatusForbidden, body}, rest.DefaultMaxReplyBytes)
	// Fetch recovers from a panic, and would then give another cause.
	_, err := rest.InfoEndpoint().Fetch(t.Context(), client, must(yarn.ParseAddress("rm")))
	if why := rest.Explain(err).Cause; why != yarn.Denied && why != yarn.Router {
		t.Errorf("the error page %q gave %v", body, err)
	}
}

var jsonToken = regexp.MustCompile(`"(?:[^"\\]|\\.)*"|[\w.$-]+|(?s:.)`)

func TestDamagedRealRepliesCrashNothing(t *testing.T) {
	odd := []string{
		"", `""`, `"`, `\`, `"\u12"`, "null", "NaN", "-1", "1e999", "[]", "{}", "[[]]", "[{}]", `{"a":[`, "}", "]", ",", ":", "\xff", "\x00", "\n",
		`":"`, `"/"`, `"_"`, `"container_"`, `"Hadoop:"`, `"memory limit"`, `"AM Container for "`, "\nThread ", "Blocked by ", "(",
	}
	for n, x := range realReplies() {
		random := rand.New(rand.NewPCG(1, uint64(n)))
		tokens := jsonToken.FindAllString(x.body, -1)
		for range max(5, 200_000/(len(x.body)+1000)) {
			damaged := slices.Clone(tokens)
			for range 1 + random.IntN(3) {
				from := [][]string{odd, tokens}[random.IntN(2)]
				damaged[random.IntN(len(damaged))] = from[random.IntN(len(from))]
			}
			readEveryWay(t, n, strings.Join(damaged, ""))
		}
	}
}

func FuzzReplies(f *testing.F) {
	for n, x := range realReplies() {
		f.Add(uint8(n), x.body[:min(len(x.body), 8000)])
	}
	f.Add(uint8(0), `{"RemoteException":{"exception":"NotFoundException","message":"a \"b\""}}`)
	f.Fuzz(func(t *testing.T, n uint8, body string) { readEveryWay(t, int(n)%len(decoders), body) })
}

// usersText has the fields of decoded replies that redaction may change.
var usersText = []string{
	"Application.Name", "Application.Diagnostics", "Application.Type", "Ended.Name", "Ended.Type", "Exit.Message", "EndedContainer.diagnostics",
	"Node.HealthReport", "NodeInfo.HealthReport", "Request.Constraint", "Request.Places", "Refusal.Words", "Activity.Bytes", "Activity.Diagnostic",
	"Threads.Sum", "Threads.Text", "Thread.Text", "Blacklist.text",
	// These can name the members of an ACL. The tests of internal/yarn/rest show what a recording keeps of them.
	"QueueSettings.SubmitACL", "QueueSettings.AdminACL", "QueueSettings.PriorityACL", "QueueSettings.Templates",
}

// flatten writes every value that a decoded reply holds, but for users' text.
func flatten(out *strings.Builder, v reflect.Value) {
	switch v.Kind() {
	case reflect.Pointer, reflect.Interface:
		flatten(out, v.Elem())
	case reflect.Struct:
		for i := range v.NumField() {
			if name := v.Type().Name() + "." + v.Type().Field(i).Name; !slices.Contains(usersText, name) {
				out.WriteString("\n" + name + " ")
				flatten(out, v.Field(i))
			}
		}
	case reflect.Slice, reflect.Array:
		for i := range v.Len() {
			flatten(out, v.Index(i))
		}
	case reflect.Map:
		entries := map[string]reflect.Value{}
		for key, value := range v.Seq2() {
			entries[fmt.Sprint(key)] = value
		}
		for _, key := range slices.Sorted(maps.Keys(entries)) {
			out.WriteString("\n" + key + " ")
			flatten(out, entries[key])
		}
	default:
		fmt.Fprint(out, v, " ")
	}
}

func wantSameReading(t *testing.T, r *redact.Redactor, d decoder, url, body string) {
	t.Helper()
	read := func(body string) []string {
		var out strings.Builder
		value, err := d.decode(url, body)
		flatten(&out, reflect.ValueOf(value))
		return strings.Split(fmt.Sprint(err == nil, out.String()), "\n")
	}
	want, got := read(body), read(redacted(r, url, http.StatusOK, body))
	for n := range want {
		if n >= len(got) || got[n] != want[n] {
			t.Errorf("%s: %q is not in %q: see internal/redact/fields.go", url, want[n], got[min(n, len(got)-1)])
			return
		}
	}
}

// A decoder that reads a field which the allow-list lacks would find a stand-in there.
func TestRedactionKeepsEveryFieldThatIsDecoded(t *testing.T) {
	paths := must(filepath.Glob(lab.Path("e2e", "recordings", "*", "cluster-*.rec")))
	for _, path := range append(paths, quotingRecordings()...) {
		r, seen := redact.New(), map[string]int{}
		_, all := readExchanges(must(os.ReadFile(path)))
		for _, x := range slices.Backward(all) { // The last replies have most in them.
			if x.Status != http.StatusOK || x.body == "" || seen[x.URL] > 0 || strings.Contains(x.URL, "finishedTimeBegin") {
				continue
			}
			seen[x.URL]++
			for _, d := range decoders {
				if d.url.MatchString(x.URL) {
					wantSameReading(t, r, d, x.URL, x.body)
				}
			}
		}
	}
}

func TestRedactionKeepsEveryFieldOfOtherDistributions(t *testing.T) {
	for name, path := range map[string]string{"scheduler*": "/scheduler", "nodes": "/nodes", "apps*": "/apps?states=", "cluster-info": "/info", "cluster-metrics*": "/metrics"} {
		files := must(filepath.Glob(lab.Path("..", "shared", "payloads", "*", name+".json")))
		if len(files) == 0 {
			t.Skip("../shared is absent")
		}
		url := "http://rm/ws/v1/cluster" + path
		d := decoders[slices.IndexFunc(decoders, func(d decoder) bool { return d.url.MatchString(url) })]
		for _, file := range files {
			r, body := redact.New(), string(must(os.ReadFile(file)))
			for _, queue := range gjson.Get(body, "apps.app.#.queue").Array() { // The cluster has the applications' queues.
				redacted(r, "http://rm/ws/v1/cluster/scheduler", http.StatusOK, `{"queueName":`+queue.Raw+`}`)
			}
			wantSameReading(t, r, d, url, body)
		}
	}
}

// BenchmarkRedaction takes real records, 10,000 times over, each with a name of its own.
func BenchmarkRedaction(b *testing.B) {
	for _, c := range []struct{ name, recording, url, list, having string }{
		{"nodes", "real-memory", "/nodes", "nodes.node", "RUNNING"},
		{"running", "real-memory", "/apps?states", "apps.app", `"RUNNING"`},
		{"waiting", "waiting-limits", "/apps?states", "apps.app", "Details :"},
		{"failed", "real-memory", "finishedTimeBegin", "apps.app", "exitCode: 1"},
		{"killed for memory", "real-memory", "finishedTimeBegin", "apps.app", "Dump of the process-tree"},
	} {
		var url, record string
		_, all := readExchanges(must(os.ReadFile(lab.Path("e2e", "recordings", "3.4.1", c.recording+".rec"))))
		for _, x := range all {
			for _, one := range gjson.Get(x.body, c.list).Array() {
				if strings.Contains(x.URL, c.url) && strings.Contains(one.Raw, c.having) {
					url, record = x.URL, one.Raw
				}
			}
		}
		if record == "" {
			b.Fatalf("%s has no record with %s", c.recording, c.having)
		}
		records := make([]string, 10_000)
		if c.url == "finishedTimeBegin" {
			records = records[:100]
		}
		for n := range records {
			records[n] = strings.NewReplacer(".lab", fmt.Sprint("-", n, ".lab"), "application_1", fmt.Sprint("application_", n%10)).Replace(record)
		}
		wrapper, key, _ := strings.Cut(c.list, ".")
		body := []byte(`{"` + wrapper + `":{"` + key + `":[` + strings.Join(records, ",") + `]}}`)
		for mode, r := range map[string]*redact.Redactor{"stand-ins": redact.New(), "full text": redact.NewFullText()} {
			b.Run(c.name+"/"+mode, func(b *testing.B) {
				b.SetBytes(int64(len(body)))
				for b.Loop() {
					reply := r.Reply(io.Discard, url, http.StatusOK)
					for piece := range slices.Chunk(body, 32<<10) {
						_, _ = reply.Write(piece)
					}
					reply.Flush()
				}
			})
		}
	}
}
