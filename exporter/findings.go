package exporter

import (
	"encoding/json"
	"net/http"

	"yarn_exporter/internal/diagnose"
)

func (s *Server) serveFindings(w http.ResponseWriter, _ *http.Request) {
	p := s.served.Load()
	serveJSON(w, struct {
		Findings   []diagnose.Finding   `json:"findings"`
		BlindSpots []diagnose.BlindSpot `json:"blind_spots"`
		Recording  string               `json:"recording,omitempty"`
	}{append([]diagnose.Finding{}, p.Findings...), append([]diagnose.BlindSpot{}, p.BlindSpots...), s.options.Recording})
}

func serveJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
}
