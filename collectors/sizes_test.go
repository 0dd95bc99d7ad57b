package collectors

import (
	"fmt"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/yarn"
)

func TestOnlyASizeThatHasGrownIsNews(t *testing.T) {
	gib := func(memory, vcores float64) yarn.Resources {
		return yarn.Resources{Memory: memory * (1 << 30), VCores: vcores}
	}
	var log sizeLog
	for _, step := range []struct {
		containers          float64
		allocated, reserved yarn.Resources
		want                string
	}{
		{containers: 1, allocated: gib(2, 1), want: "AM 2 GiB, 1 vcore;"},
		{containers: 3, allocated: gib(10, 5), want: "4 GiB, 2 vcores;"},
		{containers: 2, allocated: gib(6, 3)},
		{containers: 2, allocated: gib(14, 4), reserved: gib(8, 1)},
		{containers: 2, allocated: gib(10, 2), want: "8 GiB, 1 vcore;"},
	} {
		app := yarn.Application{ID: "a", Containers: step.containers, Allocated: step.allocated, Reserved: step.reserved}
		app.Partitions = []yarn.Usage{{AMUsed: gib(2, 1)}}
		got := ""
		for _, seen := range log.take([]yarn.Application{app}, time.Now()) {
			got += fmt.Sprintf("%s%s;", map[bool]string{true: "AM "}[seen.IsAM], seen.Size)
		}
		if got != step.want {
			t.Errorf("%+v: got %q", step, got)
		}
	}
	if log.take(nil, time.Now()); len(log.byApplication) > 0 {
		t.Error("an application that has ended is kept")
	}
}
