package web

import (
	"fmt"
	"html"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/go-chi/chi/v5"

	"example.com/yarn_exporter.git/internal/bill"
	"example.com/yarn_exporter.git/internal/detect/all"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/incident"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/snapshot"
	"example.com/yarn_exporter.git/internal/yarn"
)

func idOf(number int) string { return fmt.Sprintf("application_1700000000000_%04d", number) }

// site serves the pages of one cluster, and keeps their memos from request to request.
type site struct {
	*testing.T
	cluster *Cluster
	router  chi.Router
	// midnight is when the present day began in UTC.
	midnight time.Time
}

// busySite has more of everything than a page shows. All of its history is from before the present day.
func busySite(t *testing.T) site {
	cluster := &Cluster{Name: "lab", Snapshot: snapshot.Empty(all.OfCluster()), History: incident.New("lab", nil)}
	cluster.Taken = time.Now()
	cluster.Bulk.Listed = cluster.Taken
	cluster.Bulk.Outcomes = &yarn.Outcomes{}
	cluster.Prices, _ = bill.PriceList{Currency: "EUR", VCoreHour: "1"}.Parse(strings.ToUpper)
	s := site{T: t, cluster: cluster, router: chi.NewRouter(), midnight: cluster.Taken.UTC().Truncate(24 * time.Hour)}
	New(func(*http.Request) Reader { return Reader{Clusters: []Cluster{*cluster}} }, "", slog.Default()).Route(s.router)
	s.addNodes()
	s.addQueuesAndWork()
	s.addEnded()
	s.addIncidents()
	if err := cluster.History.Flush(); err != nil {
		t.Fatal(err)
	}
	return s
}

// addNodes adds worker0 to worker159, four in each rack. From worker100 on, 40 have a full disk, and 3 fail a script.
func (s site) addNodes() {
	s.cluster.Bulk.Nodes = &yarn.Nodes{}
	for number := range 160 {
		host := fmt.Sprint("worker", number)
		node := yarn.Node{ID: host + ":8041", Host: host, Rack: fmt.Sprint("/rack", number/4), State: "running", Containers: float64(number % 97)}
		if number >= 100 && number < 143 {
			node.State = "unhealthy"
			node.HealthReport = fmt.Sprintf("1/%d local-dirs are bad on %s: used space above %d.5%%", number%3+1, host, number-50)
			fault := finding.Finding{Node: host, Summary: finding.Say("%s is unhealthy", finding.Node(host))}
			s.cluster.Findings = append(s.cluster.Findings, finding.NodeUnhealthy.New(fault))
		}
		if number >= 140 && number < 143 {
			node.HealthReport = "ERROR <b>ntpd</b> is down"
		}
		s.cluster.Bulk.Nodes.Hosts = append(s.cluster.Bulk.Nodes.Hosts, node)
	}
}

// addQueuesAndWork adds 60 leaves below root.org, and the unfinished applications 1000 to 1069. The first 12 of them wait.
func (s site) addQueuesAndWork() {
	bulk := s.cluster.Bulk
	shares := []yarn.Share{{Usage: yarn.Usage{Partition: yarn.DefaultPartition}}}
	bulk.Scheduler = yarn.NewScheduler(yarn.CapacityScheduler)
	bulk.LastScheduler = bulk.Scheduler
	bulk.Scheduler.Queues = []yarn.Queue{{Path: "root", Shares: shares}, {Path: "root.org", Shares: shares}}
	for number := range 60 {
		bulk.Scheduler.Queues = append(bulk.Scheduler.Queues, yarn.Queue{Path: fmt.Sprint("root.org.q", number), Leaf: true, Shares: shares})
		bulk.Scheduler.Queues[2].Users = append(bulk.Scheduler.Queues[2].Users, yarn.User{Name: fmt.Sprint("user", number%30)})
	}
	bulk.Applications = &yarn.Applications{}
	bulk.Waits = &finding.Waits{}
	for number := range 70 {
		app := yarn.Application{ID: idOf(1000 + number), User: fmt.Sprint("user", number%30), Queue: "root.org.q1", State: "running"}
		app.Allocated.Memory = float64(number) * (1 << 30)
		app.Spent.Allocated = yarn.Resources{Memory: (4*float64(number) + 0.5) * (3600 << 30), VCores: 1}
		bulk.Applications.List = append(bulk.Applications.List, app)
		if number < 12 {
			bulk.Waits.Findings = append(bulk.Waits.Findings, finding.Waiting.New(finding.Finding{
				Application: app.ID, User: app.User, Queue: app.Queue, Reason: finding.UserLimit, Reasons: []string{finding.UserLimit},
			}))
		}
	}
}

// addEnded adds the applications 1 to 300, ten for each of 30 users. Application N has used N GiB-hours, and N vcore-hours.
// Every tenth was killed. The first 25 of the odd ones failed on worker1 or worker10. Application 299 was rejected.
func (s site) addEnded() {
	changes := record.Changes{Since: s.midnight.AddDate(0, 0, -40), ReadUntil: s.cluster.Taken}
	for number := 1; number <= 300; number++ {
		end := s.midnight.Add(time.Duration(number-301) * time.Hour)
		app := record.Application{
			ID: idOf(number), User: fmt.Sprint("user", number%30), Name: "load", Queue: fmt.Sprint("root.org.q", number%2), Type: "SPARK",
			Submitted: end.Add(-time.Minute), Launched: end.Add(-time.Minute), Finished: end, Ended: end,
			Outcome: yarn.Succeeded, Cause: yarn.NoCause,
			Amounts: record.Amounts{MemoryByteSeconds: float64(number) * (3600 << 30), VCoreSeconds: float64(number) * 3600},
		}
		switch {
		case number%10 == 0:
			app.Outcome = yarn.Killed
		case number == 299:
			app.Outcome, app.Cause, app.Queue = yarn.Failed, yarn.Rejected, "nowhere"
		case number%2 == 1 && number < 50:
			host := map[bool]string{true: "worker1", false: "worker10"}[number < 44]
			app.Outcome, app.Cause, app.Diagnostics = yarn.Failed, yarn.OtherCause, fmt.Sprint("broke", number, ".")
			app.Attempts = []record.Attempt{{Number: 1, Node: host}}
			app.Failure = new(finding.ApplicationFailed.New(finding.Finding{Application: app.ID, Node: host}))
			s.cluster.Findings = append(s.cluster.Findings, *app.Failure)
		}
		changes.Readings = append(changes.Readings, record.Reading{Application: app, At: end})
	}
	s.cluster.History.Record().Write(changes, nil)
}

// addIncidents adds ten days, each with 24 incidents and 24 events. The incident "storm" lasts through all of them.
func (s site) addIncidents() {
	stored := s.cluster.History.Record()
	save := func(id string, f finding.Finding, until time.Time) {
		stored.SaveIncident(record.Incident{ID: id, Account: record.Account{Finding: f}, Until: until, Closed: until, Occurrences: 1})
	}
	for hour := 1; hour <= 240; hour++ {
		at := s.midnight.Add(time.Duration(-hour)*time.Hour + time.Minute)
		host := fmt.Sprint("worker", hour%20)
		summary := finding.Say("%s is lost", finding.Node(host))
		save(fmt.Sprint("i", hour), finding.NodeLost.New(finding.Finding{Since: at, Node: host, Summary: summary}), at.Add(time.Duration(hour)*time.Second))
		event := record.Event{At: at, Kind: record.NodesChanged, Summary: summary, Nodes: []string{host}}
		if hour == 70 {
			event = record.Event{At: at, Kind: record.Failover, Summary: finding.Say("rm2 took over")}
		}
		stored.SaveEvent(event)
	}
	storm := finding.Finding{Since: s.midnight.AddDate(0, 0, -11), Summary: finding.Say("Many are ill"), Nodes: []string{"gone"}}
	storm.Evidence = []finding.Sentence{finding.Say("it reports %s", finding.Quote("the fan is stuck"))}
	for number := range 59 {
		storm.Nodes = append(storm.Nodes, fmt.Sprint("worker", 100+number))
		storm.Applications = append(storm.Applications, idOf(242+number), idOf(1000+number%5))
	}
	save("storm", finding.NodeUnhealthy.New(storm), s.midnight)
}

func (s site) get(address string) *httptest.ResponseRecorder {
	reply := httptest.NewRecorder()
	path, _, _ := strings.Cut(address, "#")
	s.router.ServeHTTP(reply, httptest.NewRequest(http.MethodGet, path, nil))
	return reply
}

func (s site) page(address string) string {
	s.Helper()
	reply := s.get(address)
	_, body, _ := strings.Cut(reply.Body.String(), "<main")
	if reply.Code != http.StatusOK || strings.Contains(body, "record cannot be read") {
		s.Fatalf("%s gives %d: %.900s", address, reply.Code, body)
	}
	return body
}

func resolved(base, link string) string {
	from, _ := url.Parse(base)
	to, _ := from.Parse(html.UnescapeString(link))
	return to.String()
}

// click returns the address of a page's first link with a text.
func (s site) click(address, text string) string {
	s.Helper()
	links := groupsIn(s.page(address), `<a [^>]*?href="([^"]*)"[^>]*>`+regexp.QuoteMeta(text)+`</a>`)
	if len(links) == 0 {
		s.Fatalf("%s has no link %q", address, text)
	}
	return resolved(address, links[0])
}

// rowPattern matches a row or a card by its id, or else a row by a cell.
var rowPattern = regexp.MustCompile(`(?s)<(?:tr id="\w+-|\w+ id="fault-|details id="application_failed-)([^"]*)"` +
	`|<tr class="event">.*?<td>(.*?)</td>|<tr>\s*<td>(.*?)</td>`)

// rows returns the name of each row of a list, through all of its pages. The list is the section that the address names, or "list".
func (s site) rows(address string) (names []string) {
	s.Helper()
	_, section, hasSection := strings.Cut(address, "#")
	if !hasSection {
		section = "list"
	}
	if section == "faults" {
		section = "main" // The first fault stands above the others, with the verdict.
	}
	for {
		_, list, _ := strings.Cut(s.page(address), ` id="`+section+`"`)
		end := map[bool]string{true: `<div id="blind">`, false: "</section>"}[section == "main"]
		list, _, _ = strings.Cut(list, end)
		for _, match := range rowPattern.FindAllStringSubmatch(list, -1) {
			names = append(names, match[1]+match[2]+match[3])
		}
		next := groupsIn(list, `href="([^"]*)" rel="next"`)
		if len(next) == 0 {
			return names
		}
		address = resolved(address, next[0])
	}
}

func (s site) wantRows(address string, count int, first ...string) {
	s.Helper()
	rows := s.rows(address)
	if len(rows) != count || !slices.Equal(rows[:len(first)], first) {
		s.Errorf("%s has %d rows, want %d that begin with %v: %v", address, len(rows), count, first, part(rows, 0, 5))
	}
}

func (s site) wantText(address string, texts ...string) {
	s.Helper()
	page := s.page(address)
	for _, text := range texts {
		if text, isUnwanted := strings.CutPrefix(text, "!"); strings.Contains(page, text) == isUnwanted {
			s.Errorf("%s has %q: %v", address, text, isUnwanted)
		}
	}
}

func (s site) day(daysAgo int) string {
	return s.midnight.AddDate(0, 0, -daysAgo).Format(time.DateOnly)
}

func TestEachSeeAllLeadsToExactlyThatMany(t *testing.T) {
	s := busySite(t)
	seeAll := regexp.MustCompile(`<a href="([^"]*)">See all (\d+)</a>`)
	ofRoute := map[string]string{
		"/incidents/{name}": "storm i3", "/applications/{name}": idOf(3), "/queues/{name}": "root root.org root.org.q0 root.org.q1",
		"/nodes/{name}": "worker1 worker100", "/users/{name}": "user1 user10", "/runbooks/{name}": "YarnNodeLost YarnManyNodesLost",
	}
	addresses := []string{"/job?user=user1&name=load", "/search?q=worker", "/search?q=user", "/search?q=user2", "/search?q=load", "/search?q=org"}
	for _, route := range s.router.Routes() {
		for name := range strings.FieldsSeq(ofRoute[route.Pattern]) {
			addresses = append(addresses, strings.Replace(route.Pattern, "{name}", name, 1))
		}
		if !strings.ContainsAny(route.Pattern, "{*") && route.Pattern != "/job" {
			addresses = append(addresses, route.Pattern)
		}
	}
	checked := map[string]bool{}
	for _, address := range addresses {
		for _, match := range seeAll.FindAllStringSubmatch(s.page(address), -1) {
			target := resolved(address, match[1])
			if count, _ := strconv.Atoi(match[2]); !checked[target+match[2]] {
				s.wantRows(target, count)
			}
			checked[target+match[2]] = true
		}
	}
	if len(checked) < 30 {
		t.Errorf("only these links were checked: %v", checked)
	}
}

func TestWhoUsesTheClusterMost(t *testing.T) {
	s := busySite(t)
	users := "/users?from=" + s.day(30)
	s.wantRows(users, 30, "user0", "user29", "user28")
	s.wantRows(s.click(users, "Memory now"), 30, "user9", "user8")
	s.wantRows(s.click(users, "User"), 30, "user0", "user1", "user2")
	s.wantRows(users+"&show=waiting", 12)
	// The sum of 1 to 300 is 45,150. Those of user0 add up to 1,650.
	for _, address := range []string{users, s.click(users, "See the report")} {
		s.wantText(address, "45,150.00", "1,650.00")
	}
	s.wantText(s.click(users, "user0")+"?from="+s.day(30), "1,650.00", "90 GiB", idOf(1060), "!"+idOf(1061))
	if got := s.get("/users/nobody").Code; got != http.StatusNotFound {
		t.Errorf("an unknown user gives %d", got)
	}

	s.wantRows(s.click("/applications", "Memory now"), 370, idOf(1069), idOf(1068))
	var want []string
	for hours := 300; hours >= 0; hours-- {
		if hours%4 == 0 && hours/4 < 70 {
			want = append(want, idOf(1000+hours/4))
		}
		if hours > 0 {
			want = append(want, idOf(hours))
		}
	}
	largest := s.click("/applications", "GiB-hours")
	s.wantRows(largest, 370, want...)
	s.wantText(largest, `aria-sort="descending"`, "370 applications")
	slices.Reverse(want)
	s.wantRows(s.click(largest, "GiB-hours"), 370, want...)
	s.wantRows("/applications?user=user1&sort=memory_byte_seconds", 13, idOf(271), idOf(1061), idOf(241))
}

func TestApplicationsAndJobsSortByNameUserAndState(t *testing.T) {
	s := busySite(t)
	s.cluster.Bulk.Applications.List[5].Name = "Mill"
	end := s.midnight.Add(-400 * time.Hour)
	app := record.Application{ID: idOf(301), User: "Zoe", Name: "Merge", Submitted: end, Ended: end, Outcome: yarn.UnknownOutcome}
	s.cluster.History.Record().Write(record.Changes{Readings: []record.Reading{{Application: app, At: end}}}, nil)
	if err := s.cluster.History.Flush(); err != nil {
		t.Fatal(err)
	}
	byName := s.click("/applications", "Application")
	s.wantRows(s.click(byName, "Application"), 371, idOf(1005), idOf(301), idOf(300))
	s.wantRows(s.click("/applications", "User and queue"), 371, idOf(1000), idOf(1060), idOf(1030), idOf(30), idOf(60))
	s.wantRows("/applications?sort=user&order=desc", 371, idOf(301), idOf(1009))
	s.wantRows(s.click("/applications?user=user1", "State"), 13, idOf(1), idOf(31), idOf(1001), idOf(1061), idOf(1031), idOf(61))
	s.wantText(byName, "!were looked through")
	s.wantText(byName+"&depth=100", "Only the last 100 applications", "170 applications")

	for address, want := range map[string]string{
		"/jobs?sort=name&order=desc": `>Zoe</a>`, "/jobs?sort=user": `>user0</a>`, "/jobs?sort=user&order=desc": `>Zoe</a>`,
		s.click("/jobs", "State"): `>user29</a>`, "/jobs?sort=state&order=desc": `>Zoe</a>`,
	} {
		if first := groupsIn(s.page(address), `(?s)<tr id="job-(.*?)</tr>`)[0]; !strings.Contains(first, want) {
			t.Errorf("%s begins with %s", address, first)
		}
	}
}

func TestLinksFilterByWholeValuesAndExactMatchesComeFirst(t *testing.T) {
	s := busySite(t)
	s.wantRows(s.click("/nodes/worker1", "See all 22"), 22, idOf(43))
	s.wantRows("/applications?node=worker1", 22)
	s.wantRows(s.click("/nodes/worker12", "/rack3"), 4, "worker12", "worker13")
	s.wantRows("/nodes?rack=/rack35&state=unhealthy&sort=containers", 3, "worker142", "worker141")
	s.wantRows("/nodes?q=worker1", 71, "worker1", "worker100")
	s.wantRows("/nodes?sort=containers", 160, "worker96", "worker95")
	s.wantRows("/queues?q=q1", 11, "root.org.q1-")
	s.wantRows("/queues?parent=root.org&sort=queue", 60, "root.org.q0-", "root.org.q1-", "root.org.q2-")
	page := s.page("/search?q=user2")
	_, ofWork, _ := strings.Cut(page, "Jobs of user2")
	if users := groupsIn(page, `<tr id="user-(\w+)`); users[0] != "user2" || ofWork == "" || regexp.MustCompile(`user2\d`).MatchString(ofWork) {
		t.Errorf("the users are %v, and the work is %.300s", users, ofWork)
	}
}

func TestAnIncidentAndARunbookLeadToTheirOwnLists(t *testing.T) {
	s := busySite(t)
	s.wantRows(s.click("/incidents/storm", "See all 60"), 60)
	s.wantText("/nodes?incident=storm&state=unlisted", `"row-gone"`)
	s.wantRows(s.click("/incidents/storm", "See all 64"), 64)
	s.wantRows("/incidents?beside=i3", 1, "storm")
	s.wantRows(s.click("/runbooks/YarnNodeLost", "See all 240"), 240)
	if got := s.get("/applications?incident=none").Code; got != http.StatusNotFound {
		t.Errorf("an unknown incident gives %d", got)
	}
}

func TestTheIncidentsOfOneDay(t *testing.T) {
	s := busySite(t)
	day := "/incidents?from=" + s.day(9) + "&last_day=" + s.day(9) + "&kind=node_lost"
	s.wantRows(day, 24, "i193")
	s.wantRows(day+"&time_zone=Asia/Tokyo", 24, "i202")
	s.wantText(day+"&time_zone=Asia/Tokyo", "23:01:00 JST</small>", `name="last_day" value="`+s.day(9))
	s.wantRows("/incidents?period=yesterday", 25, "i1")
	s.wantRows(s.click(day, "×"), 25)
	s.wantRows("/incidents?sort=length", 241, "storm", "i240", "i239")
	s.wantRows("/incidents?sort=length&order=asc&node=worker1", 12, "i1", "i21")
	s.wantRows("/incidents?sort=since&order=asc", 241, "storm", "i240")
}

func TestOneOfSeveralInAFindingHasItsIncident(t *testing.T) {
	s := busySite(t)
	s.wantRows("/incidents?node=worker150", 1, "storm")
	s.wantRows("/incidents?application="+idOf(250), 1, "storm")
	s.wantText("/nodes/worker150", "incident-storm")
	s.wantText("/applications/"+idOf(250), "incident-storm")
}

func TestEveryEventCanBeReached(t *testing.T) {
	s := busySite(t)
	s.wantRows("/events", 240)
	s.wantRows("/events?kind=failover", 1, "rm2 took over")
	s.wantRows("/events?from="+s.day(3)+"&to="+s.day(2), 24)
	s.wantRows("/events?node=worker1", 12)
	s.wantText("/incidents/storm", "more events are left out")
	if links := groupsIn(s.page("/incidents/storm"), `href="../(events[^"]*)">See all 240<`); len(links) != 1 {
		t.Errorf("the time line links to %v", links)
	}
	if got := s.get("/incidents?events=2&node=worker1").Header().Get("Location"); got != "./events?node=worker1&page=2" {
		t.Errorf("an old address leads to %q", got)
	}
}

func TestSearchTakesWhatPeopleCopy(t *testing.T) {
	s := busySite(t)
	application := "./applications/" + idOf(4)
	for text, want := range map[string]string{
		"job_1700000000000_0004": application, "container_e07_1700000000000_0004_01_000002": application,
		" container_1700000000000_0004_01_000002 ": application, "appattempt_1700000000000_0004_000001": application,
		"attempt_1700000000000_0004_m_000003_0": application, "dag_1700000000000_0004_1": application, "job_2026_12": "",
		"Worker1:8041": "./nodes/worker1", "root.org.q1": "./queues/root.org.q1", "storm": "./incidents/storm",
	} {
		if got := s.get("/search?q=" + url.QueryEscape(text)).Header().Get("Location"); got != want {
			t.Errorf("%q leads to %q, want %q", text, got, want)
		}
	}
	s.wantText("/search?q=yarnnodelost", "runbooks/YarnNodeLost", "See all 240")
	s.wantText("/search?q=NTPD", `"row-worker140"`, `!"row-worker139"`, "!<b>ntpd")
	s.wantText("/search?q=fan", "incident-storm")
	s.wantText("/search?q=/rack3", `"row-worker12"`, `!"row-worker120"`)
}

func TestSickNodesAreGroupedByReport(t *testing.T) {
	s := busySite(t)
	s.wantRows(s.click("/nodes", "43 unhealthy"), 43)
	s.wantRows(s.click("/nodes", "117 running"), 117)
	s.wantRows(s.click("/nodes", "40 unhealthy"), 40, "worker100")
	s.wantRows(s.click("/nodes", "3 unhealthy"), 3, "worker140")
}

func TestKilledAndRejectedApplicationsAreFound(t *testing.T) {
	s := busySite(t)
	s.wantRows(s.click("/applications", "killed"), 30, idOf(300))
	s.wantRows("/applications?queue=nowhere", 1, idOf(299))
	s.wantText("/search?q=nowhere", "row-"+idOf(299))
	s.wantRows("/applications?queue=q0", 150)
	s.wantRows("/applications?queue=root", 369)
	s.wantRows("/applications?show=failed", 26)
	s.wantRows("/applications?show=waiting&queue=root.org&q=user+limit", 12)
	s.wantRows("/applications?show=unfinished&user=user1", 3)
}

func TestASearchThatStopsEarlySaysSoAndGoesOn(t *testing.T) {
	s := busySite(t)
	for address, want := range map[string]string{"/applications?q=broke7.&depth=200": idOf(7), "/incidents?q=i233&depth=200": "i233"} {
		s.wantRows(address, 0)
		s.wantText(address, "Only the last 200")
		for _, link := range []string{"Go further back", "Look through ten times as many"} {
			s.wantRows(s.click(address, link), 1, want)
			s.wantText(s.click(address, link), "!Only the last")
		}
	}
	newer := "/applications?q=load&outcome=succeeded&depth=200"
	if got := len(s.rows(newer)) + len(s.rows(s.click(newer, "Go further back"))); got != 244 {
		t.Errorf("the two parts have %d rows", got)
	}
}

func TestAWrongParameterGivesAMessageAndNoList(t *testing.T) {
	s := busySite(t)
	for _, path := range []string{"/applications", "/jobs", "/users", "/queues", "/nodes", "/incidents", "/events", "/users/user1"} {
		for _, query := range []string{
			"usr=a", "sort=colour", "order=up", "page=0", "page=x", "page=99999999999", "from=today", "time_zone=Mars", "q=a&q=b",
			"last_day=2026-01-01&from=2026-01-02", "show=%3Cb%3E",
		} {
			name, _, _ := strings.Cut(query, "=")
			reply := s.get(path + "?" + query)
			page := reply.Body.String()
			namesIt := strings.Contains(page, "&#34;"+name+"&#34; is wrong") || name == "last_day" && strings.Contains(page, "is wrong")
			if reply.Code != http.StatusBadRequest || !namesIt || strings.Contains(page, "<tr id=") {
				t.Errorf("%s?%s gives %d", path, query, reply.Code)
			}
			s.page(resolved(path, groupsIn(page, `href="([^"]*)">Go on without`)[0]))
		}
		if got := s.get(path + "?q=%zz").Code; got != http.StatusBadRequest {
			t.Errorf("%s takes a broken escape: %d", path, got)
		}
	}
}

func TestTheFormKeepsTheWholeAddress(t *testing.T) {
	s := busySite(t)
	address := "/applications?cluster=lab&incident=storm&outcome=succeeded&queue=root.org&sort=submitted&order=asc&period=yesterday"
	page := s.page(address)
	form := url.Values{}
	fields := regexp.MustCompile(`<input type="\w+" name="(\w+)" value="([^"]*)"|<select name="(\w+)">.*?value="([^"]*)" selected`)
	for _, match := range fields.FindAllStringSubmatch(page, -1) {
		form.Add(match[1]+match[3], html.UnescapeString(match[2]+match[4]))
	}
	s.wantRows("/applications?"+form.Encode(), 20, s.rows(address)...)
}

func TestListsFollowTheSnapshotAndTheRecord(t *testing.T) {
	s := busySite(t)
	s.wantRows("/nodes?rack=/rack0", 4)
	s.wantRows("/applications?outcome=unfinished", 70)
	s.cluster.Bulk.Nodes = &yarn.Nodes{Hosts: s.cluster.Bulk.Nodes.Hosts[1:]}
	ended := record.Application{ID: idOf(1020), Finished: s.cluster.Taken, Ended: s.cluster.Taken, Outcome: yarn.Killed, Cause: yarn.NoCause}
	s.cluster.History.Record().Write(record.Changes{Readings: []record.Reading{{Application: ended, At: ended.Ended}}}, nil)
	if err := s.cluster.History.Flush(); err != nil {
		t.Fatal(err)
	}
	s.wantRows("/nodes?rack=/rack0", 3)
	s.wantRows("/applications?outcome=unfinished", 69)
	s.wantRows("/applications", 370)
}
