package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"yarn_exporter/internal/yarn"
)

// These bound the narrow requests of one poll.
const (
	queuesPerPoll = 100
	nodesPerPoll  = 20
)

// narrowing keeps holders and suspects current while the bulk lists come seldom. Each poll, the queues' beans say
// where reservations are; those queues' applications say whose; and a blacklisted node is read alone.
type narrowing struct {
	// glanced is the last such poll.
	glanced time.Time
	// changed and unchanged are the queues that it is still to list, by whether the known holders add up to the bean.
	changed, unchanged []string
	queuesListed       map[string]time.Time
	nodesLeft          int
}

// HasHolders tells whether any application was last seen to hold a reservation.
func (d *Doctor) HasHolders() bool {
	for _, h := range d.holders {
		if len(h.holds) > 0 {
			return true
		}
	}
	return false
}

// ObserveReserving begins a narrow poll.
func (d *Doctor) ObserveReserving(now time.Time, reserving yarn.Reserving) {
	if !d.seesReservations() {
		return
	}
	known := map[string]float64{}
	for _, h := range d.holders {
		if len(h.holds) > 0 {
			known[h.queue] += h.app.Reserved.Memory
			h.polls++ // Until its queue's list says otherwise.
		}
	}
	d.glanced, d.changed, d.unchanged, d.nodesLeft = now, nil, nil, nodesPerPoll
	d.giveTurns()

	listed := map[string]time.Time{}
	for path, names := range d.spellings(func(path string) bool { return reserving[path]+known[path] > 0 }) {
		for _, name := range names {
			if listed[name] = d.queuesListed[name]; reserving[path] != known[path] {
				d.changed = append(d.changed, name)
			} else {
				d.unchanged = append(d.unchanged, name)
			}
		}
	}
	d.queuesListed = listed
	longestUnread := func(a, b string) int { return cmp.Or(listed[a].Compare(listed[b]), cmp.Compare(a, b)) }
	slices.SortFunc(d.changed, longestUnread)
	slices.SortFunc(d.unchanged, longestUnread)
	d.changed = d.changed[:min(len(d.changed), queuesPerPoll)]
	d.unchanged = d.unchanged[:min(len(d.unchanged), queuesPerPoll-len(d.changed))]
}

// spellings gives, for the wanted leaves, the names by which their applications know them.
func (d *Doctor) spellings(wanted func(path string) bool) map[string][]string {
	pathOf, names := d.cluster.QueuePaths(), map[string][]string{}
	for _, app := range d.cluster.Applications.List {
		if path := pathOf(app.Queue); path != "" && wanted(path) && !slices.Contains(names[path], app.Queue) {
			names[path] = append(names[path], app.Queue)
		}
	}
	if s := d.cluster.LastScheduler; s != nil {
		for i := range s.Queues {
			if path := s.Queues[i].Path; s.Queues[i].Leaf && wanted(path) && names[path] == nil {
				leaf := path[strings.LastIndexByte(path, '.')+1:]
				if names[path] = []string{leaf}; pathOf(leaf) != path {
					names[path] = []string{path}
				}
			}
		}
	}
	return names
}

// WantQueue names the next queue whose applications should be listed. One that seems unchanged may still have
// another holder, and is worth a request only with time to spare. TookQueue must follow.
func (d *Doctor) WantQueue(timeToSpare bool) (name string, wanted bool) {
	if name = pop(&d.changed); name == "" && timeToSpare {
		name = pop(&d.unchanged)
	}
	return name, name != ""
}

// TookQueue takes the answer, or nil after a failure.
func (d *Doctor) TookQueue(now time.Time, name string, apps *yarn.Applications) {
	before := Later(d.listed, d.queuesListed[name])
	if d.queuesListed[name] = now; apps == nil {
		return
	}
	present, pathOf := map[string]bool{}, d.cluster.QueuePaths()
	for _, app := range apps.List {
		present[app.ID] = true
		if h := d.observeHolder(now, before, app); h != nil {
			d.holders[app.ID], h.queue = h, cmp.Or(h.queue, pathOf(app.Queue))
			d.review(now, h)
		}
	}
	maps.DeleteFunc(d.holders, func(id string, h *holder) bool { return h.app.Queue == name && !present[id] })
}

// WantNode names the next blacklisted node to read. TookNode must follow.
func (d *Doctor) WantNode(time.Time) (id string, wanted bool) {
	if d.nodesLeft == 0 {
		return "", false
	}
	pressing := func(s *suspect) bool { return s.verdict == stuck || s.verdict == unjudged && s.fresh }
	var next *suspect
	for _, h := range d.holders {
		for _, s := range h.suspects {
			if len(h.holds) > 0 && s.verdict != refuted && s.node.asked.Before(d.glanced) &&
				(next == nil || cmp.Or(trueFirst(pressing(s), pressing(next)), s.node.asked.Compare(next.node.asked), cmp.Compare(s.node.ID, next.node.ID)) < 0) {
				next = s
			}
		}
	}
	if next == nil {
		return "", false
	}
	d.nodesLeft, next.node.asked = d.nodesLeft-1, d.glanced
	return next.node.ID, true
}

// TookNode takes the answer, or nil after a failure.
func (d *Doctor) TookNode(now time.Time, id string, node *yarn.Node) {
	watched := d.nodes.byID[id]
	if node == nil || watched == nil || node.State != "running" {
		return
	}
	before := *watched
	// A gain since a list of long ago may have come before the reservation.
	if *watched = before.then(now, node); now.Sub(before.polled) > 2*d.settings.PollInterval {
		watched.gained = before.gained
	}
	for _, h := range d.holders {
		if h.suspects[id] != nil {
			d.review(now, h)
		}
	}
}
