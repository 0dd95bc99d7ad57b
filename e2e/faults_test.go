package e2e

import (
	"bytes"
	"compress/gzip"
	"context"
	"io"
	"log/slog"
	"maps"
	"math/rand/v2"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/synctest"
	"time"

	promconfig "github.com/prometheus/common/config"

	"example.com/yarn_exporter.git/exporter"
	"example.com/yarn_exporter.git/internal/app"
	"example.com/yarn_exporter.git/internal/config"
	"example.com/yarn_exporter.git/internal/yarntest"
)

const (
	memoryCap  = 256 << 20
	steadyRate = 20
	// slowestReply is the timeout of a bulk source, and a step of the test.
	slowestReply = 30 + 3
)

// pipes is a listener whose connections work in virtual time.
type pipes chan net.Conn

func (p pipes) Accept() (net.Conn, error) {
	if conn, open := <-p; open {
		return conn, nil
	}
	return nil, net.ErrClosed
}
func (p pipes) Close() error   { close(p); return nil }
func (p pipes) Addr() net.Addr { return &net.TCPAddr{} }

// badReplies take the place of a good reply, which they are given.
func badReplies() map[string]func(http.ResponseWriter, *http.Request, []byte) {
	var bomb bytes.Buffer
	zipper := gzip.NewWriter(&bomb)
	_, _ = zipper.Write(make([]byte, 16<<20))
	_ = zipper.Close()
	return map[string]func(http.ResponseWriter, *http.Request, []byte){
		"reset": func(http.ResponseWriter, *http.Request, []byte) { panic(http.ErrAbortHandler) },
		"hang":  func(_ http.ResponseWriter, r *http.Request, _ []byte) { <-r.Context().Done() },
		"cut": func(w http.ResponseWriter, _ *http.Request, good []byte) {
			_, _ = w.Write(good[:len(good)/2])
			_ = http.NewResponseController(w).Flush()
			panic(http.ErrAbortHandler)
		},
		"half": func(w http.ResponseWriter, _ *http.Request, good []byte) { _, _ = w.Write(good[:len(good)/2]) },
		"ends in a string": func(w http.ResponseWriter, _ *http.Request, good []byte) {
			start, _, _ := bytes.Cut(good, []byte(`"name":"`))
			_, _ = io.WriteString(w, string(start)+`"name":"`)
		},
		"drip": func(w http.ResponseWriter, r *http.Request, good []byte) {
			for piece := range slices.Chunk(good, 20) {
				if _, _ = w.Write(piece); http.NewResponseController(w).Flush() != nil || r.Context().Err() != nil {
					return
				}
				time.Sleep(time.Second)
			}
		},
		"endless": func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			for spaces, err := bytes.Repeat([]byte(" "), 64<<10), error(nil); err == nil; {
				_, err = w.Write(spaces)
			}
		},
		"bomb": func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			w.Header().Set("Content-Encoding", "gzip")
			for err := error(nil); err == nil; {
				_, err = w.Write(bomb.Bytes())
			}
		},
		"nested": func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			_, _ = io.WriteString(w, strings.Repeat(`{"a":[`, 50_000))
		},
		"garbage": func(w http.ResponseWriter, _ *http.Request, good []byte) {
			_, _ = w.Write(bytes.Map(func(r rune) rune { return r * 7 % 251 }, good))
		},
		"empty": func(w http.ResponseWriter, _ *http.Request, _ []byte) { _, _ = io.WriteString(w, "{}") },
		"login": func(w http.ResponseWriter, _ *http.Request, _ []byte) {
			_, _ = io.WriteString(w, "<html>Sign in</html>")
		},
		"error":   func(w http.ResponseWriter, _ *http.Request, _ []byte) { w.WriteHeader(http.StatusInternalServerError) },
		"refusal": func(w http.ResponseWriter, _ *http.Request, _ []byte) { w.WriteHeader(http.StatusForbidden) },
	}
}

// storm is an exporter that polls an HA pair over HTTP, in virtual time.
type storm struct {
	// amiss has the sources that fail, the detectors that are blind, and the lists that are under way.
	amiss       []string
	activations []time.Time
	bothActive  time.Time
	t           *testing.T
	pair        [2]*yarntest.Manager
	network     *yarntest.Network
	exporter    *exporter.Server
	began       time.Time
	// dated is when the nodes on the page were read, and expires when they must be gone, in seconds.
	dated, expires float64

	mutex sync.Mutex
	// bad has the faults in force, by the part of the URI that they strike.
	bad     map[string]func(http.ResponseWriter, *http.Request, []byte)
	refused bool
	// busy is for how long we have kept Hadoop at lists, since an activation, and underWay counts those by URL.
	busy      time.Duration
	activated time.Time
	underWay  map[string]int
}

func (s *storm) locked(f func()) {
	s.mutex.Lock()
	defer s.mutex.Unlock()
	f()
}

func (s *storm) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	r.URL.Host = r.Host
	reply, err := s.network.RoundTrip(r)
	if err != nil {
		panic(http.ErrAbortHandler)
	}
	good, status := must(io.ReadAll(reply.Body)), reply.StatusCode
	_ = reply.Body.Close()
	answer := func(w http.ResponseWriter, _ *http.Request, _ []byte) {
		w.WriteHeader(status)
		_, _ = w.Write(good)
	}
	s.locked(func() {
		for _, part := range slices.Sorted(maps.Keys(s.bad)) {
			if strings.Contains(r.RequestURI, part) {
				answer = s.bad[part]
			}
		}
	})
	if yarntest.IsBulk(r.RequestURI) || strings.Contains(r.RequestURI, "/apps") {
		defer s.charge(r.Host + r.RequestURI)()
	}
	answer(w, r, good)
}

// charge fails if our load on one active ResourceManager passes a tenth of a thread by more than two slow rounds.
func (s *storm) charge(url string) (end func()) {
	began := time.Now()
	s.locked(func() { s.underWay[url]++ })
	return func() {
		s.locked(func() {
			s.underWay[url]--
			if began.After(s.activated) {
				s.busy += time.Since(began)
			}
			if s.underWay[url] > 1 || s.busy > time.Since(s.activated)/10+2*5*slowestReply*time.Second {
				s.t.Errorf("%s: %d more are under way, and Hadoop has been busy for %v of %v", url, s.underWay[url], s.busy, time.Since(s.activated))
			}
		})
	}
}

func startStorm(t *testing.T) *storm {
	s := &storm{t: t, began: time.Now(), activated: time.Now(), underWay: map[string]int{}, bad: map[string]func(http.ResponseWriter, *http.Request, []byte){}}
	for i := range s.pair {
		s.pair[i] = yarntest.NewManager()
		s.pair[i].PerSecond, s.pair[i].Standby = steadyRate, i == 1
		s.pair[i].AddNode(8192, 1024).Pulses = true
		s.pair[i].AddApp(1024)
	}
	s.network = yarntest.NewNetwork(s.pair[:]...)
	listener, hadoop := make(pipes), &http.Server{Handler: s, ReadHeaderTimeout: time.Hour}
	go func() { _ = hadoop.Serve(listener) }()
	dial := promconfig.WithDialContextFunc(func(context.Context, string, string) (conn net.Conn, err error) {
		s.locked(func() {
			if err = (&net.OpError{Op: "dial", Net: "tcp", Err: syscall.ECONNREFUSED}); !s.refused {
				var theirs net.Conn
				conn, theirs = net.Pipe()
				listener <- theirs
				err = nil
			}
		})
		return conn, err
	})
	// The exporter is put together as for users: with its flight recorder, its history and its state directory.
	flags := []string{"--yarn.url=rm1,rm2", "--yarn.max-reply-size=1MiB", "--yarn.list-timeout=30s", "--state.dir=" + t.TempDir()}
	fleet := must(app.NewFleet(must(config.Parse(flags, io.Discard)), slog.New(slog.DiscardHandler), dial))
	s.exporter = fleet.Server
	var running sync.WaitGroup
	running.Go(func() { fleet.Run(t.Context(), nil, nil) })
	// The bubble fails the test if any goroutine is left after this.
	t.Cleanup(func() {
		running.Wait()
		s.locked(func() { s.refused = true })
		_ = hadoop.Close()
		time.Sleep(time.Minute)
	})
	return s
}

// roles makes the pair stand by or not. One that becomes active starts afresh.
func (s *storm) roles(standby ...bool) {
	s.network.Edit(func() {
		for i, m := range s.pair {
			if m.Standby && !standby[i] {
				m.StartedOn, s.activations = time.Now(), append(s.activations, time.Now())
				s.locked(func() { s.busy, s.activated = 0, time.Now() })
			}
			m.Standby = standby[i]
		}
	})
}

// wereBothActive allows for the poll that it takes to see the end of that.
func (s *storm) wereBothActive() bool { return time.Since(s.bothActive) < 30*time.Second }

// recentActivations allows for a fault that hides one from the exporter for a while.
func (s *storm) recentActivations() int {
	var all []time.Time
	s.network.Edit(func() { all = slices.Clone(s.activations) })
	return len(slices.DeleteFunc(all, func(at time.Time) bool { return time.Since(at) > 13*time.Minute }))
}

func (s *storm) failover() {
	s.network.Edit(func() { s.pair[0], s.pair[1] = s.pair[1], s.pair[0] })
	s.roles(false, true)
}

// watch lets three seconds pass, checks the page, and tells whether all is well. The node's containers count the
// seconds, which dates the page.
func (s *storm) watch(faults []string, outage bool) (well bool) {
	now := int(time.Since(s.began).Seconds())
	s.network.Edit(func() {
		s.pair[0].Nodes[0].Containers, s.pair[1].Nodes[0].Containers = now, now
		if !s.pair[0].Standby && !s.pair[1].Standby {
			s.bothActive = time.Now()
		}
	})
	time.Sleep(3 * time.Second)
	synctest.Wait()
	w := httptest.NewRecorder()
	s.exporter.ServeHTTP(w, httptest.NewRequest(http.MethodGet, "/metrics?cluster=default", nil))
	samples := yarntest.Samples(w.Body.String())
	dated, listed := samples[`yarn_node_containers{node="n1.test"}`]
	if listed && dated != s.dated {
		s.dated, s.expires = dated, 0
	}
	s.expires = max(s.expires, dated+slowestReply+3*samples[`yarn_exporter_source_interval_seconds{source="nodes"}`])
	well, s.amiss = listed && samples["yarn_up"] == 1, nil
	for series, value := range samples {
		wrong := false
		switch name, _, _ := strings.Cut(series, "{"); name {
		case "yarn_node_containers":
			wrong = dated > float64(now) || float64(now) > s.expires
		case "yarn_containers_assigned_per_second":
			wrong = value > 1.2*steadyRate || value < 0.8*steadyRate
		case "yarn_cluster_applications_submitted_total":
			wrong = value != 1
		case "yarn_node_capacity_memory_bytes", "yarn_cluster_capacity_memory_bytes":
			wrong = value != 8<<30
		case "yarn_exporter_panics_total", "yarn_exporter_state_damaged_files":
			wrong = value != 0
		case "yarn_findings":
			if strings.Contains(series, "flapping") { // The storm does fail over that often.
				wrong = value > 0 && s.recentActivations() < 3
			} else {
				due := outage && strings.Contains(series, "no_active") || s.wereBothActive() && strings.Contains(series, "several_active")
				wrong, well = value > 0 && !due, well && value == 0
			}
		case "yarn_exporter_source_up":
			if value != 1 {
				s.amiss = append(s.amiss, series)
			}
		case "yarn_exporter_detector_blind":
			if value != 0 {
				s.amiss = append(s.amiss, series)
			}
		}
		if wrong {
			s.t.Fatalf("at %d s, under %v: %s is %v", now, faults, series, value)
		}
	}
	if _, answers := samples["yarn_up"]; w.Code != http.StatusOK || !answers {
		s.t.Fatalf("under %v, /metrics answers %d", faults, w.Code)
	}
	// A request that hangs has yet to fail.
	s.locked(func() {
		for url, count := range s.underWay {
			if count > 0 {
				s.amiss = append(s.amiss, url)
			}
		}
	})
	return well && len(s.amiss) == 0
}

// With -short, the test throws only the first thirty of the thousand faults.
func TestAThousandFaults(t *testing.T) {
	faultsThrown := 1000
	if testing.Short() {
		faultsThrown = 30
	}
	t.Setenv("NO_PROXY", "*")
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(memoryCap))
	replies := badReplies()
	kinds := append(slices.Sorted(maps.Keys(replies)), "refused", "no active", "two active", "failover", "failover mid-poll")
	synctest.Test(t, func(t *testing.T) {
		s, random := startStorm(t), rand.New(rand.NewPCG(1, 2))
		for thrown := 0; thrown < faultsThrown; {
			var faults []string
			outage := false
			for range 1 + random.IntN(4) {
				kind, part := kinds[random.IntN(len(kinds))], []string{"/", "/info", "/jmx", "q0=root", "/metrics", "/nodes", "/scheduler", "/apps"}[random.IntN(8)]
				s.throw(kind, part, replies)
				outage = outage || kind == "refused" || kind == "no active" || slices.Contains([]string{"reset", "hang", "drip"}, kind) && (part == "/" || part == "/info")
				thrown, faults = thrown+1, append(faults, kind+" "+part)
			}
			for range 1 + random.IntN(30) {
				s.watch(faults, outage)
			}
			s.locked(func() { clear(s.bad); s.refused = false })
			s.roles(false, true)
			for ended, rests := time.Now(), 0; !s.watch(faults, outage); {
				if time.Since(ended) < minute {
					continue
				}
				// Requests that have kept Hadoop busy must rest for ten times as long. A failover ends that.
				var busy time.Duration
				if s.locked(func() { busy = s.busy }); busy < 2*10*time.Second && !slices.ContainsFunc(faults, isSlow) {
					t.Fatalf("all is not well a minute after %v: %v", faults, s.amiss)
				}
				s.failover()
				if rests++; rests > 2 {
					t.Fatalf("all is not well long after %v", faults)
				}
				ended = time.Now()
			}
			live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
			if metrics.Read(live); live[0].Value.Uint64() > memoryCap {
				t.Fatalf("after %v the heap is %d bytes", faults, live[0].Value.Uint64())
			}
		}
		t.Log(time.Since(s.began), "of virtual time")
	})
}

func (s *storm) throw(kind, part string, replies map[string]func(http.ResponseWriter, *http.Request, []byte)) {
	switch kind {
	case "refused":
		s.locked(func() { s.refused, s.bad["/"] = true, replies["reset"] })
	case "no active":
		s.roles(true, true)
	case "two active":
		s.roles(false, false)
	case "failover":
		s.failover()
	case "failover mid-poll":
		once := sync.OnceFunc(s.failover)
		s.locked(func() {
			s.bad[part] = func(w http.ResponseWriter, _ *http.Request, good []byte) { once(); _, _ = w.Write(good) }
		})
	default:
		s.locked(func() { s.bad[part] = replies[kind] })
	}
}

func isSlow(fault string) bool {
	return strings.HasPrefix(fault, "hang") || strings.HasPrefix(fault, "drip")
}
