// Package yarn turns Hadoop's HTTP interfaces into typed values. It alone knows JSON and the quirks of each release.
//
// Every number is a float64 in a base unit, and NaN where Hadoop gave none: see Known.
package yarn

import (
	"context"
	"io"
	"net/http"
	"runtime"
	"strings"
	"sync"
	"time"
)

// DefaultMaxReplyBytes is the default limit on one reply, after inflation.
const DefaultMaxReplyBytes = 512 << 20

// maxRefusalBytes is how much of an error page is read.
const maxRefusalBytes = 16 << 10

// bulkReplyBytes takes some milliseconds to decode.
const bulkReplyBytes = 1 << 20

// largeReplyBytes is far more than any but the bulk replies of the largest clusters.
const largeReplyBytes = 32 << 20

// Client sends GET requests. It follows no redirect.
type Client struct {
	transport     http.RoundTripper
	maxReplyBytes int64
	// large lets one reply at a time grow past largeReplyBytes, so that memory does not hold the limit many times over.
	large chan struct{}
	// decoding lets bulk replies take one core at a time, and leave the others to scrapes.
	decoding *sync.Mutex
	// sizes has the last size of each bulk reply by path, so that the next is read into place.
	sizes *sync.Map
}

// NewClient returns a Client that refuses replies past a size.
func NewClient(transport http.RoundTripper, maxReplyBytes int64) Client {
	return Client{transport, maxReplyBytes, make(chan struct{}, 1), &sync.Mutex{}, &sync.Map{}}
}

// NewTransport returns the transport for a live cluster. It asks for gzip and inflates the reply.
func NewTransport() *http.Transport {
	// One idle connection for each source that can be in flight, so that a poll opens none.
	return &http.Transport{Proxy: http.ProxyFromEnvironment, MaxIdleConnsPerHost: 16, IdleConnTimeout: 90 * time.Second}
}

// Endpoint is one question that a daemon answers with a T.
type Endpoint[T any] struct {
	Path   string
	decode func(reply object) (T, error)
}

// Fetch asks the daemon at an address. Its errors are *Error.
func (e Endpoint[T]) Fetch(ctx context.Context, client Client, from Address) (reply T, err error) {
	body, err := client.get(ctx, from, e.Path)
	if len(body) > bulkReplyBytes {
		client.decoding.Lock()
		defer client.decoding.Unlock()
	}
	if err == nil {
		reply, err = e.Decode(body)
	}
	if err == nil {
		return reply, nil
	}
	explained := *Explain(err)
	if explained.Cause == NotFound && !strings.HasPrefix(e.Path, "/ws/") {
		explained.Message = "HTTP 404 Not Found: /jmx is not served at this address; a gateway needs a route for it"
	}
	if from.nodeManager {
		explained.Message = strings.ReplaceAll(explained.Message, "ResourceManager", "NodeManager")
	}
	return reply, &explained
}

// ActiveOnly tells whether a standby of every release redirects the request.
func (e Endpoint[T]) ActiveOnly() bool {
	return strings.HasPrefix(e.Path, rest) && e.Path != InfoEndpoint().Path
}

// Decode reads the body of a reply.
func (e Endpoint[T]) Decode(body string) (T, error) {
	reply, err := parse(body)
	if err != nil {
		var none T
		return none, err
	}
	return e.decode(reply)
}

func (c Client) get(ctx context.Context, from Address, path string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, from.url(path), nil)
	if err != nil {
		return "", err
	}
	request.Header.Set("Accept", "application/json")
	request.Header.Set("User-Agent", "yarn_exporter")
	if from.user != nil {
		password, _ := from.user.Password()
		request.SetBasicAuth(from.user.Username(), password)
	}
	reply, err := c.transport.RoundTrip(request)
	if err != nil {
		return "", err
	}
	defer reply.Body.Close()

	if reply.StatusCode != http.StatusOK {
		page, _ := io.ReadAll(io.LimitReader(reply.Body, maxRefusalBytes)) // The status says enough without it.
		return "", refusal(reply.StatusCode, string(page))
	}
	if reply.ContentLength > c.maxReplyBytes {
		return "", c.tooLarge()
	}
	last, _ := c.sizes.LoadAndDelete(path)
	expected, _ := last.(int)
	body, err := c.read(ctx, reply.Body, min(expected+expected/16, largeReplyBytes))
	if len(body) > bulkReplyBytes {
		c.sizes.Store(path, len(body))
	}
	return body, err
}

// read keeps what is past the expected size in pieces, since a buffer that doubles would take thrice the limit.
func (c Client) read(ctx context.Context, body io.Reader, expected int) (string, error) {
	limited := &io.LimitedReader{R: body, N: c.maxReplyBytes + 1}
	var start strings.Builder
	start.Grow(expected)
	pieces := []string{""}
	kept := 0
	defer func() {
		if kept > largeReplyBytes {
			<-c.large
		}
	}()
	err := condense(limited, func(piece []byte) error {
		if kept <= largeReplyBytes && kept+len(piece) > largeReplyBytes {
			select {
			case c.large <- struct{}{}:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		runtime.Gosched() // Else a scrape queues behind each reply that is being inflated, for 10 ms a time.
		if kept += len(piece); kept <= expected {
			start.Write(piece)
		} else {
			pieces = append(pieces, string(piece))
		}
		return nil
	})
	switch {
	case err != nil:
		return "", err
	case limited.N == 0:
		return "", c.tooLarge()
	}
	pieces[0] = start.String()
	return strings.Join(pieces, ""), nil
}

func (c Client) tooLarge() error {
	return failure(BadReply, "the reply is larger than the limit of %d bytes: raise --yarn.max-reply-size", c.maxReplyBytes)
}
