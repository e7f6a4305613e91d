package server

// Connections returns the number of connections that are not yet closed.
func (s *Server) Connections() int {
	s.loop.mu.Lock()
	defer s.loop.mu.Unlock()
	return len(s.loop.conns)
}
