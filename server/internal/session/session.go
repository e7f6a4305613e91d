package session

import (
	"net"
	"runtime/debug"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A Peer is a session's connection. Its methods are called with the engine
// locked, from any goroutine, and must not wait.
type Peer interface {
	LocalAddr() net.Addr
	RemoteAddr() net.Addr
	// SetKeepAlive has a TCP connection probed after so long a silence, or never for 0.
	SetKeepAlive(idle time.Duration)
	// TryWrite writes what the connection takes at once. If that is not all, the session gets a turn when there is room.
	TryWrite(p []byte) (int, error)
	// Wake gives the session a turn, even if no input arrives.
	Wake()
	// Left reports whether the client is known to have closed the connection.
	Left() bool
}

// A Session is the state of one client.
type Session struct {
	hub     *Hub
	peer    Peer
	id      int64
	created time.Time

	remoteAddr, localAddr string
	unix                  bool
	port                  int // on which it came, or 0

	// Its identity, which its scripts have too.
	user          *acl.User
	authenticated bool
	noTouch       bool
	tracker       *tracker

	everAuthenticated bool
	pastHandshake     bool

	call  call
	out   output
	mute  *mute
	alone bool // its command came in no pipeline

	name, libName, libVersion string
	lastCommand               *spec.Command
	lastActive                time.Time // on the engine's clock
	commandCount              int64
	idleSeconds               int  // in real time, and counted only under the setting timeout
	noEvict                   bool // which is only shown, since no client is ever evicted

	transaction *transaction
	watch       frontend.Watch
	subscriber  pubsub.Subscriber
	monitoring  bool

	waiter       *waiter
	delay        *delay
	paused       bool
	inputWaiting bool // behind the command that has blocked

	closing  bool // it runs no more commands, and is closed once its output is sent
	released bool
	aborted  bool // its output is discarded too
}

func (h *Hub) newSession(peer Peer) *Session {
	s := &Session{hub: h, peer: peer, created: time.Now()}
	s.remoteAddr, s.localAddr = peer.RemoteAddr().String(), peer.LocalAddr().String()
	switch local := peer.LocalAddr().(type) {
	case *net.TCPAddr:
		s.port = local.Port
	case *net.UnixAddr:
		s.remoteAddr, s.localAddr, s.unix = local.Name+":0", local.Name+":0", true
	}
	s.call = call{Call: command.Call{Env: &h.env, W: &s.out.Writer, Share: s.share}, Session: s}
	return s
}

// Open starts a session for a new connection, in its first turn. One that is refused starts as closing, with the reason as its output.
func (h *Hub) Open(peer Peer) *Session {
	h.lock()
	defer h.unlock()
	s := h.newSession(peer)
	s.subscriber.Deliver = s.push
	s.out.events.Stalled = s.dropIfStalled
	s.logOut()
	if err := h.admitConnection(peer.RemoteAddr()); err != nil {
		h.counts.rejected++
		s.out.Error(err.Error())
		s.closing = true
		return s
	}
	h.counts.accepted++
	h.lastID++
	s.id = h.lastID
	h.sessions[s.id] = s
	peer.SetKeepAlive(time.Duration(h.settings.KeepAliveSeconds) * time.Second)
	return s
}

// EndInput is for a client that will send no more. What it is still owed is sent in later turns.
func (s *Session) EndInput() {
	s.hub.lock()
	defer s.hub.unlock()
	s.release()
}

// Abort ends the session, and discards its output. After it, the peer is not used again.
func (s *Session) Abort() {
	s.hub.lock()
	defer s.hub.unlock()
	s.release()
	s.discardOutput()
}

// parked reports whether a blocking command, a pause or a delay holds the client's commands back.
func (s *Session) parked() bool {
	return s.waiter != nil || s.paused || s.delay != nil && !s.delay.over.Load()
}

// release takes the session out of everything shared.
func (s *Session) release() {
	if s.released {
		return
	}
	s.closing, s.released = true, true
	delete(s.hub.sessions, s.id)
	s.hub.waiting.remove(s.hub.tx, s)
	if s.paused {
		s.hub.pause.forget(s)
	}
	if s.delay != nil {
		s.delay.timer.Stop()
	}
	s.leaveModes()
}

// leaveModes leaves every mode that a session can be in.
func (s *Session) leaveModes() {
	s.discardTransaction()
	s.hub.broker.Leave(&s.subscriber)
	s.stopTracking()
	s.noTouch, s.noEvict = false, false
	s.setMute(nil)
	if s.monitoring {
		s.monitoring = false
		s.hub.monitors = slices.DeleteFunc(s.hub.monitors, func(m *Session) bool { return m == s })
	}
}

// kill ends a session on another's behalf, or its own once it has replied.
func (s *Session) kill() {
	if s == s.hub.current {
		s.closing = true
		return
	}
	s.release()
	s.abortSoon()
}

// abortSoon discards the output, and leaves the rest to the session's next turn. So it is safe in the middle of a change.
func (s *Session) abortSoon() {
	if !s.aborted {
		s.discardOutput()
		s.peer.Wake()
	}
}

// survivePanic makes a bug in a handler cost only the connection that met it.
func (s *Session) survivePanic() {
	if cause := recover(); cause != nil {
		s.hub.config.Logger.Error("closing a connection after a panic",
			"client", s.id, "panic", cause, "stack", string(debug.Stack()))
		s.closing = true
		s.peer.Wake()
	}
}
