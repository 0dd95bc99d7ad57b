package check

import (
	"context"
	"os"
	"slices"
	"sync/atomic"
	"time"

	"example.com/yarn_exporter.git/internal/guard"
	"example.com/yarn_exporter.git/internal/hadoopconf"
	"example.com/yarn_exporter.git/internal/observe"
)

// Watcher keeps the latest reading of a cluster's scheduler file. While the file stays the same, it only looks at the file's size and time.
// The cluster's loop calls Latest, which never waits for the disk.
type Watcher struct {
	// Path is the file that the user has named. ConfDir is Hadoop's configuration directory. Either may be empty.
	Path, ConfDir string

	target atomic.Pointer[Target]
	latest atomic.Pointer[observe.SchedulerFile]

	// The fields below belong to the goroutine of Run.

	// files lists what the latest reading depends on. readAs has the stamps that those files had then, and seenAs those at the last look.
	files          []string
	readAs, seenAs []stamp
	readFor        *Target
}

// Target is the ResourceManager for which a file is judged.
type Target struct {
	Kind, Version string
	// SiteTried is set once the ResourceManager has been asked for its site's properties. Site is nil if it has not given them.
	SiteTried bool
	Site      *[]hadoopconf.Property
}

// Latest says for which ResourceManager the file is wanted, and returns the latest reading. That is nil if there is no file to judge.
func (w *Watcher) Latest(target Target) *observe.SchedulerFile {
	if current := w.target.Load(); current == nil || *current != target {
		w.target.Store(new(target))
	}
	return w.latest.Load()
}

// Run looks at the file at each interval, until the context ends.
func (w *Watcher) Run(ctx context.Context, interval time.Duration) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			guard.Run("reading the scheduler's file", w.Look)
		case <-ctx.Done():
			return
		}
	}
}

// Look reads the file if it has changed, and has then stayed the same since the last look. So a file that is being written is left alone.
func (w *Watcher) Look() {
	target := w.target.Load()
	if target == nil {
		return
	}
	stamps := stampsOf(w.files)
	isSettled := slices.Equal(stamps, w.seenAs)
	w.seenAs = stamps
	if !isSettled || target == w.readFor && slices.Equal(stamps, w.readAs) {
		return
	}
	w.readFor = target
	w.readAs = stamps
	reading, files := w.read(target)
	switch {
	case !slices.Equal(files, w.files):
		// The files that are new to the list may be in the middle of a change. The next look reads them again.
		w.files = files
		w.seenAs = stampsOf(files)
		w.readFor = nil
	case slices.Equal(stampsOf(files), stamps):
		w.latest.Store(reading)
	}
}

// stamp changes whenever a file does. It is empty for a file that cannot be seen.
type stamp struct {
	size, modified int64
	mode           os.FileMode
}

func stampsOf(paths []string) []stamp {
	stamps := make([]stamp, len(paths))
	for i, path := range paths {
		if info, err := os.Stat(path); err == nil {
			stamps[i] = stamp{size: info.Size(), modified: info.ModTime().UnixNano(), mode: info.Mode()}
		}
	}
	return stamps
}
