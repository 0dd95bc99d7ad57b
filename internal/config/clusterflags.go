package config

import (
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"

	"example.com/yarn_exporter.git/internal/bill"
	"example.com/yarn_exporter.git/internal/snapshot"
)

// clusterFlags holds the parsed flags that cannot be written straight into a Cluster.
type clusterFlags struct {
	// urlLists holds each value of --yarn.url. A value may be a comma-separated list.
	urlLists []string

	pollInterval        time.Duration
	pollIntervalIsSet   bool
	jmxCachePeriod      time.Duration
	jmxCachePeriodIsSet bool

	client     clientFlags
	prices     bill.PriceList
	collectors map[string]*bool
	limits     map[string]*int
}

// declare adds the flags that describe a cluster. Call apply after the command line has been parsed.
func (f *clusterFlags) declare(app *kingpin.Application, c *Cluster) {
	app.Flag("yarn.url", "A ResourceManager's web address. For an HA cluster, repeat the flag for each ResourceManager.").
		PlaceHolder("URL").StringsVar(&f.urlLists)
	app.Flag("hadoop.conf-dir", "The directory that holds yarn-site.xml. "+
		"Default: $YARN_CONF_DIR, $HADOOP_CONF_DIR, $HADOOP_HOME/etc/hadoop or /etc/hadoop/conf. "+
		"For the command check, the default is only the directory of the file.").
		PlaceHolder("DIR").StringVar(&c.ConfDir)
	app.Flag("hadoop.scheduler-file", "The capacity-scheduler.xml or fair-scheduler.xml that should be in force. "+
		"The server compares it with the live settings. Default: the file in Hadoop's configuration directory, if that is read.").
		PlaceHolder("FILE").StringVar(&c.SchedulerFile)
	app.Flag("cluster.name", "The value of the label yarn_cluster in service discovery and in pushes. "+
		"Default: Hadoop's cluster id, or else 'default'. With --config.file, this flag selects one cluster of the file.").
		PlaceHolder("NAME").StringVar(&c.Name)
	app.Flag("jobs.file", "A YAML file that declares jobs, for alerts when they stop or are late. SIGHUP reads the file again.").
		PlaceHolder("FILE").StringVar(&c.JobsFile)
	app.Flag("poll.interval", "How often to poll. On a large cluster, costly requests are sent less often.").
		Default(defaultPollInterval.String()).IsSetByUser(&f.pollIntervalIsSet).DurationVar(&f.pollInterval)
	app.Flag("yarn.jmx-cache-period", "How long Hadoop caches its JMX values. This is the period in hadoop-metrics2.properties.").
		Default(defaultJMXCachePeriod.String()).IsSetByUser(&f.jmxCachePeriodIsSet).DurationVar(&f.jmxCachePeriod)
	app.Flag("yarn.activities", "Confirm stalls and stuck reservations with the scheduler's activities and with thread dumps.").
		Default("true").BoolVar(&c.Activities)
	app.Flag("yarn.thread-dumps", "Take thread dumps during a stall. The ResourceManager also writes each dump to its own log.").
		Default("true").BoolVar(&c.ThreadDumps)
	app.Flag("yarn.max-reply-size", "The largest reply to accept, measured after decompression.").
		Default("512MiB").SetValue((*byteSize)(&c.MaxReplyBytes))
	app.Flag("yarn.list-timeout", "How long to wait for a list of nodes, queues or applications.").
		Default("3m").DurationVar(&c.ListTimeout)
	app.Flag("recording.full-text", "Keep users' text in recordings and tickets: names, tags and diagnostics. "+
		"This text can hold secrets, so do not share such files.").BoolVar(&c.FullText)
	app.Flag("sd.node-port", "The port of the node agents, as /sd/nodes lists it.").Default(nodePort).Uint16Var(&c.NodePort)
	declareAccessFlags(app, &c.Access, &f.client)
	declarePriceFlags(app, &f.prices)
	f.declareCollectors(app)
}

func (f *clusterFlags) declareCollectors(app *kingpin.Application) {
	f.collectors = map[string]*bool{}
	for _, collector := range snapshot.Collectors() {
		defaultState := "on"
		if collector.OptIn {
			defaultState = "off"
		}
		f.collectors[collector.Name] = app.Flag("collector."+collector.Name, "Collect "+collector.Help+" (default: "+defaultState+").").
			Default(strconv.FormatBool(!collector.OptIn)).Bool()
	}
	f.limits = map[string]*int{}
	for _, collector := range snapshot.Collectors() {
		if collector.Limit > 0 {
			help := "The largest number of items that the collector " + collector.Name + " puts in /metrics."
			f.limits[collector.Name] = app.Flag("limit."+collector.Name, help).Default(strconv.Itoa(collector.Limit)).Int()
		}
	}
}

// apply copies the parsed flags into the cluster, and checks their values.
func (f *clusterFlags) apply(c *Cluster) (err error) {
	for _, list := range f.urlLists {
		c.URLs = append(c.URLs, splitURLs(list)...)
	}
	c.Collectors = map[string]bool{}
	for name, isOn := range f.collectors {
		c.Collectors[name] = *isOn
	}
	c.Limits = map[string]int{}
	for name, limit := range f.limits {
		c.Limits[name] = *limit
	}
	if f.pollIntervalIsSet {
		c.PollInterval = explicitDuration(f.pollInterval)
	}
	if f.jmxCachePeriodIsSet {
		c.JMXCachePeriod = explicitDuration(f.jmxCachePeriod)
	}
	if err := c.checkRanges(); err != nil {
		return err
	}
	if c.Prices, err = f.prices.Parse(priceFlag); err != nil {
		return err
	}
	return f.client.apply(&c.Access.HTTP)
}

// commaBeforeURL matches a comma that is followed by a scheme, or by a host and a port.
var commaBeforeURL = regexp.MustCompile(`(?i),\s*(https?://|[\w.-]+:\d+([/,]|$))`)

// splitURLs splits a comma-separated list of URLs.
func splitURLs(list string) (urls []string) {
	hasPasswordOrQuery := strings.ContainsAny(list, "@?#")
	if !hasPasswordOrQuery {
		return strings.Split(strings.TrimRight(list, ", "), ",")
	}
	// A comma can be part of a password or a query. So the list is split only where an address clearly follows the comma.
	for {
		match := commaBeforeURL.FindStringIndex(list)
		if match == nil {
			return append(urls, list)
		}
		comma := match[0]
		urls = append(urls, list[:comma])
		list = list[comma+1:]
	}
}
