package bill

import (
	"errors"
	"fmt"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"example.com/yarn_exporter.git/internal/record"
	"example.com/yarn_exporter.git/internal/yarn"
)

// This file reads the parameters that a report shares with the lists of the API and of the pages.

// Mistake says what is wrong with one parameter.
type Mistake struct {
	Parameter string
	Problem   error
}

func (m Mistake) Error() string {
	return fmt.Sprintf("the parameter %q is wrong: %v", m.Parameter, m.Problem)
}

// RangeParameters returns the parameters that give the range.
func RangeParameters() []string { return []string{"period", "month", "from", "to"} }

func fieldsOf(f *record.Filter) map[string]*string {
	return map[string]*string{
		"user": &f.User, "queue": &f.Queue, "job": &f.Job, "type": &f.Type, "tag": &f.Tag, "outcome": &f.Outcome, "cause": &f.Cause,
		"error": &f.Error, "message": &f.Message, "remedy": &f.Remedy, "node": &f.Node, "q": &f.Text,
	}
}

// FilterParameters returns the parameters that ParseFilter reads.
func FilterParameters() []string { return slices.Sorted(maps.Keys(fieldsOf(&record.Filter{}))) }

// ParseFilter reads the parameters that choose applications, but not the range. An error is a Mistake.
func ParseFilter(parameters url.Values) (f record.Filter, err error) {
	for name, field := range fieldsOf(&f) {
		*field = parameters.Get(name)
	}
	f.Node = strings.ToLower(f.Node)
	outcomes := []string{yarn.Succeeded, yarn.Failed, yarn.Killed, yarn.UnknownOutcome, record.Unfinished}
	if err := CheckChoice("outcome", f.Outcome, outcomes...); err != nil {
		return f, err
	}
	return f, CheckChoice("cause", f.Cause, yarn.OutcomeCauses()...)
}

// CheckChoice returns a Mistake unless a parameter's value is empty, or is one of the choices.
func CheckChoice(name, value string, choices ...string) error {
	if value == "" || slices.Contains(choices, value) {
		return nil
	}
	return Mistake{name, fmt.Errorf("it must be one of %s", strings.Join(choices, ", "))}
}

// ParseBounds reads the parameters from, to and time_zone. The zone is never nil. An error is a Mistake.
func ParseBounds(parameters url.Values) (within record.Range, zone *time.Location, err error) {
	zone, err = time.LoadLocation(parameters.Get("time_zone"))
	if err != nil {
		return within, time.UTC, Mistake{"time_zone", errors.New("it must be a name such as Europe/Berlin")}
	}
	if within.From, err = ParseMoment(parameters.Get("from"), zone); err != nil {
		return within, zone, Mistake{"from", err}
	}
	if within.To, err = ParseMoment(parameters.Get("to"), zone); err != nil {
		return within, zone, Mistake{"to", err}
	}
	if !within.To.IsZero() && !within.To.After(within.From) {
		return within, zone, Mistake{"to", errors.New(`it must be later than "from", because the range ends just before it`)}
	}
	return within, zone, nil
}
