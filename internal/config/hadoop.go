package config

import (
	"cmp"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	rmPrefix       = "yarn.resourcemanager."
	nmPrefix       = "yarn.nodemanager."
	executorPrefix = nmPrefix + "linux-container-executor."
)

// defaultConfDir looks where Hadoop's own scripts and packages do. It gives "" on a host without Hadoop.
func defaultConfDir() string {
	if dir := cmp.Or(os.Getenv("YARN_CONF_DIR"), os.Getenv("HADOOP_CONF_DIR")); dir != "" {
		return dir
	}
	for _, dir := range []string{filepath.Join(cmp.Or(os.Getenv("HADOOP_HOME"), "/"), "etc", "hadoop"), "/etc/hadoop/conf"} {
		if !missing(filepath.Join(dir, "yarn-site.xml")) {
			return dir
		}
	}
	return ""
}

func (s *site) https() bool { return s.get("yarn.http.policy") == "HTTPS_ONLY" }

func (s *site) kerberized() bool {
	return strings.EqualFold(s.get("hadoop.http.authentication.type"), "kerberos")
}

// webKey is the property of a daemon's web address.
func (s *site) webKey(prefix string) string {
	if s.https() {
		return prefix + "webapp.https.address"
	}
	return prefix + "webapp.address"
}

// url makes one of an address that may lack its port, or stand for every interface of this host.
func (s *site) url(key, address, httpPort, httpsPort string) string {
	scheme, port := "http://", httpPort
	if s.https() {
		scheme, port = "https://", httpsPort
	}
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = strings.TrimRight(rest, "/")
	}
	host := strings.Trim(address, "[]")
	if h, p, err := net.SplitHostPort(address); err == nil {
		host, port = h, p
	}
	if port == "0" {
		s.err = cmp.Or(s.err, fmt.Errorf("%s: %s leaves the port to chance; set one there, or give the URL", s.dir, key))
	}
	if host == "" || net.ParseIP(host).IsUnspecified() {
		// Certificates and principals carry the host's name.
		if host = "localhost"; s.https() || s.kerberized() {
			host = canonicalHostName()
		}
	}
	return scheme + net.JoinHostPort(host, port)
}

// canonicalHostName is what Hadoop puts in place of _HOST.
func canonicalHostName() string {
	name, _ := os.Hostname()
	if !strings.Contains(name, ".") {
		canonical, _ := net.LookupCNAME(name)
		name = cmp.Or(strings.TrimSuffix(canonical, "."), name)
	}
	return strings.ToLower(cmp.Or(name, "localhost"))
}

func (s *site) resourceManagers() ([]string, error) {
	key := s.webKey(rmPrefix)
	if !s.enabled(rmPrefix + "ha.enabled") {
		return []string{s.url(key, s.get(key), "8088", "8090")}, s.err
	}
	var urls []string
	for id := range strings.FieldsFuncSeq(s.get(rmPrefix+"ha.rm-ids"), func(r rune) bool { return r == ',' || r <= ' ' }) {
		address := s.get(key + "." + id)
		if address == "" {
			address = s.get(rmPrefix + "hostname." + id)
		}
		if address == "" {
			return nil, cmp.Or(s.err, fmt.Errorf("%s: the ResourceManager %s has no address; set %shostname.%[2]s", s.dir, id, rmPrefix))
		}
		urls = append(urls, s.url(key+"."+id, address, "8088", "8090"))
	}
	if len(urls) == 0 {
		return nil, cmp.Or(s.err, fmt.Errorf("%s: HA is enabled, and %sha.rm-ids is not set", s.dir, rmPrefix))
	}
	return urls, s.err
}

func (s *site) nodeManager() string {
	key := s.webKey(nmPrefix)
	return s.url(key, s.get(key), "8042", "8044")
}

// cgroupMounts has the places that the NodeManager is told to use.
func (s *site) cgroupMounts() []string {
	mounts := []string{s.get(executorPrefix + "cgroups.mount-path"), s.get(executorPrefix + "cgroups.v2.mount-path")}
	return slices.DeleteFunc(mounts, func(mount string) bool { return mount == "" })
}

// noCgroups says why the NodeManager makes none. An executor or a handler that we do not know may make them.
func (s *site) noCgroups() string {
	executor := s.get(nmPrefix + "container-executor.class")
	if executor == "" || strings.HasSuffix(executor, ".DefaultContainerExecutor") {
		return "its executor is DefaultContainerExecutor"
	}
	handler := s.get(executorPrefix + "resources-handler.class")
	if !strings.HasSuffix(executor, ".LinuxContainerExecutor") || handler != "" && !strings.HasSuffix(handler, ".DefaultLCEResourcesHandler") ||
		s.get(nmPrefix+"resource-plugins") != "" {
		return ""
	}
	for _, resource := range []string{"cpu", "memory", "disk", "network"} {
		if s.enabled(nmPrefix + "resource." + resource + ".enabled") {
			return ""
		}
	}
	return "its LinuxContainerExecutor has no resource handler"
}
