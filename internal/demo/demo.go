// Package demo embeds a recording of e2e/scenarios/demo.lab on a real ResourceManager.
package demo

import (
	_ "embed"
	"io"
	"strings"
	"time"
)

// Skip is how far into the recording the rate is known and every fault but the stall is found.
const Skip = 135 * time.Second

//go:embed demo.rec
var recording string

// Open returns the recording.
func Open() io.ReadSeeker { return strings.NewReader(recording) }
