// Command yarn_exporter is a Prometheus exporter for Apache Hadoop YARN.
package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"runtime/debug"
	"syscall"

	"github.com/prometheus/common/promslog"
	"github.com/prometheus/common/version"

	"yarn_exporter/collectors"
	"yarn_exporter/internal/access"
	"yarn_exporter/internal/config"
)

// exitFailure leaves 1 and 2 free to report on a cluster.
const exitFailure = 3

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	context.AfterFunc(ctx, stop) // A second signal ends the process at once.
	err := run(ctx, os.Args[1:])
	if verdict, ok := errors.AsType[exitCode](err); ok {
		os.Exit(int(verdict))
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "yarn_exporter:", err)
		os.Exit(exitFailure)
	}
}

func run(ctx context.Context, args []string) error {
	if build, known := debug.ReadBuildInfo(); known && version.Version == "" {
		version.Version = build.Main.Version
	}
	read := func() (config.Config, error) { return config.Parse(args, os.Stdout) }
	c, err := read()
	if err != nil {
		return err
	}
	logger := promslog.New(&c.Log)
	switch {
	case c.Check:
		return check(c, logger)
	case c.Command == config.Record:
		return record(ctx, c, logger)
	case c.Command == config.Diagnose:
		return diagnoseCluster(ctx, c, logger)
	case c.Command == config.Demo:
		return serveDemo(ctx, c, logger)
	case c.Command == config.Node:
		return serveNode(ctx, c, logger)
	case c.Command == config.Sweep:
		return sweep(ctx, c)
	case c.Replay != "":
		return serveReplay(ctx, c, logger)
	}
	return serveLive(ctx, c, read, logger)
}

// liveCluster gives the options a way into the cluster.
func liveCluster(c config.Cluster, options collectors.Options) (_ *collectors.Cluster, err error) {
	if options.Transport, err = access.NewTransport(c.Access); err != nil {
		return nil, fmt.Errorf("cluster %s: %w", cmp.Or(c.Name, "default"), err)
	}
	return collectors.New(options)
}

func clusterOptions(c config.Cluster, logger *slog.Logger) collectors.Options {
	return collectors.Options{
		URLs:           c.URLs,
		PollInterval:   c.PollInterval,
		JMXCachePeriod: c.JMXCachePeriod,
		NoActivities:   !c.Activities,
		MaxReplyBytes:  c.MaxReplyBytes,
		Collectors:     c.Collectors,
		Limits:         c.Limits,
		Logger:         logger,
	}
}
