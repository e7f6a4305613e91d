//go:build !linux

package server

import "net"

// Only Linux has a poller. Elsewhere every connection of a listener is relayed.
type poller struct{}

func (*poller) collect() {}
func (*poller) close()   {}

func (*loop) poll(net.Listener) (isOpen func() bool, err error) { return nil, nil }
