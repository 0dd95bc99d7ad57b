package cgroup

import "golang.org/x/sys/unix"

func isV1(dir string) bool {
	var fs unix.Statfs_t
	return unix.Statfs(dir, &fs) == nil && fs.Type == unix.CGROUP_SUPER_MAGIC
}

// childless spares the listing of a cgroup's dozens of files: a directory has two links, and one for each child.
func childless(dir string) bool {
	var stat unix.Stat_t
	return unix.Stat(dir, &stat) == nil && stat.Nlink == 2
}
