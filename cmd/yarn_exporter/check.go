package main

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"

	"example.com/yarn_exporter.git/internal/app"
	"example.com/yarn_exporter.git/internal/check"
	"example.com/yarn_exporter.git/internal/config"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/report"
	"example.com/yarn_exporter.git/internal/state"
	"example.com/yarn_exporter.git/internal/yarn"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

// runCheck runs the command "check". It checks every file, and returns the worst verdict as an exitCode.
func runCheck(ctx context.Context, c config.Config) (err error) {
	options := c.SchedulerCheck.Options
	options.ConfDir = c.ConfDir
	if c.State.Dir != "" {
		if options.Record, err = recordToCheck(c); err != nil {
			return err
		}
	}
	if len(c.Clusters) > 0 {
		if options.Live, err = readLive(ctx, c.Cluster); err != nil {
			return err
		}
	}
	worst := 0
	for i, path := range c.SchedulerCheck.Files {
		result, err := check.Run(ctx, path, options)
		if err != nil {
			printError(err)
			worst = exitFailure
			continue
		}
		if err := printResult(result, c.JSON, i == 0); err != nil {
			return err
		}
		worst = max(worst, result.ExitCode())
	}
	return cmp.Or(ctx.Err(), error(exitCode(worst)))
}

// recordToCheck returns the record of the cluster that --cluster.name names, or of the only cluster in the state directory.
func recordToCheck(c config.Config) (*record.Cluster, error) {
	parts, err := state.Read(c.State.Dir)
	if err != nil {
		return nil, err
	}
	stored := slices.Sorted(maps.Keys(parts))
	name := c.Name
	if name == "" && len(stored) == 1 {
		name = stored[0]
	}
	if parts[name] == nil {
		return nil, fmt.Errorf("give --cluster.name one of the clusters in %s: %s", c.State.Dir, strings.Join(stored, " "))
	}
	return parts[name].Record, nil
}

func readLive(ctx context.Context, c config.Cluster) (*check.Live, error) {
	transport, err := app.NewTransport(c)
	if err != nil {
		return nil, err
	}
	asker := check.Asker{Client: rest.NewClient(transport, c.MaxReplyBytes), ListTimeout: c.ListTimeout}
	defer asker.Client.CloseIdleConnections()
	for _, typed := range c.URLs {
		address, _ := yarn.ParseAddress(typed) // The configuration has checked it.
		asker.Addresses = append(asker.Addresses, address)
	}
	return asker.ReadLive(ctx)
}

func printResult(result check.Result, asJSON, isFirst bool) error {
	if asJSON {
		return report.WriteJSON(os.Stdout, result)
	}
	if !isFirst {
		fmt.Println()
	}
	_, err := os.Stdout.WriteString(report.Check(result))
	return err
}
