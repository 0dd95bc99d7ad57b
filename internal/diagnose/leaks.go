package diagnose

import (
	"cmp"
	"maps"
	"slices"
	"time"

	"yarn_exporter/internal/cgroup"
	"yarn_exporter/internal/yarn"
)

// The states of a container's cgroup.
const (
	CgroupLive      = "live"
	LeakedEmpty     = "leaked_empty"
	LeakedPopulated = "leaked_populated"
	CgroupUnknown   = "unknown"
)

// CgroupStates lists them.
func CgroupStates() []string {
	return []string{CgroupLive, LeakedEmpty, LeakedPopulated, CgroupUnknown}
}

// Leaks follows one node's cgroups. A directory is a suspect once a list that was fetched after it was seen does
// not have its container alive, and a leak once the NodeManager says so by id, a grace period later.
type Leaks struct {
	grace time.Duration
	// startedOn tells one NodeManager process from the next.
	startedOn float64
	cgroups   map[string]*Cgroup
	// listedOnce is set once that process has listed its containers.
	listedOnce bool
	// strangers counts the lists with running containers since one last had a container with a directory.
	strangers int
}

// Cgroup is one container's directories.
type Cgroup struct {
	ID string
	// Since is when it was first seen without a living container. A directory's own times do not tell.
	Since time.Time
	cgroup.Contents

	// listed is set while the list has its container alive, and vouched while only the answer by id does.
	listed, vouched, confirmed bool
	// doubted is set until the first answer by id, for one that access control may be keeping off the list.
	doubted bool
	// inherited is set if it had no container in the first list, and so may have leaked long ago.
	inherited bool
	due       time.Time
}

// NewLeaks returns a Leaks that has seen nothing.
func NewLeaks(grace time.Duration) *Leaks { return &Leaks{grace: grace, cgroups: map[string]*Cgroup{}} }

// ObserveTree takes a scan, and the contents of those that Watched named.
func (l *Leaks) ObserveTree(tree *cgroup.Tree, contents map[string]cgroup.Contents) {
	maps.DeleteFunc(l.cgroups, func(id string, _ *Cgroup) bool { return tree.Dirs[id] == nil || contents[id].Gone })
	for id := range tree.Dirs {
		if l.cgroups[id] == nil && !contents[id].Gone {
			l.cgroups[id] = &Cgroup{ID: id}
		}
		if inside, inspected := contents[id]; inspected && !inside.Gone {
			l.cgroups[id].Contents = inside
		}
	}
}

// Watched lists the cgroups whose contents matter.
func (l *Leaks) Watched() []string {
	var ids []string
	for id, c := range l.cgroups {
		if !c.Since.IsZero() {
			ids = append(ids, id)
		}
	}
	return ids
}

// ObserveStart takes the NodeManager's start time. A new process may recover containers, so all is asked again.
func (l *Leaks) ObserveStart(startedOn float64) {
	if startedOn != l.startedOn {
		l.startedOn, l.listedOnce = startedOn, false
		for _, c := range l.cgroups {
			*c = Cgroup{ID: c.ID, Since: c.Since, Contents: c.Contents}
		}
	}
}

// ObserveContainers takes a list that was asked for after the last scan.
func (l *Leaks) ObserveContainers(now time.Time, list *yarn.Containers) {
	familiar := false
	for id, c := range l.cgroups {
		state, known := list.States[id]
		familiar, c.inherited = familiar || known, c.inherited || !l.listedOnce
		switch {
		case known && state != yarn.ContainerDone:
			*c = Cgroup{ID: id, listed: true}
		case !c.due.IsZero():
		case known:
			c.listed, c.Since, c.due = false, cmp.Or(c.Since, now), now.Add(l.grace)
		default:
			c.doubted, c.Since, c.due = true, cmp.Or(c.Since, now), now
		}
	}
	if l.listedOnce = true; familiar {
		l.strangers = 0
	} else if slices.Contains(slices.Collect(maps.Values(list.States)), yarn.ContainerRunning) {
		l.strangers++
	}
}

// Strange tells whether the directories may be another NodeManager's, and more lists would settle that.
func (l *Leaks) Strange() bool { return l.strangers > 0 && l.strangers < strangerLists }

// Suspects lists those that are due to be asked for by id: first those with processes, then those asked before.
func (l *Leaks) Suspects(now time.Time) []string {
	var due []*Cgroup
	for _, c := range l.cgroups {
		if !c.confirmed && !c.due.IsZero() && !now.Before(c.due) {
			due = append(due, c)
		}
	}
	urgency := func(c *Cgroup) int {
		switch {
		case c.Processes > 0 && !c.vouched:
			return 0
		case !c.doubted:
			return 1
		}
		return 2
	}
	slices.SortFunc(due, func(a, b *Cgroup) int {
		return cmp.Or(urgency(a)-urgency(b), a.due.Compare(b.due), cmp.Compare(a.ID, b.ID))
	})
	ids := make([]string, len(due))
	for i, c := range due {
		ids[i] = c.ID
	}
	return ids
}

// ObserveAnswer takes what the NodeManager said of one container, and what its directories held after that.
func (l *Leaks) ObserveAnswer(now time.Time, id, state string, contents cgroup.Contents) {
	c := l.cgroups[id]
	switch {
	case c == nil || c.due.IsZero():
	case contents.Gone:
		delete(l.cgroups, id)
	case state != yarn.ContainerDone && state != yarn.ContainerForgotten:
		*c = Cgroup{ID: id, vouched: true, due: now.Add(l.grace)}
	case c.vouched, c.doubted: // It may have ended a moment ago, and gets the grace of any other.
		*c = Cgroup{ID: id, Since: cmp.Or(c.Since, now), Contents: contents, inherited: c.inherited, due: now.Add(l.grace)}
	default:
		c.confirmed, c.inherited, c.Contents = true, false, contents
	}
}

// State is one of CgroupStates, if the NodeManager answers.
func (c Cgroup) State() string {
	switch {
	case c.listed, c.vouched:
		return CgroupLive
	case !c.confirmed, c.Unseen != "":
		return CgroupUnknown
	case c.Processes > 0:
		return LeakedPopulated
	}
	return LeakedEmpty
}
