package config

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/alecthomas/kingpin/v2"

	"example.com/yarn_exporter.git/internal/snapshot"
)

// usageTemplate lays out the help. The commands, arguments and flags all come from kingpin's model of the command line.
// Unlike kingpin's default layout, this layout puts the commands, or one command's own flags, before the long list of general flags.
// It also gives each collector one line.
const usageTemplate = `{{define "arguments"}}
{{- range .Args}} {{if .Required}}<{{.Name}}>{{else}}[<{{.Name}}>]{{end}}{{end}}
{{- end}}

{{- with .Context.SelectedCommand -}}
usage: yarn_exporter {{.Name}} [<flags>]{{template "arguments" .}}

{{.Help | Wrap 0}}
{{- if .Args}}
Arguments:
{{.Args | ArgsToTwoColumns | FormatTwoColumns}}
{{- end}}
{{- if .Flags}}
Flags of {{.Name}}:
{{.Flags | FlagsToTwoColumns | FormatTwoColumns}}
{{- end}}
{{- else -}}
usage: yarn_exporter [<command>] [<flags>]

{{.App.Help}}

Commands:
{{range .App.FlattenedCommands}}  {{.Name}}{{template "arguments" .}}{{if .Default}} (the default){{end}}
{{.Help | Wrap 4}}
{{- end}}
Examples:
  yarn_exporter demo
  yarn_exporter --yarn.url=http://rm1:8088 --yarn.url=http://rm2:8088
  yarn_exporter --hadoop.conf-dir=/etc/hadoop/conf --config.check
  yarn_exporter diagnose --app=application_1700000000000_0042
  yarn_exporter check capacity-scheduler.xml --yarn.url=http://rm1:8088
  yarn_exporter help diagnose
{{end}}
General flags:
{{.App.Flags | withoutCollectorFlags | FlagsToTwoColumns | FormatTwoColumns}}
Collectors: --collector.NAME turns a collector on, --no-collector.NAME turns it off, and --limit.NAME=N sets its limit.
{{collectorTable}}`

func configureHelp(app *kingpin.Application, output io.Writer) {
	app.HelpFlag.Short('h')
	app.UsageWriter(output)
	app.UsageTemplate(usageTemplate)
	app.UsageFuncs(map[string]any{"withoutCollectorFlags": withoutCollectorFlags, "collectorTable": collectorTable})
}

// withoutCollectorFlags leaves out the flags that collectorTable describes.
func withoutCollectorFlags(flags []*kingpin.FlagModel) []*kingpin.FlagModel {
	return slices.DeleteFunc(slices.Clone(flags), func(flag *kingpin.FlagModel) bool {
		return strings.HasPrefix(flag.Name, "collector.") || strings.HasPrefix(flag.Name, "limit.")
	})
}

// collectorTable returns one line of help for each collector.
func collectorTable() string {
	var table strings.Builder
	for _, collector := range snapshot.Collectors() {
		fmt.Fprintf(&table, "  --collector.%-16s %s", collector.Name, collector.Help)
		if collector.OptIn {
			table.WriteString("; off by default")
		}
		if collector.Limit > 0 {
			fmt.Fprintf(&table, " (--limit.%s=%d)", collector.Name, collector.Limit)
		}
		table.WriteString("\n")
	}
	return table.String()
}
