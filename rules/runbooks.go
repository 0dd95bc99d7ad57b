// Package rules holds the Prometheus rules, their runbooks and the Alertmanager configuration.
package rules

import "embed"

//go:embed runbooks/*.md
var runbooks embed.FS

// Runbook returns an alert's runbook as Markdown, and whether there is one.
func Runbook(alert string) ([]byte, bool) {
	markdown, err := runbooks.ReadFile("runbooks/" + alert + ".md")
	return markdown, err == nil
}
