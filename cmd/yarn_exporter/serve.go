package main

import (
	"context"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"github.com/prometheus/exporter-toolkit/web"

	"yarn_exporter/collectors"
	"yarn_exporter/exporter"
	"yarn_exporter/internal/config"
	"yarn_exporter/internal/snapshot"
)

const drainTimeout = 10 * time.Second

// feed publishes snapshots until it has no more, or the context ends.
type feed func(ctx context.Context, publish func(*snapshot.Snapshot)) error

func serveLive(ctx context.Context, c config.Config, logger *slog.Logger) error {
	cluster, err := collectors.New(clusterOptions(c, logger))
	if err != nil {
		return err
	}
	return serve(ctx, c, exporter.Options{Logger: logger}, func(ctx context.Context, publish func(*snapshot.Snapshot)) error {
		cluster.Run(ctx, publish)
		return nil
	})
}

// serve listens until the context ends, and then lets requests in flight finish.
func serve(parent context.Context, c config.Config, options exporter.Options, feed feed) error {
	ctx, fail := context.WithCancelCause(parent)
	options.RoutePrefix, options.Cluster, options.NodePort = c.RoutePrefix, c.Name, int(c.NodePort)
	handler := exporter.New(options)
	var workers sync.WaitGroup
	var start sync.Once
	work := func() {
		workers.Go(func() { handler.Run(ctx) })
		workers.Go(func() {
			if err := feed(ctx, handler.Publish); err != nil {
				fail(err)
			}
		})
	}
	server := &http.Server{
		Handler: handler, ReadHeaderTimeout: 10 * time.Second, WriteTimeout: time.Minute, IdleTimeout: 5 * time.Minute,
		// Hadoop is left alone until the port is ours.
		BaseContext: func(listener net.Listener) context.Context {
			if options.Recording != "" {
				fmt.Printf("Playing the recording %q, not a live cluster, at http://%s/\n", options.Recording, listener.Addr())
			}
			start.Do(work)
			return context.Background()
		},
	}
	if len(*c.Web.WebListenAddresses) == 0 {
		start.Do(work)
	} else {
		go func() { fail(explainListen(web.ListenAndServe(server, c.Web, options.Logger))) }()
	}

	<-ctx.Done()
	drain, cancel := context.WithTimeout(context.Background(), drainTimeout)
	defer cancel()
	if err := server.Shutdown(drain); err != nil {
		options.Logger.Warn("Some requests were cut short", "err", err)
	}
	start.Do(func() {})
	workers.Wait()
	if parent.Err() != nil {
		options.Logger.Info("Stopped")
		return nil
	}
	return context.Cause(ctx)
}

func explainListen(err error) error {
	return fmt.Errorf("cannot serve: %w; check --web.listen-address and --web.config.file", err)
}
