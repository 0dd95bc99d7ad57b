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

func (s *site) https() bool { return strings.EqualFold(s.get("yarn.http.policy"), "HTTPS_ONLY") }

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

// split takes an address that may have a scheme, and may lack its port. It gives no host for every interface.
func split(address string) (host, port string) {
	if _, rest, hasScheme := strings.Cut(address, "://"); hasScheme {
		address = strings.TrimRight(rest, "/")
	}
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		host = strings.Trim(address, "[]")
	}
	if net.ParseIP(host).IsUnspecified() {
		host = ""
	}
	return host, port
}

// url makes one of the address in a property. Where that has no host, it takes the given one, or else this host.
func (s *site) url(key, otherHost, httpPort, httpsPort string) string {
	scheme, usualPort := "http://", httpPort
	if s.https() {
		scheme, usualPort = "https://", httpsPort
	}
	host, port := split(s.get(key))
	if port == "0" {
		s.err = cmp.Or(s.err, fmt.Errorf("%s: %s leaves the port to chance; set one there, or give the URL", s.dir, key))
	}
	if host = cmp.Or(host, otherHost); host == "" {
		// Certificates and principals carry the host's name.
		if host = "localhost"; s.https() || s.kerberized() {
			host = canonicalHostName()
		}
	}
	return scheme + net.JoinHostPort(host, cmp.Or(port, usualPort))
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

// resourceManager takes "", or a dot and the id of one of an HA pair.
func (s *site) resourceManager(id string) string {
	key := s.webKey(rmPrefix) + id
	host, _ := split(s.get(key))
	for _, other := range []string{
		"hostname", "webapp.address", "webapp.https.address", "address", "scheduler.address", "resource-tracker.address", "admin.address",
	} {
		if host == "" {
			host, _ = split(s.get(rmPrefix + other + id))
		}
	}
	url := s.url(key, host, "8088", "8090")
	if host == "" {
		why := "names no host for the ResourceManager"
		if s.enabled(rmPrefix + "ha.custom-ha-enabled") {
			why = "leaves it to MapR's HA to find the ResourceManager"
		}
		s.warning = fmt.Sprintf("the configuration in %s %s, so %s is tried: pass --yarn.url for each ResourceManager", s.dir, why, url)
	}
	return url
}

func (s *site) resourceManagers() ([]string, error) {
	if !s.enabled(rmPrefix + "ha.enabled") {
		return []string{s.resourceManager("")}, s.err
	}
	var urls []string
	for id := range strings.FieldsFuncSeq(s.get(rmPrefix+"ha.rm-ids"), func(r rune) bool { return r == ',' || r <= ' ' }) {
		if s.get(s.webKey(rmPrefix)+"."+id)+s.get(rmPrefix+"hostname."+id)+s.get(rmPrefix+"address."+id) == "" {
			return nil, cmp.Or(s.err, fmt.Errorf("%s: the ResourceManager %s has no address; set %shostname.%[2]s", s.dir, id, rmPrefix))
		}
		urls = append(urls, s.resourceManager("."+id))
	}
	if len(urls) == 0 {
		return nil, cmp.Or(s.err, fmt.Errorf("%s: HA is enabled, and %sha.rm-ids is not set", s.dir, rmPrefix))
	}
	return urls, s.err
}

func (s *site) nodeManager() string {
	return s.url(s.webKey(nmPrefix), "", "8042", "8044")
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
	otherHandler := handler != "" && !strings.HasSuffix(handler, ".DefaultLCEResourcesHandler")
	if !strings.HasSuffix(executor, ".LinuxContainerExecutor") || otherHandler || s.get(nmPrefix+"resource-plugins") != "" {
		return ""
	}
	for _, resource := range []string{"cpu", "memory", "disk", "network"} {
		if s.enabled(nmPrefix + "resource." + resource + ".enabled") {
			return ""
		}
	}
	return "its LinuxContainerExecutor has no resource handler"
}
