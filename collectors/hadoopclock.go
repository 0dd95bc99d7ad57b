package collectors

import (
	"cmp"
	"time"

	"example.com/yarn_exporter.git/internal/yarn"
)

// hadoopClock tells the time by Hadoop's clock, in seconds since 1970.
// It counts from Hadoop's last word by the time that has passed, so a jump of this host's clock does not move it.
type hadoopClock struct {
	// behind is how far Hadoop's clock is taken to be behind ours, until Hadoop has told the time.
	behind time.Duration
	// The time was seconds at the moment setAt. isHadoops is set if Hadoop said so.
	seconds   float64
	setAt     time.Time
	isHadoops bool
}

// setBy takes the time from a list that came at the given moment. An application's start plus its age is Hadoop's time.
func (h *hadoopClock) setBy(apps []yarn.Application, listed time.Time) {
	for i := len(apps) - 1; i >= 0; i-- {
		if seconds := apps[i].Started + apps[i].Age; yarn.Known(seconds) {
			*h = hadoopClock{behind: h.behind, seconds: seconds, setAt: listed, isHadoops: true}
			return
		}
	}
}

func (h *hadoopClock) at(now time.Time) float64 {
	ours := yarn.Seconds(now.Add(-h.behind))
	h.seconds = cmp.Or(h.seconds, ours)
	h.setAt = cmp.Or(h.setAt, now)
	counted := h.seconds + now.Sub(h.setAt).Seconds()
	if h.isHadoops {
		return counted
	}
	// If our clock has jumped, either time may be the true one. With the earlier time, a list is only longer than it need be.
	return min(ours, counted)
}
