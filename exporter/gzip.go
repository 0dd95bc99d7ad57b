package exporter

import (
	"bytes"
	"encoding/binary"
	"hash/crc32"
	"io"
	"sync"

	"github.com/klauspost/compress/flate"
	"github.com/klauspost/compress/gzip"
)

// gzipHead is the beginning of a gzip stream, which each scrape ends with a tail of its own.
// Two whole gzip members would be simpler, but curl stops after the first.
type gzipHead struct {
	bytes     []byte
	crc, size uint32
	// text is inflated when somebody first wants it so. Prometheus never does.
	text func() []byte
}

// The writers below cannot fail: their level is valid and they write to memory.

func newGzipHead(write func(io.Writer)) gzipHead {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	write(w)
	_ = w.Flush()
	head := out.Len()
	_ = w.Close() // For its trailer.
	trailer := out.Bytes()[out.Len()-8:]
	h := gzipHead{bytes: out.Bytes()[:head], crc: binary.LittleEndian.Uint32(trailer), size: binary.LittleEndian.Uint32(trailer[4:])}
	h.text = sync.OnceValue(func() []byte {
		r, _ := gzip.NewReader(bytes.NewReader(out.Bytes()))
		text := make([]byte, h.size)
		_, _ = io.ReadFull(r, text)
		return text
	})
	return h
}

// finish returns the bytes that complete the stream with more text. It keeps its compressor, a megabyte, in the pool.
func (h gzipHead) finish(text []byte, pool *sync.Pool) []byte {
	var out bytes.Buffer
	w, pooled := pool.Get().(*flate.Writer)
	if !pooled {
		w, _ = flate.NewWriter(nil, flate.BestSpeed)
	}
	defer pool.Put(w)
	w.Reset(&out)
	_, _ = w.Write(text)
	_ = w.Close()
	end := binary.LittleEndian.AppendUint32(out.Bytes(), crc32.Update(h.crc, crc32.IEEETable, text))
	return binary.LittleEndian.AppendUint32(end, h.size+uint32(len(text)))
}
