package incident

import (
	"encoding/json"
	"fmt"
	"regexp"
	"strings"
	"testing"
	"time"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/privacy"
	"example.com/yarn_exporter.git/internal/yarn/rest"
)

const capacityReply = `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queueName":"root",
"capacities":{"queueCapacitiesByPartition":[{"partitionName":"","effectiveMaxResource":{"memory":16384,"vCores":16}}]},
"queues":{"queue":[{"type":"capacitySchedulerLeafQueueInfo","queueName":"a","state":"RUNNING","nodeLabels":["*"],
"capacities":{"queueCapacitiesByPartition":[{"partitionName":"","capacity":50,"maxCapacity":100,"absoluteCapacity":50,
  "absoluteMaxCapacity":100,"queueCapacityVectorInfo":{"configuredCapacityVector":"[memory-mb=1.0w,vcores=1.0w]"},
  "configuredMinResource":{"memory":0,"vCores":0},"configuredMaxResource":{"memory":0,"vCores":0},
  "effectiveMinResource":{"memory":8192,"vCores":8},"effectiveMaxResource":{"memory":16384,"vCores":16}}]},
"maximumAllocation":{"memory":4096,"vCores":4},
"queueAcls":{"queueAcl":[{"accessType":"ADMINISTER_QUEUE","accessControlList":" "},{"accessType":"SUBMIT_APP","accessControlList":"bob,ann "}]},
"queuePriority":0,"autoCreationEligibility":"off","leafQueueTemplate":{},"maxApplications":5000,"preemptionDisabled":true,
"defaultPriority":0,"maxApplicationLifetime":-1,"defaultApplicationLifetime":-1}]}}}}`

// fairReply has two leaves on a cluster of the given size. The leaf a has the given maximum and steady share.
func fairReply(size, most, steady int) string {
	queue := func(name string, most, steady int) string {
		return fmt.Sprintf(`"queueName":%q,"minResources":{"memory":0,"vCores":0},"maxResources":{"memory":%d,"vCores":%d},
			"clusterResources":{"memory":%d},"steadyFairResources":{"memory":%d,"vCores":0},"preemptable":true`,
			name, most, most/1024, size, steady)
	}
	return fmt.Sprintf(`{"scheduler":{"schedulerInfo":{"type":"fairScheduler","rootQueue":{%s,"childQueues":{"queue":[{%s},{%s}]}}}}}`,
		queue("root", size, size), queue("root.a", most, steady), queue("root.b", size, size-steady))
}

// storedSettings returns the settings of a reply, after a round trip through their stored form.
func storedSettings(t *testing.T, reply string) (settings []queueSettings) {
	t.Helper()
	scheduler, err := rest.SchedulerEndpoint().Decode(reply)
	if err != nil {
		t.Fatal(err)
	}
	stored, err := json.Marshal(settingsOf(scheduler))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(stored, &settings); err != nil {
		t.Fatal(err)
	}
	return settings
}

func changeBetween(t *testing.T, before, after string) string {
	t.Helper()
	return strings.TrimPrefix(queueEvent(storedSettings(t, before), storedSettings(t, after)).Summary.String(), "Queues changed: ")
}

func TestEachSettingOfTheCapacitySchedulerIsAnEvent(t *testing.T) {
	smallerShare := []string{`"capacity":50`, `"capacity":25`, `"absoluteCapacity":50`, `"absoluteCapacity":25`, `8192`, `4096`, `5000`, `2500`}
	for _, c := range []struct {
		edits []string
		want  string
	}{
		{[]string{`bob,ann `, `ann,bob `}, ""},
		{[]string{`bob,ann `, `*`}, "root.a acl_submit_applications from 'ann,bob ' to everyone"},
		{[]string{`List":" "`, `List":" ops"`}, "root.a acl_administer_queue from nobody to ' ops'"},
		{[]string{`5000`, `20000`}, "root.a maximum-applications from 5000 to 20000"},
		{[]string{`maxApplicationLifetime":-1`, `maxApplicationLifetime":600`}, "root.a maximum-application-lifetime from none to 600 s"},
		{[]string{`defaultApplicationLifetime":-1`, `defaultApplicationLifetime":60`}, "root.a default-application-lifetime from none to 60 s"},
		{[]string{`queuePriority":0`, `queuePriority":-1`}, "root.a priority from 0 to -1"},
		{[]string{`Disabled":true`, `Disabled":false`}, "root.a preemption from off to on"},
		{[]string{`["*"]`, `["ssd","gpu"]`}, "root.a accessible-node-labels from * to gpu,ssd"},
		{[]string{`"memory":4096`, `"memory":6144`}, "root.a largest container from 4 GiB, 4 vcores to 6 GiB, 4 vcores"},
		{[]string{`Template":{}`, `Template":{"property":[{"name":"x","value":"1"}]}`}, "root.a now has 'x=1'"},
		{[]string{`1.0w`, `2.0w`}, "root.a capacity from [memory-mb=1.0w,vcores=1.0w] to [memory-mb=2.0w,vcores=2.0w]"},
		{[]string{`"maxCapacity":100`, `"maxCapacity":80`, `16384`, `32768`}, "root.a maximum-capacity from 100% to 80%"},
		{append([]string{`1.0w`, `0.5w`}, smallerShare...), "root.a guarantee from 8 GiB to 4 GiB, maximum-applications from 5000 to 2500"},
		// A dynamic sibling takes a part of the parent.
		{smallerShare, ""},
		// The cluster grows, and a percentage that Hadoop has worked out is rounded in another way.
		{[]string{`"maxCapacity":100`, `"maxCapacity":96.875`, `16384`, `32768`, `8192`, `16384`}, ""},
	} {
		if got := changeBetween(t, capacityReply, strings.NewReplacer(c.edits...).Replace(capacityReply)); got != c.want {
			t.Errorf("%v: got %q, want %q", c.edits, got, c.want)
		}
	}
}

func TestTheFairSchedulersLimitsAreEventsOnlyIfTheSizeDoesNotExplainThem(t *testing.T) {
	for name, c := range map[string]struct{ before, after, want string }{
		"a weight": {
			fairReply(8192, 8192, 4096), fairReply(8192, 8192, 6144),
			"root.a steady fair share from 4 GiB to 6 GiB; root.b steady fair share from 4 GiB to 2 GiB",
		},
		"a maximum":                   {fairReply(8192, 4096, 4096), fairReply(8192, 6144, 4096), "root.a maximum from 4 GiB, 4 vcores to 6 GiB, 6 vcores"},
		"a maximum and the size":      {fairReply(8192, 4096, 4096), fairReply(16384, 6144, 6144), "root.a maximum from 4 GiB, 4 vcores to 6 GiB, 6 vcores"},
		"a maximum that was cut":      {fairReply(8192, 8192, 4096), fairReply(16384, 12288, 8192), ""},
		"a rounded percentage":        {fairReply(4096, 1351, 1351), fairReply(8192, 2703, 2703), ""},
		"the first nodes":             {fairReply(0, 0, 0), fairReply(8192, 4096, 4096), ""},
		"shares that follow the size": {strings.ReplaceAll(fairReply(8192, 8192, 4096), `"memory":4096`, `"memory":2048`), fairReply(8192, 8192, 4096), ""},
	} {
		if got := changeBetween(t, c.before, c.after); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestASettingThatWasNotKnownBeforeIsNoEvent(t *testing.T) {
	const ofEarlierRelease = `[{"path":"root","state":"","policy":"","user_limit_factor":"NaN","min_user_ratio":"NaN","max_running":"NaN"},
		{"path":"root.a","state":"running","policy":"","user_limit_factor":"NaN","min_user_ratio":"NaN","max_running":"NaN","shares":[
		{"partition":"_default","guaranteed":{"memory":"8589934592","ratio":"0.5"},"max":{"memory":"17179869184","ratio":"1"},"am_ratio":"NaN"}]}]`
	var stored []queueSettings
	if err := json.Unmarshal([]byte(ofEarlierRelease), &stored); err != nil {
		t.Fatal(err)
	}
	if event := queueEvent(stored, storedSettings(t, capacityReply)); len(event.Queues) > 0 {
		t.Error(event.Summary)
	}
	newFields := regexp.MustCompile(`"(queueAcls|maximumAllocation|\w+Lifetime|queuePriority|queueCapacityVectorInfo|leafQueueTemplate)"`)
	if got := changeBetween(t, newFields.ReplaceAllString(capacityReply, `"other"`), capacityReply); got != "" {
		t.Errorf("an upgrade of Hadoop gave %q", got)
	}
}

func TestAUserDoesNotSeeTheNamesInAnACL(t *testing.T) {
	event := queueEvent(storedSettings(t, capacityReply), storedSettings(t, strings.ReplaceAll(capacityReply, "bob,ann", "eve")))
	shown := privacy.Reader{User: "carl"}.Sentence(event.Summary).String()
	if !strings.Contains(shown, "acl_submit_applications") || strings.Contains(shown, "bob") || strings.Contains(shown, "eve") {
		t.Error(shown)
	}
}

func TestAFaultOfTheSchedulersFileGetsNoRecording(t *testing.T) {
	history := New("", nil)
	history.RecordWith(func(time.Time) string { return "saved.rec" })
	for kind, want := range map[string]string{finding.SchedulerFile.Name: "", finding.Deadlock.Name: "saved.rec"} {
		if got := history.newAccount(time.Now(), finding.Finding{Kind: kind}).Recording; got != want {
			t.Errorf("%s: got %q", kind, got)
		}
	}
}
