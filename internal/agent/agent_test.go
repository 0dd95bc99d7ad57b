package agent

import (
	"context"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/goleak"
	"pgregory.net/rapid"

	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarntest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

type tester interface {
	Helper()
	Fatalf(string, ...any)
	Cleanup(func())
}

// nodeRig is an Agent that polls a stand-in and scans a directory, inside a synctest bubble.
type nodeRig struct {
	t       tester
	latest  *atomic.Pointer[snapshot.Snapshot]
	nm      *yarntest.NodeManager
	options Options
	dir     string
}

func newNodeRig(t tester, dir string) nodeRig {
	nm := yarntest.NewNodeManager()
	options := Options{URL: "nm", Grace: 30 * time.Second, CgroupPaths: []string{dir}, Transport: nm}
	return nodeRig{t: t, latest: new(atomic.Pointer[snapshot.Snapshot]), nm: nm, options: options, dir: dir}
}

func (r nodeRig) start() {
	node, err := New(r.options)
	if err != nil {
		r.t.Fatalf("%v", err)
	}
	r.latest.Store(snapshot.EmptyNode(all.OfNode()))
	ctx, stop := context.WithCancel(context.Background())
	var running sync.WaitGroup
	running.Go(func() { node.Run(ctx, r.latest.Store) })
	r.t.Cleanup(func() { stop(); running.Wait() })
}

// watch lets time pass, shows check the snapshot of each second, and returns the last.
func (r nodeRig) watch(seconds int, check func(*snapshot.Snapshot)) *snapshot.Snapshot {
	for range seconds {
		time.Sleep(time.Second)
		synctest.Wait()
		if check != nil {
			check(r.latest.Load())
		}
	}
	return r.latest.Load()
}

func (r nodeRig) silent(seconds int) *snapshot.Snapshot {
	r.t.Helper()
	return r.watch(seconds, func(s *snapshot.Snapshot) {
		if len(s.Findings) > 0 {
			r.t.Fatalf("false finding: %+v", s.Findings[0])
		}
	})
}

func (r nodeRig) within(seconds int, what string, holds func(*snapshot.Snapshot) bool) *snapshot.Snapshot {
	r.t.Helper()
	for range seconds {
		if s := r.watch(1, nil); holds(s) {
			return s
		}
	}
	r.t.Fatalf("not within %d s: %s; report %+v", seconds, what, r.latest.Load().Report)
	return nil
}

// add makes a container's cgroup. Without a state, the NodeManager does not know it.
func (r nodeRig) add(number int, state, pids string) string {
	id := yarntest.ContainerID(number)
	if state != "" {
		r.nm.Edit(func() { r.nm.States[id] = state })
	}
	err := os.MkdirAll(filepath.Join(r.dir, id), 0o750)
	if err == nil && pids != "" {
		err = os.WriteFile(filepath.Join(r.dir, id, "cgroup.procs"), []byte(pids), 0o600)
	}
	if err != nil {
		r.t.Fatalf("%v", err)
	}
	return id
}

// counts wants those of live, leaked_empty, leaked_populated and unknown.
func counts(want ...int) func(*snapshot.Snapshot) bool {
	return func(s *snapshot.Snapshot) bool {
		return s.Node.Cgroups != nil && slices.EqualFunc(finding.CgroupStates(), want, func(state string, n int) bool { return s.Node.Cgroups.Counts[state] == n })
	}
}

func TestALeakIsFoundWithinAMinuteAndOnlyWhileTheNodeManagerAnswers(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := newNodeRig(t, t.TempDir())
		r.add(1, "RUNNING", "11")
		r.nm.Unlisted[r.add(2, "RUNNING", "12")] = true
		r.start()
		r.silent(61)
		r.add(3, "DONE", "13\n14\n")
		r.add(4, "", "")
		r.silent(30)
		f := r.within(30, "both leaks", counts(2, 1, 1, 0)).Findings[0]
		if f.Application != "application_1_0001" || f.Node != "n1.test" || len(f.Containers) != 2 || !slices.Equal(f.PIDs, []int{13, 14}) {
			t.Errorf("the finding is %+v", f)
		}
		for path, status := range map[string]int{"/": http.StatusServiceUnavailable, "containers": http.StatusForbidden, "info": http.StatusUnauthorized} {
			r.nm.Edit(func() { r.nm.Refuses[path] = status })
			if s := r.within(16, "all unknown", counts(0, 0, 0, 4)); len(s.Findings) > 0 || !s.Blind(finding.CgroupsLeaked.Check()) {
				t.Errorf("with %s refused: %+v", path, s.Report)
			}
			r.nm.Edit(func() { clear(r.nm.Refuses); r.nm.StartedOn += 1000 })
			r.within(60, "the leaks again", counts(2, 1, 1, 0))
		}
	})
}

// startingNodeManager takes requests at once, and answers none before a set time. Hadoop 3.5 starts like this on a loaded machine.
type startingNodeManager struct {
	started http.RoundTripper
	ready   time.Time
}

func (s startingNodeManager) RoundTrip(r *http.Request) (*http.Response, error) {
	select {
	case <-r.Context().Done():
		return nil, r.Context().Err()
	case <-time.After(time.Until(s.ready)):
		return s.started.RoundTrip(r)
	}
}

func TestTheAgentSeesAgainSoonAfterASlowStartOfTheNodeManager(t *testing.T) {
	t.Parallel()
	for seconds := 15; seconds <= 120; seconds += 7 {
		synctest.Test(t, func(t *testing.T) {
			r := newNodeRig(t, t.TempDir())
			r.add(1, "RUNNING", "11")
			r.options.Transport = startingNodeManager{started: r.nm, ready: time.Now().Add(time.Duration(seconds) * time.Second)}
			r.start()
			r.silent(seconds)
			r.within(30, "the live container, after two polls", counts(1, 0, 0, 0))
		})
	}
}

func TestWhatLeaksHoldIsUnknownUntilOldOnesAreJudged(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := newNodeRig(t, t.TempDir())
		r.add(1, "", "11")
		r.start()
		for range 2 {
			r.nm.Edit(func() { r.nm.StartedOn += 1000 })
			r.watch(90, func(s *snapshot.Snapshot) {
				if c := s.Node.Cgroups; c != nil && c.Certain != (len(c.Leaks) == 1) {
					t.Fatalf("got %+v", c)
				}
			})
		}
		r.add(2, "DONE", "")
		if c := r.within(20, "a container that has just ended", counts(0, 0, 1, 1)).Node.Cgroups; !c.Certain {
			t.Errorf("got %+v", c)
		}
	})
}

func TestAnotherNodeManagersCgroupsAreNoLeaks(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := newNodeRig(t, t.TempDir())
		r.add(1, "", "11")
		r.add(2, "", "")
		r.nm.States[yarntest.ContainerID(3)] = "RUNNING"
		r.start()
		if s := r.silent(120); !counts(0, 0, 0, 2)(s) || !s.Blind(finding.CgroupsLeaked.Check()) {
			t.Errorf("got %+v", s.Report)
		}
		r.add(3, "RUNNING", "13")
		r.within(60, "leaks beside a container of its own", counts(1, 1, 1, 0))
	})
}

func TestAProxysNotFoundConfirmsNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := newNodeRig(t, t.TempDir())
		r.add(1, "", "11")
		r.nm.Refuses["containers/"] = http.StatusNotFound
		r.start()
		if s := r.silent(120); !counts(0, 0, 0, 1)(s) || !s.Blind(finding.CgroupsLeaked.Check()) {
			t.Errorf("got %+v", s.Report)
		}
	})
}

func TestANodeWithoutCgroups(t *testing.T) {
	t.Parallel()
	for reason, wantBlind := range map[string]bool{"": true, "its executor makes none": false} {
		synctest.Test(t, func(t *testing.T) {
			r := newNodeRig(t, t.TempDir()+"/absent")
			r.options.NoCgroups = reason
			r.start()
			if s := r.silent(20); s.Node.Cgroups != nil || s.Node.NoCgroups != reason || s.Blind(finding.CgroupsLeaked.Check()) != wantBlind || s.Node.Info == nil {
				t.Errorf("got %+v, %+v", s.Node, s.Report)
			}
		})
	}
}

func TestRequestsForManyLeaksAreBounded(t *testing.T) {
	yarntest.SkipIfShort(t)
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		r := newNodeRig(t, t.TempDir())
		for i := range checksPerPoll + 100 {
			r.add(i, "", "")
		}
		r.start()
		for poll, before := 0, 0; poll < 9; poll++ {
			r.watch(14, nil)
			r.nm.Edit(func() {
				// Beside the checks, a poll has its usual requests and the watch on exits.
				const usual, watch = 5, 15
				if sent := r.nm.Requests - before - watch; sent > checksPerPoll+usual || poll == 8 && sent > usual {
					t.Errorf("%d requests in poll %d", sent, poll)
				}
				before = r.nm.Requests
			})
			r.watch(1, nil)
		}
		r.within(1, "all are leaks", counts(0, checksPerPoll+100, 0, 0))
	})
}

func TestExactlyTheAbandonedCgroupsLeak(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(rt *rapid.T) {
		dir := t.TempDir()
		rapid.SyncTest(rt, func(rt *rapid.T) {
			r := newNodeRig(rt, dir)
			r.start()
			var abandoned []string
			check := func(s *snapshot.Snapshot) {
				for _, f := range s.Findings {
					if i := slices.IndexFunc(f.Containers, func(id string) bool { return !slices.Contains(abandoned, id) }); i >= 0 {
						rt.Fatalf("%s is no leak", f.Containers[i])
					}
				}
			}
			for i := range rapid.IntRange(1, 8).Draw(rt, "containers") {
				hidden, restart := rapid.Bool().Draw(rt, "hidden"), rapid.Bool().Draw(rt, "restart")
				id := r.add(i, "RUNNING", "7")
				r.nm.Edit(func() {
					if r.nm.Unlisted[id] = hidden; restart {
						r.nm.StartedOn += 1000
					}
				})
				r.watch(rapid.IntRange(0, 70).Draw(rt, "life"), check)
				r.nm.Edit(func() { delete(r.nm.States, id) })
				if rapid.Bool().Draw(rt, "leaks") {
					abandoned = append(abandoned, id)
					continue
				}
				r.watch(rapid.IntRange(0, 3).Draw(rt, "cleanup"), check)
				if err := os.RemoveAll(filepath.Join(dir, id)); err != nil {
					rt.Fatal(err)
				}
			}
			if s := r.watch(90, check); !counts(0, 0, len(abandoned), 0)(s) {
				rt.Fatalf("want %d leaks: %+v", len(abandoned), s.Node.Cgroups)
			}
		})
	})
}
