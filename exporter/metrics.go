package exporter

import (
	"bytes"
	"errors"
	"maps"
	"net/http"
	"strconv"
	"strings"

	dto "github.com/prometheus/client_model/go"
	"github.com/prometheus/common/expfmt"

	"yarn_exporter/internal/families"
	"yarn_exporter/internal/snapshot"
)

// page is a snapshot, and the bulk of /metrics rendered from it.
type page struct {
	*snapshot.Snapshot
	bulk    []byte
	gzipped gzipHead
	dropped families.Dropped
}

func (s *Server) render(next *snapshot.Snapshot) {
	if last := s.served.Load(); last != nil && last.Bulk == next.Bulk {
		s.served.Store(&page{next, last.bulk, last.gzipped, last.dropped})
		return
	}
	gathered, dropped, err := families.Bulk(next)
	bulk := s.encode(gathered, err)
	s.served.Store(&page{next, bulk, newGzipHead(bulk), dropped})
}

// encode writes what was gathered. A faulty sample costs itself and never the page.
func (s *Server) encode(gathered []*dto.MetricFamily, err error) []byte {
	var text bytes.Buffer
	for _, family := range gathered {
		_, encodeErr := expfmt.MetricFamilyToText(&text, family)
		err = errors.Join(err, encodeErr)
	}
	if err != nil {
		s.options.Logger.Error("Some samples are left out", "err", err)
	}
	return text.Bytes()
}

// live renders the families that change with each snapshot.
func (s *Server) live(p *page) []byte {
	return s.encode(families.Live(p.Snapshot, maps.Clone(p.dropped)))
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request) {
	p := s.served.Load()
	head, tail := p.bulk, append(s.live(p), s.encode(s.own.Gather())...)

	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.Header().Set("Vary", "Accept-Encoding")
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		head, tail = p.gzipped.bytes, p.gzipped.finish(tail)
	}
	w.Header().Set("Content-Length", strconv.Itoa(len(head)+len(tail)))
	if _, err := w.Write(head); err == nil {
		_, _ = w.Write(tail)
	}
}

func acceptsGzip(r *http.Request) bool {
	for offer := range strings.SplitSeq(strings.ToLower(strings.Join(r.Header.Values("Accept-Encoding"), ",")), ",") {
		if name, weight, _ := strings.Cut(strings.ReplaceAll(offer, " ", ""), ";q="); name == "gzip" {
			q, err := strconv.ParseFloat(weight, 64)
			return err != nil || q > 0
		}
	}
	return false
}
