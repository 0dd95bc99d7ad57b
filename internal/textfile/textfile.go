// Package textfile reads the files that people type.
package textfile

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// MaxBytes is the limit on one file.
const MaxBytes = 4 << 20

// Read reads a configuration file, and obeys its byte order mark.
func Read(path string) (string, error) {
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(transform.NewReader(file, unicode.BOMOverride(transform.Nop)), MaxBytes+1))
	if len(text) > MaxBytes {
		return "", fmt.Errorf("%s is larger than the limit of %d MiB for a configuration file", path, MaxBytes>>20)
	}
	return string(text), err
}
