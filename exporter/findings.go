package exporter

import (
	"encoding/json"
	"net/http"

	"yarn_exporter/internal/diagnose"
)

// serveFindings says which cluster each entry is of, where there are several.
func (s *Server) serveFindings(w http.ResponseWriter, _ *http.Request, views []*View) {
	type finding struct {
		Cluster string `json:"cluster,omitempty"`
		diagnose.Finding
	}
	type blindSpot struct {
		Cluster string `json:"cluster,omitempty"`
		diagnose.BlindSpot
	}
	reply := struct {
		Findings   []finding   `json:"findings"`
		BlindSpots []blindSpot `json:"blind_spots"`
		Recording  string      `json:"recording,omitempty"`
	}{[]finding{}, []blindSpot{}, s.options.Recording}
	for _, v := range views {
		p, cluster := v.served.Load(), s.nameAmongSeveral(v)
		for _, f := range p.Findings {
			reply.Findings = append(reply.Findings, finding{cluster, f})
		}
		for _, b := range p.BlindSpots {
			reply.BlindSpots = append(reply.BlindSpots, blindSpot{cluster, b})
		}
	}
	serveJSON(w, reply)
}

func (s *Server) nameAmongSeveral(v *View) string {
	if s.several() {
		return v.options.Cluster
	}
	return ""
}

func serveJSON(w http.ResponseWriter, value any) {
	w.Header().Set("Content-Type", "application/json")
	encoder := json.NewEncoder(w)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value)
}
