package exporter

import (
	"encoding/json"
	"net/http"
	"sync"
)

// documents has the last reply of each route that gives JSON, so that it is rendered once however many ask.
type documents struct {
	mutex sync.Mutex
	last  map[documentKey]document
}

// documentKey has no view for the reply that covers several.
type documentKey struct {
	route string
	view  *View
}

type document struct {
	serial uint64
	body   []byte
}

// get renders a document if any of the pages has a newer serial than it.
func (d *documents) get(route string, views []*View, serialOf func(*page) uint64, value func() any) []byte {
	key, serial := documentKey{route: route}, uint64(0)
	for _, v := range views {
		if serial = max(serial, serialOf(v.served.Load())); len(views) == 1 {
			key.view = v
		}
	}
	d.mutex.Lock()
	defer d.mutex.Unlock()
	if last, has := d.last[key]; !has || last.serial < serial {
		d.last[key] = document{serial, asJSON(value())}
	}
	return d.last[key].body
}

func (d *documents) forget() {
	d.mutex.Lock()
	defer d.mutex.Unlock()
	d.last = map[documentKey]document{}
}

func asJSON(value any) []byte {
	body, _ := json.MarshalIndent(value, "", "  ") // Our types hold nothing that JSON lacks.
	return append(body, '\n')
}

func serveJSON(w http.ResponseWriter, body []byte) {
	w.Header().Set("Content-Type", "application/json")
	_, _ = w.Write(body)
}
