package collectors

import (
	"net/http"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarntest"
)

// threadMeter counts time as a ResourceManager does: a slow request takes its whole time, also if the client gives up.
type threadMeter struct {
	*yarntest.Network
	mutex sync.Mutex
	slow  *regexp.Regexp
	// matches remembers which URIs match slow.
	matches map[string]bool
	takes   time.Duration
	// silent is set while /info and /metrics do not answer.
	silent bool
	busy   map[string]time.Duration
	sent   []string
}

func (m *threadMeter) RoundTrip(r *http.Request) (*http.Response, error) {
	var takes time.Duration
	uri := r.URL.RequestURI()
	m.change(func() {
		switch {
		case m.takes > 0 && m.isSlow(uri):
			takes = m.takes
			m.busy[r.URL.Host] += takes
			m.sent = append(m.sent, time.Now().Format("15:04:05 ")+r.URL.Host+uri[:min(len(uri), 60)])
		case m.silent:
			takes = time.Minute
		}
	})
	select {
	case <-time.After(takes):
	case <-r.Context().Done():
	}
	return m.Network.RoundTrip(r)
}

func (m *threadMeter) isSlow(uri string) bool {
	matches, isKnown := m.matches[uri]
	if !isKnown {
		matches = m.slow.MatchString(uri)
		m.matches[uri] = matches
	}
	return matches
}

func (m *threadMeter) change(change func()) {
	m.mutex.Lock()
	defer m.mutex.Unlock()
	change()
}

func TestTheTenthOfAThreadHoldsAsTheResourceManagerCountsIt(t *testing.T) {
	t.Parallel()
	const (
		whole    = `/(nodes|scheduler)$|/apps\?states=NEW|finishedTimeBegin|QueueMetrics,(partition=[^&]*)?\*$`
		filtered = `/apps\?.*(queue=|states=ACCEPTED)|/nodes\?|get=.*Reserved`
		single   = `/apps/|/nodes/`
		// round is the number of whole lists. A round cannot be split, and its cost is not known before it is sent.
		round = 5
	)
	type cluster struct {
		*threadMeter
		first, second *yarntest.Manager
	}
	pauses := func(c cluster, second int) { c.change(func() { c.silent = second%120 < 40 }) }
	failovers := func(c cluster, second int) {
		if second%100 == 20 {
			c.Edit(func() {
				c.first.Standby, c.second.Standby = c.second.Standby, c.first.Standby
				c.first.StartedOn, c.second.StartedOn = time.Now(), time.Now()
			})
		}
	}
	for name, c := range map[string]struct {
		slow              string
		takes, quickFirst time.Duration
		// stalled is set if nothing is assigned, which calls for extra lists.
		stalled bool
		meddle  func(cluster, int)
		// inHalfAnHour is the most slow requests in the first half hour, and ahead how many we may ever be ahead of the budget.
		inHalfAnHour, ahead int
	}{
		"lists of 35 s":               {slow: whole, takes: 35 * time.Second, inHalfAnHour: round, ahead: round},
		"lists that turn slow":        {slow: whole, takes: 35 * time.Second, quickFirst: 20 * time.Minute, inHalfAnHour: round + 1, ahead: round + 1},
		"filtered lists too":          {slow: whole + "|" + filtered, takes: 35 * time.Second, inHalfAnHour: round + 1, ahead: round + 3},
		"all lists take 12 s":         {slow: whole + "|" + filtered, takes: 12 * time.Second, inHalfAnHour: 15 + round, ahead: round + 3},
		"all lists take 2 minutes":    {slow: whole + "|" + filtered, takes: 2 * time.Minute, inHalfAnHour: round + 1, ahead: round + 3},
		"lists that pass the timeout": {slow: whole, takes: 5 * time.Minute, inHalfAnHour: round, ahead: round + 3},
		"single requests take 35 s":   {slow: single, takes: 35 * time.Second, inHalfAnHour: 6, ahead: 4},
		"single requests take 2 min":  {slow: single, takes: 2 * time.Minute, inHalfAnHour: 6, ahead: 6},
		"everything takes 35 s":       {slow: whole + "|" + filtered + "|" + single, takes: 35 * time.Second, inHalfAnHour: round + 4, ahead: 2 * round},
		"extra lists":                 {slow: whole, takes: 4 * time.Second, stalled: true, inHalfAnHour: 45 + round, ahead: 4 * round},
		"no extra lists of 35 s":      {slow: whole, takes: 35 * time.Second, stalled: true, inHalfAnHour: round, ahead: round},
		"pauses":                      {slow: whole, takes: 35 * time.Second, meddle: pauses, inHalfAnHour: 2 * round, ahead: 2 * round},
		// One round is sent on credit. The very first is given up, and so is charged less than it takes.
		"a failover every 100 seconds": {slow: whole, takes: 35 * time.Second, meddle: failovers, inHalfAnHour: 2 * round, ahead: 2*round + 2},
	} {
		inBubble(t, name, func(t *testing.T) {
			if name != "everything takes 35 s" {
				yarntest.SkipIfShort(t)
			}
			first, second := busyManager(c.stalled), busyManager(c.stalled)
			second.Standby = true
			managers := []*yarntest.Manager{first}
			if c.meddle != nil {
				managers = append(managers, second)
			}
			meter := &threadMeter{
				Network: yarntest.NewNetwork(managers...),
				slow:    regexp.MustCompile(c.slow),
				matches: map[string]bool{},
				busy:    map[string]time.Duration{},
			}
			if c.quickFirst == 0 {
				meter.takes = c.takes
			}
			start(t, Options{Transport: meter, JMXCachePeriod: 10 * time.Second}, managers...)
			time.Sleep(c.quickFirst)
			meter.change(func() { meter.takes = c.takes })
			const watched = 80 * time.Minute
			var busy time.Duration
			for passed := time.Second; passed <= watched; passed += time.Second {
				time.Sleep(time.Second)
				if c.meddle != nil {
					c.meddle(cluster{meter, first, second}, int(passed.Seconds()))
				}
				var sent []string
				meter.change(func() { busy, sent = max(meter.busy["rm1:8088"], meter.busy["rm2:8088"]), meter.sent })
				tooManyAtFirst := passed <= 30*time.Minute && busy > time.Duration(c.inHalfAnHour)*c.takes
				if tooManyAtFirst || busy > passed/10+time.Duration(c.ahead)*c.takes {
					t.Fatalf("busy for %v of %v:\n%s", busy, passed, strings.Join(sent, "\n"))
				}
				if passed == 30*time.Minute || passed == watched {
					t.Logf("%.1f%% of a thread in %v", 100*busy.Seconds()/passed.Seconds(), passed)
				}
			}
			if busy < watched/50 {
				t.Errorf("busy for only %v, so we have given up", busy)
			}
		})
	}
}

// busyManager has a reservation, a running application that waits and one that has not started. Each leads to follow-up requests.
func busyManager(stalled bool) *yarntest.Manager {
	rm := yarntest.NewManager()
	if !stalled {
		rm.PerSecond = 2
	}
	reserve(rm)
	want(rm)
	unstarted := want(rm)
	unstarted.Used, unstarted.Accepted = 0, time.Now()
	return rm
}

func TestOneSlowFilteredListDoesNotHoldUpQuickFollowUps(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := slowManager()
		rm.PerSecond = 2
		node := rm.AddNode(8192, 8192)
		unstarted := want(rm)
		unstarted.Used, unstarted.Accepted = 0, time.Now()
		r, hadoop := startSlowed(t, Options{}, rm, 35*time.Second, func(uri string) bool { return strings.Contains(uri, "states=ACCEPTED") })
		if s := r.watch(70, nil); sourceOf(s, "accepted_applications").Duration != 35*time.Second {
			t.Fatalf("the filtered list was not waited for: %+v", sourceOf(s, "accepted_applications"))
		}
		hadoop.next.Load().Edit(func() { node.State = "UNHEALTHY" })
		r.within(30, "found", finds(finding.NodeUnhealthy))
	})
}

func TestARestartedResourceManagerOwesNothing(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		rm := yarntest.NewManager()
		r, hadoop := startSlowed(t, Options{}, rm, time.Minute, isList)
		for range 3 {
			r.within(80, "the nodes", func(s *snapshot.Snapshot) bool { return s.Bulk.Nodes != nil })
			hadoop.next.Load().Edit(func() { rm.Down = true })
			time.Sleep(10 * time.Second)
			hadoop.next.Load().Edit(func() { rm.Down, rm.StartedOn = false, time.Now() })
			r.within(20, "the restart", func(s *snapshot.Snapshot) bool { return s.Bulk.Nodes == nil })
		}
	})
}
