// Package exporter serves clusters' or a node's snapshots over HTTP, and pushes them. A request never reaches Hadoop.
package exporter

import (
	"cmp"
	"html/template"
	"log/slog"
	"net/http"
	"net/http/pprof"
	"path"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-chi/chi/v5"
	"github.com/go-chi/chi/v5/middleware"
	"github.com/prometheus/client_golang/prometheus"
	"github.com/prometheus/client_golang/prometheus/collectors"
	"github.com/prometheus/client_golang/prometheus/collectors/version"
)

// Options configures a Server. The zero value is usable.
type Options struct {
	// Recording names the recording that is being played, so that nobody takes it for a live cluster.
	Recording string
	// RoutePrefix is a path that every route is served under, for a proxy that does not strip it.
	RoutePrefix string
	// Profiling serves Go's profiles at /debug/pprof/.
	Profiling bool
	// Collectors add to the process's own metrics.
	Collectors []prometheus.Collector
	Logger     *slog.Logger
}

// Server is the http.Handler of every route.
type Server struct {
	options   Options
	routes    http.Handler
	templates *template.Template
	own       *prometheus.Registry
	deflaters sync.Pool
	// blank is the page that the process's own metrics stand on, where they stand alone.
	blank func() *page
	views atomic.Pointer[[]*View]
}

// New returns a Server that shows these views.
func New(options Options, views ...*View) *Server {
	options.Logger = cmp.Or(options.Logger, slog.New(slog.DiscardHandler))
	s := &Server{options: options, templates: parseTemplates(), own: prometheus.NewRegistry(), blank: sync.OnceValue(blankPage)}
	s.Show(views...)
	s.own.MustRegister(collectors.NewGoCollector(), collectors.NewProcessCollector(collectors.ProcessCollectorOpts{}), version.NewCollector("yarn_exporter"))
	s.own.MustRegister(options.Collectors...)
	if options.Recording != "" {
		s.own.MustRegister(prometheus.NewGaugeFunc(prometheus.GaugeOpts{
			Name: "yarn_exporter_replay_info", Help: "Present when this page comes from a recording and not from a live cluster. Always 1.",
			ConstLabels: prometheus.Labels{"recording": options.Recording},
		}, func() float64 { return 1 }))
	}

	routes := chi.NewRouter()
	routes.Use(middleware.GetHead, middleware.SetHeader("X-Content-Type-Options", "nosniff"))
	routes.Get("/", s.picking(s.serveStatus))
	routes.Get("/metrics", s.picking(s.serveMetrics))
	routes.Get("/api/v1/findings", s.picking(s.serveFindings))
	routes.Get("/sd/nodes", s.picking(s.serveNodeTargets))
	routes.Get("/sd/clusters", s.picking(s.serveClusterTargets))
	routes.Get("/runbooks/{alert}", s.serveRunbook)
	routes.Get("/-/healthy", func(w http.ResponseWriter, _ *http.Request) { plain(w, http.StatusOK, "healthy") })
	routes.Get("/-/ready", s.picking(serveReady))
	if options.Profiling {
		// Not the command line, which may hold a password.
		routes.Get("/debug/pprof/*", pprof.Index)
		routes.Get("/debug/pprof/profile", pprof.Profile)
		routes.Get("/debug/pprof/trace", pprof.Trace)
	}
	s.routes = under(s.prefix(), routes)
	return s
}

// Show replaces the views.
func (s *Server) Show(views ...*View) { s.views.Store(new(slices.Clone(views))) }

func (s *Server) ServeHTTP(w http.ResponseWriter, r *http.Request) { s.routes.ServeHTTP(w, r) }

func (s *Server) several() bool { return len(*s.views.Load()) > 1 }

// picking gives a handler the view that ?cluster= names, or else all of them.
func (s *Server) picking(serve func(http.ResponseWriter, *http.Request, []*View)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		views := *s.views.Load()
		if query := r.URL.Query(); query.Has("cluster") {
			i := slices.IndexFunc(views, func(v *View) bool { return v.options.Cluster == query.Get("cluster") })
			if i < 0 {
				plain(w, http.StatusNotFound, "no cluster of that name is configured; /sd/clusters lists them")
				return
			}
			views = views[i : i+1]
		}
		serve(w, r, views)
	}
}

func (s *Server) prefix() string {
	return strings.TrimSuffix(path.Clean("/"+s.options.RoutePrefix), "/")
}

// under serves a handler below a path. The pages' links are relative, so that is all a prefix takes.
func under(prefix string, handler http.Handler) http.Handler {
	if prefix == "" {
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

func allReady(views []*View) bool {
	return !slices.ContainsFunc(views, func(v *View) bool { return !v.served.Load().Ready })
}

func serveReady(w http.ResponseWriter, _ *http.Request, views []*View) {
	if allReady(views) {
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
