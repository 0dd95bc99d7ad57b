package exporter

import (
	"bytes"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"yarn_exporter/internal/diagnose"
	"yarn_exporter/internal/yarn"
	"yarn_exporter/rules"
)

//go:embed templates/*.html
var templateFiles embed.FS

//go:embed templates/refresh.js
var refreshScript string

func parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"add":          func(a, b int) int { return a + b },
		"cgroupStates": diagnose.CgroupStates,
		"join":         strings.Join,
		"words":        func(name string) string { return strings.ReplaceAll(name, "_", " ") },
		"clock":        func(t time.Time) string { return t.UTC().Format("15:04:05 UTC") },
		"between":      func(from, to time.Time) time.Duration { return max(0, to.Sub(from).Round(time.Second)) },
		"seconds":      func(d time.Duration) time.Duration { return d.Round(min(d, time.Second)) },
		"milliseconds": func(d time.Duration) time.Duration { return d.Round(time.Millisecond) },
		"bytes": func(n float64) string {
			if !yarn.Known(n) {
				return "?"
			}
			return yarn.Bytes(n)
		},
		"on": func(page status, f diagnose.Finding) map[string]any {
			return map[string]any{"Page": page, "Finding": f}
		},
		"script": func() template.JS { return template.JS(refreshScript) }, //nolint:gosec // It is ours, and embedded.
	}).ParseFS(templateFiles, "templates/*.html"))
}

func (s *Server) serveHTML(w http.ResponseWriter, name string, data any) {
	var html bytes.Buffer
	if err := s.templates.ExecuteTemplate(&html, name, data); err != nil {
		s.options.Logger.Error("A page cannot be rendered", "page", name, "err", err)
		plain(w, http.StatusInternalServerError, "this page cannot be rendered: see the exporter's log")
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	scriptHash := sha256.Sum256([]byte(refreshScript))
	w.Header().Set("Cache-Control", "no-store")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'; form-action 'self'; "+
		"script-src 'sha256-"+base64.StdEncoding.EncodeToString(scriptHash[:])+"'")
	_, _ = w.Write(html.Bytes())
}

func (s *Server) serveRunbook(w http.ResponseWriter, r *http.Request) {
	alert := chi.URLParam(r, "alert")
	markdown, found := rules.Runbook(alert)
	var body bytes.Buffer
	if !found || goldmark.New(goldmark.WithExtensions(extension.Table)).Convert(markdown, &body) != nil {
		plain(w, http.StatusNotFound, "there is no runbook for an alert of that name")
		return
	}
	s.serveHTML(w, "runbook.html", struct {
		Alert string
		Body  template.HTML
	}{alert, template.HTML(body.String())}) //nolint:gosec // The runbooks are ours, and embedded.
}
