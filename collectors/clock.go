package collectors

import "time"

// Clock is a Cluster's time.
type Clock interface {
	Now() time.Time
	// Wake returns a channel that delivers once it is at least at. While busy, requests are in flight,
	// and a clock that can skip ahead should wait for them.
	Wake(at time.Time, busy bool) <-chan time.Time
}

type wallClock struct{}

func (wallClock) Now() time.Time { return time.Now() }

func (wallClock) Wake(at time.Time, _ bool) <-chan time.Time { return time.After(time.Until(at)) }
