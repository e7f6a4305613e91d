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
		if f, _ = s.hub.faults.Take(s.faultCall(cmd, words)); f.Delay > 0 {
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

func (cmd *command) inHandshake() bool {
	switch cmd.container() {
	case "hello", "auth", "select", "readonly", "info", "command", "cluster", "client":
		return true
	}
	return false
}

func (s *Session) faultCall(cmd *command, words []string) fault.Call {
	call := fault.Call{Names: []string{cmd.name, cmd.container()}, Keys: cmd.keys.appendKeys(nil, words), Handshake: !s.greeted}
	// Client libraries send EVALSHA in place of EVAL once the server has the script.
	if strings.HasPrefix(cmd.name, "evalsha") && s.hub.scriptCache().Has(words[1]) {
		call.Names = append(call.Names, strings.Replace(cmd.name, "sha", "", 1))
	}
	return call
}

// Fired returns how many commands have been affected by faults equal to f.
func (h *Hub) Fired(f fault.Fault) (n int) {
	h.locked(func(*engine.Tx) { n = h.faults.Fired(f) })
	return n
}

// AddFault puts a fault in force.
func (h *Hub) AddFault(f fault.Fault) (err error) {
	h.locked(func(*engine.Tx) { err = h.addFault(f) })
	return err
}

// ClearFaults removes all faults.
func (h *Hub) ClearFaults() { h.locked(func(*engine.Tx) { h.faults.Clear() }) }

func (h *Hub) addFault(f fault.Fault) error {
	if f.Command == "" {
		return h.faults.Add(f, "")
	}
	cmd := lookup(h.version, strings.FieldsFunc(f.Command, func(r rune) bool { return r == ' ' || r == '|' }))
	switch {
	case cmd == nil || cmd.family == "sellby":
		return fmt.Errorf("a fault cannot be set on the command %q", f.Command)
	case f.Key != "" && cmd.subcommands == nil && cmd.keys.step == 0 && cmd.keys.find == nil:
		return fmt.Errorf("a fault with a key would never fire on %q, which takes none", f.Command)
	}
	return h.faults.Add(f, cmd.name)
}

func sellbyFault(c *call) error {
	switch {
	case c.left() == 1 && c.accept("CLEAR"):
		c.hub.faults.Clear()
		return c.ok(nil)
	case c.left() == 1 && c.accept("LIST"):
		return array(c, c.hub.faults.All(), nil, func(f fault.Fault) { c.w.Bulk(f.String()) })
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
			if f.Command == "" {
				c.fail(failure("ERR COMMAND needs the name of one"))
			}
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
