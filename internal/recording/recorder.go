package recording

import (
	"bytes"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"sync"
	"time"

	"yarn_exporter/internal/yarn"
)

// maxUnreadBytes is the most that is kept of a body which the client did not read to its end, such as an error page.
const maxUnreadBytes = 64 << 10

// Recorder is an http.RoundTripper that saves every exchange.
type Recorder struct {
	next    http.RoundTripper
	started time.Time

	mutex   sync.Mutex
	out     *gzip.Writer
	written map[string][sha256.Size]byte
	err     error
}

// NewRecorder begins a recording. It fills in the header's format, version and time.
func NewRecorder(out io.Writer, header Header, next http.RoundTripper) (*Recorder, error) {
	r := &Recorder{next: next, started: time.Now(), out: gzip.NewWriter(out), written: map[string][sha256.Size]byte{}}
	header.Format, header.Version, header.Started = formatName, formatVersion, r.started.UTC()
	return r, r.write(header, nil)
}

// RoundTrip passes a request on. The exchange is saved when the reply's body is closed.
func (r *Recorder) RoundTrip(request *http.Request) (*http.Response, error) {
	e := entry{AtMs: time.Since(r.started).Milliseconds(), URL: request.URL.String()}
	reply, err := r.next.RoundTrip(request)
	if err != nil {
		r.save(request.Context(), e, err)
		return nil, err
	}
	e.Status = reply.StatusCode
	reply.Body = &tee{ReadCloser: reply.Body, done: func(body []byte, err error) {
		switch {
		case err == nil && (e.Status == http.StatusOK || len(body) > maxUnreadBytes):
			err = &yarn.Error{Cause: yarn.BadReply, Message: "the reply was larger than the limit, and was not recorded"}
		case errors.Is(err, io.EOF):
			err = nil
		}
		e.body = body
		r.save(request.Context(), e, err)
	}}
	return reply, nil
}

// tee keeps what is read. It hands that over on Close, with the error that ended the reading, if any did.
type tee struct {
	io.ReadCloser
	kept bytes.Buffer
	err  error
	done func([]byte, error)
}

func (t *tee) Read(p []byte) (int, error) {
	n, err := t.ReadCloser.Read(p)
	t.kept.Write(p[:n])
	t.err = err
	return n, err
}

func (t *tee) Close() error {
	t.done(t.kept.Bytes(), t.err)
	return t.ReadCloser.Close()
}

func (r *Recorder) save(ctx context.Context, e entry, err error) {
	if err != nil {
		if errors.Is(ctx.Err(), context.Canceled) {
			return // The recording is ending; Hadoop did not fail.
		}
		failure := yarn.Explain(err)
		e = entry{AtMs: e.AtMs, URL: e.URL, Cause: failure.Cause, Error: failure.Message}
	}
	sum := sha256.Sum256(e.body)

	r.mutex.Lock()
	defer r.mutex.Unlock()
	if len(e.body) > 0 {
		if e.Same = r.written[e.URL] == sum; e.Same {
			e.body = nil
		}
		r.written[e.URL], e.Bytes = sum, int64(len(e.body))
	}
	if r.err == nil {
		r.err = r.write(e, e.body)
	}
}

func (r *Recorder) write(line any, body []byte) error {
	encoder := json.NewEncoder(r.out)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(line); err != nil {
		return err
	}
	if len(body) > 0 {
		if _, err := r.out.Write(append(body, '\n')); err != nil {
			return err
		}
	}
	return r.out.Flush()
}

// Err returns the first error in writing.
func (r *Recorder) Err() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	return r.err
}

// Close ends the recording. It does not close the writer.
func (r *Recorder) Close() error {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	if r.err != nil {
		return r.err
	}
	return r.out.Close()
}
