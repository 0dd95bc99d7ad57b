package boards

import "github.com/grafana/grafana-foundation-sdk/go/units"

const (
	count     = units.Short
	perSecond = units.CountsPerSecond
	bytes     = units.BytesIEC
	ratio     = units.PercentUnit
	seconds   = units.Seconds
	// noValue is for a state, and for a list whose labels say it all.
	noValue = units.NoUnit
)
