package command

import (
	"sync"
	"time"
)

const defaultBusyThreshold = 5 * time.Second

// A gate stands before the engine's lock, for clients. A script that has run
// too long opens it, and those who come through are told BUSY instead of
// waiting for the engine.
type gate struct {
	sync.Mutex
	busy      *longRun // set while the gate is open in that way
	threshold time.Duration
}

// A longRun is a script that has kept the engine for too long.
type longRun struct {
	// refusal is the reply that other clients get.
	refusal error
}

// open is called by the command that holds the gate, which must shut it before it ends.
func (g *gate) open(refusal error) {
	g.busy = &longRun{refusal}
	g.Unlock()
}

func (g *gate) shut() {
	g.Lock()
	g.busy = nil
}

// answerWhileBusy serves a request with the gate held but not the engine.
func (s *Session) answerWhileBusy(r request) {
	err := s.hub.wellFormed(r.cmd, r.words)
	switch {
	case err != nil:
	case !s.authenticated && !r.cmd.is(noAuth):
		err = errNoAuth
	case !r.cmd.is(lockFree) || s.transaction != nil:
		err = s.hub.gate.busy.refusal
	default:
		s.tx, s.call = nil, call{Session: s, cmd: r.cmd, words: r.words, at: r.cmd.nameWords}
		err = r.cmd.run(&s.call)
	}
	if err != nil {
		if s.transaction != nil {
			s.transaction.doomed = true
		}
		s.w.Error(err.Error())
	}
	s.queueReplies()
}
