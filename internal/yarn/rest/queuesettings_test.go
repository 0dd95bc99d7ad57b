package rest

import (
	"bytes"
	"reflect"
	"strings"
	"testing"

	"example.com/yarn_exporter.git/internal/redact"
	"example.com/yarn_exporter.git/internal/yarn"
)

const queueWithSettings = `"nodeLabels":["ssd","gpu"],"defaultNodeLabelExpression":"gpu","maximumAllocation":{"memory":4096,"vCores":2},
"queueAcls":{"queueAcl":[{"accessType":"ADMINISTER_QUEUE","accessControlList":" "},
{"accessType":"APPLICATION_MAX_PRIORITY","accessControlList":"*"},{"accessType":"SUBMIT_APP","accessControlList":"bob,ann ops,dev"}]},
"queuePriority":-1,"autoCreateChildQueueEnabled":false,"leafQueueTemplate":{},"preemptionDisabled":false,
"intraQueuePreemptionDisabled":true,"defaultPriority":3,"maxApplicationLifetime":600,"defaultApplicationLifetime":-1`

const replyWithSettings = `{"scheduler":{"schedulerInfo":{"type":"capacityScheduler","queues":{"queue":[` +
	`{"queueName":"a",` + queueWithSettings + `},{"queueName":"b",` + queueWithSettings + `}]}}}}`

func wantedSettings() yarn.QueueSettings {
	return yarn.QueueSettings{
		SubmitACL: "ann,bob dev,ops", AdminACL: " ", PriorityACL: "*", Labels: "gpu,ssd", DefaultLabel: "gpu",
		AutoCreation: yarn.AutoCreationOff, Templates: yarn.NoTemplates, Preemption: yarn.On, InnerPreemption: yarn.Off,
		Priority: -1, DefaultPriority: 3, MaxLifetime: 600, DefaultLifetime: -1, MaxContainer: yarn.Resources{Memory: 4 << 30, VCores: 2},
	}
}

func TestQueuesWithTheSameSettingsShareThem(t *testing.T) {
	queues := decode(t, SchedulerEndpoint(), replyWithSettings).Queues
	if !reflect.DeepEqual(*queues[1].Settings, wantedSettings()) || queues[1].Settings != queues[2].Settings {
		t.Errorf("got %+v and %+v", queues[1].Settings, queues[2].Settings)
	}
	if ofRoot := queues[0].Settings; ofRoot.SubmitACL != "" || ofRoot.Preemption != "" || yarn.Known(ofRoot.MaxLifetime) {
		t.Errorf("settings that are not shown are known: %+v", ofRoot)
	}
}

func TestARecordingKeepsTheSettingsButNoNameInAnACL(t *testing.T) {
	var recorded bytes.Buffer
	reply := redact.New().Reply(&recorded, "http://rm"+SchedulerEndpoint().Path, 200)
	_, _ = reply.Write([]byte(replyWithSettings))
	reply.Flush()
	got := *decode(t, SchedulerEndpoint(), recorded.String()).Queues[1].Settings
	want := wantedSettings()
	want.SubmitACL = got.SubmitACL
	if !reflect.DeepEqual(got, want) || !strings.HasPrefix(got.SubmitACL, "[~") || strings.Contains(recorded.String(), "bob") {
		t.Errorf("got %+v from %s", got, &recorded)
	}
}

func TestARecordingKeepsATemplateButNoNameInItsACL(t *testing.T) {
	const template = `"leafQueueTemplate":{"property":[{"name":"capacity","value":"10w"},{"name":"acl_administer_queue","value":"eve"}]}`
	var recorded bytes.Buffer
	reply := redact.New().Reply(&recorded, "http://rm"+SchedulerEndpoint().Path, 200)
	_, _ = reply.Write([]byte(strings.ReplaceAll(replyWithSettings, `"leafQueueTemplate":{}`, template)))
	reply.Flush()
	got := decode(t, SchedulerEndpoint(), recorded.String()).Queues[1].Settings.Templates
	if !strings.HasPrefix(got, "acl_administer_queue=[~") || !strings.HasSuffix(got, "\ncapacity=10w") {
		t.Errorf("got %q", got)
	}
}
