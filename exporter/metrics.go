package exporter

import (
	"bytes"
	"errors"
	"io"
	"maps"
	"net/http"
	"strconv"
	"strings"

	"github.com/prometheus/common/expfmt"

	"yarn_exporter/internal/families"
	"yarn_exporter/internal/snapshot"
)

// page is a snapshot, and the bulk of /metrics rendered from it.
type page struct {
	*snapshot.Snapshot
	bulk    gzipHead
	dropped families.Dropped
}

func blankPage() *page { return &page{bulk: newGzipHead(func(io.Writer) {})} }

func (v *View) render(next *snapshot.Snapshot) {
	if last := v.served.Load(); last != nil && families.SameBulk(last.Bulk, next.Bulk) {
		v.served.Store(&page{next, last.bulk, last.dropped})
		return
	}
	p := &page{Snapshot: next}
	p.bulk = newGzipHead(func(w io.Writer) { p.dropped = families.Bulk(w, next) })
	v.served.Store(p)
}

// live renders the families that change with each snapshot.
func (p *page) live() []byte { return families.Live(nil, p.Snapshot, maps.Clone(p.dropped)) }

// metrics gives a page in two parts. The process's own metrics go with a lone cluster's, or else stand alone.
func (s *Server) metrics(views []*View) (p *page, tail []byte) {
	if len(views) == 1 {
		p = views[0].served.Load()
		if tail = p.live(); s.several() {
			return p, tail
		}
	} else {
		p = s.blank()
	}
	text := bytes.NewBuffer(tail)
	gathered, err := s.own.Gather()
	for _, family := range gathered {
		_, encodeErr := expfmt.MetricFamilyToText(text, family)
		err = errors.Join(err, encodeErr)
	}
	if err != nil {
		s.options.Logger.Error("Some of the process's metrics are left out", "err", err)
	}
	return p, text.Bytes()
}

func (s *Server) serveMetrics(w http.ResponseWriter, r *http.Request, views []*View) {
	p, tail := s.metrics(views)
	w.Header().Set("Content-Type", "text/plain; version=0.0.4; charset=utf-8")
	w.Header().Set("Vary", "Accept-Encoding")
	head := p.bulk.bytes
	if acceptsGzip(r) {
		w.Header().Set("Content-Encoding", "gzip")
		tail = p.bulk.finish(tail, &s.deflaters)
	} else {
		head = p.bulk.text()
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
