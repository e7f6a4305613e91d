package server

import (
	"fmt"
	"net"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

// A Sentinel poses as the Redis Sentinel of a server that listens on two TCP ports of one host.
// Both serve the same data: one as the master, and the other as a read-only replica.
type Sentinel struct{ own *Server }

// SentinelConfig says what a [Sentinel] watches.
type SentinelConfig struct {
	// Name is the master's, as clients ask for it.
	Name string
	// MasterPort and ReplicaPort are the two ports, in the roles that they have at first.
	MasterPort, ReplicaPort int
	// Unprotected accepts clients from other machines. A Sentinel has no password.
	Unprotected bool
}

// NewSentinel returns a Sentinel that has no listener yet.
func NewSentinel(watched *Server, c SentinelConfig) (*Sentinel, error) {
	if c.Name == "" || strings.ContainsFunc(c.Name, func(r rune) bool { return r <= ' ' || r == ',' }) {
		return nil, fmt.Errorf("a Sentinel's master needs a name without spaces or commas, not %q", c.Name)
	}
	own, err := New(engine.New(engine.Config{}), Config{Unprotected: c.Unprotected, Logger: watched.loop.logger})
	if err != nil {
		return nil, err
	}
	own.hub.BecomeSentinel(c.Name, c.MasterPort, c.ReplicaPort)
	t := &Sentinel{own}
	t.Watch(watched)
	return t, nil
}

// Watch turns to the server that [Server.Restart] has returned. The ports keep their roles.
func (t *Sentinel) Watch(s *Server) { t.own.hub.Watch(s.hub) }

// Attach is [Server.Attach]. Clients are told that the two ports are at the address by which they reached the Sentinel.
func (t *Sentinel) Attach(l net.Listener) error { return t.own.Attach(l) }

// MasterPort returns the port that is now the master's.
func (t *Sentinel) MasterPort() int { return t.own.hub.MasterPort() }

// Failover is SENTINEL FAILOVER. It swaps the roles of the ports, drops their clients, and announces +switch-master.
func (t *Sentinel) Failover() { t.own.hub.Failover() }

// Close stops the Sentinel alone.
func (t *Sentinel) Close() {
	t.own.Close()
	t.own.engine.Close()
}
