package lab

import (
	"fmt"
	"os"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Event is a command that has taken effect.
type Event struct {
	At     time.Time
	Words  []string
	Answer string
}

// Timeline is what a lab did and when: the truth that an exporter is held to.
type Timeline []Event

// Save writes one line an event. Of a run of equal answers to "granted", only the ends are kept.
func (t Timeline) Save(path string) error {
	var text strings.Builder
	same := func(i, j int) bool {
		return j >= 0 && j < len(t) && t[j].Words[0] == "granted" && t[j].Answer == t[i].Answer
	}
	for i, e := range t {
		if !same(i, i) || !same(i, i-1) || !same(i, i+1) {
			fmt.Fprintf(&text, "%d\t%s\t%s\n", e.At.UnixMilli(), strings.Join(e.Words, " "), e.Answer)
		}
	}
	return os.WriteFile(path, []byte(text.String()), 0o600)
}

// LoadTimeline reads what Save wrote.
func LoadTimeline(path string) (Timeline, error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	var t Timeline
	for line := range strings.Lines(string(text)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		at, err := strconv.ParseInt(fields[0], 10, 64)
		if err != nil || len(fields) != 3 {
			return nil, fmt.Errorf("%s: bad line %q", path, line)
		}
		t = append(t, Event{time.UnixMilli(at), strings.Fields(fields[1]), fields[2]})
	}
	return t, nil
}

// submitted gives the name of the application that the event has submitted, or nothing.
func (e Event) submitted() string {
	if i := slices.Index(e.Words, "submit"); i >= 0 && i <= 1 && strings.HasPrefix(e.Answer, "application_") {
		return e.Words[i+1]
	}
	return ""
}

// Application gives the id of the application that was submitted under a name.
func (t Timeline) Application(name string) string {
	for _, e := range t {
		if e.submitted() == name {
			return e.Answer
		}
	}
	return ""
}

// NameOf gives the name under which an application was submitted, or nothing.
func (t Timeline) NameOf(id string) string {
	for _, e := range t {
		if e.submitted() != "" && e.Answer == id {
			return e.submitted()
		}
	}
	return ""
}

// Marks lists the marks.
func (t Timeline) Marks() []Event {
	return slices.DeleteFunc(slices.Clone(t), func(e Event) bool { return e.Words[0] != "mark" })
}

// TakeMarks takes what each mark says from the scenario, so that one can be reworded without a new recording.
func (t Timeline) TakeMarks(s Scenario) error {
	marks := slices.DeleteFunc(slices.Clone(s.Commands), func(command string) bool { return !strings.HasPrefix(command, "mark ") })
	if len(marks) != len(t.Marks()) {
		return fmt.Errorf("%s was recorded with other marks: run make recordings SCENARIOS=%[1]s", s.Name)
	}
	for i := range t {
		if t[i].Words[0] == "mark" {
			t[i].Words, marks = strings.Fields(marks[0]), marks[1:]
		}
	}
	return nil
}

// Facts reads words of the form KEY=VALUE.
func Facts(words []string) map[string]string {
	facts := map[string]string{}
	for _, word := range words {
		key, value, _ := strings.Cut(word, "=")
		facts[key] = value
	}
	return facts
}

// Granted interpolates how many containers had reached a node at a moment.
func (t Timeline) Granted(at time.Time) float64 {
	var before Event
	count := 0.0
	for _, e := range t {
		if e.Words[0] != "granted" {
			continue
		}
		next, _ := strconv.ParseFloat(e.Answer, 64)
		if e.At.After(at) && !before.At.IsZero() {
			return count + (next-count)*float64(at.Sub(before.At))/float64(e.At.Sub(before.At))
		}
		if e.At.After(at) {
			break
		}
		before, count = e, next
	}
	return count
}

// Span is the time from "mark begins KIND KEY=VALUE..." to the "mark ends KIND ..." that agrees with it.
type Span struct {
	Kind     string
	Facts    map[string]string
	From, To time.Time
	// Open is set when it lasts to the end.
	Open bool
}

// Spans lists the marked spans.
func (t Timeline) Spans() []Span {
	var spans []Span
	for _, e := range t {
		if e.Words[0] != "mark" || e.Words[1] != "begins" && e.Words[1] != "ends" {
			continue
		}
		facts := Facts(e.Words[3:])
		if e.Words[1] == "begins" {
			spans = append(spans, Span{Kind: e.Words[2], Facts: facts, From: e.At, To: t[len(t)-1].At, Open: true})
		} else if i := slices.IndexFunc(spans, func(s Span) bool { return s.Open && s.Kind == e.Words[2] && s.has(facts) }); i >= 0 {
			spans[i].To, spans[i].Open = e.At, false
		}
	}
	return spans
}

func (s Span) has(facts map[string]string) bool {
	for key, value := range facts {
		if s.Facts[key] != value {
			return false
		}
	}
	return true
}
