package schedulerfile

import (
	"time"

	"example.com/yarn_exporter.git/internal/detect"
	"example.com/yarn_exporter.git/internal/observe"
	"example.com/yarn_exporter.git/internal/yarn"
)

// This file decides whether a file that is not in force is one that should be. Many hosts have a copy that no ResourceManager reads.

const noteName = "scheduler_file"

// history is what is known of the file from earlier comparisons. Its JSON form is stored.
type history struct {
	Path string `json:"path"`
	// Matched is the digest of the last content that was in force.
	Matched string `json:"matched,omitempty"`
	// IsStray is set if the live settings have changed while the file has not. Hadoop then reads another copy.
	IsStray bool `json:"stray,omitempty"`
	// Since is when the content with the digest Seen was first found not to be in force. It is zero if that is no fault.
	Seen       string    `json:"seen,omitempty"`
	WasRefused bool      `json:"refused,omitempty"`
	Since      time.Time `json:"since,omitzero"`
	// StartedOn identifies the ResourceManager for which Since counts.
	StartedOn float64 `json:"started_on,omitempty"`
}

func loadHistory(in detect.Input, file *observe.SchedulerFile) history {
	var h history
	if !in.Notes.Get(noteName, &h) || h.Path != file.Path {
		return history{Path: file.Path}
	}
	// A ResourceManager loads its own file when it becomes active, so a difference from it is a new one.
	if h.StartedOn != in.StartedOn && !isRefused(file) || h.Since.After(in.Now) {
		h.Since = time.Time{}
	}
	return h
}

// update takes the result of a comparison.
func (h *history) update(in detect.Input, file *observe.SchedulerFile, isOutOfForce bool) {
	// Each edit starts the clock again, unless the same fault has already been reported.
	isReported := h.WasRefused == isRefused(file) && in.Now.Sub(h.Since) >= patienceFor(file)
	isEdited := h.Seen != file.Digest && !isReported
	switch {
	case !isOutOfForce:
		*h = history{Path: file.Path, Matched: file.Digest}
	case !file.IsNamed && !h.isMeantForCluster(in, file):
		h.IsStray = h.IsStray || h.Matched == file.Digest
		h.Since = time.Time{}
	case h.Since.IsZero() || isEdited:
		h.Since = in.Now
	}
	h.Seen = file.Digest
	h.WasRefused = isRefused(file)
	h.StartedOn = yarn.Either(in.StartedOn, 0)
	in.Notes.Set(noteName, h)
}

// isMeantForCluster tells whether a file that nobody has named, and that is not in force, was written for this cluster to load.
func (h *history) isMeantForCluster(in detect.Input, file *observe.SchedulerFile) bool {
	switch {
	case h.IsStray || h.Matched == file.Digest:
		return false
	case h.Matched != "":
		return true // It was in force, and has been edited since.
	}
	// The ResourceManager would have loaded an older file when it became active. Its clock may differ from this host's.
	activeSince := in.StartedOn - yarn.Either(in.HadoopAhead, 0)
	if !(yarn.Seconds(file.Modified) > activeSince) {
		return false
	}
	return isRefused(file) || sharesOwnQueue(in.Replies.Scheduler, file)
}

// sharesOwnQueue tells whether the file lists a live queue that Hadoop's stock file does not have.
func sharesOwnQueue(live *yarn.Scheduler, file *observe.SchedulerFile) bool {
	isLive := make(map[string]bool, len(live.Queues))
	for i := range live.Queues {
		isLive[live.Queues[i].Path] = true
	}
	for i := range file.Loaded.Queues {
		if path := file.Loaded.Queues[i].Path; isLive[path] && path != "root" && path != "root.default" {
			return true
		}
	}
	return false
}
