package boards

import "github.com/grafana/grafana-foundation-sdk/go/units"

const (
	count     = units.Short
	perSecond = units.CountsPerSecond
	bytes     = units.BytesIEC
	ratio     = units.PercentUnit
	seconds   = units.Seconds
	// amount is written out in full, so that a table that is saved has the whole figure.
	amount = "locale"
	// noValue is for a state, and for a list whose labels say it all.
	noValue = units.NoUnit
)
