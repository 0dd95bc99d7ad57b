package exporter

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"net"
	"slices"
	"sync"

	"github.com/klauspost/compress/flate"
)

// gzipHead is the beginning of a gzip stream, in parts that were each compressed once. A scrape ends it with a tail of its own.
// Whole gzip members would be simpler, but curl stops after the first.
type gzipHead struct {
	parts     [][]byte
	crc, size uint32
}

func newGzipHead() gzipHead {
	return gzipHead{parts: [][]byte{{0x1f, 0x8b, 8, 0, 0, 0, 0, 0, 0, 0xff}}} // No name and no time.
}

// Write only counts.
func (h *gzipHead) Write(text []byte) (int, error) {
	h.crc, h.size = crc32.Update(h.crc, crc32.IEEETable, text), h.size+uint32(len(text))
	return len(text), nil
}

// deflaters keeps compressors, of a megabyte each. They cannot fail: their level is valid and they write to memory.
var deflaters = sync.Pool{New: func() any { w, _ := flate.NewWriter(nil, flate.BestSpeed); return w }}

// with gives a longer head.
func (h gzipHead) with(write func(io.Writer)) gzipHead {
	var out bytes.Buffer
	w, _ := deflaters.Get().(*flate.Writer)
	defer deflaters.Put(w)
	w.Reset(&out)
	write(io.MultiWriter(w, &h))
	_ = w.Flush()
	w.Reset(nil)
	h.parts = append(slices.Clip(h.parts), bytes.Clone(out.Bytes()))
	return h
}

// gzipped gives the whole stream, with a tail.
func (h gzipHead) gzipped(tail []byte) net.Buffers {
	h = h.with(func(w io.Writer) { _, _ = w.Write(tail) })
	lastBlock := []byte{1, 0, 0, 0xff, 0xff}
	return append(h.parts, binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(lastBlock, h.crc), h.size))
}

// writeText inflates the head each time, since its text is twenty times as large. Prometheus never wants that.
func (h gzipHead) writeText(w io.Writer, tail []byte) {
	deflated := net.Buffers(slices.Clone(h.parts[1:]))
	if _, err := io.CopyN(w, flate.NewReader(&deflated), int64(h.size)); err == nil {
		_, _ = w.Write(tail)
	}
}
