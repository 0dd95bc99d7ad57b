package usage

import (
	"reflect"
	"strconv"
	"testing"
)

func TestBatchesJoinToWhatWasSplit(t *testing.T) {
	whole := Saved{Counters: Counters{IsCounting: true, Waited: []savedSeries[float64]{{Value: 7}}}}
	for i := range 2*entriesPerBatch + 1 {
		name := strconv.Itoa(i)
		whole.Accounts = append(whole.Accounts, &account{ID: name})
		whole.Counters.Queues = append(whole.Counters.Queues, savedSeries[Use]{Key: Key{Queue: name}})
		whole.Counters.Users = append(whole.Counters.Users, savedSeries[Use]{Key: Key{And: name}})
		whole.Counters.Delays = append(whole.Counters.Delays, savedSeries[Delays]{Key: Key{Queue: name}})
	}
	joined, batches := whole.Split()
	for _, batch := range batches {
		joined.Add(batch)
	}
	if len(batches) != 12 || !reflect.DeepEqual(joined, whole) {
		t.Errorf("%d batches join to %+v", len(batches), joined)
	}
}
