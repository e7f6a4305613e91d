package sellbytest

import (
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

// Advance moves the clock forward. When it returns, all that fell due on the way has happened, in order:
// keys and fields have expired, their events are queued, and blocked commands have timed out.
// Under [FrozenTTLs] it moves only the TTLs, and a negative d lengthens them.
func (s *Server) Advance(d time.Duration) {
	s.checkPlace()
	if err := s.engine.Advance(d); err != nil {
		s.t.Helper() // only now, since it costs as much as the jump
		s.check(err)
	}
}

// SetTime is [Server.Advance] to a time, which may be in the past. What has expired stays gone.
// Under [FrozenTTLs] it moves only the time of day.
func (s *Server) SetTime(t time.Time) {
	s.t.Helper()
	s.checkPlace()
	s.check(s.engine.SetTime(t))
}

// Now returns the time on the server's clock.
func (s *Server) Now() time.Time {
	s.checkPlace()
	return s.engine.Now()
}

// Freeze stops the clock.
func (s *Server) Freeze() {
	s.checkPlace()
	s.engine.Freeze()
}

// Resume lets a frozen clock run on from the time that it shows.
func (s *Server) Resume() {
	s.checkPlace()
	s.engine.Resume()
}

// Expirations subscribes to the keys and fields that expire from now on, in any database.
func (s *Server) Expirations() *engine.Subscription {
	s.checkPlace()
	return s.engine.Expirations()
}

// Engine returns the engine that holds the data.
func (s *Server) Engine() *engine.Engine {
	s.checkPlace()
	return s.engine
}

// DB returns a database. It panics unless 0 <= index < 16, or the setting "databases".
func (s *Server) DB(index int) DB { return DB{s.engine.DB(index), s} }

// A Fault makes the commands that it matches go wrong. Command, Key and Times choose
// them, and Delay, Error and Drop say what happens. [server.Fault] has the details.
//
//	Fault{Command: "get", Key: "user:*", Times: 2, Error: "LOADING not yet"}
//	Fault{Command: "set", Delay: 200 * time.Millisecond}
//	Fault{Command: "incr", Drop: DropAfter}
type Fault = server.Fault

// The moments at which a [Fault] can drop a connection.
const (
	DropBefore = server.DropBefore // the command has no effect
	DropAfter  = server.DropAfter  // the command takes effect, and its reply is lost
)

// AddFault puts a fault in force. Where several match a command, the oldest applies.
func (s *Server) AddFault(f Fault) {
	s.t.Helper()
	s.check(s.current().AddFault(f))
}

// Fired returns how many commands have been affected by faults equal to f, also after
// they were cleared. A test whose fault never fired has not tested what it meant to.
func (s *Server) Fired(f Fault) int { return s.current().Fired(f) }

// ClearFaults removes all faults.
func (s *Server) ClearFaults() { s.current().ClearFaults() }

// SetReplica makes the server refuse clients' writes as a read-only replica does, or accept them again.
func (s *Server) SetReplica(replica bool) {
	s.keep(change{role: true}, func(srv *server.Server) { srv.SetReplica(replica) })
}

// SetPassword gives a user a password, or with an empty one takes it away. The empty name is the default user's.
// When the first password is set, the clients that are already connected must log in too. The change outlasts a restart.
func (s *Server) SetPassword(user, password string) {
	s.checkPlace()
	s.keep(change{user: user}, func(srv *server.Server) { srv.SetPassword(user, password) })
}

// A change is to the role, or else to a user's password.
type change struct {
	role bool
	user string
}

// keep makes a change now, and again after each restart.
func (s *Server) keep(what change, apply func(*server.Server)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.changes == nil {
		s.changes = map[change]func(*server.Server){}
	}
	s.changes[what] = apply
	apply(s.server)
}

// A Command is one that a client sent, with any password redacted. It prints as it
// would be typed, such as "set k v ex 60". [server.Command] has its fields.
type Command = server.Command

// Commands returns the commands that clients sent, oldest first: the latest 4 MB of them, across restarts.
func (s *Server) Commands() []Command {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.server.Commands()
}
