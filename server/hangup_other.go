//go:build !unix

package server

func hungUp(uintptr) bool { return false }
