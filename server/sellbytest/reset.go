package sellbytest

import "maps"

// Reset brings back the state that the server started in: its data, clock, faults, settings, passwords, scripts, history
// and log of commands. Clients stay connected and subscribed, and those that are blocked time out. A stopped server restarts.
func (s *Server) Reset() {
	s.t.Helper()
	s.checkPlace()
	s.check(s.resetServer())
	s.engine.Reset()
	s.check(s.startClock())
	s.check(s.seed())
}

func (s *Server) resetServer() error {
	s.mu.Lock()
	defer s.mu.Unlock()
	first, laterUsers := s.options.server, s.config.Users
	s.config = first
	s.config.Users = maps.Clone(first.Users)
	if s.stopped() {
		if err := s.restartAndListen(); err != nil {
			return err
		}
	}
	s.server.Reset()
	s.server.SetReplica(first.Replica)
	// Passwords are added before any is removed, since a server that is open for a moment lets everyone in.
	for user, password := range first.Users {
		s.server.SetPassword(user, password)
	}
	s.server.SetPassword("", first.Password)
	for user := range laterUsers {
		s.server.SetPassword(user, first.Users[user])
	}
	return nil
}
