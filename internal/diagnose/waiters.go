package diagnose

import (
	"cmp"
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

const (
	// waitersPerPoll bounds the waiting applications that one poll asks about, with two requests each.
	waitersPerPoll = 20
	// A waiter that has not changed is asked about again after this long.
	rereadAfter = time.Minute
)

// waiting is the state of the detector of why applications wait.
type waiting struct {
	waiters map[string]*waiter
	// firstListed is when the first list of applications came.
	firstListed time.Time
	// toDetail and toBlacklist are the waiters that this poll is still to ask about.
	toDetail, toBlacklist []string
	// explained is nil when something has changed since the waiters were last explained.
	explained *Waits
}

// waiter is an application that has not started, or has unmet requests.
type waiter struct {
	app   yarn.Application
	queue string
	// since is when it began to wait, and stillSince when it last changed in any way.
	since, stillSince time.Time
	// unproven is set while it may want nothing: only the Capacity scheduler's list shows what is pending.
	unproven bool

	asked time.Time
	// detailed and listedPlaces tell whether requests and blacklist have been read.
	detailed, listedPlaces bool
	requests               []yarn.Request
	blacklist              []string

	explanation
	// allowedSince is since when nothing but the scheduler has stood in its way.
	allowedSince time.Time
}

func (d *Doctor) observeWaiters(now time.Time) {
	pathOf, wanting := d.cluster.QueuePaths(), map[string]bool{}
	if s := d.cluster.Scheduler; s != nil && s.Kind != yarn.CapacityScheduler {
		for _, queue := range d.filledQueues() {
			wanting[queue.Path] = queue.Shares[0].PendingContainers > 0
		}
	}
	waiters := map[string]*waiter{}
	for _, app := range d.cluster.Applications.List {
		queue := pathOf(app.Queue)
		unstarted := slices.Contains([]string{"new", "new_saving", "submitted", "accepted"}, app.State)
		mayWant := app.State == "running" && !app.Masked && wanting[queue]
		if !unstarted && !mayWant && (app.State != "running" || !app.Pending.Any()) {
			continue
		}
		w := d.waiters[app.ID]
		if w == nil || w.app.State != app.State {
			w = &waiter{app: app, since: now, stillSince: now, unproven: mayWant}
			if app.NeverRan && app.Age > 0 && app.Started > d.startedOn {
				w.since = now.Add(-time.Duration(app.Age * float64(time.Second)))
			}
		}
		if yarn.Either(w.app.Containers, 0) != yarn.Either(app.Containers, 0) || !sameAmount(w.app.Allocated, app.Allocated) || !sameAmount(w.app.Pending, app.Pending) {
			w.stillSince = now
		}
		w.app, w.queue, waiters[app.ID] = app, cmp.Or(queue, w.queue), w
	}
	d.waiters, d.firstListed = waiters, cmp.Or(d.firstListed, now)
	d.explain(now)
	d.toDetail = d.waitersToAsk(now)
	d.toBlacklist = slices.DeleteFunc(slices.Clone(d.toDetail), func(id string) bool { return waiters[id].unproven && waiters[id].detailed })
}

func sameAmount(a, b yarn.Resources) bool {
	return yarn.Either(a.Memory, 0) == yarn.Either(b.Memory, 0)
}

// waitersToAsk gives this poll's turns. Half go first to those whom the passive data does not explain.
func (d *Doctor) waitersToAsk(now time.Time) []string {
	var due []*waiter
	for _, w := range d.waiters {
		// Most waits are over by the next poll.
		lasting := w.unproven || now.Sub(w.since) >= min(settling, d.settings.PollInterval/2) || w.app.ID == d.settings.Focus
		stale := w.stillSince.After(w.asked) || now.Sub(w.asked) >= rereadAfter || w.reason == unknown || !yarn.Known(w.app.Pending.Memory)
		if w.placing && !w.app.Masked && lasting && stale && now.Sub(w.asked) >= min(settling, patience-d.settings.PollInterval) {
			due = append(due, w)
		}
	}
	slices.SortFunc(due, func(a, b *waiter) int {
		return cmp.Or(trueFirst(a.app.ID == d.settings.Focus, b.app.ID == d.settings.Focus), a.asked.Compare(b.asked), a.since.Compare(b.since), cmp.Compare(a.app.ID, b.app.ID))
	})
	var ids []string
	for _, w := range takeTurns(due, waitersPerPoll, func(w *waiter) bool { return w.app.ID == d.settings.Focus || w.reason == unknown && !w.unproven }) {
		w.asked, ids = now, append(ids, w.app.ID)
	}
	return ids
}

// takeTurns gives up to half of so many turns to the urgent, and the rest in the order given.
func takeTurns[T any](queue []T, turns int, isUrgent func(T) bool) []T {
	var urgent, others []T
	for _, item := range queue {
		if len(urgent) < turns/2 && isUrgent(item) {
			urgent = append(urgent, item)
		} else {
			others = append(others, item)
		}
	}
	return append(urgent, others...)[:min(len(queue), turns)]
}

func (w *waiter) tookRequests(now time.Time, app *yarn.Application) {
	if w.requests, w.detailed = nil, app != nil; app == nil {
		return
	}
	w.requests = app.Requests
	if w.app.State != "running" || yarn.Known(w.app.Pending.Memory) {
		return
	}
	wanted := len(app.Requests) > 0
	if w.unproven && wanted {
		w.since, w.stillSince = now, now
	}
	w.unproven = !wanted
}

// WantBlacklist names the next application whose blacklist should be read. TookBlacklist must follow.
func (d *Doctor) WantBlacklist(time.Time) (application string, wanted bool) {
	if application = d.nextHolderToRead(); application == "" {
		application = pop(&d.toBlacklist)
	}
	d.toBlacklist = slices.DeleteFunc(d.toBlacklist, func(id string) bool { return id == application })
	return application, application != ""
}

// TookBlacklist takes the answer, or nil after a failure.
func (d *Doctor) TookBlacklist(now time.Time, application string, blacklist *yarn.Blacklist) {
	d.holderTookBlacklist(now, application, blacklist)
	if w := d.waiters[application]; w != nil && blacklist != nil {
		w.blacklist, w.listedPlaces, d.explained = blacklist.Places, true, nil
	}
}

// WantApplication names the next application whose requests should be read. TookApplication must follow.
func (d *Doctor) WantApplication(time.Time) (application string, wanted bool) {
	if application = d.nextHolderToDetail(); application == "" {
		application = pop(&d.toDetail)
	}
	d.toDetail = slices.DeleteFunc(d.toDetail, func(id string) bool { return id == application })
	return application, application != ""
}

// TookApplication takes the answer, or nil after a failure.
func (d *Doctor) TookApplication(now time.Time, application string, app *yarn.Application) {
	d.holderTookRequests(now, application, app)
	if w := d.waiters[application]; w != nil {
		w.tookRequests(now, app)
		d.explained = nil
	}
}

func pop(queue *[]string) (first string) {
	if len(*queue) > 0 {
		first, *queue = (*queue)[0], (*queue)[1:]
	}
	return first
}
