package main

import (
	"cmp"
	"fmt"
	"io"
	"log"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
)

const (
	// recordedIncidents is the incidents of the large record, and also its events. They lie within the last four weeks.
	recordedIncidents = 20_000
	// fresh stands for a number that differs in each request, so that no reply comes from what an earlier request has found.
	fresh = "{N}"
)

func hostName(number int) string { return fmt.Sprintf("worker-%05d.hadoop.example.com", number) }

// pageGroup is the addresses that share a row of the results.
type pageGroup struct {
	name      string
	addresses []string
	// hasNoSums is set for reports that must read each application in their range. Their time is given, and has no target.
	hasNoSums bool
}

// listAddresses returns a list's address alone, with each sort in both orders, and with each of some queries.
func listAddresses(path, sorts string, queries ...string) pageGroup {
	group := pageGroup{name: path, addresses: []string{path, path + "?page=2"}}
	for sort := range strings.FieldsSeq(sorts) {
		queries = append(queries, "sort="+sort+"&order=desc", "sort="+sort+"&order=asc")
	}
	for _, query := range queries {
		group.addresses = append(group.addresses, path+"?"+query)
	}
	return group
}

// usageAddresses returns the page of usage for a range: by each key, and for one user, queue, job or type.
func usageAddresses(name, within string) pageGroup {
	group := pageGroup{name: name}
	for _, query := range []string{
		"by=user", "by=queue", "by=job", "by=type", "by=day", "by=application", "by=tag:team", "by=user,queue",
		"user=user7", "queue=" + leafPath(7), "job=load_7", "type=TEZ",
	} {
		group.addresses = append(group.addresses, "/usage?"+within+"&"+query)
	}
	return group
}

// midMonth returns the 16th of the month that comes so many months after this one. The sums of months help least from there.
func midMonth(months time.Month) string {
	now := time.Now()
	return time.Date(now.Year(), now.Month()+months, 16, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
}

// pageGroups has every page of a cluster. Each name is one that both sizes have.
func pageGroups() []pageGroup {
	host, leaf, user, text := hostName(7), leafPath(7), "user7", "q=nothing"+fresh
	return []pageGroup{
		listAddresses("/applications", "name user state finished submitted memory_bytes memory_byte_seconds vcore_seconds",
			"show=waiting", "show=holding", "outcome=unfinished", "outcome=succeeded", "outcome=failed", "outcome=killed",
			"user="+user, "user=nobody"+fresh, "queue="+leaf, "queue=root.org0", "queue=nowhere", "job=load_7", "type=TEZ", "tag=team=7",
			"node="+host, "failed_on="+host, "cause=out_of_heap", "error=none", "reason=partition_full", "incident=made-up-7",
			"period=last_month", "period=last_month&sort=memory_byte_seconds", "user="+user+"&sort=memory_byte_seconds",
			"user="+user+"&outcome=failed", "q=orders", text),
		listAddresses("/jobs", "name user state last_run runs", "show=recurring", "user="+user, "name=load_7", "queue="+leaf,
			"type=TEZ", "min_runs=5", "period=last_7_days", text),
		listAddresses("/users", "memory_byte_seconds vcore_seconds applications memory_bytes unfinished user",
			"queue="+leaf, "queue=root.org0", "type=TEZ", "show=waiting", "period=last_month", "period=last_7_days", text),
		listAddresses("/queues", "queue memory_bytes guaranteed_memory_bytes pending_memory_bytes waiting",
			"queue="+leaf, "parent=root.org0", "partition=none"+fresh, "show=leaves", "show=waiting", text),
		listAddresses("/nodes", "node state memory_bytes containers rack",
			"state=running", "state=lost", "rack=/rack3", "partition=none"+fresh, "fault=node_lost", "incident=made-up-7", text),
		listAddresses("/incidents", "since length", "show=open", "show=closed", "severity=warning", "kind=node_lost", "alert=YarnNodeLost",
			"alert=YarnDeadlock", "node="+host, "application="+madeUpID(7), "queue="+leaf, "beside=made-up-7", "period=yesterday", text),
		listAddresses("/events", "at", "kind=failover", "node="+host, "queue="+leaf, "period=yesterday", text),
		{name: "/search", addresses: []string{
			"/search?q=" + user, "/search?q=worker-0000", "/search?q=/rack3", "/search?q=YarnNodeLost", "/search?" + text,
		}},
		usageAddresses("/usage of a day", "period=yesterday"),
		usageAddresses("/usage of a week", "period=last_7_days"),
		usageAddresses("/usage of this month", "period=this_month"),
		usageAddresses("/usage of the last month, in Berlin's time", "period=last_month&time_zone=Europe/Berlin"),
		usageAddresses("/usage of 30 days in two months", "from="+midMonth(-2)+"&to="+midMonth(-1)),
		usageAddresses("/usage of all that is kept", "from=2000-01-01"),
		{name: "/usage of one value of a tag", addresses: []string{
			"/usage?tag:team=7&period=last_7_days", "/usage?tag:team=7&period=last_month", "/usage?tag:team=7&from=2000-01-01",
		}},
		{name: "/usage without sums", hasNoSums: true, addresses: []string{
			"/usage?period=last_month&by=tag:team,queue", "/usage?period=last_month&outcome=failed", "/usage?period=last_month&q=orders",
		}},
		{name: "Each other page", addresses: []string{
			"/", "/sources", "/runbooks/YarnNodeLost", "/runbooks/YarnManyNodesLost", "/incidents/made-up-7",
			"/applications/" + madeUpID(7),
			"/job?name=load_7&user=" + userOfJob(7), "/users/" + user, "/queues/root", "/queues/" + leaf, "/nodes/" + host,
		}},
	}
}

func madeUpID(number int) string { return fmt.Sprintf("application_1500000000000_%04d", number) }

// measurePages compares each page at full size with the same page at a tenth of the cluster and of the record.
func measurePages(t *table) {
	smallRecord, largeRecord := copyOfRecord(recordedApplications/10), copyOfRecord(recordedApplications)
	defer os.RemoveAll(smallRecord)
	defer os.RemoveAll(largeRecord)
	addIncidents(smallRecord, recordedIncidents/10)
	addIncidents(largeRecord, recordedIncidents)
	tenth := startStandIn(size{nodes: fullSize.nodes / 10, leaves: fullSize.leaves / 10, applications: fullSize.applications / 10})
	defer tenth.Close()
	full := startStandIn(fullSize)
	defer full.Close()
	small, large := startOnRecord(tenth.URL, smallRecord), startOnRecord(full.URL, largeRecord)
	defer small.stop()
	defer large.stop()
	for _, p := range []process{small, large} {
		await("applications are seen to wait", time.Second, func() bool {
			return strings.Contains(get(p.url+"/applications?show=waiting"), `id="row-`)
		})
	}

	type result struct {
		address        string
		ratio, seconds float64
	}
	for _, group := range pageGroups() {
		var results []result
		for _, address := range group.addresses {
			seconds := medianSeconds(7, viewing(small.url+address), viewing(large.url+address))
			log.Printf("%.1f times, %.1f ms: %s", seconds[1]/seconds[0], 1000*seconds[1], address)
			results = append(results, result{address: address, ratio: seconds[1] / seconds[0], seconds: seconds[1]})
		}
		worst := slices.MaxFunc(results, func(a, b result) int { return cmp.Compare(a.ratio, b.ratio) })
		slowest := slices.MaxFunc(results, func(a, b result) int { return cmp.Compare(a.seconds, b.seconds) })
		target := "5 times"
		if group.hasNoSums {
			target = ""
		}
		t.add(group.name+", from a tenth to full size", target, worst.ratio <= 5,
			"at most %.1f times (%s) in %d addresses; the slowest takes %.0f ms",
			worst.ratio, worst.address, len(results), 1000*slowest.seconds)
	}
}

// viewing returns a function that gets a page, and that panics unless the page is whole.
func viewing(url string) func() {
	requests := 0
	return func() {
		requests++
		reply, err := http.Get(strings.ReplaceAll(url, fresh, fmt.Sprint(requests)))
		check(err)
		defer reply.Body.Close()
		page := string(must(io.ReadAll(reply.Body)))
		if reply.StatusCode != http.StatusOK || strings.Contains(page, "cannot be read") {
			panic(fmt.Sprint(url, " gives ", reply.Status, ": ", page))
		}
	}
}

// addIncidents adds closed incidents to a record, and an event for each. Both records have five for each node of their cluster.
func addIncidents(stateDir string, count int) {
	db := must(record.Open(record.Options{Path: filepath.Join(stateDir, "record.db")}))
	defer db.Close()
	const span = 28 * 24 * time.Hour
	stored := db.Cluster("default")
	for number := range count {
		since := time.Now().Add(-time.Hour - span/time.Duration(count)*time.Duration(number)).Truncate(time.Second)
		host, queue := hostName(number%(count/5)), leafPath(number%(count/25))
		f := finding.NodeLost.New(finding.Finding{
			Since: since, Node: host, Queue: queue, Applications: []string{madeUpID(number), madeUpID(number + 1)},
			Summary: finding.Say("%s has stopped heartbeating", finding.Node(host)),
		})
		until := since.Add(time.Duration(1+number%30) * time.Minute)
		stored.SaveIncident(record.Incident{
			ID: fmt.Sprint("made-up-", number), Account: record.Account{Finding: f}, Until: until, Closed: until, Occurrences: 1,
		})
		kind := record.EventKinds()[number%len(record.EventKinds())]
		stored.SaveEvent(record.Event{At: since, Kind: kind, Summary: f.Summary, Nodes: []string{host}, Queues: []string{queue}})
		if number%500 == 0 {
			check(db.Flush())
		}
	}
	check(db.Flush())
}
