package rest

import (
	"slices"
	"testing"

	"example.com/yarn_exporter.git/internal/hadoopconf"
)

func TestOnlyTheSitesOwnSettingsOfTheSchedulerAreKept(t *testing.T) {
	got := *decode(t, SiteEndpoint(), `{"properties":[
		{"key":"fs.s3a.secret.key","value":"hunter2","isFinal":false,"resource":"core-site.xml"},
		{"key":"yarn.scheduler.minimum-allocation-mb","value":"1024","isFinal":false,"resource":"yarn-default.xml"},
		{"key":"yarn.scheduler.maximum-allocation-mb","value":"16384","isFinal":true,"resource":"yarn-site.xml"}]}`)
	want := hadoopconf.Property{Name: "yarn.scheduler.maximum-allocation-mb", Value: "16384", Final: true, Place: hadoopconf.Place{File: SiteSource}}
	if !slices.Equal(got, []hadoopconf.Property{want}) {
		t.Errorf("got %+v", got)
	}
}
