// Package cgroup finds, inspects and removes the directories that YARN makes for containers.
//
// It never resolves a symbolic link in a hierarchy's path: a host's tree may be reached through /proc/PID/root.
package cgroup

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/prometheus/procfs"
)

// ErrNoHierarchy means that YARN's hierarchy is nowhere to be found.
var ErrNoHierarchy = errors.New("YARN's cgroup hierarchy is missing")

// Layout says where to look.
type Layout struct {
	// Paths has what the user gave: hierarchies themselves, or where cgroups are mounted. Nothing else is then tried.
	Paths []string
	// Mounts has the mount paths in Hadoop's configuration. The mount table is tried after them.
	Mounts []string
	// Hierarchy is YARN's directory below each mount, such as /hadoop-yarn.
	Hierarchy string
	// Proc is where procfs is mounted.
	Proc string
}

// hierarchies looks anew each time, since the NodeManager may make them after we have started.
func (l Layout) hierarchies() ([]string, error) {
	var found []string
	for _, given := range l.Paths {
		below := l.below(given)
		if len(below) == 0 {
			if _, err := os.ReadDir(given); err != nil {
				return nil, fmt.Errorf("%w: %w; check --cgroup.path", ErrNoHierarchy, err)
			}
			if isMount(given) && l.name() != "/" {
				return nil, fmt.Errorf("%w: there is no %s under %s; give the hierarchy itself as --cgroup.path",
					ErrNoHierarchy, l.name(), given)
			}
			below = []string{given}
		}
		found = append(found, below...)
	}
	if len(found) == 0 {
		for _, mount := range l.Mounts {
			found = append(found, l.below(mount)...)
		}
	}
	if len(found) == 0 {
		var err error
		if found, err = l.mounted(); err != nil {
			return nil, fmt.Errorf("%w: cannot read the mount table (%w); give --cgroup.path", ErrNoHierarchy, err)
		}
	}
	if len(found) == 0 {
		return nil, fmt.Errorf("%w: no cgroup mount has %s; start the NodeManager, or give --cgroup.path or --hadoop.conf-dir",
			ErrNoHierarchy, l.name())
	}
	return distinct(found), nil
}

func (l Layout) name() string { return path.Clean("/" + l.Hierarchy) }

// below finds the hierarchy in one tree, or in each controller's under a directory of them.
func (l Layout) below(mount string) []string {
	candidates := []string{filepath.Join(mount, l.name())}
	controllers, _ := os.ReadDir(mount) // One that is missing has no hierarchy.
	for _, controller := range controllers {
		if _, isContainer := containerOf(controller.Name()); !isContainer {
			candidates = append(candidates, filepath.Join(mount, controller.Name(), l.name()))
		}
	}
	return slices.DeleteFunc(candidates, absent)
}

func (l Layout) mounted() ([]string, error) {
	proc, err := procfs.NewFS(l.Proc)
	if err != nil {
		return nil, err
	}
	mounts, err := proc.GetMounts()
	if err != nil {
		return nil, err
	}
	unescape := strings.NewReplacer(`\040`, " ", `\011`, "\t", `\134`, `\`).Replace
	var candidates []string
	for _, m := range mounts {
		if m.FSType != "cgroup" && m.FSType != "cgroup2" {
			continue
		}
		candidates = append(candidates, filepath.Join(unescape(m.MountPoint), l.name()))
		// A bind mount may begin part of the way down.
		if rest, ok := strings.CutPrefix(l.name()+"/", unescape(m.Root)+"/"); ok {
			candidates = append(candidates, filepath.Join(unescape(m.MountPoint), rest))
		}
	}
	return slices.DeleteFunc(candidates, absent), nil
}

// absent is false for a directory that we may not look at, so that reading it fails aloud.
func absent(dir string) bool {
	info, err := os.Stat(dir)
	return err != nil && !errors.Is(err, fs.ErrPermission) || err == nil && !info.IsDir()
}

// isMount tells the top of a cgroup tree, or a directory of such trees, from a hierarchy inside one.
func isMount(dir string) bool {
	has := func(name ...string) bool {
		_, err := os.Stat(filepath.Join(append([]string{dir}, name...)...))
		return err == nil
	}
	entries, _ := os.ReadDir(dir)
	if slices.ContainsFunc(entries, func(e fs.DirEntry) bool { _, ok := containerOf(e.Name()); return ok }) {
		return false
	}
	return has("release_agent") || has("init.scope") || has("system.slice") ||
		!has(procsFile) && slices.ContainsFunc(entries, func(e fs.DirEntry) bool { return has(e.Name(), procsFile) })
}

// distinct drops other names for one directory, as cpu and cpuacct often are.
func distinct(dirs []string) []string {
	var seen []fs.FileInfo
	return slices.DeleteFunc(dirs, func(dir string) bool {
		info, err := os.Stat(dir)
		if err != nil {
			return false
		}
		known := slices.ContainsFunc(seen, func(other fs.FileInfo) bool { return os.SameFile(info, other) })
		seen = append(seen, info)
		return known
	})
}
