package config

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"strings"
	"time"

	"github.com/prometheus/common/config"
	"go.yaml.in/yaml/v3"

	"example.com/yarn_exporter.git/internal/access"
	"example.com/yarn_exporter.git/internal/bill"
	"example.com/yarn_exporter.git/internal/snapshot"
)

// clusterEntry is one cluster in --config.file. For each key that the entry leaves out, the matching flag gives the value.
type clusterEntry struct {
	Name           string                          `yaml:"name"`
	URLs           []string                        `yaml:"urls"`
	ConfDir        string                          `yaml:"conf_dir"`
	SchedulerFile  string                          `yaml:"scheduler_file"`
	JobsFile       string                          `yaml:"jobs_file"`
	PollInterval   *time.Duration                  `yaml:"poll_interval"`
	JMXCachePeriod *time.Duration                  `yaml:"jmx_cache_period"`
	ListTimeout    *time.Duration                  `yaml:"list_timeout"`
	Activities     *quotable[bool]                 `yaml:"activities"`
	ThreadDumps    *quotable[bool]                 `yaml:"thread_dumps"`
	MaxReplySize   string                          `yaml:"max_reply_size"`
	NodePort       *quotable[uint16]               `yaml:"node_port"`
	User           string                          `yaml:"user"`
	CAFile         string                          `yaml:"ca_file"`
	Kerberos       *access.Kerberos                `yaml:"kerberos"`
	HTTPClient     *config.HTTPClientConfig        `yaml:"http_client"`
	Collectors     map[collectorKey]quotable[bool] `yaml:"collectors"`
	Limits         map[collectorKey]quotable[int]  `yaml:"limits"`
	Prices         *bill.PriceList                 `yaml:"prices"`
}

// collectorKey is the name of a collector as a YAML key. An unknown name is refused with its line number.
type collectorKey string

func (k *collectorKey) UnmarshalYAML(node *yaml.Node) error {
	if !snapshot.IsCollector(node.Value) {
		return fmt.Errorf("line %d: there is no collector %q; --help lists the collectors", node.Line, node.Value)
	}
	*k = collectorKey(node.Value)
	return nil
}

// flagsToKeys rewrites an error about a flag as an error about the matching key of the file.
var flagsToKeys = strings.NewReplacer(
	"--poll.interval", "poll_interval",
	"--yarn.jmx-cache-period", "jmx_cache_period",
	"--yarn.max-reply-size", "max_reply_size",
	"--sd.node-port", "node_port",
	"--yarn.list-timeout", "list_timeout",
	"--limit.", "limits.",
	"use --no-collector.", "switch off collectors.",
	"--hadoop.conf-dir", "conf_dir",
	"--yarn.url", "urls",
	"--kerberos.", "kerberos.",
)

// toCluster returns the checked and resolved cluster that the entry describes.
// The argument defaults holds the values of the flags. Relative paths in the entry start from dir.
func (e clusterEntry) toCluster(defaults Cluster, dir string) (Cluster, error) {
	if len(e.URLs) == 0 && e.ConfDir == "" {
		return Cluster{}, errors.New("the cluster needs urls or conf_dir")
	}
	c := defaults
	c.Name = strings.TrimSpace(e.Name)
	c.URLs = e.URLs
	c.ConfDir = config.JoinDir(dir, e.ConfDir)
	c.SchedulerFile = config.JoinDir(dir, e.SchedulerFile)
	c.NodePort = e.NodePort.or(c.NodePort)
	e.applyKerberos(&c.Access.Kerberos, dir)
	prices, err := e.pricesOr(c.Prices)
	if err != nil {
		return Cluster{}, err
	}
	c.Prices = prices
	if err := e.applyPolling(&c); err != nil {
		return Cluster{}, err
	}
	if err := e.applyCollectors(&c); err != nil {
		return Cluster{}, err
	}
	if err := e.applyClient(&c.Access, dir); err != nil {
		return Cluster{}, err
	}
	if err := c.checkRanges(); err != nil {
		return Cluster{}, errors.New(flagsToKeys.Replace(err.Error()))
	}
	if err := c.resolve(); err != nil {
		return Cluster{}, errors.New(flagsToKeys.Replace(err.Error()))
	}
	c.Name = cmp.Or(c.Name, "default")
	c.JobsFile = cmp.Or(config.JoinDir(dir, e.JobsFile), c.JobsFile)
	if err := c.readJobs(); err != nil {
		return Cluster{}, err
	}
	return c, nil
}

func (e clusterEntry) applyPolling(c *Cluster) error {
	c.Activities = e.Activities.or(c.Activities)
	c.ThreadDumps = e.ThreadDumps.or(c.ThreadDumps)
	if e.ListTimeout != nil {
		c.ListTimeout = *e.ListTimeout
	}
	if e.PollInterval != nil {
		c.PollInterval = explicitDuration(*e.PollInterval)
	}
	if e.JMXCachePeriod != nil {
		c.JMXCachePeriod = explicitDuration(*e.JMXCachePeriod)
	}
	if e.MaxReplySize != "" {
		var size byteSize
		if err := size.Set(e.MaxReplySize); err != nil {
			return errors.New("max_reply_size must be a size, like 512MiB")
		}
		c.MaxReplyBytes = int64(size)
	}
	return nil
}

func (e clusterEntry) applyCollectors(c *Cluster) error {
	// All clusters start from the same two maps, so each cluster changes its own copies.
	c.Collectors = maps.Clone(c.Collectors)
	c.Limits = maps.Clone(c.Limits)
	for name, isOn := range e.Collectors {
		c.Collectors[string(name)] = isOn.value
	}
	for name, limit := range e.Limits {
		if _, hasLimit := c.Limits[string(name)]; !hasLimit {
			return fmt.Errorf("the collector %s has no limit: take it out of limits", name)
		}
		c.Limits[string(name)] = limit.value
	}
	return nil
}

func (e clusterEntry) applyKerberos(kerberos *access.Kerberos, dir string) {
	if e.Kerberos == nil {
		return
	}
	if e.Kerberos.Keytab != "" {
		kerberos.Keytab = config.JoinDir(dir, e.Kerberos.Keytab)
		kerberos.Principal = "" // The principal of --kerberos.principal belongs to the keytab of --kerberos.keytab.
	}
	kerberos.Principal = cmp.Or(e.Kerberos.Principal, kerberos.Principal)
	kerberos.Config = cmp.Or(config.JoinDir(dir, e.Kerberos.Config), kerberos.Config)
	kerberos.Service = cmp.Or(e.Kerberos.Service, kerberos.Service)
}

// applyClient applies the keys user, http_client and ca_file.
// The key http_client replaces all client settings from the flags. Only the flags' CA stays, if the entry names no CA.
func (e clusterEntry) applyClient(settings *access.Settings, dir string) error {
	settings.User = cmp.Or(e.User, settings.User)
	caFileFromFlags := settings.HTTP.TLSConfig.CAFile
	if e.HTTPClient != nil {
		if err := checkClient(e.HTTPClient); err != nil {
			return err
		}
		e.HTTPClient.SetDirectory(dir)
		settings.HTTP = *e.HTTPClient
	}
	tls := &settings.HTTP.TLSConfig
	if hasInlineCA := tls.CA != ""; !hasInlineCA {
		tls.CAFile = cmp.Or(config.JoinDir(dir, e.CAFile), tls.CAFile, caFileFromFlags)
	}
	return nil
}
