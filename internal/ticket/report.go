package ticket

import (
	"context"
	"fmt"
	"strings"
	"time"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/incident"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/report"
	"example.com/yarn_exporter.git/internal/words"
)

// reportText returns the content of report.txt: the finding, its time line, and the scheduler's threads. Other causes follow.
func reportText(ctx context.Context, history *incident.History, i record.Incident, fullText bool) string {
	var text lines
	text.add("Incident %s, in the cluster %s", i.ID, history.Cluster())
	text.add("")
	text.addFinding(i.Finding, i.Until)
	if !i.LastSeen.IsZero() {
		text.add("  It was last seen at %s. The exporter did not see it end.", i.LastSeen.Format(time.RFC3339))
	}
	if len(i.Nodes) > 0 {
		text.add("  Nodes: %s", words.Few(i.Nodes))
	}
	timeLine := history.TimeLine(ctx, i)
	if !fullText {
		timeLine.Entries = mapped(timeLine.Entries, withoutQuotedSettings)
	}
	text.addTimeLine(timeLine)
	for number, account := range i.Accounts() {
		if number > 0 {
			text.add("")
			text.add("With another cause")
			text.addFinding(account.Finding, i.Until)
		}
		text.addThreads(account.Threads)
		text.add("")
		if HasRecording(history, account) {
			text.add("To see it again, run in this folder: yarn_exporter diagnose --replay=%s", recordingName(number))
		} else {
			text.add("There is no recording of it.")
		}
	}
	return text.String()
}

// lines collects the lines of a report. Control characters in a line are spelled out.
type lines struct{ strings.Builder }

func (l *lines) add(format string, args ...any) {
	fmt.Fprintln(l, report.Printable(fmt.Sprintf(format, args...)))
}

func (l *lines) addFinding(f finding.Finding, until time.Time) {
	fmt.Fprint(l, report.Finding(f, until))
}

func (l *lines) addTimeLine(timeLine incident.TimeLine) {
	l.add("")
	l.add("Time line")
	for _, event := range timeLine.Entries {
		var until string
		if !event.Until.IsZero() {
			until = ", until " + event.Until.Format(time.RFC3339)
		}
		l.add("  %s  %s%s", event.At.Format(time.RFC3339), event.Summary, until)
	}
	for _, missing := range timeLine.Missing {
		l.add("  %s", missing)
	}
}

func (l *lines) addThreads(threads []record.Thread) {
	for _, thread := range threads {
		l.add("")
		if len(thread.SharedFrames) == 0 {
			l.add("Thread %s: %s. Hadoop has cut its stacks too early to compare them.", thread.Name, strings.Join(thread.States, ", "))
			continue
		}
		l.add("Thread %s: %s. It has not left these frames between the dumps:", thread.Name, strings.Join(thread.States, ", "))
		for _, frame := range thread.SharedFrames {
			l.add("  %s", frame)
		}
	}
}
