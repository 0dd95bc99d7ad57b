package main

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"

	"github.com/prometheus/exporter-toolkit/web"

	"yarn_exporter/internal/access"
	"yarn_exporter/internal/config"
	"yarn_exporter/internal/incident"
)

// check opens every file that a start would, and sends nothing.
func check(c config.Config, logger *slog.Logger) error {
	for _, cluster := range c.Clusters {
		if _, err := newMember(cluster, incident.New(cluster.Name, nil), logger); err != nil {
			return err
		}
	}
	if c.Command == config.Node || c.Command == config.Sweep {
		if _, err := access.NewTransport(c.Access); err != nil {
			return err
		}
	}
	if c.Replay != "" {
		_, closeFile, err := openRecording(c, logger)
		if err != nil {
			return err
		}
		closeFile()
	}
	if _, err := os.Stat(filepath.Dir(c.RecordFile)); err != nil {
		return fmt.Errorf("the recording's directory: %w", err)
	}
	if err := checkTextfile(c.Agent.Textfile); err != nil {
		return err
	}
	if err := web.Validate(*c.Web.WebConfigFile); err != nil {
		return fmt.Errorf("--web.config.file: %w", err)
	}
	fmt.Print(c.Describe())
	return nil
}
