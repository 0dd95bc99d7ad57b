package yarn_test

import (
	"fmt"
	"io"
	"net/http"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"yarn_exporter/e2e/lab"
	"yarn_exporter/internal/recording"
	"yarn_exporter/internal/yarn"
)

// recorded gives the last reply of a real Hadoop 3.4.1 with its list, at a gjson path, repeated.
func recorded(b *testing.B, uri, list string, times int) string {
	file, err := os.Open(lab.Path("e2e", "recordings", "3.4.1", "waiting-full.rec"))
	if err != nil {
		b.Fatal(err)
	}
	defer file.Close()
	player, err := recording.NewPlayer(file, yarn.DefaultMaxReplyBytes)
	if err != nil {
		b.Fatal(err)
	}
	player.Wake(player.Header.Started.Add(player.Length), false)
	request, _ := http.NewRequest(http.MethodGet, player.Header.URLs[0]+uri, nil)
	reply, err := player.RoundTrip(request)
	if err != nil {
		b.Fatal(err)
	}
	defer reply.Body.Close()
	body, _ := io.ReadAll(reply.Body)
	first, elements := gjson.GetBytes(body, list+".0").Raw, make([]string, times)
	for i := range elements {
		elements[i] = strings.NewReplacer(`"queueName":"`, fmt.Sprint(`"queueName":"`, i), `"id":"n`, fmt.Sprint(`"id":"n`, i)).Replace(first)
	}
	return yarn.Condensed(strings.Replace(string(body), first, strings.Join(elements, ","), 1))
}

// Decoding is two fifths of a full poll, whose CPU has little room under its target.
func BenchmarkSplitters(b *testing.B) {
	compare(b, "queues", yarn.SchedulerEndpoint(), "scheduler.schedulerInfo.queues.queue", 2000)
	compare(b, "nodes", yarn.NodesEndpoint(), "nodes.node", 10_000)
	compare(b, "applications", yarn.ApplicationsEndpoint(), "apps.app", 5000)
}

func compare[T any](b *testing.B, name string, endpoint yarn.Endpoint[T], list string, times int) {
	body := recorded(b, endpoint.Path, list, times)
	for _, splitter := range []string{"ours", "gjson"} {
		b.Run(name+"/"+splitter, func(b *testing.B) {
			for b.Loop() {
				var err error
				if splitter == "ours" {
					_, err = endpoint.Decode(body)
				} else {
					err = endpoint.DecodeWithoutOutline(body)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
