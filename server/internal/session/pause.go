package session

import (
	"slices"

	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/script"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{"client|pause": clientPause, "client|unpause": clientUnpause})
}

// A pause holds clients' commands back, and keeps the data as it is meanwhile.
type pause struct {
	ofReads bool
	timer   *frontend.Timer
	held    []*Session // in the order in which they are to go on
}

func clientPause(c *call) error {
	if c.Left() > 2 {
		return c.SubcommandError()
	}
	until := c.MillisTimeout()
	ofReads := !c.Accept("WRITE")
	if ofReads && c.More() && !c.Accept("ALL") {
		c.Fail(failure("ERR CLIENT PAUSE mode must be WRITE or ALL"))
	}
	if err := c.Done(); err != nil {
		return err
	}
	c.hub.pauseClients(until, ofReads)
	return c.OK(nil)
}

// pauseClients only ever lengthens and widens a pause that is in force.
func (h *Hub) pauseClients(until int64, ofReads bool) {
	if h.pause == nil {
		if until == 0 {
			return
		}
		h.pause = new(pause)
	} else {
		until = max(until, h.pause.timer.UnixMilli())
	}
	p := h.pause
	p.ofReads = p.ofReads || ofReads
	h.tx.Cancel(p.timer)
	p.timer = h.tx.AtUnixMilli(until, h.unpause)
	h.tx.PauseSweep(true)
}

func clientUnpause(c *call) error {
	c.hub.unpause()
	return c.OK(nil)
}

func (h *Hub) unpause() {
	p := h.pause
	if p == nil {
		return
	}
	h.pause = nil
	h.tx.Cancel(p.timer)
	h.tx.PauseSweep(h.pausedSweep)
	for _, s := range p.held {
		s.paused = false
		s.peer.Wake()
	}
}

// hold parks a session if its command has to wait. One that would be refused is refused at once.
func (p *pause) hold(s *Session, cmd *spec.Command, words []string) bool {
	if s.admit(fromClient, cmd, words) != nil || cmd.Is(spec.Faultless) || !p.ofReads && !s.mayWrite(cmd, words) {
		return false
	}
	s.paused = true
	p.held = append(p.held, s)
	return true
}

func (p *pause) forget(s *Session) {
	p.held = slices.DeleteFunc(p.held, func(held *Session) bool { return held == s })
}

// mayWrite reports whether a master could have to pass a command on to its replicas.
func (s *Session) mayWrite(cmd *spec.Command, words []string) bool {
	if cmd.Is(spec.RunsQueue) && s.transaction != nil {
		return slices.ContainsFunc(s.transaction.queued, func(r request) bool { return s.mayWrite(r.cmd, r.words) })
	}
	if declared := declarations[cmd.Index]; declared != nil {
		return !cmd.Is(spec.ReadOnly) && !declared(s.hub, words[1]).Has(script.NoWrites)
	}
	return cmd.Is(spec.Write | spec.MayReplicate)
}
