package diagnose

import (
	"slices"
	"time"

	"yarn_exporter/internal/yarn"
)

// suspect is a node that a holder blacklists, and so may be where its reservation is stuck.
type suspect struct {
	holder *holder
	node   *watchedNode
	// possible is set while nothing passive rules the node out.
	possible bool
	// likely is set while the container would fit on it too: a healthy reservation there would have been met.
	likely bool
	// idle is set once it has been likely and unchanged for a whole poll.
	idle bool
	// excused is set while it has an alibi; fresh if it joined the blacklist while the reservation stood, as a stuck one must.
	excused, fresh bool
	since          time.Time

	verdict verdict
	// judged and picture are from the last probe, whatever came of it.
	judged  time.Time
	picture picture
	// repeats counts the probes in a row that told nothing new.
	repeats int
	// unusable is set when the last probe failed for want of working activities.
	unusable bool
}

type verdict int

const (
	unjudged verdict = iota
	stuck
	refuted
)

// picture is what passive data shows of a suspect. While it stays the same, so does the verdict.
type picture struct {
	episode        int
	reserved, used float64
	likely         bool
}

func (s *suspect) currentPicture() picture {
	p := picture{episode: s.holder.episode, reserved: s.holder.app.Reserved.Memory, likely: s.likely}
	if s.verdict == stuck {
		// A holder can trade its reservation for a container elsewhere, and reserve the same amount again.
		p.used = s.holder.app.Allocated.Memory
	}
	return p
}

func (d *Doctor) reviewHolders(now time.Time) {
	if len(d.holders) == 0 {
		return
	}
	pathOf := d.cluster.QueuePaths()
	for _, h := range d.holders {
		if h.queue == "" {
			h.queue = pathOf(h.app.Queue)
		}
		d.review(now, h)
	}
}

// review brings a holder's suspects up to date with the passive data, which is also how a cure is seen.
func (d *Doctor) review(now time.Time, h *holder) {
	blacklisted := d.nodes.at(h.blacklist)
	for id, s := range h.suspects {
		// No reservation is made on a node that is already blacklisted, so a refutation lasts while the entry does.
		unread := h.blacklist == nil && !h.read.After(h.clear) || len(h.holds) == 0
		if blacklisted[id] == nil && (s.verdict != refuted || !unread) {
			delete(h.suspects, id)
		} else if blacklisted[id] == nil {
			s.possible, s.likely, s.idle = false, false, false
		}
	}
	size, sizeKnown := h.container()
	for id, node := range blacklisted {
		s := h.suspects[id]
		_, inPartition := h.holds[node.Partition]
		if s == nil || s.verdict == stuck && node.gained.After(s.judged) {
			s = &suspect{holder: h, fresh: s == nil && slices.ContainsFunc(h.added, node.isAt)}
			h.suspects[id] = s
		}
		possible := !node.gained.Equal(node.polled) && (!sizeKnown || node.Capacity.Memory >= size.Memory)
		if !s.possible && s.verdict != stuck {
			s.since = now
		}
		s.node, s.possible = node, possible
		s.excused = node.hasRoom(size) && d.alibi(h, node, blacklisted)
		s.likely = possible && inPartition && node.hasRoom(size) && !s.excused
		s.idle = s.likely && (s.idle || node.changed.Before(node.polled))
	}
}

// alibi tells whether a node with room stood unchanged while the reservation was made, and another node could hold it.
// Only a node without room is reserved; but it may have been full between two polls, so this is no proof.
func (d *Doctor) alibi(h *holder, node *watchedNode, blacklisted map[string]*watchedNode) bool {
	if h.clear.IsZero() || node.changed.After(h.clear.Add(d.settings.PollInterval/2)) {
		return false
	}
	size, _ := h.container()
	for id, other := range d.nodes.byID {
		if blacklisted[id] == nil && other.Partition == node.Partition && other.Capacity.Memory >= size.Memory && !other.hasRoom(size) {
			return true
		}
	}
	return false
}

func (h *holder) urgent() bool {
	for _, s := range h.suspects {
		if s.verdict == stuck || s.verdict == unjudged && s.likely {
			return true
		}
	}
	return false
}

// accountedFor tells whether the nodes found stuck leave too little of the reserved amount for another.
func (h *holder) accountedFor() bool {
	size, known := h.container()
	left := h.app.Reserved.Memory
	for _, s := range h.suspects {
		if s.verdict == stuck {
			left -= size.Memory
		}
	}
	return known && left < size.Memory
}

func (d *Doctor) seesReservations() bool {
	return d.cluster.Applications != nil && d.cluster.Nodes != nil
}

// hidesReservations tells whether applications come without their reservations, as they do before 2.9.
func (d *Doctor) hidesReservations() bool {
	running := false
	for _, app := range d.cluster.Applications.List {
		if yarn.Known(app.Reserved.Memory) {
			return false
		}
		running = running || app.State == "running"
	}
	return running
}
