package fair

import (
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/check/problem"
	"example.com/yarn_exporter.git/internal/check/queuefile"
)

func inA(content string) string    { return `<queue name="a">` + content + `</queue>` }
func inRoot(content string) string { return `<queue name="root">` + content + `</queue>` }
func rules(content string) string {
	return "<queuePlacementPolicy>" + content + "</queuePlacementPolicy>"
}

const closed = "<aclSubmitApps> </aclSubmitApps><aclAdministerApps> </aclAdministerApps>"

// TestEachSlipGetsOneWarning covers the wording. The live tests in e2e show on real Hadoop that the warnings are true.
func TestEachSlipGetsOneWarning(t *testing.T) {
	for _, c := range []struct {
		release, file string
		check         problem.Check
		says          string
	}{
		{"3.4", inA("<maxResource>1</maxResource>"), problem.UnknownSetting, "Write <maxResources>."},
		{"3.4", "<Queue name='a'/>", problem.UnknownSetting, "Write <queue>."},
		{"3.4", "<queues>" + inA("") + "</queues>", problem.UnknownSetting, "keep what is between them"},
		{"3.4", "<xi:include href='more.xml'/>", problem.UnknownSetting, "cannot include"},
		{"3.4", "<queue name='a' typ='parent'/>", problem.UnknownSetting, "Write type."},
		{"3.4", "<user name='u'><maxRunningJobs>1</maxRunningJobs></user>", problem.UnknownSetting, "Write <maxRunningApps>."},
		{"3.4", rules("<rule name='user' queue='a'/>"), problem.UnknownSetting, "no attribute queue"},
		{"2.10", inA("<maxContainerAllocation>x</maxContainerAllocation>"), problem.UnknownSetting, "came in Hadoop 3.2"},
		{"3.4", inA("<minResources>yarn.io/gpu=1</minResources>"), problem.NeedsSite, "yarn.resource-types"},
		{"3.4", "<maxAMShare>0.2</maxAMShare>", problem.MisplacedSetting, "<queueMaxAMShareDefault>"},
		{"3.4", inA(rules("<rule name='default'/>")), problem.MisplacedSetting, "inside the queue root.a"},
		{"3.4", "<queue name='a' weight='2'/>", problem.MisplacedSetting, "<weight>VALUE</weight>"},
		{"3.4", inA("<maxChildResources>50%</maxChildResources>"), problem.MisplacedSetting, "is a leaf"},
		{"2.9", inA("<maxAMShare>0.2</maxAMShare><queue name='b'/>"), problem.MisplacedSetting, "no child inherits"},
		{"3.4", inA("<schedulingMode>fifo</schedulingMode><schedulingPolicy>fair</schedulingPolicy>"), problem.RepeatedSetting, `"fifo" on line 1`},
		{"2.10", inA("") + inA(""), problem.RepeatedSetting, "drops the ACLs"},
		{"3.4", rules("<rule name='user'/>") + rules("<rule name='default'/>"), problem.RepeatedSetting, "replaces"},
		{"3.4", "<queue name='Root'>" + inA("") + "</queue>", problem.IgnoredValue, "lower case"},
		{"3.4", inA("<minResources>10%</minResources>"), problem.IgnoredValue, "in percent"},
		{"3.4", inA("<minResources>10,240 mb, 2 vcores</minResources>"), problem.IgnoredValue, "as 240 MiB, 2 vcores"},
		{"2.10", inA("<maxResources>-50%</maxResources>"), problem.IgnoredValue, "as 50% of the memory"},
		{"3.4", inA("<minResources>9000 mb, 2 vcores</minResources><maxResources>4096 mb, 4 vcores</maxResources>"), problem.IgnoredValue, "raises the maximum"},
		{"3.4", inA("<minResources>0 mb, 2 vcores</minResources><maxResources>memory-mb=4096</maxResources>"), problem.IgnoredValue, "only the 2 vcores"},
		{"3.4", inA("<weight>-2</weight>"), problem.IgnoredValue, "counts as 0"},
		{"3.4", inA("<fairSharePreemptionThreshold>80</fairSharePreemptionThreshold>"), problem.IgnoredValue, "such as 0.8."},
		{"3.4", inA("<aclListReservations>alice, bob</aclListReservations>"), problem.IgnoredValue, `"bob" for groups`},
		{"3.4", rules("<rule name='specified' create='no'/><rule name='user'/>"), problem.IgnoredValue, "takes as false"},
		{"3.4", rules(" "), problem.IgnoredValue, "has no rule"},
		{"3.3", inRoot("<schedulingPolicy>fifo</schedulingPolicy>"), problem.IgnoredValue, "keeps the policy fair"},
		{"3.4", "<queueMaxAMShareDefault>30</queueMaxAMShareDefault>", problem.AMShare, "such as 0.3."},
		{"3.4", inA("<maxAMShare>0</maxAMShare>"), problem.AMShare, "no AM can start"},
		{"3.4", inA("<schedulingPolicy>drf</schedulingPolicy><queue name='b'/>"), problem.UnusableQueue, "Give the policy drf to root and"},
		{"3.3", "<queue name='default'><queue name='b'/></queue>", problem.UnusableQueue, "below root.default"},
		{"3.4", inA("<maxRunningApps>0</maxRunningApps><queue name='b'/>"), problem.UnusableQueue, "in root.a: <maxRunningApps> is 0"},
		{"3.4", "<queueMaxAppsDefault>0</queueMaxAppsDefault>" + inA("<maxRunningApps>5</maxRunningApps>") + rules("<rule name='default' queue='a'/>"), problem.UnusableQueue, "applies to root too"},
		{"3.4", inA("<maxResources>memory-mb=4096</maxResources>"), problem.UnusableQueue, "leaves out vcores"},
		{"3.4", inA("<maxResources>4096 mb, 4 vcores</maxResources><maxAMShare>0.1</maxAMShare>"), problem.UnusableQueue, "at most 410 MiB"},
		{"3.4", inA("<maxResources>4096 mb, 1 vcores</maxResources>"), problem.UnusableQueue, "none of its tasks"},
		{"3.4", "<queueMaxAppsDefault>5</queueMaxAppsDefault>" + inA("<maxRunningApps>9</maxRunningApps>"), problem.UnreachableMaximum, "together may run only 5"},
		{"3.4", inA("<maxResources>20%</maxResources><queue name='b'><maxResources>50%</maxResources></queue>"), problem.UnreachableMaximum, "only 20 GiB"},
		{"3.4", rules("<rule name='specified'/><rule name='reject'/>"), problem.NoDefaultQueue, "is rejected"},
		{"3.4", "<queue name='default' type='parent'/>" + rules("<rule name='default'/>"), problem.NoDefaultQueue, "is a parent"},
		{"3.4", inRoot(closed + inA("<aclSubmitApps>u</aclSubmitApps>")), problem.NoDefaultQueue, "goes to root.NAME"},
		{"2.10", inRoot(closed), problem.NoDefaultQueue, "goes to root.NAME"},
		{"3.4", "<queue name='adhoc'/>" + rules("<rule name='default' queue='adhok'/>"), problem.UnlistedQueue, `queue="root.adhoc"`},
		{"3.4", inA("<aclSubmitApps>u</aclSubmitApps>"), problem.VoidACL, "around all the queues"},
		{"3.4", inRoot("<aclSubmitApps> </aclSubmitApps>" + inA("<aclSubmitApps>u</aclSubmitApps>")), problem.VoidACL, "In root, set <aclAdministerApps>"},
	} {
		got := Read(parse(t, c.file), cluster(c.release)).Problems
		if len(got) != 1 || got[0].Check != c.check || !strings.Contains(got[0].Summary+" "+got[0].Remedy, c.says) {
			t.Errorf("%s with %s: got %v, want %s with %q", c.release, c.file, got, c.check.ID, c.says)
		}
	}
}

// soundFile uses every setting in the way that it is meant.
const soundFile = `<?xml version="1.0"?>
<allocations>
  <queue name="root">
    <aclSubmitApps> </aclSubmitApps>
    <aclAdministerApps> admins</aclAdministerApps>
    <maxRunningApps>500</maxRunningApps>
    <maxResources>100%</maxResources>
    <queue name="default"><aclSubmitApps>*</aclSubmitApps></queue>
    <queue name="etl">
      <weight>3</weight>
      <minResources>10240 mb, 10 vcores</minResources>
      <maxResources>80% memory, 80% cpu</maxResources>
      <aclSubmitApps>etl,airflow data</aclSubmitApps>
      <minSharePreemptionTimeout>60</minSharePreemptionTimeout>
      <queue name="nightly"><schedulingPolicy>fifo</schedulingPolicy><maxAMShare>-1.0f</maxAMShare></queue>
      <queue name="streams"><allowPreemptionFrom>false</allowPreemptionFrom><maxResources>100%</maxResources></queue>
      <queue name="planned"><reservation/></queue>
    </queue>
    <queue name="users" type="parent">
      <aclSubmitApps>*</aclSubmitApps>
      <maxChildResources>8192 mb, 8 vcores</maxChildResources>
    </queue>
  </queue>
  <user name="alice"><maxRunningApps>30</maxRunningApps></user>
  <userMaxAppsDefault>5</userMaxAppsDefault>
  <queueMaxAppsDefault>50</queueMaxAppsDefault>
  <queueMaxResourcesDefault>60%</queueMaxResourcesDefault>
  <defaultQueueSchedulingPolicy>drf</defaultQueueSchedulingPolicy>
  <defaultFairSharePreemptionThreshold>0.6</defaultFairSharePreemptionThreshold>
  <queuePlacementPolicy>
    <rule name="specified" create="false"/>
    <rule name="nestedUserQueue"><rule name="default" queue="users" create="false"/></rule>
    <rule name="default"/>
  </queuePlacementPolicy>
</allocations>`

func TestASoundFileGetsNoWarning(t *testing.T) {
	for _, text := range []string{soundFile, "<allocations/>"} {
		roots := parse(t, text)
		for _, release := range append(releases, "3.0", "3.1", "3.2") {
			sized := cluster(release, "yarn.acl.enable=true", "yarn.scheduler.fair.preemption=true")
			for _, c := range []queuefile.Cluster{sized, {Release: sized.Release}} {
				if got := Read(roots, c).Problems; got != nil {
					t.Errorf("%s: got %v", release, got)
				}
			}
		}
	}
}
