package exporter

import (
	"bytes"
	"embed"
	"html/template"
	"net/http"
	"time"

	"github.com/go-chi/chi/v5"
	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/rules"
)

//go:embed templates
var templateFiles embed.FS

func parseTemplates() *template.Template {
	return template.Must(template.New("").Funcs(template.FuncMap{
		"milliseconds": func(d time.Duration) time.Duration { return d.Round(time.Millisecond) },
	}).ParseFS(templateFiles, "templates/*"))
}

func (s *Server) serveHTML(w http.ResponseWriter, name string, data any) {
	var html bytes.Buffer
	if err := s.templates.ExecuteTemplate(&html, name, data); err != nil {
		s.options.Logger.Error("A page cannot be rendered", "page", name, "err", err)
		plain(w, http.StatusInternalServerError, "this page cannot be rendered: see the exporter's log")
		return
	}
	w.Header().Set("Content-Type", "text/html; charset=utf-8")
	w.Header().Set("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; img-src data:")
	_, _ = w.Write(html.Bytes())
}

func (s *Server) serveStatus(w http.ResponseWriter, _ *http.Request) {
	s.serveHTML(w, "status.html", struct {
		*snapshot.Snapshot
		Recording string
	}{s.served.Load().Snapshot, s.options.Recording})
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
