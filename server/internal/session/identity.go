package session

import (
	"crypto/sha256"
	"fmt"
	"net"
)

// release is the version of Redis that the server reports.
func (h *Hub) release() string { return h.version.String() + ".0" }

func (h *Hub) mode() string {
	switch {
	case h.sentinel != nil:
		return "sentinel"
	case h.env.Cluster:
		return "cluster"
	}
	return "standalone"
}

// runID is 40 hexadecimal digits that tell this server from any other.
func (h *Hub) runID() string {
	return fmt.Sprintf("%.20x", sha256.Sum256(fmt.Appendf(nil, "%p %d", h, h.started.UnixNano())))
}

// addr is where the server listens. The port is 0 if it does not.
func (h *Hub) addr() *net.TCPAddr {
	if addr := h.config.Host.Addr(); addr != nil {
		return addr
	}
	return &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}
}
