package exporter

import (
	"encoding/base64"
	"html"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/go-chi/chi/v5"

	"example.com/yarn_exporter.git/internal/yarntest"
)

// onPlanted runs a test while the clock stands still, in the middle of a month.
func onPlanted(t *testing.T, test func(*testing.T, planted)) {
	synctest.Test(t, func(t *testing.T) {
		time.Sleep(15*24*time.Hour + 12*time.Hour)
		test(t, newPlanted(t))
	})
}

func (p planted) get(user, target string) *httptest.ResponseRecorder {
	return p.send(http.MethodGet, target, "", "X-User", user, "Accept", "text/html")
}

var (
	routeParameter = regexp.MustCompile(`\{\w+\}`)
	anyMarker      = regexp.MustCompile(`(?i).{0,60}(` + markerStart + `[a-z]{3}|` + markedCluster + `).{0,40}`)
	readError      = regexp.MustCompile(`record cannot be read.*`)
	linkOrForm     = regexp.MustCompile(`(?:href|action)="([^"]*)"`)
)

// privateRoutes returns every route of the router that is not open to anyone. The profiles are left out, because they take seconds.
func (p planted) privateRoutes() (routes []string) {
	_ = chi.Walk(p.router, func(method, route string, _ http.Handler, _ ...func(http.Handler) http.Handler) error {
		if method == http.MethodGet && !slices.Contains(openRoutes, route) && !isAboutProcess(route) {
			routes = append(routes, route)
		}
		return nil
	})
	slices.Sort(routes)
	return routes
}

// startingPoints returns each route with every name that alice may know, and with filters and formats.
func (p planted) startingPoints() (targets []string) {
	names := append([]string{ownWaiting, ownKilled, ownFailed, sharedQueue, "root.fair", "n1", "alice", "YarnJobStopped"}, p.incidents...)
	queries := []string{
		"format=csv", "format=json", "show=cluster", "show=waiting", "show=failed", "show=open", "q=a", "q=_", "q=e&format=csv", "node=n1",
		"queue=" + sharedQueue, "outcome=failed", "sort=memory_byte_seconds", "sort=length&order=asc", "limit=1", "cluster=east", "name=alices-report",
		"by=user,queue,job,type,application", "by=user,application,day&format=csv",
	}
	for _, route := range p.privateRoutes() {
		if routeParameter.MatchString(route) {
			for _, name := range names {
				targets = append(targets, routeParameter.ReplaceAllString(route, name))
			}
			continue
		}
		targets = append(targets, route)
		for _, query := range queries {
			targets = append(targets, route+"?"+query)
		}
	}
	return targets
}

// walk visits the starting points, and each link that their pages give. The pages of a report link to more reports without end,
// so of the linked pages with one path and the same parameters, only the first has its links followed, and none with many parameters.
// With -short, it visits only the starting points.
func (p planted) walk(user string, before func(target string), look func(target string, w *httptest.ResponseRecorder)) {
	const mostParameters = 2
	targets := p.startingPoints()
	starts := len(targets)
	isListed, isFollowed := map[string]bool{}, map[string]bool{}
	for i := 0; i < len(targets); i++ {
		base, _ := url.Parse(targets[i])
		shape := base.Path + "?" + strings.Join(slices.Sorted(maps.Keys(base.Query())), "&")
		before(targets[i])
		w := p.get(user, targets[i])
		look(targets[i], w)
		if testing.Short() || i >= starts && (isFollowed[shape] || len(base.Query()) > mostParameters) {
			continue
		}
		isFollowed[shape] = true
		for _, match := range linkOrForm.FindAllStringSubmatch(w.Body.String(), -1) {
			link, err := base.Parse(html.UnescapeString(match[1]))
			isOurs := err == nil && link.Scheme == "" && link.Host == "" && !slices.Contains(openRoutes, link.Path) && link.Path != "/sign-in"
			if isOurs && !isListed[link.RequestURI()] {
				isListed[link.RequestURI()] = true
				targets = append(targets, link.RequestURI())
			}
		}
	}
}

func wholeReply(w *httptest.ResponseRecorder) string {
	var headers strings.Builder
	_ = w.Header().Write(&headers)
	return http.StatusText(w.Code) + "\n" + headers.String() + w.Body.String()
}

var cursorInReply = regexp.MustCompile(`("next": "|cursor=)([\w-]+)`)

// withCursorsDecoded shows what each cursor holds. Its base64 could hide a marker, or look like one by chance.
func withCursorsDecoded(reply string) string {
	if !strings.Contains(reply, `"next": "`) && !strings.Contains(reply, "cursor=") {
		return reply
	}
	return cursorInReply.ReplaceAllStringFunc(reply, func(match string) string {
		parts := cursorInReply.FindStringSubmatch(match)
		decoded, _ := base64.RawURLEncoding.DecodeString(parts[2])
		return parts[1] + string(decoded)
	})
}

func TestAUserFindsNoMarkerOnAnyRoute(t *testing.T) {
	onPlanted(t, func(t *testing.T, p planted) {
		var everything strings.Builder
		replies := 0
		warmCaches := func(target string) { p.get("carol", target) }
		p.walk("alice", warmCaches, func(target string, w *httptest.ResponseRecorder) {
			reply := withCursorsDecoded(wholeReply(w))
			replies++
			everything.WriteString(reply)
			if strings.Contains(strings.ToLower(reply), markerStart) || strings.Contains(reply, markedCluster) {
				for _, found := range anyMarker.FindAllString(reply, 1) {
					t.Errorf("%s shows: %s", target, found)
				}
			}
			if w.Code >= http.StatusInternalServerError || strings.Contains(reply, "record cannot be read") {
				t.Errorf("%s fails for a user: %d %s", target, w.Code, readError.FindString(reply))
			}
		})
		t.Logf("%d replies", replies)
		for _, own := range []string{
			"alices-report", "alice&#39;s own quotation", "alice&#39;s own message", "of-both", "1 other user", "2 × queue max",
			"It is number 2 of 2 in line", "Another user&#39;s application (", "killed by user (another user)", `"other_applications": 1`,
		} {
			if !strings.Contains(everything.String(), own) {
				t.Errorf("alice never sees %q", own)
			}
		}
	})
}

// Without this test, a marker that no page shows to anyone would prove nothing.
func TestAnAdministratorFindsEachMarker(t *testing.T) {
	yarntest.SkipIfShort(t)
	onPlanted(t, func(t *testing.T, p planted) {
		missing := slices.Clone(markers)
		for _, target := range p.startingPoints() {
			p.get("alice", target)
			reply := p.get("carol", target).Body.String()
			missing = slices.DeleteFunc(missing, func(marker string) bool { return strings.Contains(reply, marker) })
		}
		if len(missing) > 0 {
			t.Errorf("no route shows %v", missing)
		}
	})
}

// A right guess at another user's text must get the same reply as a wrong guess.
func TestNoFilterConfirmsAGuess(t *testing.T) {
	yarntest.SkipIfShort(t)
	guesses := []string{
		"user=" + otherUser, "name=zqjobtag", "job=zqjobtag", "type=zqtype", "tag=zqtagkey%3Dzqtagvalue", "by=tag:zqtagkey",
		"queue=zqtypedqueue", "message=zqmessage", "message=zqkiller", "remedy=zqremedy", "remedy=" + holding, "declared=zqdeclared",
		"job=zqdeclared", "application=" + holding, "application=" + restarting, "user=" + otherUser + "&format=csv", "user=" + otherUser + "&name=zqjobtag",
	}
	for _, text := range []string{
		otherUser, holding, failed, markedCluster, "zqholdingname", "zqfailedname", "zqjobtag", "zqdiagnostics", "zqkiller",
		"zqtypedqueue", "zqdeclared", "zqpattern", "zqunmarked", "zqothercause", "zqevent",
	} {
		guesses = append(guesses, "q="+text)
	}
	wrong := strings.NewReplacer(markerStart, "zx", markedCluster, "7770778")

	onPlanted(t, func(t *testing.T, p planted) {
		confirms := func(user, target string) bool {
			return wrong.Replace(wholeReply(p.get(user, target))) != wrong.Replace(wholeReply(p.get(user, wrong.Replace(target))))
		}
		probe := func(guess string, targets []string) {
			if !slices.ContainsFunc(targets, func(target string) bool { return confirms("carol", target) }) {
				t.Errorf("%s finds nothing for an administrator either", guess)
			}
			for _, target := range targets {
				if confirms("alice", target) {
					t.Errorf("%s confirms a guess", target)
				}
			}
		}
		withNames := func(route string) bool { return routeParameter.MatchString(route) }
		for _, guess := range guesses {
			var targets []string
			for _, route := range slices.DeleteFunc(p.privateRoutes(), withNames) {
				targets = append(targets, route+"?"+guess)
			}
			probe(guess, targets)
		}
		var targets []string
		for _, route := range p.privateRoutes() {
			for _, name := range []string{holding, ahead, failed, otherUser, "zqtypedqueue"} {
				if withNames(route) {
					targets = append(targets, routeParameter.ReplaceAllString(route, name))
				}
			}
		}
		probe("a name in a path", targets)
	})
}

func TestTheOpenRoutesGiveAUserWhatTheyGiveAStranger(t *testing.T) {
	onPlanted(t, func(t *testing.T, p planted) {
		// These are the labels of metrics. Any other marker is free text.
		labels := []string{otherUser, "zqbeanuser", "zqtype", holding, restarting, "zqdeclared", "zqlabelkey", "zqlabelvalue"}
		for _, route := range openRoutes {
			asUser, asStranger := p.get("alice", route), p.send(http.MethodGet, route, "")
			for _, marker := range markers {
				isShown := strings.Contains(asUser.Body.String(), marker)
				if isShown != strings.Contains(asStranger.Body.String(), marker) || isShown && !slices.Contains(labels, marker) {
					t.Errorf("%s shows %s", route, marker)
				}
			}
		}
	})
}
