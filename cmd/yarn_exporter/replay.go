package main

import (
	"context"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
	"time"

	"yarn_exporter/collectors"
	"yarn_exporter/exporter"
	"yarn_exporter/internal/config"
	"yarn_exporter/internal/demo"
	"yarn_exporter/internal/incident"
	"yarn_exporter/internal/recording"
	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/state"
)

// demoPast is how long before its start the demo has played once already, so that it begins with a history.
const demoPast = 25 * time.Minute

func serveDemo(ctx context.Context, c config.Config, logger *slog.Logger) error {
	player, err := recording.NewPlayer(demo.Open(), c.MaxReplyBytes)
	if err != nil {
		return err
	}
	history := incident.New("demo", nil)
	history.RecordWith(func() string { return keepCopy(history, demo.Open()) })
	options := exporter.Options{Recording: "demo", Logger: logger}
	return serveOne(ctx, c, options, history, func(ctx context.Context, publish func(*snapshot.Snapshot)) error {
		began := time.Now().Add(-demoPast)
		err := player.Play(ctx, began, clusterOptions(c.Cluster, nil), func(s *snapshot.Snapshot, _ bool) { history.Observe(s) })
		for ended := began.Add(player.Length); err == nil && ctx.Err() == nil; ended = time.Now() {
			history.Restart(ended)
			err = play(ctx, player, demo.Skip, clusterOptions(c.Cluster, logger), history, publish)
		}
		return err
	})
}

// keepCopy makes the recording that is played that of every incident. The history is in memory, so this does not block.
func keepCopy(history *incident.History, played io.Reader) string {
	const name = state.Recordings + "/played.rec"
	if !history.HasFile(name) {
		file, _ := history.Files().Append(name)
		_, _ = io.Copy(file, played)
	}
	return name
}

func serveReplay(ctx context.Context, c config.Config, logger *slog.Logger) error {
	player, closeFile, err := openRecording(c, logger)
	if err != nil {
		return err
	}
	defer closeFile()
	name := strings.ToValidUTF8(filepath.Base(c.Replay), "?")
	options, history := exporter.Options{Recording: name, Logger: logger}, incident.New(name, nil)
	return serveOne(ctx, c, options, history, func(ctx context.Context, publish func(*snapshot.Snapshot)) error {
		err := play(ctx, player, c.ReplaySkip, clusterOptions(c.Cluster, logger), history, publish)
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
	if c.ReplaySkip > player.Length {
		logger.Warn("--replay.skip passes the end of the recording; only its last state is shown", "length",
			player.Length.Round(time.Second))
	}
	if player.Cut {
		logger.Warn("The recording was interrupted; it plays up to the cut", "length", player.Length.Round(time.Second))
	}
	return player, func() { _ = file.Close() }, nil
}

// play shows a recording from some way in. What it fast-forwards through is remembered, and not published.
func play(
	ctx context.Context, player *recording.Player, skip time.Duration, options collectors.Options,
	history *incident.History, publish func(*snapshot.Snapshot),
) error {
	began := time.Now()
	return player.Play(ctx, began.Add(-min(skip, player.Length)), options, func(s *snapshot.Snapshot, last bool) {
		if last || s.Taken.After(began.Add(-time.Second)) {
			publish(s)
		} else {
			history.Observe(s)
		}
	})
}
