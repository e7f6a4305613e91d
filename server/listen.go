package server

import (
	"errors"
	"log/slog"
	"net"
	"time"
)

// Attach has the server accept clients from a listener until it is closed itself, when it closes the listener. It does not wait.
//
// On Linux, the commands of clients of a plain *net.TCPListener or *net.UnixListener run in the order in which
// they arrived, as those of [Server.Dial] do. With any other listener, that holds only for each client by itself.
func (s *Server) Attach(l net.Listener) error {
	_, err := s.attach(l)
	return err
}

// Serve is [Server.Attach] that returns once the listener or the server is closed, and closes the listener.
func (s *Server) Serve(l net.Listener) error {
	wait, err := s.attach(l)
	if err != nil {
		return err
	}
	defer l.Close()
	return wait()
}

// attach returns a function that waits for the end of the listener.
func (s *Server) attach(l net.Listener) (wait func() error, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		_ = l.Close()
		return func() error { return nil }, nil
	}
	s.listeners = append(s.listeners, l)
	if addr, ok := l.Addr().(*net.TCPAddr); ok {
		s.addr.CompareAndSwap(nil, addr)
	}
	isOpen, err := s.loop.poll(l)
	switch {
	case errors.Is(err, net.ErrClosed):
		return func() error { return nil }, nil
	case err != nil:
		_ = l.Close()
		return nil, err
	case isOpen != nil:
		return func() error { return s.awaitClosing(isOpen) }, nil
	}
	ended := make(chan error, 1)
	s.relays.Go(func() { ended <- s.acceptAndRelay(l) })
	return func() error { return <-ended }, nil
}

// awaitClosing has to look now and then, since Go tells of a closed listener only in Accept, which would take a connection from the loop.
func (s *Server) awaitClosing(isOpen func() bool) error {
	ticker := time.NewTicker(100 * time.Millisecond)
	defer ticker.Stop()
	for isOpen() {
		select {
		case <-ticker.C:
		case <-s.lifetime.Done():
			return nil
		}
	}
	return nil
}

func (s *Server) acceptAndRelay(l net.Listener) error {
	for pause := time.Duration(0); ; {
		conn, err := l.Accept()
		var transient interface{ Temporary() bool }
		switch {
		case err == nil:
			pause = 0
			s.relay(conn)
		case errors.Is(err, net.ErrClosed):
			return nil
		case errors.As(err, &transient) && transient.Temporary(): // such as running out of file descriptors
			pause = nextAcceptPause(pause, s.loop.logger, err)
			time.Sleep(pause)
		default:
			return err
		}
	}
}

// nextAcceptPause returns how long to wait after a failure to accept, and warns of the first in a row.
func nextAcceptPause(last time.Duration, logger *slog.Logger, err error) time.Duration {
	if last == 0 {
		go logger.Warn("cannot accept connections for now", "error", err) // so that a slow log holds up nobody
	}
	return min(2*last+time.Millisecond, 100*time.Millisecond)
}
