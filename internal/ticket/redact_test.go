package ticket

import (
	"testing"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
)

func TestATimeLineQuotesNoACL(t *testing.T) {
	summary := finding.Say("%s acl_submit_applications from everyone to '%s'", finding.Queue("root.a"), finding.Quote("ann ops"))
	got := withoutQuotedSettings(record.Event{Kind: record.QueuesChanged, Summary: summary}).Summary.String()
	if got != "root.a acl_submit_applications from everyone to '***'" {
		t.Error(got)
	}
}
