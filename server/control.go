package server

import (
	"github.com/sellby-dev/sellby/server/internal/fault"
	"github.com/sellby-dev/sellby/server/internal/session"
)

// A Fault makes the commands that it matches go wrong.
//
// These fields choose the commands. SELLBY commands, and those that a script calls, are never affected.
//
//	Command string // a name in any case, such as "get" or "client list"; empty matches all
//	Key     string // a pattern, as for KEYS, that one of the keys must match; empty matches all
//	Times   int    // how many commands to affect; 0 means every one
//
// A fault on "eval" also matches the EVALSHA of a cached script. One that has Times and
// no Command spares the handshake with which a client library opens a connection.
//
// These say what happens. A Delay may come before an Error or a Drop.
//
//	Delay time.Duration // hold the command back, in real time
//	Error string        // reply with this, in place of running the command
//	Drop                // close the connection: DropBefore or DropAfter
type Fault = fault.Fault

// The moments at which a [Fault] can drop a connection.
const (
	DropBefore = fault.DropBefore // the command has no effect
	DropAfter  = fault.DropAfter  // the command takes effect, and its reply is lost
)

// AddFault puts a fault in force. Where several match a command, the oldest applies.
func (s *Server) AddFault(f Fault) error { return s.hub.AddFault(f) }

// Fired returns how many commands have been affected by faults equal to f, also after they were cleared.
func (s *Server) Fired(f Fault) int { return s.hub.Fired(f) }

// ClearFaults removes all faults.
func (s *Server) ClearFaults() { s.hub.ClearFaults() }

// SetReplica makes the server refuse writes as a read-only replica does, or accept them again.
func (s *Server) SetReplica(replica bool) { s.hub.SetReplica(replica) }

// A Command is one that a client sent, with any password redacted. Its String
// method gives it as it would be typed in redis-cli.
//
//	At     time.Time // on the engine's clock
//	Client int64     // as CLIENT ID gives it
//	DB     int
//	Words  []string  // the name and the arguments
type Command = session.Received

// Commands returns the commands received, oldest first, if [Config.LogCommands] is set.
func (s *Server) Commands() []Command { return s.hub.Commands() }
