package e2e

import (
	"regexp"
	"testing"

	"example.com/yarn_exporter.git/internal/finding"
)

// labName matches the id of an application, an attempt or a container, and the host of one of the lab's nodes.
var labName = regexp.MustCompile(`(application|appattempt|container)_e?\d|\bn\d+\.lab\b`)

// checkSentences wants each name in a finding's sentences to be a marked part, so that a page can link the name or hide it.
func (r replayed) checkSentences(t *testing.T) {
	t.Helper()
	// A finding's sentences are new in each snapshot. So look at a finding when it appears, and then only now and again.
	const snapshotsBetweenLooks = 10
	nextLook := map[finding.Key]int{}
	for i, s := range r.snapshots {
		for _, f := range s.Findings {
			if i < nextLook[f.Key()] {
				continue
			}
			nextLook[f.Key()] = i + snapshotsBetweenLooks
			for _, sentence := range append([]finding.Sentence{f.Summary, f.Remedy}, f.Evidence...) {
				if part, found := unmarkedPart(sentence); found {
					t.Errorf("%s: the names in %q are not marked: %s", f.Kind, part.Text, sentence)
					return
				}
			}
		}
	}
}

// checkReasonsOfBlindness is checkSentences for blind spots.
func (r replayed) checkReasonsOfBlindness(t *testing.T) {
	t.Helper()
	lastReasons := map[string]finding.Sentence{}
	for _, s := range r.snapshots {
		for _, spot := range s.BlindSpots {
			if spot.Reason.SaysTheSame(lastReasons[spot.Detector]) {
				continue
			}
			lastReasons[spot.Detector] = spot.Reason
			if part, found := unmarkedPart(spot.Reason); found {
				t.Errorf("%s: the names in %q are not marked: %s", spot.Detector, part.Text, spot.Reason)
				return
			}
		}
	}
}

func unmarkedPart(sentence finding.Sentence) (_ finding.Part, found bool) {
	for _, part := range sentence.Parts() {
		if part.Role == finding.RoleUnmarked || part.Role == finding.RoleWords && labName.MatchString(part.Text) {
			return part, true
		}
	}
	return finding.Part{}, false
}

func TestAnUnmarkedNameIsNoticed(t *testing.T) {
	for _, sentence := range []finding.Sentence{
		finding.Unmarked("all is well"), finding.Say("%s waits", "application_1_0001"), finding.Say("restart n12.lab"),
		finding.Say("%s", finding.Say("container_e07_1_0001_01_000001")),
	} {
		if _, found := unmarkedPart(sentence); !found {
			t.Errorf("%s passes", sentence)
		}
	}
}
