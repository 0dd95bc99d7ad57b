//go:build e2e

package e2e

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"yarn_exporter/collectors"
	"yarn_exporter/e2e/lab"
	"yarn_exporter/exporter"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// inspector loads the page at a phone's width, unfolds a wait, lets the page refresh itself, and writes what it sees.
const inspector = `<iframe src="/ops/yarn/" width="360" height="800"></iframe><pre></pre><script>
const frame = document.querySelector("iframe");
frame.onload = () => {
  const page = frame.contentDocument, first = page.querySelector("main");
  page.querySelectorAll("details").forEach(d => d.open = true);
  setTimeout(async () => {
    const links = [...new Set([...page.links].map(a => a.href).filter(href => href.startsWith(location.origin)))];
    const replies = await Promise.all(links.map(href => fetch(href)));
    document.querySelector("pre").textContent = "RESULT " + [
      "overflow=" + (page.documentElement.scrollWidth > page.documentElement.clientWidth),
      "injected=" + page.querySelectorAll("img").length,
      "shownAsText=" + page.body.innerText.includes("<img src=x onerror=alert(1)>"),
      "refreshed=" + (page.querySelector("main") !== first && page.getElementById("stale").hidden),
      "folded=" + page.querySelectorAll("details:not([open])").length,
      "rows=" + page.querySelectorAll("#queues tr").length,
      "links=" + (links.length > 3 && replies.every(r => r.ok)),
      "outside=" + frame.contentWindow.performance.getEntriesByType("resource").filter(r => !r.name.startsWith(location.origin)).length,
      "background=" + getComputedStyle(page.body).backgroundColor.replaceAll(" ", ""),
    ].join(" ");
  }, 6000);
};
</script>`

func chromium(t *testing.T, args ...string) string {
	t.Helper()
	args = append(args, "--headless", "--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking",
		"--disable-component-update", "--disable-sync", "--user-data-dir="+t.TempDir())
	if os.Geteuid() == 0 {
		args = append(args, "--no-sandbox")
	}
	output, err := exec.CommandContext(t.Context(), "chromium", args...).Output()
	if err != nil {
		t.Fatalf("chromium: %v: run this through make e2e", err)
	}
	return string(output)
}

// withManyQueues adds queues with long names.
func withManyQueues(s snapshot.Snapshot) *snapshot.Snapshot {
	bulk, scheduler := *s.Bulk, *s.Bulk.Scheduler
	scheduler.Queues = slices.Clone(scheduler.Queues)
	for i := range 2000 {
		queue := scheduler.Queues[1]
		queue.Path, queue.Users = fmt.Sprintf("root.a_department_with_a_long_name.team_%d", i), []yarn.User{}
		scheduler.Queues = append(scheduler.Queues, queue)
	}
	s.Bulk, bulk.Scheduler = &bulk, &scheduler
	return &s
}

func TestLiveTheStatusPageInABrowser(t *testing.T) {
	t.Parallel()
	r := replay(t, must(lab.Scenarios("waiting-limits"))[0], "3.4.1", collectors.Options{})
	view := exporter.NewView(exporter.ViewOptions{})
	handler := exporter.New(exporter.Options{RoutePrefix: "/ops/yarn"}, view)
	go view.Run(t.Context())
	view.Publish(withManyQueues(*r.snapshots[len(r.snapshots)-1]))
	routes := http.NewServeMux()
	routes.Handle("/", handler)
	routes.HandleFunc("/inspector", func(w http.ResponseWriter, _ *http.Request) { _, _ = io.WriteString(w, "<!doctype html>"+inspector) })
	server := httptest.NewServer(routes)
	defer server.Close()
	eventually(t, minute, "the page is ready", func() bool { return get(server.URL+"/ops/yarn/-/ready") != "" })

	const want = "overflow=false injected=0 shownAsText=true refreshed=true folded=0 rows=51 links=true outside=0 background="
	for scheme, background := range map[string]string{"1": "rgb(255,255,255)", "0": "rgb(20,23,28)"} {
		page := chromium(t, "--dump-dom", "--virtual-time-budget=9000", "--blink-settings=preferredColorScheme="+scheme, server.URL+"/inspector")
		if got := regexp.MustCompile(`<pre>RESULT (.*)</pre>`).FindStringSubmatch(page); got == nil || got[1] != want+background {
			t.Errorf("got  %v\nwant %s", got, want+background)
		}
	}
	if page := get(server.URL + "/ops/yarn/?q=TEAM_1999"); !strings.Contains(page, "team_1999<") || strings.Contains(page, "team_1998") {
		t.Error("the filter does not find the one queue")
	}
}
