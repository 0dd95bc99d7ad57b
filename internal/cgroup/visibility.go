package cgroup

import (
	"os"
	"path/filepath"
	"slices"

	"github.com/prometheus/procfs"
)

// hostPIDNamespace is the kernel's fixed name for its first PID namespace.
const hostPIDNamespace = "pid:[4026531836]"

const nodeManagerClass = "org.apache.hadoop.yarn.server.nodemanager.NodeManager"

// processesHidden tells whether an empty list of processes may be a lie. Cgroup v1 leaves out those of other PID
// namespaces, so outside the host's we need proof that we share the containers'.
func (t *Tree) processesHidden() bool {
	if slices.ContainsFunc(t.Hierarchies, func(dir string) bool { return !isV1(dir) }) {
		return false
	}
	if namespace, _ := os.Readlink(filepath.Join(t.proc, "self", "ns", "pid")); namespace == hostPIDNamespace {
		return false
	}
	return !t.seesNodeManager() && !t.seesAnyContainer()
}

func (t *Tree) seesNodeManager() bool {
	proc, err := procfs.NewFS(t.proc)
	if err != nil {
		return false
	}
	// The host's /proc, mounted into a container, shows processes that the cgroups still hide.
	if self, err := proc.Self(); err != nil || self.PID != os.Getpid() {
		return false
	}
	all, _ := proc.AllProcs()
	return slices.ContainsFunc(all, func(p procfs.Proc) bool {
		words, _ := p.CmdLine()
		return slices.Contains(words, nodeManagerClass)
	})
}

func (t *Tree) seesAnyContainer() bool {
	for _, dirs := range t.Dirs {
		if pids, _ := processes(dirs[0]); len(pids) > 0 {
			return true
		}
	}
	return false
}
