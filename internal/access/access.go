// Package access gets requests into a secured Hadoop: TLS, proxies, passwords, tokens and Kerberos.
package access

import (
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/prometheus/common/config"

	"yarn_exporter/internal/yarn"
)

// Settings is how to be let in. The zero value uses the system's CAs and proxies, and the user's ticket cache.
type Settings struct {
	// User is sent as ?user.name=.
	User     string
	HTTP     config.HTTPClientConfig
	Kerberos Kerberos
}

// NewTransport checks the files that the settings name, and contacts nothing. The transport reads them again as
// they change, and follows no redirect.
func NewTransport(s Settings, options ...config.HTTPClientOption) (http.RoundTripper, error) {
	if s.HTTP.ProxyURL.URL == nil {
		s.HTTP.ProxyFromEnvironment = true
	}
	next, err := config.NewRoundTripperFromConfig(s.HTTP, "yarn", append(options, config.WithIdleConnTimeout(90*time.Second))...)
	if err != nil {
		return nil, fmt.Errorf("%w; check --yarn.ca-file and the HTTP client's settings", err)
	}
	if s.Kerberos.Keytab != "" {
		if _, err := s.Kerberos.newClient(); err != nil {
			return nil, err
		}
	}
	return inflating{s.User, newNegotiator(next, s.Kerberos.ticketFor)}, nil
}

// inflating names the user and asks for gzip, which prometheus/common's transport does not.
type inflating struct {
	user string
	next http.RoundTripper
}

func (t inflating) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Accept-Encoding", "gzip")
	if t.user != "" {
		r.URL.RawQuery = strings.TrimPrefix(r.URL.RawQuery+"&user.name="+url.QueryEscape(t.user), "&")
	}
	reply, err := t.next.RoundTrip(r)
	switch {
	case err != nil && strings.HasPrefix(err.Error(), "unable to "): // prometheus/common cannot read a secret's file.
		return nil, &yarn.Error{Cause: yarn.Local, Message: err.Error()}
	case err != nil || reply.Header.Get("Content-Encoding") != "gzip" || reply.ContentLength == 0:
		return reply, err
	}
	inflated, err := gzip.NewReader(reply.Body)
	if err != nil {
		return nil, cmp.Or(err, reply.Body.Close())
	}
	reply.ContentLength, reply.Body = -1, struct {
		io.Reader
		io.Closer
	}{inflated, reply.Body}
	return reply, nil
}
