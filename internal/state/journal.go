package state

import (
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

const (
	journalSuffix = ".log"
	damagedSuffix = ".damaged"
	// A file of a journal takes no more records once it is so large, or so old.
	maxJournalBytes = 4 << 20
	maxJournalAge   = 24 * time.Hour
)

// Journal is records that are only ever added to. Each is a line, with its checksum before it.
// A kill or a full disk can tear only the last line of a file, since nothing is written after that.
type Journal struct {
	part *Part
	kind string
	// name is empty until the next file is begun.
	name  string
	began time.Time
	size  int64
}

// Journal gives that of one kind.
func (p *Part) Journal(kind string) *Journal { return &Journal{part: p, kind: kind} }

// BeginsFile tells whether the next records go to a new file. Older files will expire, so what still matters belongs among them.
func (j *Journal) BeginsFile() bool {
	limit := min(maxJournalBytes, j.part.dir.MaxBytes/16)
	return j.name == "" || j.size >= limit || time.Since(j.began) >= min(maxJournalAge, j.part.dir.MaxAge/4)
}

// Add returns once the records, which hold no newline, are on the disk.
func (j *Journal) Add(records [][]byte) error {
	if len(records) == 0 || !j.part.OnDisk() {
		return nil
	}
	if j.BeginsFile() {
		j.name, j.began, j.size = j.nextName(), time.Now(), 0
	}
	var lines []byte
	for _, record := range records {
		lines = append(lines, line(record)...)
	}
	file, err := j.part.Append(j.name)
	if err != nil {
		return err
	}
	n, err := file.Write(lines)
	if err = errors.Join(err, file.Close()); err != nil && n > 0 {
		j.name = ""
	}
	j.size += int64(n)
	return err
}

// nextName counts on, since a clock can be set back.
func (j *Journal) nextName() string {
	last := 0
	for _, name := range j.part.List(j.kind) {
		number := 0
		_, _ = fmt.Sscanf(name, j.kind+"/%d", &number)
		last = max(last, number)
	}
	return fmt.Sprintf("%s/%08d%s", j.kind, last+1, journalSuffix)
}

func line(record []byte) []byte {
	return fmt.Appendf(nil, "%08x %s\n", crc32.ChecksumIEEE(record), record)
}

// recordOf gives nil for a line that is not as it was written.
func recordOf(text []byte) []byte {
	if _, record, _ := bytes.Cut(bytes.TrimSuffix(text, []byte("\n")), []byte(" ")); bytes.Equal(line(record), text) {
		return record
	}
	return nil
}

func (j *Journal) newestFirst() []string {
	names := slices.DeleteFunc(j.part.List(j.kind), func(name string) bool { return !strings.HasSuffix(name, journalSuffix) })
	slices.Reverse(names)
	return names
}

func (j *Journal) read(name string) ([]byte, error) {
	file, err := j.part.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return io.ReadAll(io.LimitReader(file, 16*maxJournalBytes))
}

// Load yields the records, the newest first. A damaged file is set aside, and its good records stay.
func (j *Journal) Load(yield func(record []byte) bool) {
	for _, name := range j.newestFirst() {
		text, err := j.read(name)
		var good [][]byte
		for text := range bytes.Lines(text) {
			if record := recordOf(text); record != nil {
				good = append(good, record)
			} else if isTorn := !bytes.HasSuffix(text, []byte("\n")) && beginsLine(text); !isTorn {
				err = errors.New("a line does not match its checksum")
			}
		}
		if err != nil {
			j.setAside(name, good, err)
		}
		for _, record := range slices.Backward(good) {
			if !yield(record) {
				return
			}
		}
	}
}

func beginsLine(text []byte) bool {
	sum, _, _ := bytes.Cut(text, []byte(" "))
	return len(sum) <= 8 && len(bytes.Trim(sum, "0123456789abcdef")) == 0
}

// setAside keeps the damaged file under another name. At no moment are its good records under neither.
func (j *Journal) setAside(name string, good [][]byte, cause error) {
	d, path := j.part.dir, filepath.Join(j.part.path, name)
	if d.readOnly {
		return
	}
	var lines []byte
	for _, record := range good {
		lines = append(lines, line(record)...)
	}
	_ = os.Remove(path + damagedSuffix)
	err := os.WriteFile(path+".new", lines, 0o600)
	if err == nil {
		err = os.Link(path, path+damagedSuffix)
	}
	if err == nil {
		err = os.Rename(path+".new", path)
	}
	d.Logger.Error("A file of the history is damaged; what could be read is kept", "file", path+damagedSuffix, "why",
		errors.Join(cause, err))
	d.healthMutex.Lock()
	defer d.healthMutex.Unlock()
	d.health.Damaged++
}

// Find gives the newest record that holds a text, or nil. It may read the whole journal.
func (j *Journal) Find(part string) []byte {
	for _, name := range j.newestFirst() {
		text, _ := j.read(name) // Load reports damage.
		for at := bytes.LastIndex(text, []byte(part)); at >= 0; at = bytes.LastIndex(text[:at], []byte(part)) {
			start := bytes.LastIndexByte(text[:at], '\n') + 1
			if record := recordOf(text[start : at+bytes.IndexByte(text[at:], '\n')+1]); record != nil {
				return record
			}
		}
	}
	return nil
}
