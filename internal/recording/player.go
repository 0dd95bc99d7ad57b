package recording

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"
	"time"

	"yarn_exporter/internal/yarn"
)

const (
	// slack lets a request meet its own recorded reply, which was sent a few milliseconds off the beat.
	slack = 500 * time.Millisecond
	// lead is how early a URL's first reply is available. A replay has no latency, so its follow-ups come sooner.
	lead = 10 * time.Second
	// readAhead covers the longest request, since entries are in the order in which they ended.
	readAhead = 45 * time.Second
)

// Player is both the http.RoundTripper and the clock of a replay. It answers each request with the newest reply
// for that URL at the virtual time, and keeps no more of the file in memory than that takes.
//
// Virtual time never passes the wall clock, and skips while it is behind. So the choice of the start decides the
// speed: now plays in real time, a minute ago fast-forwards through a minute, and long ago plays all at once.
type Player struct {
	Header Header
	// Length is the time of the last reply.
	Length time.Duration
	// Cut is set when the recording was interrupted.
	Cut bool

	mutex      sync.Mutex
	file       io.ReadSeeker
	maxBytes   int64
	reader     *reader
	readUpTo   time.Duration
	replies    map[string][]entry
	start, now time.Time
}

// NewPlayer checks a whole recording, and sets the start to when it was made.
func NewPlayer(file io.ReadSeeker, maxReplyBytes int64) (*Player, error) {
	r, header, err := newReader(file, maxReplyBytes)
	if err != nil {
		return nil, err
	}
	p := &Player{Header: header, file: file, maxBytes: maxReplyBytes}
	for entries := 0; ; entries++ {
		e, err := r.next()
		p.Cut = errors.Is(err, io.ErrUnexpectedEOF)
		switch {
		case err == nil:
			p.Length = max(p.Length, e.at())
		case !p.Cut && !errors.Is(err, io.EOF):
			return nil, fmt.Errorf("the recording is unreadable after %d replies: %w", entries, err)
		case entries == 0:
			return nil, errors.New("the recording holds no reply: record for longer")
		default:
			return p, p.rewind(header.Started)
		}
	}
}

// rewind goes back to the beginning, and makes that the given moment.
func (p *Player) rewind(start time.Time) (err error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if _, err := p.file.Seek(0, io.SeekStart); err != nil {
		return err
	}
	p.start, p.now, p.readUpTo, p.replies = start, start, 0, map[string][]entry{}
	p.reader, _, err = newReader(p.file, p.maxBytes)
	return err
}

// Now is the virtual time.
func (p *Player) Now() time.Time {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	return p.now
}

// Wake moves the virtual time on, unless requests are in flight.
func (p *Player) Wake(at time.Time, busy bool) <-chan time.Time {
	if busy {
		return nil
	}
	p.mutex.Lock()
	defer p.mutex.Unlock()
	p.now = at
	return time.After(time.Until(at))
}

// RoundTrip answers from the recording. A URL that was not recorded is an error of its own kind, never a 404.
func (p *Player) RoundTrip(request *http.Request) (*http.Response, error) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	url, now := request.URL.String(), p.now.Sub(p.start)
	for p.reader != nil && p.readUpTo <= now+readAhead {
		e, err := p.reader.next()
		if err != nil { // NewPlayer has seen that this is the end.
			p.reader = nil
			break
		}
		p.readUpTo, p.replies[e.URL] = e.at(), append(dropOld(p.replies[e.URL], now), e)
	}
	replies := dropOld(p.replies[url], now)
	if len(replies) == 0 || replies[0].at() > now+lead {
		return nil, &yarn.Error{Cause: yarn.Unrecorded, Message: "the recording holds no reply to this request"}
	}
	e := replies[0]
	if e.Status == 0 {
		return nil, &yarn.Error{Cause: e.Cause, Message: e.Error}
	}
	return &http.Response{StatusCode: e.Status, ContentLength: int64(len(e.body)), Body: io.NopCloser(bytes.NewReader(e.body)), Request: request}, nil
}

// dropOld leaves the newest reply at a time, and those after it.
func dropOld(replies []entry, now time.Duration) []entry {
	for len(replies) > 1 && replies[1].at() <= now+slack {
		replies = replies[1:]
	}
	return replies
}
