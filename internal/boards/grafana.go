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
	// gridWidth is the number of columns in Grafana's grid.
	gridWidth = 24
	// schemaVersion is the version of the dashboard format in Grafana 12.1, which docker-compose.yml runs.
	schemaVersion = 41
)

func dataSource() common.DataSourceRef {
	return common.DataSourceRef{Type: new("prometheus"), Uid: new("${datasource}")}
}

// JSON returns the dashboard as Grafana imports it.
func (b Board) JSON() ([]byte, error) {
	board := dashboard.NewDashboardBuilder("YARN / " + b.title) //nolint:staticcheck // Older Grafanas need this old format.
	board.Uid("yarn-" + b.Name).Description(b.about).Tags([]string{"yarn"})
	board.Time(cmp.Or(b.from, "now-1h"), "now").Tooltip(dashboard.DashboardCursorSyncCrosshair)
	if b.from == "" {
		board.Refresh("30s") // A dashboard with a long range is not refreshed, because its queries cost too much.
	}
	board.Link(dashboard.NewDashboardLinkBuilder("YARN").Type(dashboard.DashboardLinkTypeDashboards).
		Tags([]string{"yarn"}).IncludeVars(true).KeepTime(true))
	board.Annotation(dashboard.NewAnnotationQueryBuilder().Name("Alerts").Datasource(dataSource()).Enable(true).IconColor("red").
		Expr(firingAlerts()).Step("30s").TitleFormat("{{alertname}}").TagKeys("severity,node,queue,application"))
	board.Annotation(dashboard.NewAnnotationQueryBuilder().Name("Queue changes").Datasource(dataSource()).Enable(true).IconColor("blue").
		Expr(queueChanges()).Step("30s").TitleFormat("Queues changed").TextFormat("See the exporter's page /events.").UseValueForTime(true))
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
	// The SDK sets both placements by default. They would hide the links and the switches for annotations in a menu.
	built.Links[0].Placement = nil
	for i := range built.Annotations.List {
		built.Annotations.List[i].Placement = nil
	}
	built.SchemaVersion = schemaVersion
	text, err := json.MarshalIndent(built, "", "  ")
	return append(text, '\n'), errors.Join(buildErr, err)
}

// pickers returns the menus and the text boxes at the top of the dashboard.
func (b Board) pickers() []cog.Builder[dashboard.VariableModel] {
	labelValues := func(name, label, metric string) *dashboard.QueryVariableBuilder {
		query := fmt.Sprintf("label_values(%s, %s)", metric, label)
		return dashboard.NewQueryVariableBuilder(name).Datasource(dataSource()).
			Query(dashboard.StringOrMap{String: &query}).Definition(query).
			Refresh(dashboard.VariableRefreshOnTimeRangeChanged).Sort(dashboard.VariableSortAlphabeticalAsc)
	}
	option := func(text, value string) dashboard.VariableOption {
		return dashboard.VariableOption{
			Text: dashboard.StringOrArrayOfString{String: &text}, Value: dashboard.StringOrArrayOfString{String: &value},
		}
	}
	pickers := []cog.Builder[dashboard.VariableModel]{
		dashboard.NewDatasourceVariableBuilder("datasource").Label("data source").Type("prometheus"),
		labelValues("cluster", "yarn_cluster", "yarn_up"),
	}
	for _, v := range b.variables {
		pickers = append(pickers, labelValues(v.label, v.label, ofCluster(v.metric)).
			Multi(true).IncludeAll(true).AllValue(".*").Current(option("All", "$__all")))
	}
	for _, input := range b.inputs {
		pickers = append(pickers, dashboard.NewTextBoxVariableBuilder(input.name).Label(input.label).
			DefaultValue(dashboard.StringOrMap{String: &input.example}).Current(option(input.example, input.example)))
	}
	usesTop := slices.ContainsFunc(b.Queries("", ""), func(q string) bool { return strings.Contains(q, "topk(") })
	if usesTop {
		pickers = append(pickers, dashboard.NewCustomVariableBuilder("top").
			Values(dashboard.StringOrMap{String: new("5,10,20,50")}).Current(option("10", "10")))
	}
	return pickers
}

// panelBuilder has the methods that the SDK's builders of all kinds of panel share.
type panelBuilder[B any] interface {
	Id(uint32) B
	Span(uint32) B
	Title(string) B
	Description(string) B
	Unit(string) B
	Datasource(common.DataSourceRef) B
	Targets([]cog.Builder[variants.Dataquery]) B
}

// withCommonFields sets the fields that every kind of panel has, and the panel's queries.
func withCommonFields[B panelBuilder[B]](b B, p panel, id, width uint32) B {
	var targets []cog.Builder[variants.Dataquery]
	for i, q := range p.queries {
		target := prometheus.NewDataqueryBuilder().RefId(string(rune('A' + i))).Datasource(dataSource()).Expr(q.promQL)
		switch p.kind {
		case graph:
			target.Range().LegendFormat(q.legend)
		case number:
			target.Instant() // A range query could end with a value that is an hour old.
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
		return p.buildNumber(id, width)
	case list:
		return p.buildList(id, width)
	}
	return p.buildGraph(id, width)
}

func (p panel) buildNumber(id, width uint32) cog.Builder[dashboard.Panel] {
	b := withCommonFields(stat.NewPanelBuilder(), p, id, width)
	b.Height(4).NoValue(p.empty).Orientation(common.VizOrientationAuto)
	b.GraphMode(common.BigValueGraphModeNone).ColorMode(common.BigValueColorModeNone)
	b.ColorScheme(dashboard.NewFieldColorBuilder().Mode(dashboard.FieldColorModeIdFixed).FixedColor("gray"))
	b.ReduceOptions(common.NewReduceDataOptionsBuilder().Calcs([]string{"last"}))
	if len(p.states) == 0 {
		return b
	}
	names := map[string]dashboard.ValueMappingResult{}
	for value, s := range p.states {
		names[strconv.Itoa(value)] = dashboard.ValueMappingResult{Text: &s.text, Color: &s.colour}
	}
	b.ColorMode(common.BigValueColorModeBackground)
	b.Mappings([]dashboard.ValueMapping{{ValueMap: &dashboard.ValueMap{Type: dashboard.MappingTypeValueToText, Options: names}}})
	return b
}

func (p panel) buildList(id, width uint32) cog.Builder[dashboard.Panel] {
	hiddenColumns := map[string]bool{"Time": true, "Value": p.unit == noValue}
	largestFirst := common.NewTableSortByFieldStateBuilder().DisplayName("Value").Desc(true)

	b := withCommonFields(table.NewPanelBuilder(), p, id, width)
	b.Height(7).NoValue(p.empty)
	// The columns of labels are text. Only the column "Value" has the panel's unit.
	b.Unit("string").OverrideByName("Value", []dashboard.DynamicConfigValue{{Id: "unit", Value: p.unit}})
	b.SortBy([]cog.Builder[common.TableSortByFieldState]{largestFirst})
	b.WithTransformation(dashboard.DataTransformerConfig{Id: "organize", Options: map[string]any{"excludeByName": hiddenColumns}})
	return b
}

func (p panel) buildGraph(id, width uint32) cog.Builder[dashboard.Panel] {
	legend := common.NewVizLegendOptionsBuilder().ShowLegend(true)
	legend.DisplayMode(common.LegendDisplayModeList).Placement(common.LegendPlacementBottom)
	tooltip := common.NewVizTooltipOptionsBuilder().Mode(common.TooltipDisplayModeMulti).Sort(common.SortOrderDescending)

	b := withCommonFields(timeseries.NewPanelBuilder(), p, id, width)
	return b.Height(8).AxisSoftMin(0).FillOpacity(8).Legend(legend).Tooltip(tooltip)
}
