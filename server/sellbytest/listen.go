package sellbytest

import (
	"cmp"
	"crypto/tls"
	"errors"
	"net"
)

// Addr returns the server's host:port on loopback, where it starts to listen on first use.
// Inside testing/synctest it fails: use [Server.Dial], since waiting on a socket stops the bubble's clock.
func (s *Server) Addr() string {
	s.t.Helper()
	if s.bubbled || inBubble() {
		s.check(errAddrInBubble)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.addr == "" {
		s.check(s.listen(""))
	}
	return s.addr
}

// Host returns the first half of [Server.Addr].
func (s *Server) Host() string {
	s.t.Helper()
	host, _, _ := net.SplitHostPort(s.Addr())
	return host
}

// Port returns the second half of [Server.Addr].
func (s *Server) Port() string {
	s.t.Helper()
	_, port, _ := net.SplitHostPort(s.Addr())
	return port
}

// Listen chooses the host:port of [Server.Addr], before its first use or while the server is
// stopped, which it then restarts. A TLS config, unless nil, takes the place of that of the options.
func (s *Server) Listen(addr string, config *tls.Config) error {
	if s.bubbled || inBubble() {
		return errAddrInBubble
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	wasStopped := s.stopped()
	if wasStopped {
		if err := s.restart(); err != nil {
			return err
		}
	} else if s.addr != "" {
		return errors.New("the server already listens on " + s.addr)
	}
	s.serverTLS = cmp.Or(config, s.serverTLS)
	err := s.listen(addr)
	if err != nil && wasStopped {
		s.server.Close()
	}
	return err
}

func (s *Server) listen(addr string) error {
	opened, err := s.open(cmp.Or(addr, "127.0.0.1:0"), s.server.Attach)
	if err != nil {
		return err
	}
	s.addr = opened.String()
	if s.options.masterName != nil {
		return s.listenForSentinel(opened)
	}
	return nil
}

func (s *Server) open(addr string, attach func(net.Listener) error) (*net.TCPAddr, error) {
	l, err := net.Listen("tcp", addr)
	if err != nil {
		return nil, err
	}
	opened := l.Addr().(*net.TCPAddr)
	if s.serverTLS != nil {
		l = tls.NewListener(l, s.serverTLS)
	}
	return opened, attach(l)
}

// TLSConfig returns the settings with which a client trusts the server, or nil without the option [TLS].
func (s *Server) TLSConfig() *tls.Config { return s.clientTLS.Clone() }
