package config

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"example.com/yarn_exporter.git/internal/access"
	"example.com/yarn_exporter.git/internal/catalogue"
	"example.com/yarn_exporter.git/internal/words"
	"example.com/yarn_exporter.git/internal/yarn"
)

// Describe returns the resolved settings as text for --config.check. The text holds no secret.
func (c *Config) Describe() string {
	var d description
	for _, cluster := range c.Clusters {
		d.addCluster(cluster)
	}
	if c.RunsOnNode() {
		d.addAgent(c.Agent, c.ConfDir)
		d.addAccess(c.Access)
	}
	if c.Errors != nil {
		count := len(c.Errors.Entries()) - len(catalogue.BuiltIn().Entries())
		d.addLine("Errors file", c.ErrorsFile+",", words.Count(count, "entry", "entries"))
	}
	d.addLine("Recording", c.Replay)
	if len(c.Clusters) == 0 {
		d.addJobs(c.Cluster)
	}
	if c.servesMetrics() {
		d.addLine("Listen on", *c.Web.WebListenAddresses...)
		d.addLine("Web configuration", *c.Web.WebConfigFile)
		d.addLine("State directory", c.State.Dir)
		d.addLine("Token file", c.TokenPath())
		d.addUsers(c.Users)
		d.addLine("Text file", c.Agent.Textfile)
	}
	if c.Push.URL != nil {
		d.addPush(c.Push)
	}
	return d.String()
}

// description is a table with one setting on each line.
type description struct{ strings.Builder }

// addLine adds a setting, unless its value is empty.
func (d *description) addLine(name string, values ...string) {
	if value := strings.TrimSpace(strings.Join(values, " ")); value != "" {
		fmt.Fprintf(d, "%-20s %s\n", name, value)
	}
}

func (d *description) addCluster(c Cluster) {
	d.addLine("Cluster", cmp.Or(c.Name, "default"))
	d.addLine("  read from", c.ConfDir)
	d.addLine("  scheduler file", c.SchedulerFile)
	for _, typed := range c.URLs {
		address, _ := yarn.ParseAddress(typed) // Parse has checked the URL.
		d.addLine("  ResourceManager", address.String())
	}
	d.addLine("  warning", c.Warning)
	d.addLine("  list timeout", describeDuration(c.ListTimeout))
	d.addLine("  poll interval", describeDuration(cmp.Or(c.PollInterval, defaultPollInterval)))
	d.addLine("  JMX cache period", describeDuration(cmp.Or(c.JMXCachePeriod, defaultJMXCachePeriod)))
	d.addLine("  activities", strconv.FormatBool(c.Activities))
	d.addLine("  collectors", enabledCollectors(c)...)
	d.addLine("  prices", c.Prices.String())
	d.addAccess(c.Access)
	d.addJobs(c)
}

// describeDuration writes a duration as words.Duration does, but keeps a fraction of a second.
func describeDuration(d time.Duration) string {
	if d%time.Second != 0 {
		return fmt.Sprintf("%g s", d.Seconds())
	}
	return words.Duration(d)
}

func enabledCollectors(c Cluster) (names []string) {
	for name, isOn := range c.Collectors {
		if isOn {
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func (d *description) addAgent(agent Agent, confDir string) {
	address, _ := yarn.ParseNodeAddress(agent.URL) // Parse has checked the URL.
	d.addLine("NodeManager", address.String())
	d.addLine("  read from", confDir)
	d.addLine("  hierarchy", cmp.Or(agent.Hierarchy, "/hadoop-yarn"))
	d.addLine("  cgroup paths", slices.Concat(agent.CgroupPaths, agent.CgroupMounts)...)
	d.addLine("  makes no cgroups", agent.NoCgroups)
}

func (d *description) addAccess(s access.Settings) {
	d.addLine("  user.name", s.User)
	d.addLine("  keytab", s.Kerberos.Keytab)
	d.addLine("  principal", s.Kerberos.Principal)
	d.addLine("  krb5.conf", s.Kerberos.Config)
	d.addLine("  service", s.Kerberos.Service)
	d.addLine("  CA", s.HTTP.TLSConfig.CAFile)
	d.addLine("  client certificate", s.HTTP.TLSConfig.CertFile)
	if s.HTTP.TLSConfig.InsecureSkipVerify {
		d.addLine("  certificates", "are NOT verified")
	}
	if s.HTTP.BasicAuth != nil {
		d.addLine("  authorization", "Basic", s.HTTP.BasicAuth.Username)
	}
	if s.HTTP.Authorization != nil {
		d.addLine("  authorization", s.HTTP.Authorization.Type)
	}
	if proxy := s.HTTP.ProxyURL.URL; proxy != nil {
		d.addLine("  proxy", proxy.Scheme+"://"+proxy.Host)
	}
}

func (d *description) addPush(p Push) {
	// The rest of the URL is left out, because it may hold a password or a token.
	d.addLine("Push to", p.URL.Scheme+"://"+p.URL.Host, "every", describeDuration(p.Interval))
	for _, name := range slices.Sorted(maps.Keys(p.Labels)) {
		d.addLine("  label", name+"="+p.Labels[name])
	}
}
