package boards

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/grafana/grafana-foundation-sdk/go/cog"
	"github.com/grafana/grafana-foundation-sdk/go/cog/variants"
	"github.com/grafana/grafana-foundation-sdk/go/common"
	"github.com/grafana/grafana-foundation-sdk/go/dashboard"
	"github.com/grafana/grafana-foundation-sdk/go/prometheus"
	"github.com/grafana/grafana-foundation-sdk/go/stat"
	"github.com/grafana/grafana-foundation-sdk/go/table"
	"github.com/grafana/grafana-foundation-sdk/go/timeseries"
)

const (
	gridWidth = 24
	// schemaVersion is that of Grafana 12.1, which Compose runs.
	schemaVersion = 41
)

func dataSource() common.DataSourceRef {
	return common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}
}

// JSON gives the dashboard as Grafana imports it.
func (b Board) JSON() ([]byte, error) {
	board := dashboard.NewDashboardBuilder("YARN / " + b.title) //nolint:staticcheck // Only the newest Grafana reads its successor.
	board.Uid("yarn-" + b.Name).Description(b.about).Tags([]string{"yarn"})
	if board.Time(cmp.Or(b.from, "now-1h"), "now").Tooltip(dashboard.DashboardCursorSyncCrosshair); b.from == "" {
		board.Refresh("30s") // A long range costs too much for that.
	}
	board.Link(dashboard.NewDashboardLinkBuilder("YARN").Type(dashboard.DashboardLinkTypeDashboards).
		Tags([]string{"yarn"}).IncludeVars(true).KeepTime(true))
	board.Annotation(dashboard.NewAnnotationQueryBuilder().Name("Alerts").Datasource(dataSource()).Enable(true).IconColor("red").
		Expr(firingAlerts()).Step("30s").TitleFormat("{{alertname}}").TagKeys("severity,node,queue,application"))
	board.Variables(b.pickers())
	id := uint32(0)
	for _, r := range b.rows {
		id++
		board.WithRow(dashboard.NewRowBuilder(r.title).Id(id))
		for _, l := range r.lines {
			for _, p := range l {
				id++
				board.WithPanel(p.build(id, gridWidth/uint32(len(l))))
			}
		}
	}
	built, buildErr := board.Build()
	// The SDK fills these in as if they were wanted. They would hide the links and the switch in a menu.
	built.Links[0].Placement, built.Annotations.List[0].Placement = nil, nil
	built.SchemaVersion = schemaVersion
	text, err := json.MarshalIndent(built, "", "  ")
	return append(text, '\n'), errors.Join(buildErr, err)
}

func (b Board) pickers() []cog.Builder[dashboard.VariableModel] {
	values := func(name, label, metric string) *dashboard.QueryVariableBuilder {
		query := fmt.Sprintf("label_values(%s, %s)", metric, label)
		return dashboard.NewQueryVariableBuilder(name).Datasource(dataSource()).
			Query(dashboard.StringOrMap{String: &query}).Definition(query).
			Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Sort(dashboard.VariableSortAlphabeticalAsc)
	}
	chosen := func(text, value string) dashboard.VariableOption {
		return dashboard.VariableOption{
			Text: dashboard.StringOrArrayOfString{String: &text}, Value: dashboard.StringOrArrayOfString{String: &value},
		}
	}
	pickers := []cog.Builder[dashboard.VariableModel]{
		dashboard.NewDatasourceVariableBuilder("datasource").Label("data source").Type("prometheus"),
		values("cluster", "yarn_cluster", "yarn_up"),
	}
	for _, v := range b.variables {
		pickers = append(pickers, values(v.label, v.label, ofCluster(v.metric)).
			Multi(true).IncludeAll(true).AllValue(".*").Current(chosen("All", "$__all")))
	}
	for _, input := range b.inputs {
		pickers = append(pickers, dashboard.NewTextBoxVariableBuilder(input.name).Label(input.label).
			DefaultValue(dashboard.StringOrMap{String: &input.example}).Current(chosen(input.example, input.example)))
	}
	if slices.ContainsFunc(b.Queries("", ""), func(q string) bool { return strings.Contains(q, "topk(") }) {
		pickers = append(pickers, dashboard.NewCustomVariableBuilder("top").
			Values(dashboard.StringOrMap{String: new("5,10,20,50")}).Current(chosen("10", "10")))
	}
	return pickers
}

// builder is what the SDK's builders of panels have in common.
type builder[B any] interface {
	Id(uint32) B
	Span(uint32) B
	Title(string) B
	Description(string) B
	Unit(string) B
	Datasource(common.DataSourceRef) B
	Targets([]cog.Builder[variants.Dataquery]) B
}

func begin[B builder[B]](b B, p panel, id, width uint32) B {
	var targets []cog.Builder[variants.Dataquery]
	for i, q := range p.queries {
		target := prometheus.NewDataqueryBuilder().RefId(string(rune('A' + i))).Datasource(dataSource()).Expr(q.promQL)
		switch p.kind {
		case graph:
			target.Range().LegendFormat(q.legend)
		case number:
			target.Instant() // The last value of a range could be an hour old.
		case list:
			target.Instant().Format(prometheus.PromQueryFormatTable)
		}
		targets = append(targets, target)
	}
	return b.Id(id).Span(width).Title(p.title).Description(p.about).Unit(p.unit).Datasource(dataSource()).Targets(targets)
}

func (p panel) build(id, width uint32) cog.Builder[dashboard.Panel] {
	switch p.kind {
	case number:
		b := begin(stat.NewPanelBuilder(), p, id, width).Height(4).NoValue(p.empty).
			GraphMode(common.BigValueGraphModeNone).ColorMode(common.BigValueColorModeNone).
			ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor("gray")).
			Orientation(common.VizOrientationAuto).ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"last"}))
		if len(p.states) == 0 {
			return b
		}
		names := map[string]dashboard.ValueMappingResult{}
		for value, s := range p.states {
			names[strconv.Itoa(value)] = dashboard.ValueMappingResult{Text: &s.text, Color: &s.colour}
		}
		return b.ColorMode(common.BigValueColorModeBackground).
			Mappings([]dashboard.ValueMapping{{ValueMap: &dashboard.ValueMap{Type: dashboard.MappingTypeValueToText, Options: names}}})
	case list:
		hidden := map[string]bool{"Time": true, "Value": p.unit == noValue}
		return begin(table.NewPanelBuilder(), p, id, width).Height(7).NoValue(p.empty).Unit("string").
			OverrideByName("Value", []dashboard.DynamicConfigValue{{Id: "unit", Value: p.unit}}).
			SortBy([]cog.Builder[common.TableSortByFieldState]{common.NewTableSortByFieldStateBuilder().DisplayName("Value").Desc(true)}).
			WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: map[string]any{"excludeByName": hidden}})
	}
	return begin(timeseries.NewPanelBuilder(), p, id, width).Height(8).AxisSoftMin(0).FillOpacity(8).
		Legend(common.NewVizLegendOptionsBuilder().ShowLegend(true).
			DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)).
		Tooltip(common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending))
}
