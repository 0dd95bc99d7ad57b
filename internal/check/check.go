package check

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"example.com/yarn_exporter.git/internal/check/compare"
	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/scheduler"
	"example.com/yarn_exporter.git/internal/yarn"
)

// Options says what a file is checked for. The zero value checks it for the newest release, with no network.
type Options struct {
	// Version is a version of Hadoop. It takes the place of the live cluster's.
	Version string
	// ConfDir holds yarn-site.xml. By default, that is the file's own directory.
	ConfDir string
	// Sizes has the size of partitions, by the names of yarn.Share.Partition. Vcores may be unknown.
	Sizes map[string]yarn.Resources
	// From is the file that is to be replaced, and Live is the cluster that is to load the file. Each is optional.
	From string
	Live *Live
	// Record, if set, has the cluster's recent jobs.
	Record *record.Cluster
	// Disabled has the ids of the checks whose problems are not reported.
	Disabled []string
}

// checking holds the check of one file while it is under way.
type checking struct {
	Options
	cluster  queuefile.Cluster
	file     queuefile.File
	problems []problem.Problem
	result   Result
}

// Run checks a file. The error is for a file or an option that cannot be used, and never for what Hadoop would refuse.
func Run(ctx context.Context, path string, options Options) (_ Result, err error) {
	c := &checking{Options: options, result: Result{File: path, Problems: []Problem{}, Assumptions: []string{}, Queues: []Limits{}}}
	if err := c.chooseRelease(); err != nil {
		return Result{}, err
	}
	if err := c.readSite(path); err != nil {
		return Result{}, err
	}
	c.chooseSizes()
	if c.file, err = Read(path, c.cluster); err != nil {
		return Result{}, err
	}
	c.problems = slices.Clone(c.file.Problems)
	c.result.Scheduler = c.file.Kind
	c.result.Release = c.cluster.Release.String()
	c.result.Assumptions = append(c.result.Assumptions, c.file.Assumptions...)
	if startsWith(&c.file) {
		c.result.Queues = limitsOf(&c.file, c.cluster.Leaves)
	}
	if c.Live != nil {
		if err := c.compareWithCluster(path); err != nil {
			return Result{}, err
		}
	}
	if c.From != "" {
		if err := c.compareWithEarlierFile(); err != nil {
			return Result{}, err
		}
	}
	if c.Record != nil && startsWith(&c.file) {
		if err := c.checkRecordedJobs(ctx); err != nil {
			return Result{}, err
		}
	}
	c.finish()
	return c.result, nil
}

// startsWith tells whether Hadoop starts with a file. Otherwise the file's figures mean nothing.
func startsWith(file *queuefile.File) bool { return !problem.Refused(file.Problems) }

// compareWithEarlierFile finds the changes. It also judges the refresh, unless a live cluster has shown what is really in force.
func (c *checking) compareWithEarlierFile() error {
	earlier, err := Read(c.From, c.cluster)
	switch {
	case err != nil:
		return fmt.Errorf("--from: %w", err)
	case !startsWith(&earlier):
		c.warnNotCompared("Hadoop refuses %s, so it cannot be in force.")
		return nil
	case earlier.Kind != c.file.Kind && c.file.Kind != "":
		c.warnNotCompared("%s is for the other scheduler, and a change of the scheduler needs a restart.")
		return nil
	case c.Live == nil:
		c.problems = append(c.problems, c.file.Refresh(earlier.InForce())...)
	}
	if startsWith(&c.file) {
		c.setChanges(c.From, compare.WithFile(&c.file, &earlier))
	}
	return nil
}

// listedEarlier returns the queues that the earlier file lists, which a live FairScheduler does not show. It is nil without such a file.
func (c *checking) listedEarlier() []string {
	if c.From == "" {
		return nil
	}
	// compareWithEarlierFile reports a file that cannot be used.
	earlier, err := Read(c.From, c.cluster)
	if err != nil || !startsWith(&earlier) {
		return nil
	}
	return earlier.Listed
}

// warnNotCompared warns that the earlier file is of no use. The format takes that file's path.
func (c *checking) warnNotCompared(format string) {
	var list problem.List
	list.Report(problem.NotCompared, hadoopconf.Place{}, format+" Nothing is compared with it.", c.From).
		Fix("Give --from the file that is in force, or give --yarn.url.")
	c.problems = append(c.problems, list.All()...)
}

func (c *checking) setChanges(comparedWith string, changes []compare.Difference) {
	c.result.ComparedWith = comparedWith
	c.result.Changes = append([]compare.Difference{}, changes...)
}

// compareWithCluster judges the refresh, and finds the changes and their effects.
func (c *checking) compareWithCluster(path string) (err error) {
	live := c.Live.Replies.Scheduler
	if live.Kind != c.file.Kind && c.file.Kind != "" {
		var list problem.List
		list.Report(problem.NeedsRestart, hadoopconf.Place{}, "This file is for the %s scheduler, and %s runs the %s scheduler.",
			c.file.Kind, c.Live.Address.Name(), live.Kind).
			Fix("Check the scheduler's own file. Or set yarn.resourcemanager.scheduler.class, and restart the ResourceManager.")
		c.problems = append(c.problems, list.All()...)
		return nil
	}
	file := c.file
	if len(c.Sizes) > 0 {
		if file, err = Read(path, c.liveCluster()); err != nil {
			return err
		}
	}
	queues := c.Live.Replies.Queues()
	atRefresh := file.Refresh(queuefile.InForce{Queues: queues, Rules: c.liveRules(), Listed: c.listedEarlier()})
	c.problems = append(c.problems, atRefresh...)
	if !startsWith(&file) {
		return nil
	}
	c.problems = append(c.problems, killedByRestart(&file, c.cluster, c.Live.Replies)...)
	c.setChanges(c.Live.Address.Name(), compare.WithCluster(&file, queues))
	if !problem.Refused(atRefresh) {
		c.result.Effects = c.effects(&file)
	}
	return nil
}

// liveRules returns nil if the reply does not show which resources the scheduler counts. It shows that only by limits of several vcores.
func (c *checking) liveRules() *scheduler.Rules {
	live := c.Live.Replies.Scheduler
	if live.Kind == yarn.FairScheduler {
		return &c.file.Rules
	}
	var largest yarn.Resources
	for _, queue := range live.Queues {
		largest = largest.Max(scheduler.OrZero(queue.Shares[0].AMLimit).OnlyMemory())
	}
	size := c.Live.sizes()[yarn.DefaultPartition]
	// The AM limits of a scheduler that counts vcores would have more than one vcore, if their part of the cluster is this large.
	wouldShowVCores := (largest.Memory-c.file.Rules.SmallestContainer)/size.Memory*size.VCores > 1
	if !(largest.Memory > 0) || live.MemoryOnly && !wouldShowVCores {
		return nil
	}
	return &scheduler.Rules{MemoryOnly: live.MemoryOnly, SmallestContainer: c.file.Rules.SmallestContainer}
}

// finish puts the problems into the result, in the order of their lines, and gives the verdict.
func (c *checking) finish() {
	found := len(c.problems)
	problems := slices.DeleteFunc(c.problems, func(p problem.Problem) bool { return slices.Contains(c.Disabled, p.Check.ID) })
	c.result.Hidden = found - len(problems)
	c.result.Verdict = verdictOn(problems)
	for _, p := range problems {
		c.result.Problems = append(c.result.Problems, Problem{
			Check: p.Check.ID, Severity: p.Check.Severity, File: cmp.Or(p.File, c.result.File), Line: p.Line,
			Summary: p.Summary, Remedy: p.Remedy,
		})
	}
	otherFile := func(p Problem) string {
		if p.File == c.result.File {
			return ""
		}
		return p.File
	}
	slices.SortStableFunc(c.result.Problems, func(a, b Problem) int {
		return cmp.Or(cmp.Compare(otherFile(a), otherFile(b)), a.Line-b.Line)
	})
}
