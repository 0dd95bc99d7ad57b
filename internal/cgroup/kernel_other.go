//go:build !linux

package cgroup

func isV1(string) bool { return false }

func childless(string) bool { return false }
