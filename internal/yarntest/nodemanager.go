package yarntest

import (
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
)

// NodeManager is a stand-in. Change it through Edit once requests may come.
type NodeManager struct {
	// States has each container's, by id. Those in Unlisted are only answered by id, as under access control.
	States    map[string]string
	Unlisted  map[string]bool
	StartedOn int
	// Refuses is the status of every reply whose path contains the key.
	Refuses  map[string]int
	Requests int

	mutex sync.Mutex
}

// NewNodeManager returns one without containers.
func NewNodeManager() *NodeManager {
	return &NodeManager{States: map[string]string{}, Unlisted: map[string]bool{}, Refuses: map[string]int{}, StartedOn: 1000}
}

// Edit runs a change between requests.
func (n *NodeManager) Edit(change func()) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	change()
}

// RoundTrip answers in memory.
func (n *NodeManager) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	n.ServeHTTP(w, r)
	return w.Result(), nil
}

func (n *NodeManager) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	n.mutex.Lock()
	defer n.mutex.Unlock()
	n.Requests++
	for part, status := range n.Refuses {
		if strings.Contains(r.URL.Path, part) {
			w.WriteHeader(status)
			return
		}
	}
	type object = map[string]any
	reply := object{"beans": []object{}}
	switch id, byID := strings.CutPrefix(r.URL.Path, "/ws/v1/node/containers/"); {
	case byID && n.States[id] == "":
		w.WriteHeader(http.StatusNotFound)
		reply = object{"RemoteException": object{"exception": "NotFoundException"}}
	case byID:
		reply = object{"container": object{"id": id, "state": n.States[id]}}
	case r.URL.Path == "/ws/v1/node/info":
		reply = object{"nodeInfo": object{
			"nodeHostName": "N1.test", "nodeHealthy": true, "nmStartupTime": n.StartedOn, "nodeManagerVersion": "3.4.1",
		}}
	case r.URL.Path == "/ws/v1/node/containers":
		var list []object
		for id, state := range n.States {
			if !n.Unlisted[id] {
				list = append(list, object{"id": id, "state": state})
			}
		}
		reply = object{"containers": object{"container": list}}
	}
	_ = json.NewEncoder(w).Encode(reply)
}

// ContainerID is the id of a container of application_1_0001.
func ContainerID(number int) string { return fmt.Sprintf("container_e07_1_0001_01_%06d", number) }

// WriteTree makes files below a directory. A name that ends in a slash is a directory, and a text "-> TARGET" a link.
func WriteTree(t testing.TB, root string, files map[string]string) string {
	t.Helper()
	for name, text := range files {
		path := root + "/" + name
		err := os.MkdirAll(filepath.Dir(path), 0o750)
		if target, isLink := strings.CutPrefix(text, "-> "); isLink && err == nil {
			err = os.Symlink(target, path)
		} else if !strings.HasSuffix(name, "/") && err == nil {
			err = os.WriteFile(path, []byte(text), 0o600)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}
