package textfile

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRead(t *testing.T) {
	for name, c := range map[string]struct{ saved, want, refusal string }{
		"UTF-8":        {saved: "aé", want: "aé"},
		"with a BOM":   {saved: "\xef\xbb\xbfaé", want: "aé"},
		"UTF-16LE":     {saved: "\xff\xfea\x00\xe9\x00", want: "aé"},
		"UTF-16BE":     {saved: "\xfe\xff\x00a\x00\xe9", want: "aé"},
		"at the limit": {saved: strings.Repeat("a", MaxBytes), want: strings.Repeat("a", MaxBytes)},
		"past it":      {saved: strings.Repeat("a", MaxBytes+1), refusal: "limit of 4 MiB"},
	} {
		path := filepath.Join(t.TempDir(), "file")
		if err := os.WriteFile(path, []byte(c.saved), 0o600); err != nil {
			t.Fatal(err)
		}
		got, err := Read(path)
		if got != c.want || (err != nil) != (c.refusal != "") || err != nil && !strings.Contains(err.Error(), c.refusal) {
			t.Errorf("%s: got %.20q, %v", name, got, err)
		}
	}
}
