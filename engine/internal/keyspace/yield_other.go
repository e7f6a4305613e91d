//go:build !linux

package keyspace

func yieldThread() {}
