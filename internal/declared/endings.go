package declared

import (
	"cmp"
	"slices"

	"example.com/yarn_exporter.git/internal/yarn"
)

// TakeEnded takes in an application that has ended. If Hadoop hides its times, it counts as having ended at listedUntil.
// The function queue gives the full path of its queue, or "".
func (t *Tracker) TakeEnded(app *yarn.Ended, listedUntil float64, queue func(yarn.Ended) string) {
	if len(t.Jobs) == 0 {
		return
	}
	isNew := t.ended.Add(app.ID)
	m, wasListed := t.matched[app.ID]
	if !isNew && !wasListed {
		return
	}
	delete(t.matched, app.ID)
	jobs := m.jobs
	if !wasListed {
		path := cmp.Or(queue(*app), app.Queue)
		jobs = t.find(app.ID, Identity{User: app.User, Name: app.Name, Type: app.Type, Tags: app.Tags, Queue: path})
	}
	if len(jobs) == 0 {
		return
	}
	finished := yarn.Either(app.Finished, listedUntil)
	amBroke := yarn.Known(app.Exit.Code) || app.Exit.LaunchFailed
	run := &Run{
		ID: app.ID, User: app.User, Type: app.Type,
		Submitted: yarn.Either(app.Started, finished), Finished: finished, TimesAreRough: !yarn.Known(app.Started + app.Finished),
		HadContainer: app.AM.Host != "" || app.Spent.Allocated.Any(),
		Outcome:      app.Result, Cause: app.Cause, Error: app.Exit.Error,
		EndedByItself: app.Result == yarn.Succeeded || app.Result == yarn.Failed && !amBroke,
		Message:       app.Exit.Message, KilledBy: app.KilledBy, Process: app.Exit.Process,
	}
	for _, job := range jobs {
		job.takeEnded(run)
	}
	t.Version++
}

// NoteGap says that applications may have ended unnoticed up to a time.
func (t *Tracker) NoteGap(until float64) {
	t.GapUntil = max(t.GapUntil, until)
	t.Version++
}

// NoteRead says how far the ended applications have been read, after the applications of a list have been taken in.
func (t *Tracker) NoteRead(since, until float64, isCatchingUp bool) {
	t.ReadSince = cmp.Or(since, t.ReadSince)
	t.EndedUntil = until
	t.IsCatchingUp = isCatchingUp
	t.Version++
	if t.basis != nil && until > t.basis.At+basisHolds {
		t.Declare(nil, 0, false)
	}
	if isCatchingUp {
		return
	}
	for _, job := range t.Jobs {
		// A run that is given up leaves the list, so the loop goes backwards.
		for i := len(job.Unfinished) - 1; i >= 0; i-- {
			if run := job.Unfinished[i]; t.IsUnaccounted(run) && t.isGoneForGood(job, run) {
				job.giveUp(run)
			}
		}
	}
}

// IsUnaccounted tells whether a run is in neither list, although the ended applications have been read since it went missing.
func (t *Tracker) IsUnaccounted(run Unfinished) bool {
	return run.MissingSince > 0 && t.EndedUntil > run.MissingSince+ListMargin
}

// ListMargin is how many seconds an application's end may take to show in a list.
const ListMargin = 2

// isGoneForGood tells whether anything explains a run that is in neither list. Otherwise new ACLs may only hide it.
func (t *Tracker) isGoneForGood(job *Job, run Unfinished) bool {
	hadRestart := t.StartedOn > run.SeenAt || run.SeenUnder != 0 && run.SeenUnder != t.StartedOn
	showsLaterRun := job.Last != nil && job.Last.Submitted > run.SeenAt || job.Oldest() != nil
	return hadRestart || showsLaterRun || t.GapUntil > run.SeenAt || t.ended.Has(run.ID)
}

// TakePast takes in what the record has of a job.
func (t *Tracker) TakePast(job *Job, past Past) {
	for _, run := range past.Ended {
		isNewest := job.Last == nil || run.Finished > job.Last.Finished
		switch {
		case job.Last != nil && job.Last.ID == run.ID:
		case run.Outcome == yarn.UnknownOutcome && (isNewest || job.indexOf(run.ID) >= 0):
			// The record gives up a run that no list has, even if ACLs only hide it.
			past.Unfinished = append(past.Unfinished, Unfinished{
				ID: run.ID, User: run.User, Type: run.Type, Submitted: run.Submitted, HadContainer: run.HadContainer, SeenAt: run.Finished,
			})
		default:
			job.takeEnded(run)
		}
	}
	for _, run := range past.Unfinished {
		job.noteSubmission(run.Submitted)
		if job.indexOf(run.ID) < 0 && !t.ended.Has(run.ID) {
			t.awaitEnd(job, run)
		}
	}
	job.SearchedSince = min(job.SearchedSince, past.Since)
	job.AwaitsRecord = false
	t.noteAwaiting()
	t.Version++
}

// awaitEnd adds a run that only the record has. Until a list has it, it is missing.
func (t *Tracker) awaitEnd(job *Job, run Unfinished) {
	run.MissingSince = max(job.ListedAt, t.Now)
	if run.HadContainer {
		run.State = "running" // The record has no states. This one gives the job its whole grace.
	}
	job.Unfinished = append(job.Unfinished, run)
	if m, isListed := t.matched[run.ID]; isListed && !slices.Contains(m.jobs, job) {
		job.release(run.ID, run.SeenAt) // The record has not yet seen that the run was moved.
	}
}
