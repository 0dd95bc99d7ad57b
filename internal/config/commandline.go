package config

import (
	"errors"
	"io"
	"net"
	"strings"

	"github.com/alecthomas/kingpin/v2"
	logflag "github.com/prometheus/common/promslog/flag"
	"github.com/prometheus/common/version"
	"github.com/prometheus/exporter-toolkit/web/kingpinflag"
)

// The commands.
const (
	Serve    = "serve"
	Demo     = "demo"
	Record   = "record"
	Diagnose = "diagnose"
	Node     = "node"
	Sweep    = "sweep"
	Ticket   = "ticket"
	Backup   = "backup"
	Usage    = "usage"
	// CheckFile is the command "check". Config.Check is the flag --config.check.
	CheckFile = "check"
)

// The default ports of the exporter and of the node agent.
const (
	serverPort = "9459"
	nodePort   = "19459"
)

// commandLine declares the commands and flags, and fills a Config from them.
// Most flags write straight into the Config. The fields cluster, push and signIn hold the flags that need more work after parsing.
type commandLine struct {
	app    *kingpin.Application
	config *Config

	cluster            clusterFlags
	push               pushFlags
	signIn             signInFlags
	listenAddressIsSet bool
}

func newCommandLine(c *Config, help io.Writer) *commandLine {
	app := kingpin.New("yarn_exporter", "A Prometheus exporter for Apache Hadoop YARN.")
	app.Version(version.Print("yarn_exporter"))
	configureHelp(app, help)

	line := &commandLine{app: app, config: c}
	line.cluster.declare(app, &c.Cluster)
	app.Flag("config.file", "A YAML file that lists several clusters. The flags give their defaults. SIGHUP reads the file again.").
		PlaceHolder("FILE").StringVar(&c.File)
	app.Flag("errors.file", "A YAML file with your own entries for the catalogue of errors. SIGHUP reads the file again.").
		PlaceHolder("FILE").StringVar(&c.ErrorsFile)
	app.Flag("config.check", "Check the flags and files, print the resulting settings, and exit. No daemon is contacted.").
		BoolVar(&c.Check)
	line.push.declare(app, &c.Push)
	app.Flag("replay", "Play a recording instead of polling a cluster.").PlaceHolder("FILE").StringVar(&c.Replay)
	app.Flag("replay.skip", "Fast-forward through this much of the recording.").Default("0s").DurationVar(&c.ReplaySkip)
	line.declareWebFlags()
	logflag.AddFlags(app, &c.Log)
	c.State.declareFlags(app)
	line.declareCommands()
	return line
}

func (l *commandLine) declareWebFlags() {
	c := l.config
	c.Web = kingpinflag.AddFlags(l.app, ":"+serverPort)
	l.app.GetFlag("web.listen-address").IsSetByUser(&l.listenAddressIsSet)
	l.app.Flag("web.route-prefix", "Serve every route under this path.").PlaceHolder("/PATH").StringVar(&c.RoutePrefix)
	l.app.Flag("web.token-file", "The file with the administrator's token. Replicas can share the file. A missing file is created. "+
		"Default: the file 'token' in the state directory.").PlaceHolder("FILE").StringVar(&c.TokenFile)
	l.signIn.declare(l.app)
	l.app.Flag("web.enable-pprof", "Serve Go's profiles at /debug/pprof/.").BoolVar(&c.Profiling)
}

func (l *commandLine) declareCommands() {
	c := l.config
	l.app.Command(Serve, "Serve a cluster's metrics and findings.").Default()

	diagnose := l.app.Command(Diagnose, "Watch a cluster or a recording, and print what is wrong. "+
		"The exit code is 0 for healthy, 1 for a warning, 2 for critical, and 3 for unknown or an error.")
	diagnose.Flag("duration", "How long to watch. Default: 75s, or the whole recording.").
		PlaceHolder("DURATION").Default("0s").DurationVar(&c.Duration)
	diagnose.Flag("app", "Report on this application, or on the newest run of the job with this name.").
		PlaceHolder("ID|JOB").StringVar(&c.Application)
	diagnose.Flag("app.user", "Whose job --app names, if several users have a job of that name.").
		PlaceHolder("USER").StringVar(&c.ApplicationUser)
	diagnose.Flag("log", "Find the error of --app in this output of 'yarn logs', and contact no cluster. '-' is standard input. "+
		"The first 1 GiB is read.").PlaceHolder("FILE").StringVar(&c.LogFile)
	diagnose.Flag("json", "Print the report as JSON.").BoolVar(&c.JSON)

	c.SchedulerCheck.declareCommand(l.app, &c.JSON)

	l.app.Command(Demo, "Serve a built-in recording of a real ResourceManager, on loopback.")

	record := l.app.Command(Record, "Save a cluster's replies to a file, for --replay.")
	record.Arg("file", "The file to write.").Required().StringVar(&c.RecordFile)
	record.Flag("duration", "How long to record. Default: until interrupted.").
		PlaceHolder("DURATION").Default("0s").DurationVar(&c.Duration)

	c.Agent.declareCommands(l.app)

	ticket := l.app.Command(Ticket, "Save an incident's report, recording and thread dumps as one zip file. "+
		"Without an id, list the incidents. The exporter does not have to be running.")
	ticket.Arg("id", "The id of the incident.").StringVar(&c.IncidentID)
	ticket.Arg("file", "The file to write. Default: ID.zip.").StringVar(&c.TicketFile)

	c.Usage.declareCommand(l.app)

	backup := l.app.Command(Backup, "Copy the state directory to a new directory. The exporter may be running.")
	backup.Arg("directory", "The directory to make.").Required().StringVar(&c.BackupDir)
}

// parse fills the Config from the arguments, and checks the value of each flag.
func (l *commandLine) parse(args []string) error {
	command, err := parseArguments(l.app, args)
	if err != nil {
		return err
	}
	c := l.config
	c.Command = command
	c.Application = strings.TrimSpace(c.Application)
	if !l.listenAddressIsSet {
		*c.Web.WebListenAddresses = c.defaultListenAddresses()
	}
	if err := checkListenAddresses(*c.Web.WebListenAddresses); err != nil {
		return err
	}
	if err := l.cluster.apply(&c.Cluster); err != nil {
		return err
	}
	if err := l.push.apply(c); err != nil {
		return err
	}
	if err := l.signIn.apply(c); err != nil {
		return err
	}
	if err := c.SchedulerCheck.apply(); err != nil {
		return err
	}
	return c.State.check()
}

func (c *Config) defaultListenAddresses() []string {
	switch {
	case c.Command == Demo:
		return []string{"127.0.0.1:" + serverPort}
	case c.Agent.Textfile != "":
		return nil
	case c.Command == Node:
		return []string{":" + nodePort}
	}
	return []string{":" + serverPort}
}

func checkListenAddresses(addresses []string) error {
	for _, address := range addresses {
		if _, _, err := net.SplitHostPort(strings.TrimPrefix(address, "vsock://")); err != nil {
			return errors.New("--web.listen-address must be like :9459, HOST:9459 or vsock://:9459")
		}
	}
	return nil
}
