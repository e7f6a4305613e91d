package server

import (
	"github.com/sellby-dev/sellby/server/internal/fault"
	"github.com/sellby-dev/sellby/server/internal/session"
	"github.com/sellby-dev/sellby/server/resp"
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
// These say what happens. A Delay may come before an Error or a Drop. An Error gets the code
// ERR unless it starts with a word in capitals, or with a hyphen, after which it is sent as it is.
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

// SetPassword gives a user a password, or with an empty one takes it away. The empty name is the default user's.
// When the first password is set, the clients that are already connected must log in too.
func (s *Server) SetPassword(user, password string) { s.hub.SetPassword(user, password) }

// AnswerClusterClients lets cluster clients connect beside plain ones. Unlike [Config.Cluster], it refuses nothing.
func (s *Server) AnswerClusterClients() { s.hub.AnswerClusterClients() }

// Blocked returns the number of blocked clients, and a channel that is closed when another blocks.
func (s *Server) Blocked() (n int, another <-chan struct{}) { return s.hub.Blocked() }

// Reset is SELLBY RESET. It resets the engine, loads any file again, and brings back the settings, users and role of the Config.
// Faults, scripts, counts and logs are forgotten. Clients stay connected, and those that are blocked time out.
func (s *Server) Reset() error { return s.hub.Reset() }

// A Local runs commands in process. They need no password, meet no fault, never block, and are neither logged nor counted.
//
//	Do(words ...string) (resp.Reply, error) // a reply that is an error is returned as an engine.Error
//	Close()                                 // ends its subscriptions, and whatever else it has begun
type Local = session.Local

// Local returns a [Local] on a database. If it subscribes, onMessage gets each message, and must not wait or call the server.
func (s *Server) Local(db int, onMessage func(resp.Reply)) *Local {
	return s.hub.NewLocal(db, onMessage)
}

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
