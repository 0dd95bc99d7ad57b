package main

import (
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
	return serveOne(ctx, c, exporter.Options{Recording: "demo", Logger: logger}, func(ctx context.Context, publish func(*snapshot.Snapshot)) error {
		for ctx.Err() == nil {
			if err := play(ctx, player, demo.Skip, clusterOptions(c.Cluster, logger), publish); err != nil {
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
	return serveOne(ctx, c, exporter.Options{Recording: name, Logger: logger}, func(ctx context.Context, publish func(*snapshot.Snapshot)) error {
		err := play(ctx, player, c.ReplaySkip, clusterOptions(c.Cluster, logger), publish)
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

// play shows a recording from some way in. What it fast-forwards through is not published.
func play(ctx context.Context, player *recording.Player, skip time.Duration, options collectors.Options, publish func(*snapshot.Snapshot)) error {
	began := time.Now()
	return player.Play(ctx, began.Add(-min(skip, player.Length)), options, func(s *snapshot.Snapshot, last bool) {
		if last || s.Taken.After(began.Add(-time.Second)) {
			publish(s)
		}
	})
}
