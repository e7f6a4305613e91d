package session

import (
	"fmt"
	"strings"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/fault"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A delay holds a command back. What else its fault does follows when the command is read again.
type delay struct {
	fault fault.Fault
	timer *time.Timer
	over  atomic.Bool // set by the timer, which does not lock the engine
}

// dispatchWithFaults is dispatch while faults are set.
func (s *Session) dispatchWithFaults(cmd *spec.Command, words []string) (consumed bool) {
	var f fault.Fault
	if s.delay != nil {
		f, s.delay = s.delay.fault, nil
	} else if s.mayMeetFault(cmd, words) {
		f, _ = s.hub.faults.Take(s.faultCall(cmd, words))
		if f.Delay > 0 {
			s.holdBack(f)
			return false
		}
	}
	switch replies := len(s.out.Buf); {
	case f.Error != "":
		s.reject(cmd, words, faultError(f))
	case f.Drop == 0:
		s.perform(cmd, words)
	default:
		s.closing = true // first, so that the reply stays in the one buffer
		if f.Drop == fault.DropAfter {
			s.perform(cmd, words)
		}
		s.out.Buf, s.out.pushes = s.out.Buf[:replies], nil
		s.release()
	}
	return true
}

// faultError takes back the code that was added to an error that starts with a hyphen, which asks for its exact text.
func faultError(f fault.Fault) failure { return failure(strings.TrimPrefix(f.Error, "ERR -")) }

// mayMeetFault spares what is refused anyway, and whatever could kill a busy script.
func (s *Session) mayMeetFault(cmd *spec.Command, words []string) bool {
	h := s.hub
	return h.busy == nil && h.version.WellFormed(cmd, words) && !cmd.Is(spec.Faultless) && (!s.needsLogin() || cmd.Is(spec.NoAuth))
}

func (s *Session) holdBack(f fault.Fault) {
	d := &delay{fault: f}
	d.timer = time.AfterFunc(f.Delay, func() {
		d.over.Store(true)
		s.peer.Wake()
	})
	s.delay = d
}

func (s *Session) faultCall(cmd *spec.Command, words []string) fault.Call {
	call := fault.Call{Names: []string{cmd.Name, cmd.Container.Name}, Keys: cmd.AppendKeys(nil, words), Handshake: !s.pastHandshake}
	if cmd.StandsFor != "" && s.hub.scriptCache().Has(words[1]) {
		call.Names = append(call.Names, cmd.StandsFor)
	}
	return call
}

// Fired returns how many commands have been affected by faults equal to f.
func (h *Hub) Fired(f fault.Fault) (n int) {
	h.locked(func() { n = h.faults.Fired(f) })
	return n
}

// AddFault puts a fault in force.
func (h *Hub) AddFault(f fault.Fault) (err error) {
	h.locked(func() { err = h.addFault(f) })
	return err
}

// ClearFaults removes all faults.
func (h *Hub) ClearFaults() { h.locked(func() { h.faults.Clear() }) }

func (h *Hub) addFault(f fault.Fault) error {
	if f.Command == "" {
		return h.faults.Add(f, "")
	}
	cmd := h.version.Named(f.Command)
	switch {
	case cmd == nil || cmd.Is(spec.Faultless):
		return fmt.Errorf("a fault cannot be set on the command %q", f.Command)
	case f.Key != "" && !cmd.HasSubcommands() && len(cmd.Keys) == 0:
		return fmt.Errorf("a fault with a key would never fire on %q, which takes none", f.Command)
	}
	return h.faults.Add(f, cmd.Name)
}

func sellbyFault(c *call) error {
	switch {
	case c.Left() == 1 && c.Accept("CLEAR"):
		c.hub.faults.Clear()
		return c.OK(nil)
	case c.Left() == 1 && c.Accept("LIST"):
		return command.Array(&c.Call, c.hub.faults.All(), nil, func(f fault.Fault) { c.W.Bulk(f.String()) })
	}
	var f fault.Fault
	for c.More() {
		switch c.Option() {
		case "ERROR":
			f.Error = strings.Clone(c.Next())
		case "DELAY":
			f.Delay = c.duration()
		case "DROP":
			f.Drop = fault.DropBefore
			if !c.Accept("BEFORE") && c.Accept("AFTER") {
				f.Drop = fault.DropAfter
			}
		case "COMMAND":
			f.Command = strings.Clone(c.Next())
			if f.Command == "" {
				c.Fail(failure("ERR COMMAND needs the name of one"))
			}
		case "KEY":
			f.Key = strings.Clone(c.Next())
		case "TIMES":
			f.Times = c.IntFrom(1, failure("ERR TIMES must be a positive integer"))
		default:
			c.Fail(spec.Errorf("ERR unknown fault option '%.128s'. Try SELLBY HELP.", c.Last()))
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	if err := c.hub.addFault(f); err != nil {
		return spec.Errorf("ERR %v", err)
	}
	return c.OK(nil)
}
