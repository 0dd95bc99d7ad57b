package yarn

import (
	"regexp"
	"slices"
	"strings"
)

// maxUserTextBytes bounds what is read of users' text. Hadoop allows diagnostics 64 kB, and a NodeManager less.
const maxUserTextBytes = 12 << 10

// userText reads a field that users or their programs write. It holds no secret that mask knows.
func (o object) userText(key string) string { return mask(shorten(fullText(o.raw(key)))) }

// shortUserText is for a field that is kept.
func (o object) shortUserText(key string) string { return cut(o.userText(key), maxTextBytes) }

func cut(s string, bytes int) string {
	return strings.Clone(strings.ToValidUTF8(s[:min(len(s), bytes)], "\uFFFD"))
}

// shorten keeps the beginning, which has the cause, and the end, which has the last error. It keeps no part of a word
// or, at the end, of a line: a secret is known by what comes before it.
func shorten(s string) string {
	if len(s) <= maxUserTextBytes {
		return s
	}
	head := s[:maxUserTextBytes*2/3]
	_, tail, _ := strings.Cut(s[len(s)-maxUserTextBytes/4:], "\n")
	return head[:max(0, strings.LastIndexAny(head, " \t\n"))] + "\n...\n" + tail
}

const (
	secretName = `(?:pass(?:word|wd|phrase)|(?:\b|_)(?:pass|auth|sig|sas)|(?:store|key|db)pass|(?-i:Pass\b)|` +
		`pwd|secret|token|credentials?|delegation|signature|` +
		`(?:api|access|account|private|secret|session|encryption|shared|master)[_.-]?key)`
	// A name ends in one of those words, or goes on after a separator, as fs.azure.account.key.HOST does.
	secretKey   = secretName + `(?:[_.-][\w.-]*|key|s|\d+)?`
	secretValue = `(?:\\?"[^"]*"|'[^']*'|\{[^}]*\}|\S+)` //nolint:gosec // It is a pattern.
)

// secretForms each keep their first group, and hide the rest. A line is tried only if it has one of the hints.
var secretForms = []struct {
	hints []string
	form  *regexp.Regexp
}{
	{[]string{"authorization", "cookie"}, regexp.MustCompile(`(?i)(\b(?:authorization|cookie)["']?\s*:\s*)\S.*`)},
	{[]string{"bearer ", "basic "}, regexp.MustCompile(`(?i)(\b(?:bearer|basic) +)[\w.~+/=-]{12,}`)},
	{[]string{"@"}, regexp.MustCompile(`(?i)(://[^\s/:@]*:|jdbc:oracle:\w+:[^\s/@]+/)(?:\d*[^\d/\s]\S*|\d+)(@)`)},
	{secretHints, regexp.MustCompile(`(?i)('-[\w.-]*` + secretKey + `=)[^']+(')`)},
	{secretHints, regexp.MustCompile(`(?i)(` + secretKey + `</name>\s*<value>|<[\w.-]*` + secretKey + `>)[^<]+`)},
	{secretHints, regexp.MustCompile(`(?i)(` + secretKey + `\\?["']?\s*(?:=>|->|%3D|[=:])\s*)` + secretValue)},
	{secretHints, regexp.MustCompile(`(?i)((?:^|[\s'"[])--?[\w.-]*` + secretKey + `["']?,?\s+(?:--arg\s+)?)` + secretValue)},
	{secretHints, regexp.MustCompile(`(?i)(\([\w.-]*` + secretKey + `,\s*|` +
		`\b(?:spark|fs|hive|hadoop|ssl|flink)\.[\w.-]*(?:password|secret|\.key)[ \t]+)` + secretValue)},
	{[]string{"key="}, regexp.MustCompile(`(?i)([?&]key=)\S+`)},
	{[]string{"@"}, regexp.MustCompile(`(?i)(https?://)[^\s/:@]+(@)`)},
	{[]string{"sqlplus", "sqlldr"}, regexp.MustCompile(`(\s['"]?\w+/)[^\s@]+`)},
	{[]string{"password", "identified"}, regexp.MustCompile(`(?i)(\b(?:password|identified by)["']?,?\s*)(?:'[^']+'|"[^"]+")`)},
	{[]string{"beeline", "mysql", "sshpass"}, regexp.MustCompile(`([\s'"]-p(?:['"],)?\s*)` + secretValue)},
	{[]string{"curl"}, regexp.MustCompile(`(\s(?:-u|--user)\s*['"]?[^\s:]+:)\S+`)},
	{[]string{"eyj", "akia", "asia", "ghp_", "xox"}, regexp.MustCompile(`()\b(?:eyJ[\w.-]{20,}|A[KS]IA\w{16}|ghp_\w+|xox[a-z]-[\w-]+)`)},
}

var secretHints = []string{"pass", "pwd", "secret", "token", "credential", "auth", "delegation", "sig=", "signature", "sas", "key"}

// privateKey also takes lines of base64, since shorten may have cut a key's first line off.
var privateKey = regexp.MustCompile(`(?s)PRIVATE KEY-----.*?(?:-----END [A-Z ]*PRIVATE KEY-----|\z)|(?m:^[A-Za-z0-9+/]{64}$)`)

// mask hides passwords, tokens and keys. It would rather hide too much.
func mask(text string) string {
	if text == "" {
		return text
	}
	if strings.Contains(text, "PRIVATE KEY-----") {
		text = privateKey.ReplaceAllString(text, "***")
	}
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		lower := strings.ToLower(line)
		for _, secret := range secretForms {
			if containsAny(lower, secret.hints...) {
				lines[i] = secret.form.ReplaceAllString(lines[i], "${1}***${2}")
			}
		}
	}
	return strings.Join(lines, "\n")
}

func containsAny(text string, parts ...string) bool {
	return slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(text, part) })
}
