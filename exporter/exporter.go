// Package exporter serves a cluster's or a node's snapshots over HTTP. A request never reaches Hadoop.
package exporter

import (
	"cmp"
	"context"
	"html/template"
	"log/slog"
	"net/http"
	"path"
	"strings"
	"sync/atomic"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"

	"yarn_exporter/internal/snapshot"
)

// Options configures a Server. The zero value is usable.
type Options struct {
	// Recording names the recording that is being played, so that nobody takes it for a live cluster.
	Recording string
	// RoutePrefix is a path that every route is served under, for a proxy that does not strip it.
	RoutePrefix string
	// Cluster is the label yarn_cluster in discovery, "default" by default. NodePort is where the nodes' agents
	// listen, 19459 by default.
	Cluster  string
	NodePort int
	// Node is set if the snapshots are a node's.
	Node bool
	// Textfile, if set, is a file that is kept up to date with the metrics, less those of our own process.
	Textfile string
	Logger   *slog.Logger
}

// Server is the http.Handler of every route.
type Server struct {
	options   Options
	routes    http.Handler
	templates *template.Template
	own       *prometheus.Registry

	offered chan *snapshot.Snapshot
	served  atomic.Pointer[page]

	textfileFailed bool
}

// New returns a Server that knows nothing yet. Run must be called for it to take snapshots.
func New(options Options) *Server {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	options.Cluster, options.NodePort = cmp.Or(options.Cluster, "default"), cmp.Or(options.NodePort, 19459)
	s := &Server{options: options, templates: parseTemplates(), own: prometheus.NewRegistry(), offered: make(chan *snapshot.Snapshot, 1)}
	s.own.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), version.NewCollector("yarn_exporter"))
	if options.Recording != "" {
		s.own.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "yarn_exporter_replay_info", Help: "Present when this page comes from a recording and not from a live cluster. Always 1.",
			ConstLabels: prometheus.Labels{"recording": options.Recording},
		}, func() float64 { return 1 }))
	}

	routes := chi.NewRouter()
	routes.Use(middleware.GetHead, middleware.SetHeader("X-Content-Type-Options", "nosniff"))
	if options.Node {
		s.render(snapshot.EmptyNode())
	} else {
		s.render(snapshot.Empty())
		routes.Get("/sd/nodes", s.serveNodeTargets)
	}
	routes.Get("/", s.serveStatus)
	routes.Get("/metrics", s.serveMetrics)
	routes.Get("/api/v1/findings", s.serveFindings)
	routes.Get("/runbooks/{alert}", s.serveRunbook)
	routes.Get("/-/healthy", func(w http.ResponseWriter, _ *http.Request) { plain(w, http.StatusOK, "healthy") })
	routes.Get("/-/ready", s.serveReady)
	s.routes = under(options.RoutePrefix, routes)
	return s
}

// under serves a handler below a path. The pages' links are relative, so that is all a prefix takes.
func under(prefix string, handler http.Handler) http.Handler {
	if prefix = strings.TrimSuffix(path.Clean("/"+prefix), "/"); prefix == "" {
		return handler
	}
	inner := http.StripPrefix(prefix, handler)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/" || r.URL.Path == prefix {
			http.Redirect(w, r, prefix+"/", http.StatusFound)
		} else {
			inner.ServeHTTP(w, r)
		}
	})
}

// Publish offers a snapshot, in place of any that Run has not yet taken. It is for one goroutine, and never blocks.
func (s *Server) Publish(next *snapshot.Snapshot) {
	select {
	case <-s.offered:
	default:
	}
	s.offered <- next
}

// Run renders published snapshots until the context ends.
func (s *Server) Run(ctx context.Context) {
	for {
		select {
		case next := <-s.offered:
			if s.render(next); s.options.Textfile != "" {
				s.keepTextfile()
			}
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

func (s *Server) serveReady(w http.ResponseWriter, _ *http.Request) {
	if s.served.Load().Ready {
		plain(w, http.StatusOK, "ready")
	} else {
		plain(w, http.StatusServiceUnavailable, "not every source has been tried yet")
	}
}

func plain(w http.ResponseWriter, status int, text string) {
	w.Header().Set("Content-Type", "text/plain; charset=utf-8")
	w.WriteHeader(status)
	_, _ = w.Write([]byte(text + "\n"))
}
