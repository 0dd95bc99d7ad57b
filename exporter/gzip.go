package exporter

import (
	"bytes"
	"compress/flate"
	"compress/gzip"
	"encoding/binary"
	"hash/crc32"
)

// gzipHead is the beginning of a gzip stream, which each scrape ends with a tail of its own.
// Two whole gzip members would be simpler, but curl stops after the first.
type gzipHead struct {
	bytes     []byte
	crc, size uint32
}

// The writers below cannot fail: their level is valid and they write to memory.

func newGzipHead(text []byte) gzipHead {
	var out bytes.Buffer
	w, _ := gzip.NewWriterLevel(&out, gzip.BestSpeed)
	_, _ = w.Write(text)
	_ = w.Flush()
	return gzipHead{out.Bytes(), crc32.ChecksumIEEE(text), uint32(len(text))}
}

// finish returns the bytes that complete the stream with more text.
func (h gzipHead) finish(text []byte) []byte {
	var out bytes.Buffer
	w, _ := flate.NewWriter(&out, flate.BestSpeed)
	_, _ = w.Write(text)
	_ = w.Close()
	end := binary.LittleEndian.AppendUint32(out.Bytes(), crc32.Update(h.crc, crc32.IEEETable, text))
	return binary.LittleEndian.AppendUint32(end, h.size+uint32(len(text)))
}
