package script

import "time"

// typicalPoll is about the time between two calls of [Host.Poll].
const typicalPoll = 250 * time.Microsecond

// A Stopwatch times running Lua from its first poll, which spares a short script the clock.
// The time is real, so that a runaway script is noticed under a frozen clock too.
type Stopwatch struct {
	began time.Time
	polls int
}

// Poll counts a poll, and returns the time since the first.
func (s *Stopwatch) Poll() time.Duration {
	s.polls++
	if s.polls == 1 {
		s.began = time.Now()
	}
	if elapsed := s.Elapsed(); elapsed > 0 {
		return elapsed
	}
	return time.Duration(s.polls-1) * typicalPoll // under testing/synctest, time waits for the script
}

// Elapsed returns the time since the first poll.
func (s *Stopwatch) Elapsed() time.Duration { return time.Since(s.began) }
