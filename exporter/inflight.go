package exporter

import (
	"net/http"
	"slices"
	"sync"
	"time"
)

const (
	// The most requests that are answered at once: scrapes, and all else. Each holds its reply until the client has read it.
	maxScrapes, maxOthers = 128, 16
	// leastTurn is how long a reply has before it may be cut short for one that waits.
	leastTurn = time.Second
)

// inFlight bounds the requests that are being answered. Clients that do not read cannot keep the others out:
// when it is full, the oldest reply is cut short.
type inFlight struct {
	places chan struct{}
	mutex  sync.Mutex
	// replies has the oldest first.
	replies []*reply
}

type reply struct {
	began   time.Time
	control *http.ResponseController
}

func atMost(requests int) func(http.Handler) http.Handler {
	f := &inFlight{places: make(chan struct{}, requests)}
	return func(next http.Handler) http.Handler {
		return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			for {
				select {
				case f.places <- struct{}{}:
					defer f.begin(w)()
					next.ServeHTTP(w, r)
					return
				case <-time.After(leastTurn / 4):
					f.cutOldest()
				case <-r.Context().Done():
					return
				}
			}
		})
	}
}

func (f *inFlight) begin(w http.ResponseWriter) (end func()) {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	own := &reply{time.Now(), http.NewResponseController(w)}
	f.replies = append(f.replies, own)
	return func() {
		f.mutex.Lock()
		defer f.mutex.Unlock()
		f.replies = slices.DeleteFunc(f.replies, func(r *reply) bool { return r == own })
		<-f.places
	}
}

func (f *inFlight) cutOldest() {
	f.mutex.Lock()
	defer f.mutex.Unlock()
	if len(f.replies) > 0 && time.Since(f.replies[0].began) >= leastTurn {
		_ = f.replies[0].control.SetWriteDeadline(time.Now()) // Only a test's recorder has none.
		f.replies = f.replies[1:]
	}
}
