package collectors

import (
	"bytes"
	"cmp"
	"context"
	"encoding/gob"
	"io"
	"time"

	"github.com/klauspost/compress/s2"

	"example.com/yarn_exporter.git/internal/catchup"
	"example.com/yarn_exporter.git/internal/usage"
)

const (
	// longestRestore is how long the first poll waits for the disk.
	longestRestore = 3 * time.Second
	// progressBlockBytes is how much of the progress is compressed at once. It may be raised, but never lowered.
	progressBlockBytes = 32 << 10
)

// progress is the point from which a cluster's accounting goes on after a restart or a reload.
// It is stored with encoding/gob, which matches fields by name. So a field of it may be added, but not renamed.
type progress struct {
	Cursor   *catchup.Cursor
	Ledger   usage.Saved
	Attempts []string
}

// countingWriter counts the bytes that it passes on.
type countingWriter struct {
	next  io.Writer
	count int
}

func (w *countingWriter) Write(data []byte) (int, error) {
	w.count += len(data)
	return w.next.Write(data)
}

// encodeProgress returns the progress compressed with S2, and its size before the compression.
// It writes the progress without the ledger's long lists, and then those lists in batches.
// The encoder holds each value whole, and one large value would leave five times its size as garbage.
func (c *Cluster) encodeProgress(now time.Time) (content []byte, plainSize int) {
	a := &c.accounting
	var compressed bytes.Buffer
	compressor := s2.NewWriter(&compressed, s2.WriterConcurrency(1), s2.WriterBlockSize(progressBlockBytes))
	plain := &countingWriter{next: compressor}
	encoder := gob.NewEncoder(plain)
	whole := a.ledger.Save(now)
	ledger, batches := whole.Split()
	err := encoder.Encode(progress{Cursor: &a.cursor, Ledger: ledger, Attempts: c.backlog.attempts})
	for i := range batches {
		err = cmp.Or(err, encoder.Encode(&batches[i]))
	}
	err = cmp.Or(err, compressor.Close())
	if err != nil {
		panic(err) // Only a type that gob cannot encode gives an error.
	}
	return bytes.Clone(compressed.Bytes()), plain.count // The content is kept, and the buffer has room to spare.
}

func decodeProgress(content []byte) (saved progress, err error) {
	plain, err := io.ReadAll(s2.NewReader(bytes.NewReader(content), s2.ReaderMaxBlockSize(progressBlockBytes)))
	if err != nil {
		return saved, err
	}
	encoded := bytes.NewReader(plain)
	decoder := gob.NewDecoder(encoded)
	err = decoder.Decode(&saved)
	for err == nil && encoded.Len() > 0 {
		var batch usage.Saved
		err = decoder.Decode(&batch)
		saved.Ledger.Add(batch)
	}
	return saved, err
}

// restoreProgress goes on from where the cluster's last loop stopped.
// Without that point, the counters start from zero, and all that Hadoop has is read. The record takes nothing in twice.
func (c *Cluster) restoreProgress(ctx context.Context) {
	ctx, cancel := context.WithTimeout(ctx, longestRestore)
	defer cancel()
	stored, err := c.recorder.record.Progress(ctx)
	if err == nil && stored.Content == nil {
		return
	}
	var saved progress
	if err == nil {
		saved, err = decodeProgress(stored.Content)
	}
	if err != nil {
		c.poller.Logger().Warn("The saved counters cannot be read, so they start from zero", "err", err)
		c.recorder.hasLostProgress = true
		return
	}

	a := &c.accounting
	a.cursor.Restore(*saved.Cursor)
	if stored.IsBehind {
		// Higher values than the saved ones have been shown. Prometheus would count all of a counter that falls a little as new usage.
		saved.Ledger.Counters = usage.Counters{}
		a.cursor.StopCountingUntilCaughtUp()
	}
	a.ledger.Restore(time.Now(), saved.Ledger)
	c.backlog.attempts = saved.Attempts
}
