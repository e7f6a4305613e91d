package command

import (
	"sync"
	"time"
)

const defaultBusyThreshold = 5 * time.Second

// A gate stands before the engine's lock, for clients. When a script has run
// too long, a watchdog opens it, and those who come through are told BUSY
// instead of waiting for the engine.
type gate struct {
	sync.Mutex
	busy      *longRun // set while the gate is open in that way
	threshold time.Duration

	running  *longRun
	watchdog *time.Timer
	opened   chan struct{}
}

// A longRun is a script that may keep the engine for too long.
type longRun struct {
	// refusal is the reply that other clients get once it has.
	refusal error
}

// watch runs f, which is called by a command that holds the gate. The time is
// real, so that a runaway script is noticed under a frozen clock too.
func (g *gate) watch(run *longRun, f func()) {
	g.running = run
	if g.watchdog == nil {
		g.opened = make(chan struct{}, 1)
		g.watchdog = time.AfterFunc(g.threshold, g.open)
	} else {
		g.watchdog.Reset(g.threshold)
	}
	defer func() {
		if !g.watchdog.Stop() {
			<-g.opened
			g.Lock()
			g.busy = nil
		}
	}()
	f()
}

func (g *gate) open() {
	g.busy = g.running
	g.Unlock()
	g.opened <- struct{}{}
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
