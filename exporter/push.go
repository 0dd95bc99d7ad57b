package exporter

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/http/httptrace"
	"net/url"
	"regexp"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/VictoriaMetrics/metrics"
	"github.com/prometheus/client_golang/prometheus"
)

// PushOptions configures Server.Push.
type PushOptions struct {
	// URL takes Prometheus's text format by POST.
	URL      *url.URL
	Interval time.Duration
	// Labels go on every sample, beside yarn_cluster.
	Labels map[string]string
	// Headers gives lines like "Authorization: Bearer ...". It is called for each push, so that they can be rotated.
	Headers func() ([]string, error)
}

// Push sends every cluster's page at each interval, until the context ends. It may be called once.
// A push that fails is counted and dropped: the next one has newer values. It is sent through http.DefaultTransport.
func (s *Server) Push(ctx context.Context, options PushOptions) {
	pushes := prometheus.NewCounterVec(prometheus.CounterOpts{
		Name: "yarn_exporter_pushes_total", Help: "Pages sent to --push.url.",
	}, []string{"result"})
	successes, failures := pushes.WithLabelValues("success"), pushes.WithLabelValues("failure")
	s.own.MustRegister(pushes)
	ticker := time.NewTicker(options.Interval)
	defer ticker.Stop()
	for failing := false; ; {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
		errs := s.pushAll(ctx, options)
		if ctx.Err() != nil {
			return
		}
		var failure error
		for _, err := range errs {
			if err == nil {
				successes.Inc()
			} else {
				failures.Inc()
				failure = err
			}
		}
		switch {
		case failure != nil && !failing:
			s.options.Logger.Warn("Pushes fail; check --push.url and the other --push flags", "host", options.URL.Host, "err", failure)
		case failure == nil && failing:
			s.options.Logger.Info("Pushes work again")
		}
		failing = failure != nil
	}
}

// pushAll sends what a scrape of each target in /sd/clusters would get and, with several clusters, of /metrics too.
func (s *Server) pushAll(ctx context.Context, options PushOptions) []error {
	ctx, cancel := context.WithTimeout(ctx, max(options.Interval, 10*time.Second))
	defer cancel()
	var targets [][]*View
	all := *s.views.Load()
	for i := range all {
		targets = append(targets, all[i:i+1])
	}
	if len(all) > 1 {
		targets = append(targets, all)
	}
	errs := make([]error, len(targets))
	var sending sync.WaitGroup
	for i, views := range targets {
		labels := map[string]string{}
		if len(views) == 1 {
			labels[clusterLabel] = views[0].options.Cluster
		}
		maps.Copy(labels, options.Labels)
		sending.Go(func() {
			errs[i] = push(ctx, options, labels, func(w io.Writer) { s.writePage(w, views, labels["node"] != "") })
		})
	}
	sending.Wait()
	return errs
}

// ownNode matches the one sample of an agent that has the label which a push adds to all.
var ownNode = regexp.MustCompile(`(?m)^(yarn_node_failing_containers)\{node=".*"\}`)

func (s *Server) writePage(w io.Writer, views []*View, addsNode bool) {
	head, tail := s.metrics(views)
	if addsNode {
		tail = ownNode.ReplaceAll(tail, []byte("$1"))
	}
	head.writeText(w, tail)
}

// quoted matches the URL and the reply in the library's errors. Either may hold a token.
var quoted = regexp.MustCompile(`(; response body:| from| to| Post)? "(\\.|[^"\\])*"`)

func push(ctx context.Context, options PushOptions, labels map[string]string, write func(io.Writer)) error {
	var headers, pairs []string
	if options.Headers != nil {
		var err error
		if headers, err = options.Headers(); err != nil {
			return err
		}
	}
	escape := strings.NewReplacer(`\`, `\\`, `"`, `\"`, "\n", `\n`)
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		pairs = append(pairs, fmt.Sprintf(`%s="%s"`, name, escape.Replace(labels[name])))
	}

	// The library's client would follow a redirect, and take the headers along.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	var answered atomic.Bool
	ctx = httptrace.WithClientTrace(ctx, &httptrace.ClientTrace{
		GotFirstResponseByte: func() { answered.Store(true) },
		GetConn: func(string) {
			if answered.Load() {
				cancel(errors.New("the server redirects, and redirects are not followed"))
			}
		},
	})
	err := metrics.PushMetricsExt(ctx, options.URL.String(), write, &metrics.PushOptions{
		Method: http.MethodPost, Headers: headers, ExtraLabels: strings.Join(pairs, ","),
	})
	if err == nil || ctx.Err() != nil {
		return context.Cause(ctx)
	}
	return errors.New(quoted.ReplaceAllString(err.Error(), ""))
}
