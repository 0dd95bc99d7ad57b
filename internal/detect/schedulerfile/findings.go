package schedulerfile

import (
	"cmp"
	"fmt"
	"time"

	"example.com/yarn_exporter.git/internal/check/compare"
	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/observe"
	"example.com/yarn_exporter.git/internal/yarn"
)

// maxEvidence limits the problems or the differences that a finding lists.
const maxEvidence = 5

func refusal(file *observe.SchedulerFile, schedulerKind string, since time.Time) finding.Finding {
	var evidence []finding.Sentence
	for _, p := range file.Loaded.Problems {
		place := fmt.Sprintf("%s:%d", cmp.Or(p.File, file.Path), p.Line)
		evidence = append(evidence, finding.Say("%s fails the check %s: %s", place, p.Check.ID, finding.Quote(p.Summary+" "+p.Remedy)))
	}
	evidence = firstOf(evidence)
	if schedulerKind == yarn.FairScheduler {
		evidence = append(evidence, finding.Say("the FairScheduler keeps its old settings, and refreshQueues still reports success"))
	}
	return finding.Finding{
		Since:    since,
		Cause:    refused,
		Summary:  finding.Say("Hadoop %s would refuse %s, so a ResourceManager cannot start with it", file.Release, file.Path),
		Evidence: evidence,
		Remedy: finding.Say("Correct the file, or put the old one back, before any restart or failover. "+
			"See every problem with: yarn_exporter check %s --yarn.url=URL.", file.Path),
	}
}

func drift(file *observe.SchedulerFile, differences []compare.Difference, since time.Time) finding.Finding {
	var evidence []finding.Sentence
	for _, d := range differences[:min(len(differences), maxEvidence)] {
		evidence = append(evidence, describe(d))
	}
	if more := len(differences) - len(evidence); more > 0 {
		evidence = append(evidence, finding.Say("and %d more", more))
	}
	apply := "If the file is right, run 'yarn rmadmin -refreshQueues'."
	if file.Loaded.Rules.Fair {
		apply = "The FairScheduler reads its own file within seconds: " +
			"see its log, and check that yarn.scheduler.fair.allocation.file is this file."
	}
	return finding.Finding{
		Since:    since,
		Cause:    notApplied,
		Summary:  finding.Say("%s differs from the live settings, which a restart or a failover may change unnoticed", file.Path),
		Evidence: evidence,
		Remedy: finding.Say("See what the file would do with: yarn_exporter check %s --yarn.url=URL. %s "+
			"If the live settings are right, correct the file.", file.Path, apply),
	}
}

func describe(d compare.Difference) finding.Sentence {
	setting := d.Setting
	if d.Partition != "" && d.Partition != yarn.DefaultPartition {
		setting += " in " + d.Partition
	}
	if d.NamesUsers {
		return finding.Say("%s: %s differs", finding.Queue(d.Queue), setting)
	}
	return finding.Say("%s: %s is %s in the file, and %s in force", finding.Queue(d.Queue), setting, d.After, d.Before)
}

func firstOf(evidence []finding.Sentence) []finding.Sentence {
	if len(evidence) <= maxEvidence {
		return evidence
	}
	return append(evidence[:maxEvidence], finding.Say("and %d more", len(evidence)-maxEvidence))
}
