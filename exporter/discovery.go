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

// serveNodeTargets answers with an error while it has no list, since that makes Prometheus keep its own.
// A cluster that cannot be reached does not hold up the others.
func (s *Server) serveNodeTargets(w http.ResponseWriter, _ *http.Request, views []*View) {
	listed := 0
	for _, v := range views {
		if v.served.Load().Hosts != nil {
			listed++
		}
	}
	if listed == len(views) || listed > 0 && allReady(views) {
		serveJSON(w, s.documents.get("nodes", views, func(p *page) uint64 { return p.hostsSerial },
			func() any { return s.nodeTargets(views) }))
	} else {
		plain(w, http.StatusServiceUnavailable, "no ResourceManager has listed its nodes yet")
	}
}

func (s *Server) nodeTargets(views []*View) []targetGroup {
	groups := []targetGroup{}
	for _, v := range views {
		for _, m := range v.served.Load().Hosts {
			if !hostName.MatchString(m.Name) && net.ParseIP(m.Name) == nil {
				continue
			}
			labels := map[string]string{
				clusterLabel: v.options.Cluster, "node": m.Name,
				"__meta_yarn_rack": m.Rack, "__meta_yarn_partition": m.Partition, "__meta_yarn_state": m.State,
			}
			if s.options.Recording != "" {
				labels["__meta_yarn_recording"] = s.options.Recording
			}
			groups = append(groups, targetGroup{[]string{net.JoinHostPort(m.Name, strconv.Itoa(v.options.NodePort))}, labels})
		}
	}
	return groups
}

// serveClusterTargets points Prometheus back at the address by which it came.
func (s *Server) serveClusterTargets(w http.ResponseWriter, r *http.Request, views []*View) {
	groups := []targetGroup{}
	for _, v := range views {
		labels := map[string]string{clusterLabel: v.options.Cluster, "__param_cluster": v.options.Cluster}
		if s.prefix() != "" {
			labels["__metrics_path__"] = s.prefix() + "/metrics"
		}
		groups = append(groups, targetGroup{[]string{r.Host}, labels})
	}
	serveJSON(w, asJSON(groups))
}
