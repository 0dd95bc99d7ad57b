package main

import (
	"cmp"
	"context"
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"yarn_exporter/collectors"
	"yarn_exporter/exporter"
	"yarn_exporter/internal/config"
	"yarn_exporter/internal/demo"
	"yarn_exporter/internal/recording"
	"yarn_exporter/internal/snapshot"
)

func serveDemo(ctx context.Context, c config.Config, logger *slog.Logger) error {
	player, err := recording.NewPlayer(demo.Open(), c.MaxReplyBytes)
	if err != nil {
		return err
	}
	return serve(ctx, c, exporter.Options{Recording: "demo", Logger: logger}, func(ctx context.Context, publish func(*snapshot.Snapshot)) error {
		for ctx.Err() == nil {
			if err := play(ctx, player, time.Now().Add(-demo.Skip), clusterOptions(c, logger), publish); err != nil {
				return err
			}
		}
		return nil
	})
}

func serveReplay(ctx context.Context, c config.Config, logger *slog.Logger) error {
	player, closeFile, err := openRecording(c, logger)
	if err != nil {
		return err
	}
	defer closeFile()
	name := strings.ToValidUTF8(filepath.Base(c.Replay), "?")
	return serve(ctx, c, exporter.Options{Recording: name, Logger: logger}, func(ctx context.Context, publish func(*snapshot.Snapshot)) error {
		err := play(ctx, player, time.Now().Add(-min(c.ReplaySkip, player.Length)), clusterOptions(c, logger), publish)
		if err == nil && ctx.Err() == nil {
			logger.Info("The recording has ended; its last state stays on show")
		}
		return err
	})
}

func openRecording(c config.Config, logger *slog.Logger) (*recording.Player, func(), error) {
	file, err := os.Open(c.Replay)
	if err != nil {
		return nil, nil, fmt.Errorf("--replay: %w", err)
	}
	player, err := recording.NewPlayer(file, c.MaxReplyBytes)
	if err != nil {
		_ = file.Close()
		return nil, nil, fmt.Errorf("%s: %w", c.Replay, err)
	}
	if player.Cut {
		logger.Warn("The recording was interrupted; it plays up to the cut", "length", player.Length.Round(time.Second))
	}
	return player, func() { _ = file.Close() }, nil
}

// play runs the collectors on a recording, from the given start to its end. It publishes nothing while it
// fast-forwards, but for the last state.
func play(ctx context.Context, player *recording.Player, start time.Time, options collectors.Options, publish func(*snapshot.Snapshot)) error {
	if err := player.Rewind(start); err != nil {
		return err
	}
	options.URLs, options.Transport, options.Clock = player.Header.URLs, player, player
	options.PollInterval = cmp.Or(options.PollInterval, time.Duration(player.Header.PollIntervalMs)*time.Millisecond)
	options.JMXCachePeriod = cmp.Or(options.JMXCachePeriod, time.Duration(player.Header.JMXCachePeriodMs)*time.Millisecond)
	cluster, err := collectors.New(options)
	if err != nil {
		return fmt.Errorf("the recording's header: %w", err)
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	began := time.Now()
	cluster.Run(ctx, func(s *snapshot.Snapshot) {
		ended := player.Ended(s.Taken)
		if ended || s.Taken.After(began.Add(-time.Second)) {
			publish(s)
		}
		if ended {
			stop()
		}
	})
	return nil
}
