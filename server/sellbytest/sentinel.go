package sellbytest

import (
	"errors"
	"net"

	"github.com/sellby-dev/sellby/server"
)

// Sentinel gives the server a Sentinel that knows it by a name, and a second address that starts as its replica.
func Sentinel(masterName string) Option { return func(c *config) { c.masterName = &masterName } }

// A sentinel stays up while its server is stopped.
type sentinel struct {
	*server.Sentinel
	addr, secondAddr string
	firstPort        int
}

// SentinelAddr returns the host:port of the Sentinel, which needs no password. The server must have the option [Sentinel].
func (s *Server) SentinelAddr() string {
	s.t.Helper()
	return s.startedSentinel().addr
}

// Failover swaps the roles of the server's two addresses, of which [Server.Addr] is the first master. Their clients are
// dropped, and the Sentinel announces +switch-master. The data stays, and [Server.Dial] always reaches the master.
func (s *Server) Failover() {
	s.t.Helper()
	s.startedSentinel().Failover()
}

func (s *Server) startedSentinel() *sentinel {
	s.t.Helper()
	if s.options.masterName == nil {
		s.check(errors.New("the server has no Sentinel: start it with sellbytest.Sentinel(name)"))
	}
	s.Addr()
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.sentinel
}

// listenForSentinel opens the second address beside the first, and the first time also the Sentinel's.
func (s *Server) listenForSentinel(first *net.TCPAddr) error {
	if s.sentinel != nil {
		s.sentinel.Watch(s.server)
		_, err := s.open(s.sentinel.secondAddr, s.server.Attach)
		return err
	}
	anyPort := net.JoinHostPort(first.IP.String(), "0")
	second, err := s.open(anyPort, s.server.Attach)
	if err != nil {
		return err
	}
	t, err := server.NewSentinel(s.server, server.SentinelConfig{Name: *s.options.masterName, MasterPort: first.Port, ReplicaPort: second.Port})
	if err != nil {
		return err
	}
	own, err := s.open(anyPort, t.Attach)
	if err != nil {
		t.Close()
		return err
	}
	s.sentinel = &sentinel{t, own.String(), second.String(), first.Port}
	return nil
}

func (t *sentinel) failBack() {
	if t.MasterPort() != t.firstPort {
		t.Failover()
	}
}
