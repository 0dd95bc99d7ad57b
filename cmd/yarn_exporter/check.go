package main

import (
	"fmt"
	"log/slog"

	"github.com/prometheus/exporter-toolkit/web"

	"yarn_exporter/internal/access"
	"yarn_exporter/internal/config"
)

// check opens every file that a start would, and sends nothing.
func check(c config.Config, logger *slog.Logger) error {
	if _, err := (fleet{}).planned(c, logger); err != nil {
		return err
	}
	if c.Command == config.Node || c.Command == config.Sweep {
		if _, err := access.NewTransport(c.Access); err != nil {
			return err
		}
	}
	if err := web.Validate(*c.Web.WebConfigFile); err != nil {
		return fmt.Errorf("--web.config.file: %w", err)
	}
	fmt.Print(c.Describe())
	return nil
}
