package yarn

import (
	"net/url"
	"strconv"
)

// Settings holds Hadoop's properties by their names.
type Settings map[string]string

// Number gives a property as a number, or Unknown.
func (s Settings) Number(name string) float64 {
	if n, err := strconv.ParseFloat(s[name], 64); err == nil {
		return n
	}
	return Unknown()
}

// SettingEndpoint asks for one property of yarn-site.xml. Before 2.8, Hadoop would answer with all of them.
func SettingEndpoint(name string) Endpoint[*Settings] {
	return Endpoint[*Settings]{Path: "/conf?name=" + url.QueryEscape(name), decode: func(reply object) (*Settings, error) {
		property := reply.object("property")
		if property.text("key") != name {
			return nil, unexpected("property")
		}
		return &Settings{name: property.text("value")}, nil
	}}
}

// SchedulerSettingsEndpoint asks for the Capacity scheduler's properties. They are served only where a store holds them, and not a file.
func SchedulerSettingsEndpoint() Endpoint[*Settings] {
	return Endpoint[*Settings]{Path: rest + "/scheduler-conf", decode: func(reply object) (*Settings, error) {
		o, settings := reply.unwrap("configuration"), Settings{}
		if !o.has("property") {
			return nil, unexpected("property")
		}
		for property := range o.objects("property") {
			settings[property.text("name")] = property.text("value")
		}
		return &settings, nil
	}}
}

// Labels has the node labels that are not exclusive. Their nodes are lent to requests for the default partition.
type Labels struct{ Lent []string }

// LabelsEndpoint asks for them.
func LabelsEndpoint() Endpoint[*Labels] {
	return Endpoint[*Labels]{Path: rest + "/get-node-labels", decode: func(reply object) (*Labels, error) {
		labels := &Labels{}
		for label := range reply.unwrap("nodeLabelsInfo").objects("nodeLabelInfo") {
			if label.isFalse("exclusivity") {
				labels.Lent = append(labels.Lent, label.text("name"))
			}
		}
		return labels, nil
	}}
}

// IsSetting tells whether a URL is that of one of these, which are asked for rarely.
func IsSetting(url string) bool {
	return containsAny(url, "/conf?name=", SchedulerSettingsEndpoint().Path, LabelsEndpoint().Path)
}
