package rest_test

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"example.com/yarn_exporter.git/internal/recording"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

// lastReply gives a reply of a real Hadoop 3.4.1, or nothing if it was never asked for.
// It needs no replay, because Go would compile each package of a replay a second time for this test.
func lastReply(tb testing.TB, scenario, uri string) (body []byte) {
	file, err := os.Open("../../../e2e/recordings/3.4.1/" + scenario + ".rec")
	if err != nil {
		tb.Fatal(err)
	}
	defer file.Close()
	reader, header, err := recording.NewReader(file, rest.DefaultMaxReplyBytes)
	if err != nil {
		tb.Fatal(err)
	}
	for {
		entry, err := reader.Next()
		if errors.Is(err, io.EOF) {
			return body
		}
		if err != nil {
			tb.Fatal(err)
		}
		// The lists of ended applications differ in their ranges of time.
		isEnded := strings.Contains(uri, "finishedTimeBegin") && strings.Contains(entry.URL, "finishedTimeBegin")
		if entry.URL == header.URLs[0]+uri || isEnded && len(entry.Body) > len(body) {
			body = entry.Body
		}
	}
}

// A text that shared the memory of its record would turn into a piece of the next one.
func TestNoResultSharesMemoryWithARecord(t *testing.T) {
	for uri, texts := range map[string]func(string) (own, shared []string, err error){
		rest.NodesEndpoint().Path:          rest.NodesEndpoint().Texts,
		rest.SchedulerEndpoint().Path:      rest.SchedulerEndpoint().Texts,
		rest.ApplicationsEndpoint().Path:   rest.ApplicationsEndpoint().Texts,
		rest.EndedEndpoint(0).Path:         rest.EndedEndpoint(0).Texts,
		rest.QueueBeansEndpoint().Path:     rest.QueueBeansEndpoint().Texts,
		rest.PartitionBeansEndpoint().Path: rest.PartitionBeansEndpoint().Texts,
	} {
		count := 0
		for _, scenario := range []string{"cluster-capacity", "cluster-fair-gpus", "cluster-gpus", "waiting-limits", "real-memory", "real-no-java"} {
			if body := lastReply(t, scenario, uri); body != nil {
				own, shared, err := texts(string(body))
				if count += len(own); err != nil || shared != nil {
					t.Errorf("%s in %s: %v, %.20q", uri, scenario, err, shared)
				}
			}
		}
		if count == 0 {
			t.Errorf("no recording has any text for %s", uri)
		}
	}
}

// recorded gives a reply with its list, at a gjson path, repeated.
func recorded(b *testing.B, uri, list string, times int) string {
	body := lastReply(b, "waiting-full", uri)
	first, elements := gjson.GetBytes(body, list+".0").Raw, make([]string, times)
	for i := range elements {
		elements[i] = strings.NewReplacer(`"queueName":"`, fmt.Sprint(`"queueName":"`, i), `"id":"n`, fmt.Sprint(`"id":"n`, i)).Replace(first)
	}
	return rest.Condensed(strings.Replace(string(body), first, strings.Join(elements, ","), 1))
}

// BenchmarkSplitters shows why jsonscan has a splitter of its own. Decoding is the largest part of a full poll.
func BenchmarkSplitters(b *testing.B) {
	compare(b, "queues", rest.SchedulerEndpoint(), "scheduler.schedulerInfo.queues.queue", 2000)
	compare(b, "nodes", rest.NodesEndpoint(), "nodes.node", 10_000)
	compare(b, "applications", rest.ApplicationsEndpoint(), "apps.app", 5000)
}

func compare[T any](b *testing.B, name string, endpoint rest.Endpoint[T], list string, times int) {
	body := recorded(b, endpoint.Path, list, times)
	for _, splitter := range []string{"ours", "gjson"} {
		b.Run(name+"/"+splitter, func(b *testing.B) {
			b.SetBytes(int64(len(body)))
			for b.Loop() {
				var err error
				if splitter == "ours" {
					_, err = endpoint.Decode(body)
				} else {
					err = endpoint.DecodeWithoutSplitter(body)
				}
				if err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
