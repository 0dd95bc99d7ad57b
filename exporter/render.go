package exporter

import (
	"io"
	"maps"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/yarn_exporter.git/internal/families"
	"example.com/yarn_exporter.git/internal/owner"
	"example.com/yarn_exporter.git/internal/snapshot"
)

// rendering is a snapshot, and the metrics that have been rendered from it.
//
// The metrics that grow with the cluster are rendered and compressed in four stages. Each stage continues the gzip stream of the
// stage before it, and is reused until its own input, or the input of an earlier stage, changes.
type rendering struct {
	*snapshot.Snapshot
	// forUsers has the snapshot as users see it who are no administrators.
	forUsers *owner.Snapshots
	// throughBulk has the families that come from Hadoop's lists.
	throughBulk gzipHead
	// throughUsage adds the families of use over time.
	throughUsage gzipHead
	// throughJobs adds the families of the declared jobs.
	throughJobs gzipHead
	// head adds the families that are derived from the lists. It is the last stage.
	head gzipHead
	// bulkDropped counts what the limits left out of the first stage, and dropped counts what they left out of all stages.
	bulkDropped, dropped families.Dropped
	// live returns the families that change with each snapshot. The first call renders them. Callers must not change the bytes.
	live func() []byte
	// version is unique among the renderings of all views.
	version uint64
	// hostsVersion is the version of the first rendering that had this list of hosts.
	hostsVersion uint64
}

// lastVersion is the version of the newest rendering of any view.
var lastVersion atomic.Uint64

// render makes a snapshot the one that the view serves.
func (v *View) render(next *snapshot.Snapshot) {
	if changed := v.options.History.QueuesChanged(); !changed.IsZero() {
		next = new(*next)
		next.QueuesChanged = changed
	}
	last := v.served.Load()
	isFirst := last == nil
	r := &rendering{}
	if !isFirst {
		*r = *last
	}
	r.Snapshot = next
	r.forUsers = r.forUsers.Next(next, v.options.History.Of)
	r.version = lastVersion.Add(1)
	if isFirst || !isSameSlice(last.Hosts, next.Hosts) {
		r.hostsVersion = r.version
	}

	bulkIsStale := isFirst || !families.SameBulk(last.Bulk, next.Bulk)
	usageIsStale := bulkIsStale || last.Usage != next.Usage
	jobsAreStale := usageIsStale || last.Bulk.Jobs != next.Bulk.Jobs
	headIsStale := jobsAreStale || !families.SameDerived(last.Bulk, next.Bulk)
	if bulkIsStale && !isFirst && last.Ready {
		v.serveWithOldMetrics(*r)
	}
	if bulkIsStale {
		r.throughBulk = newGzipHead().extended(func(w io.Writer) { r.bulkDropped = families.Bulk(w, next) })
	}
	if usageIsStale {
		r.throughUsage = r.throughBulk.extended(func(w io.Writer) { families.Usage(w, next) })
	}
	if jobsAreStale {
		r.throughJobs = withJobs(r.throughUsage, next)
	}
	if headIsStale {
		r.head = r.throughJobs.extended(func(w io.Writer) { r.dropped = r.bulkDropped.With(families.Derived(w, next)) })
	}
	r.live = sync.OnceValue(func() []byte {
		text := families.Live(nil, next, maps.Clone(r.dropped))
		return slices.Clip(text) // Each scrape appends to the text, and must get its own copy when it does.
	})
	v.served.Store(r)
}

// serveWithOldMetrics gives the pages a new snapshot, while scrapes still get all metrics of the snapshot before it.
// That frees the old lists before the rendering begins. Otherwise the heap would stay at its peak, where garbage is collected often.
func (v *View) serveWithOldMetrics(r rendering) {
	r.live() // Until its first call, the function keeps the old snapshot in memory.
	v.served.Store(&r)
}

// withJobs adds the families of the declared jobs, if there are any.
func withJobs(head gzipHead, s *snapshot.Snapshot) gzipHead {
	if s.Bulk.Jobs == nil {
		return head
	}
	return head.extended(func(w io.Writer) { families.Jobs(w, s) })
}

// isSameSlice tells whether two lists of hosts are not empty, and are the same memory.
func isSameSlice(a, b []snapshot.Host) bool {
	return len(a) == len(b) && len(a) > 0 && &a[0] == &b[0]
}
