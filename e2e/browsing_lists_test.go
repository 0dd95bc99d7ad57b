//go:build e2e

package e2e

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"example.com/yarn_exporter.git/internal/finding"
)

// The steps in this file ask the questions that people bring to the pages.

func search(b browser, text string) {
	b.Helper()
	b.typeInto("#q", text+keyEnter)
}

// wantRows checks that the list has rows, and that each of them shows some texts.
func wantRows(b browser, texts ...string) {
	b.Helper()
	b.find("#list td")
	for _, row := range evaluate[[]string](b, `[...document.querySelectorAll("#list tr:has(td)")].map(row => row.innerText)`) {
		if slices.ContainsFunc(texts, func(text string) bool { return !strings.Contains(row, text) }) {
			b.Errorf("%s has a row without %q: %q", b.address(), texts, row)
			return
		}
	}
}

// filter opens the form of a list, and applies what is typed into one field.
func filter(b browser, field, text string) {
	b.Helper()
	b.click("#filter summary")
	b.typeInto("#filter [name="+field+"]", text+keyEnter)
	b.find(".chip|" + text)
}

func (s *site) workAsOwner(b browser, d device) {
	own, others := s.first(finding.ReservationStuck), s.first(finding.AMBlacklisted)
	front := signedInAs(b.T, strings.TrimSuffix(s.local, sitePrefix), own.User) + sitePrefix + "/?cluster=east"
	wantNoOthers := func() {
		b.Helper()
		page := evaluate[string](b, "document.body.innerHTML")
		for _, foreign := range []string{others.Application, ">" + others.User + "<", "tune-model", "clickstream"} {
			if strings.Contains(page, foreign) {
				b.Errorf("%s shows %s to %s", b.address(), foreign, own.User)
			}
		}
	}
	b.open(front)
	b.find("h1|Your work")
	b.find("#signed-in|" + own.User)
	wantRemedyInSight(b)
	if count := strings.Count(b.text("main"), own.Summary.String()); count != 1 {
		b.Errorf("the owner's headline is there %d times", count)
	}
	if failures := b.text("#failures"); strings.Contains(failures, ".lab") {
		b.Errorf("a node is among the failed applications: %s", failures)
	}
	inspect(b, "owner", d)
	wantNoOthers()
	b.click("#applications a|" + own.Application)
	b.find("h2|Why it waits")
	wantNoOthers()
	b.click("main a|Incident")
	b.find("#evidence|Remedy")
	if strings.Contains(b.text(".button"), "ticket") {
		b.Error("an owner is offered a ticket")
	}
	for _, entry := range []string{"Cluster", "Incidents", "Jobs", "Usage", "Queues", "Nodes", "Applications"} {
		b.click("#menu a|" + entry)
		b.find("#menu [aria-current]|" + entry)
		wantNoOthers()
	}
	wantRows(b, own.User)
	search(b, "tune")
	b.find("main|No application, job")
}

func (s *site) findThings(b browser) {
	b.open(s.url + "/?cluster=east")
	b.click("#menu a|Users")
	b.click("#list th a|GiB-hours")
	b.click("#list th a|User")
	b.find("th[aria-sort]|User")
	b.click("#list th a|GiB-hours")
	b.find("th[aria-sort=descending]|GiB-hours")
	var hours []float64
	for cell := range strings.FieldsSeq(b.text(`#list tr[id^="user-"] td:nth-child(5)`)) {
		hours = append(hours, -must(strconv.ParseFloat(strings.ReplaceAll(cell, ",", ""), 64)))
	}
	if len(hours) < 3 || !slices.IsSorted(hours) {
		b.Errorf("the users are not ranked: %v", hours)
	}
	b.click("#list td a|bob")
	b.click("main a|The largest")
	b.find(".chip|bob")
	wantRows(b, "bob")
	if !strings.Contains(b.text("#list"), "GiB-hours") {
		b.Error("the list does not say how much")
	}
	b.click("a[rel=next]")
	b.find("#pages|Page 2")
	wantRows(b, "bob")
	b.click(".chip a")
	b.click("#tabs a|killed")
	b.find("#tabs [aria-current]|killed")
	wantRows(b, "killed")
	b.click("#filter summary") // On a phone this list has no headings.
	b.post(b.pathOf("#filter [name=sort]")+"/value", object{"text": "name"})
	b.click("#fields button")
	b.want("the list is sorted by name", `location.search.includes("sort=name")`)
	wantRows(b, "killed")
	b.click("#menu a|Jobs")
	b.click("#list th a|State")
	b.find("th[aria-sort=ascending]|State")
	if states := strings.Fields(b.text("#list td .tag")); len(states) < 3 || !slices.IsSorted(states) {
		b.Errorf("the jobs are not sorted by state: %v", states)
	}

	b.click("#menu a|Nodes")
	b.click("#reports a|1 unhealthy")
	b.find(".chip|unhealthy")
	wantRows(b, "n16.lab", "local-dirs")

	b.click("#menu a|Incidents")
	filter(b, "node", "n16.lab") // The node is one of two in its finding.
	wantRows(b, "n15.lab", s.first(finding.NodesLeft).Since.UTC().Format("2 Jan"))
	b.click("#filter summary")
	b.click("#filter a|yesterday")
	b.find("main|None matches")

	failed := s.first(finding.ApplicationFailed).Application
	numbers := strings.TrimPrefix(failed, "application_")
	for typed, found := range map[string]string{
		"job_" + numbers: failed, "container_" + numbers + "_01_000001": failed, "n1.lab:8041": "n1.lab",
		"YarnDeadlock": "YarnDeadlock", "local-dirs": "n16.lab",
	} {
		b.open(s.url + "/events?cluster=east")
		search(b, typed)
		b.want("the search has left the page", `!location.pathname.endsWith("events")`)
		b.find("main :is(h1, a)|" + found)
	}
}

func (s *site) readAboutSubjects(b browser) {
	stuck := s.first(finding.ReservationStuck)
	b.open(s.url + "/?cluster=east")
	b.click("#verdict a|" + stuck.Node)
	b.find("#failed|No failure of an application is traced to this node")
	b.find("#elsewhere a|Open in Hadoop")
	b.click("main a|" + stuck.Queue)
	b.find("h2|Shares and limits")
	b.find(fmt.Sprintf(`tr[id="row-%s-gpu"]|am blacklisted`, stuck.Queue))
	b.click("#faults a|Runbook")
	b.find("#incidents td|" + stuck.Application)
	b.open(s.url + "/runbooks/YarnAMLimitReached?cluster=east")
	b.click(`#runbook a[href^="Yarn"]`)
	b.want("a link between runbooks keeps the cluster", `!location.pathname.endsWith("Reached") && document.title.includes(" east ")`)
}
