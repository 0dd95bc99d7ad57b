package diagnose

import (
	"cmp"
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

const (
	// These bound the per-application requests of one poll.
	blacklistsPerPoll = 120
	detailsPerPoll    = 10
	// A holder's verdicts are kept this long after its last reservation, as the next one often follows soon.
	holderMemory = 10 * time.Minute
	// A blacklist is forgotten after this many failures in a row to read it again.
	maxReadFailures = 3
)

// reservations is the state of the stuck-reservation detector.
//
// No passive endpoint says which node is reserved, so it works in steps: the list of applications shows the holders
// (this file), their blacklists give suspects (suspects.go), and the scheduler's activities judge those (probes.go).
type reservations struct {
	holders map[string]*holder
	listed  time.Time
	// toRead is the holders whose blacklist is still to be read in this poll.
	toRead      []*holder
	detailsLeft int
	narrowing

	probes map[string]*probe
	// probesWork is set once activities have given a recording of any node.
	probesWork bool
}

// holder is an application that has a reservation, or lately had one.
type holder struct {
	app yarn.Application
	// queue is the full path, once known.
	queue string
	// holds is by partition, and empty between reservations.
	holds map[string]hold
	// episode counts the times that it began to hold; polls is how long the present one has lasted.
	episode, polls int
	// clear is the last poll before this episode, or zero if we did not see it begin.
	clear, lastHeld time.Time

	blacklist []string
	// added is what the last reading found new on it, within this episode.
	added        []string
	read         time.Time
	readFailures int
	// requests was fetched when requestsFor bytes were reserved.
	requests    []yarn.Request
	requestsFor float64
	suspects    map[string]*suspect
}

type hold struct {
	reserved, used yarn.Resources
	// since is when it began, or the holder last gained a container.
	since time.Time
}

func holdsOf(app yarn.Application) map[string]hold {
	if !app.Reserved.Any() {
		return nil
	}
	if len(app.Partitions) == 0 {
		return map[string]hold{yarn.DefaultPartition: {reserved: app.Reserved, used: app.Allocated}}
	}
	holds := map[string]hold{}
	for _, usage := range app.Partitions {
		if usage.Reserved.Any() {
			holds[usage.Partition] = hold{reserved: usage.Reserved, used: usage.Used}
		}
	}
	return holds
}

func (d *Doctor) observeHolders(now time.Time) {
	holders := map[string]*holder{}
	for _, app := range d.cluster.Applications.List {
		if h := d.observeHolder(now, d.listed, app); h != nil {
			holders[app.ID] = h
		}
	}
	d.holders, d.listed = holders, now
	if now.Sub(d.glanced) > d.settings.PollInterval {
		d.giveTurns()
	}
}

// observeHolder gives nil for an application that is none.
func (d *Doctor) observeHolder(now, previousPoll time.Time, app yarn.Application) *holder {
	h, holds := d.holders[app.ID], holdsOf(app)
	if len(holds) == 0 && (h == nil || now.Sub(h.lastHeld) > holderMemory) {
		return nil
	}
	if h == nil {
		h = &holder{suspects: map[string]*suspect{}}
	}
	h.observe(now, previousPoll, app, holds)
	return h
}

func (d *Doctor) giveTurns() { d.toRead, d.detailsLeft = d.holdersToRead(), detailsPerPoll }

func (h *holder) observe(now, previousPoll time.Time, app yarn.Application, holds map[string]hold) {
	for partition, current := range holds {
		current.since = now
		if before, held := h.holds[partition]; held && current.used.Memory <= before.used.Memory {
			current.since = before.since
		}
		holds[partition] = current
	}
	switch {
	case len(holds) == 0:
		h.polls, h.blacklist, h.requests, h.requestsFor, h.readFailures = 0, nil, nil, 0, 0
	case h.polls == 0:
		h.episode++
		h.clear = previousPoll
		fallthrough
	default:
		h.polls++
		h.lastHeld = now
	}
	if app.Queue != h.app.Queue {
		h.queue = ""
	}
	h.app, h.holds = app, holds
}

// canStick tells whether the holder is worth a request. Most reservations are met before a second poll, and only
// the Capacity scheduler, which alone reports partitions, keeps one on a blacklisted node.
func (h *holder) canStick() bool { return h.polls >= 2 && len(h.app.Partitions) > 0 }

// holdersToRead picks the holders whose blacklist this poll reads. Up to half the turns go to those with a finding or
// a likely suspect, so that a cure is seen at once. The rest go round, longest unread first.
func (d *Doctor) holdersToRead() []*holder {
	var waiting []*holder
	for _, h := range d.holders {
		if h.canStick() && !h.app.Masked {
			waiting = append(waiting, h)
		}
	}
	slices.SortFunc(waiting, func(a, b *holder) int { return cmp.Or(a.read.Compare(b.read), cmp.Compare(a.app.ID, b.app.ID)) })
	return takeTurns(waiting, blacklistsPerPoll, (*holder).urgent)
}

func (d *Doctor) nextHolderToRead() string {
	if len(d.toRead) == 0 || !d.seesReservations() {
		return ""
	}
	h := d.toRead[0]
	d.toRead = d.toRead[1:]
	return h.app.ID
}

func (d *Doctor) holderTookBlacklist(now time.Time, application string, blacklist *yarn.Blacklist) {
	h := d.holders[application]
	if h == nil || !h.canStick() {
		return
	}
	readBefore := h.read.After(h.clear) && h.readFailures == 0
	h.read, h.added = now, nil
	if blacklist != nil {
		for _, place := range blacklist.Places {
			if _, old := slices.BinarySearch(h.blacklist, place); readBefore && !old {
				h.added = append(h.added, place)
			}
		}
		h.blacklist, h.readFailures = blacklist.Places, 0
	} else if h.readFailures++; h.readFailures >= maxReadFailures {
		h.blacklist = nil
	}
	d.review(now, h)
}

func (d *Doctor) nextHolderToDetail() string {
	if d.detailsLeft == 0 || !d.seesReservations() {
		return ""
	}
	var next *holder
	for _, h := range d.holders {
		if h.lacksRequests() && (next == nil || cmp.Or(cmp.Compare(h.requestsFor, next.requestsFor), cmp.Compare(h.app.ID, next.app.ID)) < 0) {
			next = h
		}
	}
	if next == nil {
		return ""
	}
	d.detailsLeft--
	return next.app.ID
}

func (h *holder) lacksRequests() bool {
	return len(h.blacklist) > 0 && h.requestsFor != h.app.Reserved.Memory
}

func (d *Doctor) holderTookRequests(now time.Time, application string, app *yarn.Application) {
	h := d.holders[application]
	if h == nil {
		return
	}
	h.requests, h.requestsFor = nil, h.app.Reserved.Memory
	if app != nil {
		h.requests = app.Requests
	}
	d.review(now, h)
}

// container gives the smallest container that can be reserved, and whether that is known. The reserved amount
// is a sum over nodes.
func (h *holder) container() (size yarn.Resources, known bool) {
	size = h.app.Reserved
	for _, request := range h.requests {
		if request.Size.Memory <= size.Memory {
			size, known = request.Size, true
		}
	}
	return size, known
}

// ReservationAge is the longest that a holder in a queue, or below it, has waited without gaining a container.
type ReservationAge struct {
	Queue, Partition string
	Leaf             bool
	Age              time.Duration
}

// ReservationAges has root in every partition, and other queues while they hold a reservation.
func (d *Doctor) ReservationAges() []ReservationAge {
	if d.cluster.Applications == nil || d.filtered() || d.hidesReservations() {
		return nil
	}
	type key struct{ queue, partition string }
	longest := map[key]ReservationAge{}
	note := func(queue, partition string, leaf bool, age time.Duration) {
		longest[key{queue, partition}] = ReservationAge{queue, partition, leaf, max(age, longest[key{queue, partition}].Age)}
	}
	note("root", yarn.DefaultPartition, false, 0)
	for _, node := range d.nodes.byID {
		note("root", node.Partition, false, 0)
	}
	for _, h := range d.holders {
		for partition, hold := range h.holds {
			for queue := cmp.Or(h.queue, "root"); queue != ""; queue = yarn.ParentQueue(queue) {
				note(queue, partition, queue == h.queue, Later(d.listed, d.glanced).Sub(hold.since))
			}
		}
	}
	ages := make([]ReservationAge, 0, len(longest))
	for _, age := range longest {
		ages = append(ages, age)
	}
	slices.SortFunc(ages, func(a, b ReservationAge) int {
		return cmp.Or(cmp.Compare(b.Age, a.Age), cmp.Compare(a.Queue, b.Queue), cmp.Compare(a.Partition, b.Partition))
	})
	return ages
}
