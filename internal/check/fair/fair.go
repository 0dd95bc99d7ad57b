// Package fair loads an allocation file as the FairScheduler does.
//
// Read works in Hadoop's own three steps. It parses the file into declarations, and reports what Hadoop refuses or ignores.
// It then builds the tree of queues, which may differ from what was declared. Last, it works out each queue's limits, and judges them.
package fair

import (
	"slices"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/scheduler"
	"example.com/yarn_exporter.git/internal/yarn"
)

const (
	rootPath    = "root"
	defaultPath = "root.default"
)

// loader holds one allocation file while it is read, and afterwards.
type loader struct {
	problem.List
	cluster queuefile.Cluster
	dialect dialect
	site    site

	// top is the element <allocations>.
	top      *hadoopconf.Element
	defaults defaults
	// declared holds the queues of the file, by path. inOrder lists them as the file does.
	declared map[string]*declaration
	inOrder  []*declaration
	rules    []*rule
	// userMaxApps holds the maxRunningApps of each <user>.
	userMaxApps map[string]setting[float64]
	// warnedOfPreemption is set once a timeout has been reported as useless, so that the other timeouts are not.
	warnedOfPreemption bool

	// tree has the queues that exist after a start, and limits has their limits, by path.
	tree   tree
	limits map[string]*limits
	// steadyShares has the fair share of each queue while every leaf has work, by path.
	steadyShares map[string]yarn.Resources
}

// Read loads an allocation file for a cluster. The roots are the result of hadoopconf.ReadXML.
func Read(roots []*hadoopconf.Element, cluster queuefile.Cluster) queuefile.File {
	l := &loader{cluster: cluster, dialect: dialectOf(cluster.Release), declared: map[string]*declaration{}, defaults: hadoopDefaults()}
	l.userMaxApps = map[string]setting[float64]{}
	l.readSite()
	problemsOfSite := len(l.All())
	l.top = roots[0]
	l.readDocument()
	fileRefused := slices.ContainsFunc(l.All()[problemsOfSite:], isSureRefusal)

	l.tree = l.startingTree()
	queues := l.workOutLimits()
	l.workOutSteadyShares()
	// A refused value is replaced by its default, so the limits of a refused file could give warnings that are not true.
	if !problem.Refused(l.All()) {
		l.warnOfMissingQueues()
		l.warnOfLimits(queues)
		l.warnOfDefaultQueue()
	}
	l.warnOfVoidACLs(queues)

	file := queuefile.File{
		Kind:        yarn.FairScheduler,
		Rules:       scheduler.Rules{Fair: true, SmallestContainer: l.site.minimum.Memory},
		Problems:    l.All(),
		Assumptions: l.assumptions(),
		Created:     l.created,
		Refresh:     l.refresh,

		MaxRunningOfUser: func(user string) float64 {
			return unknownIfInfinite(l.userMaxApps[user].or(l.defaults.userMaxApps).value)
		},
		UserWeight: func(string, string) float64 { return 1 },
	}
	file.Listed = make([]string, len(l.inOrder))
	for i, d := range l.inOrder {
		file.Listed[i] = d.path
	}
	if fileRefused {
		file.Refresh = RefusedRefresh(l.top.Place)
	}
	file.Queues = make([]queuefile.Queue, len(queues))
	for i, queue := range queues {
		file.Queues[i] = l.shown(queue)
	}
	return file
}

// isSureRefusal leaves out an unknown class, because the ResourceManager may have that class after all.
func isSureRefusal(p problem.Problem) bool {
	return p.Check.Severity == problem.Error && p.Check != problem.UnknownClass
}

func (l *loader) assumptions() (sentences []string) {
	if !l.cluster.SiteKnown {
		sentences = append(sentences, "There is no yarn-site.xml, so Hadoop's defaults are assumed: containers from "+
			l.site.smallest.String()+" to "+l.site.largest.String()+", and no resource types but memory and vcores.")
	}
	if !l.cluster.SiteKnown && l.rules[0].element == nil {
		sentences = append(sentences, "The file has no placement rules, so Hadoop's are assumed: a job gets the queue that it names, "+
			"or else a queue with its user's name. Hadoop creates that queue if the file does not list it.")
	}
	return sentences
}
