package access

import (
	"io"
	"net/http"
	"strings"
)

// redacting takes the request's credentials out of a refusal that repeats them, before it is quoted or recorded.
type redacting struct{ next http.RoundTripper }

func (t redacting) RoundTrip(r *http.Request) (*http.Response, error) {
	reply, err := t.next.RoundTrip(r)
	if err != nil || reply.StatusCode == http.StatusOK {
		return reply, err
	}
	page := discard(reply)
	for _, secret := range secrets(reply.Request) {
		if secret != "" {
			page = strings.NewReplacer(secret, "...", strings.ReplaceAll(secret, "/", `\/`), "...").Replace(page)
		}
	}
	reply.ContentLength, reply.Body = int64(len(page)), io.NopCloser(strings.NewReader(page))
	return reply, nil
}

func secrets(sent *http.Request) []string {
	_, token, _ := strings.Cut(sent.Header.Get("Authorization"), " ")
	_, password, _ := sent.BasicAuth()
	found := []string{token, password}
	for _, cookie := range sent.Cookies() {
		if len(cookie.Value) > 8 { // A short one is a load balancer's, and could match anything.
			found = append(found, cookie.Value)
		}
	}
	return found
}
