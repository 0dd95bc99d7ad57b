package hadoopconf

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// The prefixes of the daemons' properties.
const (
	rmPrefix = "yarn.resourcemanager."
	nmPrefix = "yarn.nodemanager."
)

// yarnDefaults holds the properties of Hadoop's yarn-default.xml that a Site needs.
var yarnDefaults = []Property{
	{Name: rmPrefix + "hostname", Value: "0.0.0.0"},
	{Name: rmPrefix + "webapp.address", Value: "${yarn.resourcemanager.hostname}:8088"},
	{Name: rmPrefix + "webapp.https.address", Value: "${yarn.resourcemanager.hostname}:8090"},
	{Name: nmPrefix + "hostname", Value: "0.0.0.0"},
	{Name: nmPrefix + "webapp.address", Value: "${yarn.nodemanager.hostname}:8042"},
	{Name: nmPrefix + "webapp.https.address", Value: "0.0.0.0:8044"},
}

// Site answers questions about a cluster from its core-site.xml and yarn-site.xml.
// Most methods return no error. Call Err after the last question, and do not use the answers if Err returns an error.
type Site struct {
	dir           string
	configuration Configuration
	firstErr      error
}

// DefaultDir looks for Hadoop's configuration directory where Hadoop's own scripts and packages put it.
// It returns "" on a host without Hadoop.
func DefaultDir() string {
	if dir := cmp.Or(os.Getenv("YARN_CONF_DIR"), os.Getenv("HADOOP_CONF_DIR")); dir != "" {
		return dir
	}
	hadoopHome := cmp.Or(os.Getenv("HADOOP_HOME"), "/")
	for _, dir := range []string{filepath.Join(hadoopHome, "etc", "hadoop"), "/etc/hadoop/conf"} {
		if !isMissing(filepath.Join(dir, "yarn-site.xml")) {
			return dir
		}
	}
	return ""
}

// LoadSite reads core-site.xml, if it exists, and yarn-site.xml.
// The path is a configuration directory, or a file to read in place of that directory's yarn-site.xml.
func LoadSite(path string) (*Site, error) {
	dir := path
	yarnSite := filepath.Join(path, "yarn-site.xml")
	if info, err := os.Stat(path); err == nil && !info.IsDir() {
		dir = filepath.Dir(path)
		yarnSite = path
	}
	coreProperties, err := ReadFileIfPresent(filepath.Join(dir, "core-site.xml"))
	if err != nil {
		return nil, err
	}
	if isMissing(yarnSite) {
		return nil, fmt.Errorf("there is no %s: give Hadoop's configuration directory as --hadoop.conf-dir", yarnSite)
	}
	yarnProperties, err := ReadFile(yarnSite)
	if err != nil {
		return nil, err
	}
	properties := slices.Concat(yarnDefaults, coreProperties, yarnProperties)
	return &Site{dir: dir, configuration: NewConfiguration(properties)}, nil
}

// ReadFileIfPresent is like ReadFile, but a missing file has no properties.
func ReadFileIfPresent(path string) ([]Property, error) {
	if isMissing(path) {
		return nil, nil
	}
	return ReadFile(path)
}

// Err returns the first error that the Site met while it answered a question.
func (s *Site) Err() error { return s.firstErr }

// ClusterID returns the cluster's id, or "" if the files set none.
func (s *Site) ClusterID() string { return s.get(rmPrefix + "cluster-id") }

// fail keeps an error for Err, unless an earlier error is already kept.
func (s *Site) fail(err error) {
	if s.firstErr == nil {
		s.firstErr = fmt.Errorf("%s: %w", s.dir, err)
	}
}

// get returns a property's value. If the value cannot be expanded, get returns "" and keeps the error for Err.
func (s *Site) get(name string) string {
	value, err := s.configuration.Get(name)
	if err != nil {
		s.fail(err)
	}
	return value
}

func (s *Site) isTrue(name string) bool { return strings.EqualFold(s.get(name), "true") }
