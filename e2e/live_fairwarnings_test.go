//go:build e2e

package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/problem"
)

// fairWarning is an allocation file with a slip, and what the slip does on real Hadoop.
// In each text, @ stands for a name that no other case uses. In the file and the settings, {A|B} is A with the slip and B with the remedy.
type fairWarning struct {
	check problem.Check
	file  string
	// commands are run in the lab, and then fairLab.look answers the question: harm with the slip, and cure with the remedy.
	commands, question, harm, cure string
	// releases is empty if the case holds for every release.
	releases string
	// A case with settings, or with atStart, gets ResourceManagers of its own. The other cases are reloaded into a shared ResourceManager.
	settings []string
	atStart  bool
}

const (
	hadoop2 = "2.9.2 2.10.2"
	hadoop3 = "3.3.6 3.4.1 3.5.0"

	oneJob     = "submit a queue=@"
	twoJobs    = "submit a queue=@; running a; submit b queue=@"
	jobAndTask = "submit a queue=@; running a; ask a 1 1024 1"
	closedACLs = "<aclSubmitApps> </aclSubmitApps><aclAdministerApps> </aclAdministerApps>"
	// starved leaves b with 4 of its fair share of 8 containers, while a has all the rest.
	starved = "submit b queue=@b; running b; ask b 3 1024 1; holds b 3; submit a queue=@a; running a; ask a 11 1024 1; holds a 11; ask b 8 1024 1"
)

func inQueue(settings string) string { return `<queue name="@">` + settings + `</queue>` }
func inRoot(content string) string   { return `<queue name="root">` + content + `</queue>` }
func withRules(rules string) string {
	return "<queuePlacementPolicy>" + rules + "</queuePlacementPolicy>"
}

func fairWarnings() []fairWarning {
	const child = `<queue name="c"/>`
	return []fairWarning{
		{check: problem.UnknownSetting, file: inQueue("{<maxRuningApps>1</maxRuningApps>|<maxRunningApps>1</maxRunningApps>}"), question: "apps root.@", harm: "NaN", cure: "1"},
		{check: problem.UnknownSetting, file: `<queue name="@" {typ|type}="parent"/>`, question: "leaf root.@", harm: "true", cure: "false"},
		{check: problem.UnknownSetting, file: "{<queues>|}" + inQueue("") + "{</queues>|}", question: "leaf root.@", harm: "absent", cure: "true"},
		{check: problem.MisplacedSetting, file: `<queue name="@"{ maxRunningApps="1">|><maxRunningApps>1</maxRunningApps>}</queue>`, question: "apps root.@", harm: "NaN", cure: "1"},
		{check: problem.MisplacedSetting, file: `<queue name="@">{|</queue>}<userMaxAppsDefault>1</userMaxAppsDefault>{</queue>|}`, commands: twoJobs, question: "app b", harm: "holds 1", cure: "holds 0"},
		{check: problem.MisplacedSetting, file: `<queue name="@"{| type="parent"}><maxChildResources>4096 mb, 4 vcores</maxChildResources></queue>`, commands: "submit a queue=@.c", question: "max root.@.c", harm: "absent", cure: "4 GiB, 4 vcores"},
		{check: problem.MisplacedSetting, releases: hadoop2, file: inQueue(`{|<queue name="c">}<maxAMShare>0.1</maxAMShare>{<queue name="c">|}</queue>`), commands: "submit a queue=@.c; running a; submit b queue=@.c", question: "app b", harm: "holds 1", cure: "holds 0"},
		{check: problem.RepeatedSetting, file: inQueue("<maxRunningApps>1</maxRunningApps>{<maxRunningApps>9</maxRunningApps>|}"), question: "apps root.@", harm: "9", cure: "1"},
		{check: problem.RepeatedSetting, file: inQueue("<maxRunningApps>1</maxRunningApps>") + `<queue name="@{|2}"><maxRunningApps>9</maxRunningApps></queue>`, question: "apps root.@", harm: "9", cure: "1"},
		{check: problem.IgnoredValue, file: inQueue("<minResources>{25%|4096 mb, 4 vcores}</minResources>"), question: "min root.@", harm: "0 MiB, 0 vcores", cure: "4 GiB, 4 vcores"},
		{check: problem.IgnoredValue, file: inQueue("<minResources>{8192|2048} mb, 2 vcores</minResources><maxResources>4096 mb, 4 vcores</maxResources>"), question: "max root.@", harm: "8 GiB, 4 vcores", cure: "4 GiB, 4 vcores"},
		{check: problem.IgnoredValue, file: inQueue("<minResources>10{,|}240 mb, 2 vcores</minResources>"), question: "min root.@", harm: "240 MiB, 2 vcores", cure: "10 GiB, 2 vcores"},
		{check: problem.IgnoredValue, file: inQueue("<maxRunningApps>{-1|2147483647}</maxRunningApps>"), commands: oneJob, question: "app a", harm: "holds 0", cure: "holds 1"},
		{check: problem.IgnoredValue, file: inQueue("<allowPreemptionFrom>{yes|true}</allowPreemptionFrom>"), question: "preemption root.@", harm: "off", cure: "on"},
		{check: problem.IgnoredValue, file: inQueue(`{<allowPreemptionFrom>false</allowPreemptionFrom>|}<queue name="c"><allowPreemptionFrom>true</allowPreemptionFrom></queue>`), question: "preemption root.@.c", harm: "off", cure: "on"},
		{check: problem.IgnoredValue, file: `<queue name="@" type="{Parent|parent}"/>`, question: "leaf root.@", harm: "true", cure: "false"},
		{check: problem.IgnoredValue, atStart: true, file: `<queue name="{ROOT|root}">` + inQueue("") + "</queue>", question: "leaf root.@", harm: "absent", cure: "true"},
		{check: problem.IgnoredValue, file: inRoot(closedACLs+inQueue("<aclSubmitApps>alice,{ |}bob</aclSubmitApps>")+`<queue name="o"><aclSubmitApps>*</aclSubmitApps></queue>`) + withRules(`<rule name="specified"/><rule name="default" queue="o"/>`), commands: oneJob + " user=bob", question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.IgnoredValue, file: `<queue name="@"{| type="parent"}/>` + withRules(`<rule name="nestedUserQueue"><rule name="default" queue="@" create="false"/></rule><rule name="default"/>`), commands: "submit a", question: "queue-of a", harm: "root.default", cure: "root.@.alice"},
		{check: problem.IgnoredValue, releases: hadoop3, file: inQueue("") + withRules(`<rule name="default" queue="@{ |}"/>`), commands: "submit a", question: "queue-of a", harm: "root.default", cure: "root.@"},
		{check: problem.AMShare, file: inQueue("<maxResources>2048 mb, 2 vcores</maxResources><maxAMShare>{50|0.5}</maxAMShare>"), commands: twoJobs + "; wait 3; ask a 1 1024 1", question: "app a", harm: "holds 1", cure: "holds 2"},
		{check: problem.AMShare, file: inQueue("<maxAMShare>{-0.5|-1}</maxAMShare>"), commands: oneJob, question: "app a", harm: "holds 0", cure: "holds 1"},
		{check: problem.UnusableQueue, file: inQueue("<maxRunningApps>{0|1}</maxRunningApps>" + child), commands: oneJob + ".c", question: "app a", harm: "holds 0", cure: "holds 1"},
		{check: problem.UnusableQueue, file: inQueue("<maxResources>{512|4096} mb, 4 vcores</maxResources><maxAMShare>-1</maxAMShare>"), commands: oneJob + " am=256", question: "app a", harm: "holds 0", cure: "holds 1"},
		{check: problem.UnusableQueue, file: inQueue("<maxResources>4096 mb, 4 vcores</maxResources><maxAMShare>{0.1|0.5}</maxAMShare>"), commands: oneJob, question: "app a", harm: "holds 0", cure: "holds 1"},
		{check: problem.UnusableQueue, file: inQueue("<maxResources>4096 mb, {1|4} vcores</maxResources>"), commands: jobAndTask, question: "app a", harm: "holds 1", cure: "holds 2"},
		{check: problem.UnusableQueue, releases: hadoop3, file: inQueue("<maxResources>memory-mb=4096{|, vcores=4}</maxResources>"), commands: oneJob, question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.UnusableQueue, releases: hadoop3, file: inQueue("<maxContainerAllocation>memory-mb=4096{|, vcores=4}</maxContainerAllocation>"), commands: oneJob, question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.UnusableQueue, file: inRoot(closedACLs+inQueue("{|<aclSubmitApps>alice</aclSubmitApps>}")) + withRules(`<rule name="default" queue="@"/>`), commands: oneJob, question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.UnusableQueue, file: inQueue("<schedulingPolicy>{drf|fair}</schedulingPolicy>"), commands: oneJob, question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.UnusableQueue, file: inQueue("<schedulingPolicy>{fifo|fair}</schedulingPolicy>" + child), question: "leaf root.@.c", harm: "absent", cure: "true"},
		{check: problem.UnreachableMaximum, file: "<queueMaxAppsDefault>1</queueMaxAppsDefault>" + inRoot("{|<maxRunningApps>2147483647</maxRunningApps>}"+inQueue("")), commands: twoJobs + "2", question: "app b", harm: "holds 0", cure: "holds 1"},
		{check: problem.UnreachableMaximum, file: "<queueMaxResourcesDefault>2048 mb, 2 vcores</queueMaxResourcesDefault>" + inRoot("{|<maxResources>100%</maxResources>}"+inQueue("")), commands: jobAndTask + "; holds a 1; submit b queue=@2", question: "app b", harm: "holds 0", cure: "holds 1"},
		{check: problem.UnreachableMaximum, file: inQueue(`<maxRunningApps>{1|2}</maxRunningApps><queue name="c"><maxRunningApps>2</maxRunningApps></queue>`), commands: "submit a queue=@.c; running a; submit b queue=@.c", question: "app b", harm: "holds 0", cure: "holds 1"},
		{check: problem.UnreachableMaximum, file: inQueue(`<maxResources>{2048|4096} mb, 4 vcores</maxResources><queue name="c"><maxResources>4096 mb, 4 vcores</maxResources></queue>`), commands: "submit a queue=@.c; running a; ask a 9 1024 1", question: "app a", harm: "holds 2", cure: "holds 4"},
		{check: problem.NoDefaultQueue, file: `<queue name="default"/>` + withRules(`<rule name="specified"/><rule name="{reject|default}"/>`), commands: "submit a", question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.NoDefaultQueue, file: inQueue(child) + withRules(`<rule name="default" queue="@{|.c}"/>`), commands: "submit a", question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.NoDefaultQueue, releases: hadoop2, file: "{|" + inQueue("") + "}" + withRules(`<rule name="default" queue="@" create="false"/>`), commands: "submit a", question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.NoDefaultQueue, file: inRoot(closedACLs+inQueue("<aclSubmitApps>alice</aclSubmitApps>")) + "{|" + withRules(`<rule name="default" queue="@"/>`) + "}", commands: "submit a", question: "app a", harm: "rejected", cure: "holds 1"},
		{check: problem.UnlistedQueue, file: inQueue("") + withRules(`<rule name="default" queue="@{s|}"/>`), commands: "submit a", question: "queue-of a", harm: "root.@s", cure: "root.@"},
		{check: problem.VoidACL, file: inRoot("<aclSubmitApps> </aclSubmitApps>{|<aclAdministerApps> </aclAdministerApps>}"+inQueue("<aclSubmitApps>alice</aclSubmitApps>")) + withRules(`<rule name="default" queue="@"/>`), commands: oneJob + " user=bob", question: "app a", harm: "holds 1", cure: "rejected"},

		{check: problem.VoidACL, releases: hadoop3, settings: []string{"yarn.acl.enable true", "yarn.admin.acl ops"}, file: inRoot("{|<aclAdministerApps>ops</aclAdministerApps>}" + inQueue("<aclAdministerApps>alice</aclAdministerApps>")), question: "admin bob root.@", harm: "true", cure: "false"},
		{check: problem.IgnoredValue, atStart: true, file: `<queue name="default"><weight>{-1|1}</weight></queue>` + inQueue(""), question: "steady root.default", harm: "0 MiB", cure: "8 GiB"},
		{check: problem.IgnoredValue, settings: []string{"yarn.scheduler.fair.allow-undeclared-pools false"}, file: withRules(`<rule name="specified"{| create="false"}/><rule name="default"/>`), commands: oneJob, question: "queue-of a", harm: "root.@", cure: "root.default"},
		{check: problem.IgnoredValue, settings: []string{"yarn.scheduler.fair.preemption {false|true}", "yarn.scheduler.fair.waitTimeBeforeKill 100"}, file: "<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout><defaultFairSharePreemptionThreshold>1</defaultFairSharePreemptionThreshold>", commands: starved, question: "app b", harm: "holds 4", cure: "holds 8"},
		{check: problem.IgnoredValue, settings: []string{"yarn.scheduler.fair.preemption true", "yarn.scheduler.fair.waitTimeBeforeKill 100"}, file: "<defaultFairSharePreemptionTimeout>1</defaultFairSharePreemptionTimeout><defaultFairSharePreemptionThreshold>{25|0.25}</defaultFairSharePreemptionThreshold>", commands: starved, question: "app b", harm: "holds 8", cure: "holds 4"},
		{check: problem.UnknownSetting, settings: []string{"yarn.scheduler.fair.user-as-default-queue{s|} false"}, commands: "submit a", question: "queue-of a", harm: "root.alice", cure: "root.default"},
		{check: problem.UnusableQueue, releases: hadoop2 + " 3.3.6", atStart: true, file: `<queue name="{default|@}">` + child + "</queue>", question: "leaf root.{default|@}.c", harm: "absent", cure: "true"},
		{check: problem.IgnoredValue, releases: hadoop2 + " 3.3.6", atStart: true, file: inRoot(`{|<schedulingPolicy>drf</schedulingPolicy>}<queue name="default"><schedulingPolicy>drf</schedulingPolicy></queue>`), question: "policy root.default", harm: "fair", cure: "drf"},
		{check: problem.NoDefaultQueue, atStart: true, file: "<defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>" + inRoot("<schedulingPolicy>{fair|drf}</schedulingPolicy>"), commands: "submit a", question: "app a", harm: "rejected", cure: "holds 1"},
	}
}

// TestLiveEachFairWarningIsTrue shows the harm of each slip on real Hadoop, and that the remedy ends both the harm and the warning.
func TestLiveEachFairWarningIsTrue(t *testing.T) {
	if testing.Short() {
		t.Skip("this test takes about ten minutes")
	}
	for _, release := range []string{"2.10.2", "3.4.1"} {
		t.Run(release, func(t *testing.T) {
			t.Parallel()
			// A reload that drops <queue name="root"> can crash Hadoop. So the files that list root have a ResourceManager of their own.
			listsRoot := map[bool]*fairLab{false: startFairLab(t, release, ""), true: startFairLab(t, release, "")}
			for i, warning := range fairWarnings() {
				if warning.releases != "" && !slices.Contains(strings.Fields(warning.releases), release) {
					continue
				}
				shared := listsRoot[strings.Contains(warning.file, `name="root"`)]
				t.Run(fmt.Sprintf("%d-%s-slip", i, warning.check.ID), func(t *testing.T) { warning.show(t, shared, release, i, false) })
				t.Run(fmt.Sprintf("%d-%s-remedy", i, warning.check.ID), func(t *testing.T) { warning.show(t, shared, release, i, true) })
			}
		})
	}
}

var slipOrRemedy = regexp.MustCompile(`\{([^|]*)\|([^}]*)\}`)

func (w fairWarning) show(t *testing.T, f *fairLab, release string, number int, withRemedy bool) {
	name, choice, want := fmt.Sprintf("slip%d", number), "$1", w.harm
	if withRemedy {
		name, choice, want = fmt.Sprintf("remedy%d", number), "$2", w.cure
	}
	fill := func(text string) string {
		return strings.ReplaceAll(slipOrRemedy.ReplaceAllString(text, choice), "@", name)
	}
	var settings []string
	for _, setting := range w.settings {
		settings = append(settings, fill(setting))
	}
	if w.atStart || settings != nil {
		f = startFairLab(t, release, fill(w.file), settings...)
	} else {
		f.reload(t, fill(w.file))
		defer f.killAll(t)
	}

	problems := f.check(t, fill(w.file)).Problems
	if !withRemedy {
		expectCheck(t, problems, w.check)
	} else if len(problems) > 0 {
		t.Errorf("the remedy leaves %v", problems)
	}
	if w.commands != "" {
		f.run(t, strings.Split(fill(w.commands), "; ")...)
	}
	f.expect(t, fill(w.question), fill(want))
}
