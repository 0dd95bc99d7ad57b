package exporter

import (
	"net"
	"net/http"
	"regexp"
	"strconv"
)

// clusterLabel is the target label that names a cluster.
const clusterLabel = "yarn_cluster"

// targetGroup is one entry of Prometheus's HTTP service discovery.
type targetGroup struct {
	Targets []string          `json:"targets"`
	Labels  map[string]string `json:"labels"`
}

// hostName keeps what a node chose to register as from steering Prometheus to a path or a port.
var hostName = regexp.MustCompile(`^[\w.-]+$`)

// nodeTargets tells whether there is a list yet. An error, unlike an empty list, makes Prometheus keep its own.
func (s *Server) nodeTargets() ([]targetGroup, bool) {
	roster, groups := s.served.Load().Roster, []targetGroup{}
	for _, m := range roster {
		if hostName.MatchString(m.Host) || net.ParseIP(m.Host) != nil {
			groups = append(groups, targetGroup{[]string{net.JoinHostPort(m.Host, strconv.Itoa(s.options.NodePort))}, map[string]string{
				clusterLabel: s.options.Cluster, "node": m.Host,
				"__meta_yarn_rack": m.Rack, "__meta_yarn_partition": m.Partition, "__meta_yarn_state": m.State,
			}})
		}
	}
	return groups, roster != nil
}

func (s *Server) serveNodeTargets(w http.ResponseWriter, _ *http.Request) {
	if groups, listed := s.nodeTargets(); listed {
		serveJSON(w, groups)
	} else {
		plain(w, http.StatusServiceUnavailable, "the ResourceManager has not listed its nodes yet")
	}
}
