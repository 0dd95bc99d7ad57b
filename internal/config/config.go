// Package config turns the command line into one value.
package config

import (
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"
	"time"

	"github.com/alecthomas/kingpin/v2"
	"github.com/prometheus/common/promslog"
	logflag "github.com/prometheus/common/promslog/flag"
	"github.com/prometheus/common/version"
	"github.com/prometheus/exporter-toolkit/web"
	"github.com/prometheus/exporter-toolkit/web/kingpinflag"

	"yarn_exporter/internal/snapshot"
	"yarn_exporter/internal/yarn"
)

// The commands.
const (
	Serve    = "serve"
	Demo     = "demo"
	Record   = "record"
	Diagnose = "diagnose"
)

// minPollInterval keeps a slip of the unit from flooding the ResourceManager.
const minPollInterval = 100 * time.Millisecond

// Config is everything that the user asked for.
type Config struct {
	Command     string
	Log         promslog.Config
	Web         *web.FlagConfig
	RoutePrefix string

	// Addresses has the URLs as typed. They may hold credentials.
	Addresses []string
	// PollInterval and JMXCachePeriod are zero unless given, so that a recording's own can apply.
	PollInterval, JMXCachePeriod time.Duration
	Activities                   bool
	MaxReplyBytes                int64

	// Collectors and Limits are by collector.
	Collectors map[string]bool
	Limits     map[string]int

	Replay     string
	ReplaySkip time.Duration

	RecordFile  string
	Duration    time.Duration
	Application string
	JSON        bool
}

// Parse reads the command line. It prints the help or the version and exits when asked to.
func Parse(args []string, help io.Writer) (Config, error) {
	var c Config
	app := kingpin.New("yarn_exporter", "A Prometheus exporter for Apache Hadoop YARN.").UsageWriter(help).Version(version.Print("yarn_exporter"))
	app.HelpFlag.Short('h')

	urls := app.Flag("yarn.url", "A ResourceManager's web address. Repeat it for each one of an HA cluster.").PlaceHolder("URL").Strings()
	var pollSet, cacheSet, listenSet bool
	app.Flag("poll.interval", "How often to poll. Costly requests are stretched on a large cluster.").
		Default("15s").IsSetByUser(&pollSet).DurationVar(&c.PollInterval)
	app.Flag("yarn.jmx-cache-period", "How long Hadoop's JMX repeats a value: the period in hadoop-metrics2.properties.").
		Default("10s").IsSetByUser(&cacheSet).DurationVar(&c.JMXCachePeriod)
	app.Flag("yarn.activities", "Confirm stuck reservations through the scheduler's activities.").Default("true").BoolVar(&c.Activities)
	maxReply := app.Flag("yarn.max-reply-size", "The largest reply to accept, after inflation.").Default("512MiB").Bytes()
	app.Flag("replay", "Play a recording instead of polling a cluster.").PlaceHolder("FILE").StringVar(&c.Replay)
	app.Flag("replay.skip", "Fast-forward through this much of the recording.").Default("0s").DurationVar(&c.ReplaySkip)
	readSelection := c.addCollectorFlags(app)
	c.Web = kingpinflag.AddFlags(app, ":9459")
	app.GetFlag("web.listen-address").IsSetByUser(&listenSet)
	app.Flag("web.route-prefix", "Serve every route under this path.").PlaceHolder("/PATH").StringVar(&c.RoutePrefix)
	logflag.AddFlags(app, &c.Log)

	app.Command(Serve, "Serve a cluster's metrics and findings.").Default()
	app.Command(Demo, "Serve a built-in recording of a real ResourceManager, on loopback.")
	diagnose := app.Command(Diagnose, "Watch a cluster or a recording, and print what is wrong. Exits 0 for healthy, 1 for a warning, 2 for critical, else 3.")
	diagnose.Flag("duration", "How long to watch. By default 75s, or the whole recording.").Default("0s").DurationVar(&c.Duration)
	diagnose.Flag("app", "Answer for one application.").PlaceHolder("ID").StringVar(&c.Application)
	diagnose.Flag("json", "Print JSON.").BoolVar(&c.JSON)
	record := app.Command(Record, "Save a cluster's replies to a file, for --replay.")
	record.Arg("file", "The file to write.").Required().StringVar(&c.RecordFile)
	record.Flag("duration", "How long to record. By default, until interrupted.").Default("0s").DurationVar(&c.Duration)

	var err error
	if c.Command, err = app.Parse(args); err != nil {
		return c, fmt.Errorf("%s; see --help", withoutCredentials(err.Error(), args))
	}
	for _, list := range *urls {
		c.Addresses = append(c.Addresses, splitURLs(list)...)
	}
	readSelection()
	c.Application = strings.TrimSpace(c.Application)
	c.MaxReplyBytes = int64(*maxReply)
	if c.Command == Demo && !listenSet {
		*c.Web.WebListenAddresses = []string{"127.0.0.1:9459"}
	}
	err = c.check()
	if !pollSet {
		c.PollInterval = 0
	}
	if !cacheSet {
		c.JMXCachePeriod = 0
	}
	return c, err
}

// addCollectorFlags returns the function that reads them once they are parsed.
func (c *Config) addCollectorFlags(app *kingpin.Application) func() {
	enabled, limits := map[string]*bool{}, map[string]*int{}
	for _, collector := range snapshot.Collectors() {
		state := map[bool]string{false: " (default: on).", true: " (default: off)."}[collector.OptIn]
		enabled[collector.Name] = app.Flag("collector."+collector.Name, "Collect "+collector.Help+state).Default(strconv.FormatBool(!collector.OptIn)).Bool()
	}
	for _, collector := range snapshot.Collectors() {
		if collector.Limit > 0 {
			limits[collector.Name] = app.Flag("limit."+collector.Name, "The most entities of that collector on the page.").Default(strconv.Itoa(collector.Limit)).Int()
		}
	}
	return func() {
		c.Collectors, c.Limits = map[string]bool{}, map[string]int{}
		for name, on := range enabled {
			c.Collectors[name] = *on
		}
		for name, limit := range limits {
			c.Limits[name] = *limit
		}
	}
}

// splitURLs takes a comma-separated list, unless a comma could be part of a password or a pasted query.
func splitURLs(list string) []string {
	if strings.ContainsAny(list, "@?#") {
		return []string{list}
	}
	return strings.Split(strings.TrimRight(list, ", "), ",")
}

// withoutCredentials mends a message that quotes a misplaced URL.
func withoutCredentials(message string, args []string) string {
	for _, arg := range args {
		if at := strings.LastIndexByte(arg, '@'); at > 0 {
			message = strings.ReplaceAll(message, arg[:at], "...")
		}
	}
	return message
}

func (c Config) check() error {
	live := len(c.Addresses) > 0
	switch {
	case c.Command == Demo && (live || c.Replay != ""):
		return errors.New("the demo plays its own recording: leave out --yarn.url and --replay")
	case c.Replay != "" && (live || c.Command == Record):
		return errors.New("--replay stands in for a cluster: it cannot go with --yarn.url or with record")
	case c.Command != Demo && c.Replay == "" && !live:
		return errors.New("no ResourceManager is given: pass --yarn.url=http://HOST:8088, or try 'yarn_exporter demo'")
	case c.Application != "" && !yarn.IsApplicationID(c.Application):
		return errors.New("--app takes an id like application_1700000000000_0042")
	case c.PollInterval < minPollInterval:
		return fmt.Errorf("--poll.interval must be at least %v", minPollInterval)
	case c.JMXCachePeriod <= 0:
		return errors.New("--yarn.jmx-cache-period must be more than 0s")
	case c.MaxReplyBytes <= 0:
		return errors.New("--yarn.max-reply-size must be more than 0B")
	case c.Duration < 0 || c.ReplaySkip < 0:
		return errors.New("a duration cannot be negative")
	}
	for name, limit := range c.Limits {
		if limit < 1 {
			return fmt.Errorf("--limit.%s must be at least 1; for none, use --no-collector.%[1]s", name)
		}
	}
	for i, typed := range c.Addresses {
		if _, err := yarn.ParseAddress(typed); err != nil {
			return fmt.Errorf("--yarn.url number %d: %w", i+1, err)
		}
	}
	return nil
}
