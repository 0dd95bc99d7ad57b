package ticket

import (
	"slices"

	"example.com/yarn_exporter.git/internal/finding"
	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/redact"
)

// withoutUsersText returns a redacted copy of an incident.
// The copy has its own slices, because the original shares its slices with the history.
func withoutUsersText(i record.Incident, redactor *redact.Redactor) record.Incident {
	redactSentence := func(sentence finding.Sentence) finding.Sentence {
		return finding.Unmarked(redactor.Sentence(sentence.String()))
	}
	redactThread := func(thread record.Thread) record.Thread {
		return record.Thread{
			Name:         redactor.ThreadName(thread.Name),
			States:       mapped(thread.States, redactor.ThreadState),
			Frames:       mapped(thread.Frames, redactor.Frame),
			SharedFrames: mapped(thread.SharedFrames, redactor.Frame),
		}
	}
	redactAccount := func(account record.Account) record.Account {
		account.Summary = redactSentence(account.Summary)
		account.Evidence = mapped(account.Evidence, redactSentence)
		account.Remedy = redactSentence(account.Remedy)
		account.Threads = mapped(account.Threads, redactThread)
		return account
	}
	i.Account = redactAccount(i.Account)
	i.OtherCauses = mapped(i.OtherCauses, redactAccount)
	i.Steps = mapped(i.Steps, func(step record.Step) record.Step {
		step.Summary = redactSentence(step.Summary)
		return step
	})
	return i
}

// withoutQuotedSettings hides the ACLs and templates that a change to the queues quotes, since a recording hides them too.
func withoutQuotedSettings(event record.Event) record.Event {
	if event.Kind != record.QueuesChanged {
		return event
	}
	event.Summary = event.Summary.Rewritten(func(parts []finding.Part) []finding.Part {
		return mapped(parts, func(part finding.Part) finding.Part {
			if part.Role == finding.RoleQuote {
				part.Text = "***"
			}
			return part
		})
	})
	return event
}

// mapped returns a new slice with the result of change for each value.
func mapped[T any](values []T, change func(T) T) []T {
	changed := slices.Clone(values)
	for index, value := range changed {
		changed[index] = change(value)
	}
	return changed
}
