package sellbytest

// Reset brings back the state that the server started in: its data, clock, faults, settings, users, scripts, history
// and log of commands. Clients stay connected and subscribed, and those that are blocked time out. A stopped server restarts.
func (s *Server) Reset() {
	s.t.Helper()
	s.checkPlace()
	s.mu.Lock()
	defer s.mu.Unlock()
	s.changes = nil
	if s.stopped() {
		s.check(s.restartAndListen())
	}
	if s.sentinel != nil {
		s.sentinel.failBack()
	}
	s.check(s.server.Reset())
}
