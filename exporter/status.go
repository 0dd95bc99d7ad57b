package exporter

import (
	"cmp"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

const (
	queuesPerPage = 50
	// findingsPerKind keeps a thousand lost nodes from burying the rest.
	findingsPerKind = 20
)

// status is what the status page shows.
type status struct {
	*snapshot.Snapshot
	Recording string
	// Cluster is its name, where there are several.
	Cluster           string
	Verdict, Headline string
	// HadoopUI is the active ResourceManager's, where there is a live one.
	HadoopUI      string
	Faults, Waits []diagnose.Finding
	// MoreFaults and MoreWaits count those that are left to the API.
	MoreFaults, MoreWaits int
	Chart                 *chart
	Queues                queueTable
}

func (s *Server) newStatus(v *View) status {
	snap := v.served.Load().Snapshot
	page := status{Snapshot: snap, Recording: s.options.Recording, Cluster: s.nameAmongSeveral(v), Chart: newChart(snap)}
	page.Verdict, page.Headline = snap.Verdict()
	if snap.Active != nil && page.Recording == "" {
		page.HadoopUI = snap.Active.Address.Base
	}
	shown := map[string]int{}
	for _, f := range snap.Findings {
		if f.Kind == diagnose.Waiting {
			continue
		}
		if shown[f.Kind]++; shown[f.Kind] <= findingsPerKind {
			page.Faults = append(page.Faults, f)
		} else {
			page.MoreFaults++
		}
	}
	return page
}

// serveClusters lists the gravest first.
func (s *Server) serveClusters(w http.ResponseWriter, views []*View) {
	var clusters []status
	for _, v := range views {
		clusters = append(clusters, s.newStatus(v))
	}
	gravity := []string{diagnose.Critical, diagnose.Warning, diagnose.Uncertain, diagnose.Healthy}
	slices.SortStableFunc(clusters, func(a, b status) int { return slices.Index(gravity, a.Verdict) - slices.Index(gravity, b.Verdict) })
	verdict := diagnose.Uncertain
	if len(clusters) > 0 {
		verdict = clusters[0].Verdict
	}
	s.serveHTML(w, "clusters.html", map[string]any{"Verdict": verdict, "Clusters": clusters})
}

func (s *Server) serveStatus(w http.ResponseWriter, r *http.Request, views []*View) {
	if len(views) != 1 {
		s.serveClusters(w, views)
		return
	}
	page, filter := s.newStatus(views[0]), strings.TrimSpace(r.URL.Query().Get("q"))
	snap := page.Snapshot
	if snap.Node != nil {
		s.serveHTML(w, "node.html", page)
		return
	}
	if waits := snap.Bulk.Waits; waits != nil {
		for _, f := range waits.Findings {
			switch {
			case !matches(filter, f.Queue, f.Application, f.User, f.Reason):
			case len(page.Waits) < findingsPerKind:
				page.Waits = append(page.Waits, f)
			default:
				page.MoreWaits++
			}
		}
	}
	number, _ := strconv.Atoi(r.URL.Query().Get("page"))
	page.Queues = newQueueTable(snap.Bulk, filter, number)
	s.serveHTML(w, "status.html", page)
}

func matches(filter string, texts ...string) bool {
	return slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(filter)) })
}

// queueTable is one page of the queues: those with waiting work first, then the fullest.
type queueTable struct {
	Filter      string
	Rows        []queueRow
	Total       int
	Page, Pages int
}

type queueRow struct {
	Path, Partition                string
	Used, Guaranteed, Max, Pending float64
	// UsedPercent and GuaranteedPercent are of the maximum.
	UsedPercent, GuaranteedPercent float64
	// Scarcer names a resource that is nearer to its maximum than memory is, and says how near.
	Scarcer string
	Waits   []diagnose.QueueWaits
	waiting int
}

func newQueueTable(bulk *snapshot.Bulk, filter string, page int) queueTable {
	waits := map[string][]diagnose.QueueWaits{}
	if bulk.Waits != nil {
		for _, w := range bulk.Waits.Queues {
			waits[w.Queue] = append(waits[w.Queue], w)
		}
	}
	var rows []queueRow
	for _, queue := range bulk.Queues() {
		if !matches(filter, queue.Path) {
			continue
		}
		for i, share := range queue.Shares {
			if i == 0 || share.Guaranteed.Any() || share.Used.Any() || share.Pending.Any() {
				rows = append(rows, newQueueRow(queue, share, waits[queue.Path], i == 0))
			}
		}
	}
	slices.SortStableFunc(rows, func(a, b queueRow) int {
		return cmp.Or(cmp.Compare(b.waiting, a.waiting), cmp.Compare(b.UsedPercent, a.UsedPercent), cmp.Compare(a.Path, b.Path))
	})
	table := queueTable{Filter: filter, Total: len(rows), Pages: max(1, (len(rows)+queuesPerPage-1)/queuesPerPage)}
	table.Page = min(max(page, 1), table.Pages)
	table.Rows = rows[(table.Page-1)*queuesPerPage : min(len(rows), table.Page*queuesPerPage)]
	return table
}

// newQueueRow puts a queue's waits, which are not by partition, on its first row.
func newQueueRow(queue yarn.Queue, share yarn.Share, waits []diagnose.QueueWaits, first bool) queueRow {
	row := queueRow{
		Path: queue.Path, Used: share.Used.Memory, Guaranteed: share.Guaranteed.Memory, Max: share.Max.Memory, Pending: share.Pending.Memory,
	}
	if share.Partition != yarn.DefaultPartition {
		row.Partition = share.Partition
	}
	if row.Max > 0 {
		row.UsedPercent, row.GuaranteedPercent = yarn.Either(min(100, 100*row.Used/row.Max), 0), yarn.Either(min(100, 100*row.Guaranteed/row.Max), 0)
	}
	fullest := row.UsedPercent
	note := func(name string, used, most float64) {
		if percent := 100 * used / most; most > 0 && percent > fullest {
			fullest, row.Scarcer = percent, fmt.Sprintf("%s: %g of %g", name, used, most)
		}
	}
	note("vcores", share.Used.VCores, share.Max.VCores)
	for _, name := range slices.Sorted(maps.Keys(share.Used.Custom)) {
		note(name, share.Used.Custom[name], share.Max.Custom[name])
	}
	if first {
		row.Waits = waits
	}
	for _, w := range waits {
		row.waiting += w.Applications
	}
	return row
}
