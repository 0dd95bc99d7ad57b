package observe

import (
	"time"

	"example.com/yarn_exporter.git/internal/check/queuefile"
)

// SchedulerFile is the scheduler's file on the exporter's host, as it was last read. It is never changed.
type SchedulerFile struct {
	Path string
	// IsNamed is set if the user has named the file. Otherwise it was found in Hadoop's configuration directory, and may be a stray copy.
	IsNamed bool
	// Err says why the file cannot be judged.
	Err error
	// Loaded is nil with an Err, and until the ResourceManager has been asked for its site's properties.
	// It has only the kind, the rules, the queues, and the errors that are certain.
	Loaded *queuefile.File
	// Release is the release for which the file was loaded.
	Release queuefile.Release
	// Digest identifies the content of the file and its includes, and Modified is when one of them was last written.
	Digest   string
	Modified time.Time
}
