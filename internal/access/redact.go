package access

import (
	"io"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// shortestSecret keeps a header like "X-Version: 2" from garbling a message.
const shortestSecret = 4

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
			page = howeverEscaped(secret).ReplaceAllString(page, "...")
		}
	}
	reply.ContentLength, reply.Body = int64(len(page)), io.NopCloser(strings.NewReader(page))
	return reply, nil
}

// howeverEscaped matches a secret in which any sign is written as JSON, HTML or a URL would.
func howeverEscaped(secret string) *regexp.Regexp {
	var pattern strings.Builder
	for _, r := range secret {
		if unicode.IsLetter(r) && r < unicode.MaxASCII || unicode.IsDigit(r) {
			pattern.WriteRune(r)
		} else {
			pattern.WriteString(`(?:\\u[[:xdigit:]]{4}|(?:%[[:xdigit:]]{2})+|&#?\w+;|\\?` + regexp.QuoteMeta(string(r)) + `)`)
		}
	}
	return regexp.MustCompile(pattern.String())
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
	for name, values := range sent.Header {
		if slices.Contains([]string{"Accept", "Accept-Encoding", "User-Agent", "Cookie", "Authorization"}, name) {
			continue
		}
		for _, value := range values { // One from http_headers. It may be like "Token SECRET", and be repeated in part.
			if last := value[strings.LastIndexAny(value, " \t")+1:]; len(value) >= shortestSecret {
				found = append(found, value, last)
			}
		}
	}
	return found
}
