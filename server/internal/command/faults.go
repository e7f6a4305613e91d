package command

import (
	"fmt"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/fault"
)

// A delay holds a command back. What else its fault does follows when the command is read again.
type delay struct {
	timer *time.Timer
	fault fault.Fault
}

// dispatchWithFaults is dispatch while faults are set. They spare SELLBY, so that they can always be cleared.
func (s *Session) dispatchWithFaults(cmd *command, words []string) (consumed bool) {
	var f fault.Fault
	if s.delay != nil {
		f, s.delay = s.delay.fault, nil
	} else if s.hub.wellFormed(cmd, words) == nil && (s.authenticated || cmd.is(noAuth)) && cmd.family != "sellby" {
		if f, _ = s.hub.faults.Take(cmd.name, cmd.keys.appendKeys(nil, words)); f.Delay > 0 {
			s.parked.Store(true)
			s.delay = &delay{fault: f, timer: time.AfterFunc(f.Delay, func() {
				s.parked.Store(false)
				s.peer.Wake()
			})}
			return false
		}
	}
	switch replies := len(s.w.Buf); {
	case f.Error != "":
		s.reject(cmd, words, failure(f.Error))
	case f.Drop == 0:
		s.perform(cmd, words)
	default:
		s.closing.Store(true) // first, so that no part of the reply is queued
		if f.Drop == fault.DropAfter {
			s.perform(cmd, words)
		}
		s.w.Buf, s.pushes = s.w.Buf[:replies], nil
		s.release(s.tx)
	}
	return true
}

// AddFault puts a fault in force.
func (h *Hub) AddFault(f fault.Fault) (err error) {
	h.locked(func(*engine.Tx) { err = h.addFault(f) })
	return err
}

// ClearFaults removes all faults.
func (h *Hub) ClearFaults() { h.locked(func(*engine.Tx) { h.faults = nil }) }

func (h *Hub) addFault(f fault.Fault) error {
	if f.Command != "" {
		words := strings.FieldsFunc(f.Command, func(r rune) bool { return r == ' ' || r == '|' })
		cmd := lookup(h.version, words)
		if cmd == nil || cmd.family == "sellby" {
			return fmt.Errorf("a fault cannot be set on the command %q", f.Command)
		}
		f.Command = cmd.name
	}
	return h.faults.Add(f)
}

func sellbyFault(c *call) error {
	switch {
	case c.left() == 1 && c.accept("CLEAR"):
		c.hub.faults = nil
		return c.ok(nil)
	case c.left() == 1 && c.accept("LIST"):
		return array(c, c.hub.faults, nil, func(f fault.Fault) { c.w.Bulk(f.String()) })
	}
	var f fault.Fault
	for c.more() {
		switch c.option() {
		case "ERROR":
			f.Error = strings.Clone(c.next())
		case "DELAY":
			f.Delay = c.duration()
		case "DROP":
			if f.Drop = fault.DropBefore; !c.accept("BEFORE") && c.accept("AFTER") {
				f.Drop = fault.DropAfter
			}
		case "COMMAND":
			f.Command = strings.Clone(c.next())
		case "KEY":
			f.Key = strings.Clone(c.next())
		case "TIMES":
			f.Times = c.intFrom(1, failure("ERR TIMES must be a positive integer"))
		default:
			c.fail(failf("ERR unknown fault option '%.128s'. Try SELLBY HELP.", c.last()))
		}
	}
	if err := c.done(); err != nil {
		return err
	}
	if err := c.hub.addFault(f); err != nil {
		return failf("ERR %v", err)
	}
	return c.ok(nil)
}
