package lab

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
)

// SaveLines writes the results of a run to a file, each as a line of JSON.
func SaveLines[T any](path string, results []T) error {
	var lines bytes.Buffer
	for _, r := range results {
		if err := json.NewEncoder(&lines).Encode(r); err != nil {
			return err
		}
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}

// LoadLines reads a file that SaveLines has written.
func LoadLines[T any](path string) (results []T, err error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	for line := range bytes.Lines(text) {
		var r T
		if err := json.Unmarshal(line, &r); err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		results = append(results, r)
	}
	return results, nil
}
