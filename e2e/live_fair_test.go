//go:build e2e

package e2e

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/e2e/lab"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

// TestLiveTheFairSnippetFitsEitherFile puts the printed text where its comments say, in a file with and without a queue named root.
func TestLiveTheFairSnippetFitsEitherFile(t *testing.T) {
	const others = `<queue name="kept"/>`
	snippet := func(queue, maximum string) string {
		change := finding.Change{File: finding.FairFile, Queue: queue, Property: "maxResources", Value: maximum + " mb,7 vcores"}
		return strings.Join(finding.XML([]finding.Change{change}), " ")
	}
	for _, release := range []string{"2.10.2", "3.4.1"} {
		t.Run(release, func(t *testing.T) {
			l := must(lab.Start(release))
			defer func() { _ = l.Stop() }()
			do(t, l, "allocations "+others)
			do(t, l, "start")
			do(t, l, "node 65536 64")
			for _, c := range []struct{ file, queue, maximum string }{
				{others + snippet("root.team.a", "3072"), "root.team.a", "3072"},
				{inRoot(others + snippet("root.team.a", "5120")), "root.team.a", "5120"},
				{inRoot(others + snippet("root", "7168")), "root", "7168"},
			} {
				do(t, l, "allocations "+c.file)
				do(t, l, "refresh")
				deadline := time.Now().Add(30 * time.Second)
				for fairMaximum(l, c.queue) != c.maximum {
					if time.Now().After(deadline) {
						t.Fatalf("the maximum of %s is %q after this file: %s", c.queue, fairMaximum(l, c.queue), c.file)
					}
					time.Sleep(time.Second)
				}
			}
		})
	}
}

// fairMaximum gives a queue's maximum in MB, or an empty text if there is no such queue.
func fairMaximum(l *lab.Lab, path string) string {
	scheduler := must(rest.SchedulerEndpoint().Fetch(context.Background(), rest.NewClient(rest.NewTransport(), rest.DefaultMaxReplyBytes),
		must(yarn.ParseAddress(l.URLs[0]))))
	i := slices.IndexFunc(scheduler.Queues, func(queue yarn.Queue) bool { return queue.Path == path })
	if i < 0 {
		return ""
	}
	return fmt.Sprint(scheduler.Queues[i].Shares[0].Max.Memory / (1 << 20))
}
