package command

import (
	"net"
	"slices"
	"sync/atomic"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/resp"
)

// A Peer is a session's connection. Its methods are called with the engine
// locked, from any goroutine, and must not wait.
type Peer interface {
	LocalAddr() net.Addr
	RemoteAddr() net.Addr
	// Queue takes over a buffer of replies, which the connection sends when Run
	// returns or it is woken, and gives an empty buffer back.
	Queue(replies []byte) []byte
	// QueueText is Queue for a part of a reply that never changes, and so needs no copy.
	QueueText(text string)
	// Push queues a copy of a message, with another first byte, and sees to its sending.
	Push(tx *engine.Tx, kind resp.Kind, message []byte, subscribed bool)
	// Unsent returns the number of bytes queued.
	Unsent() int
	// Wake makes the connection call Run again, even if no input arrives.
	Wake()
	// Left reports whether the client is known to have closed the connection.
	Left() bool
	// Dwell warns that the commands about to run may take long.
	Dwell()
	// Abort closes the connection, discarding what is queued.
	Abort()
}

// A Session is the state of one client. One goroutine calls its methods.
type Session struct {
	hub     *Hub
	peer    Peer
	id      int64
	created time.Time

	remoteAddr, localAddr string
	unix                  bool

	// The connection's goroutine reads these without the engine's lock.
	parked        atomic.Bool // by a blocking command or a delay
	closing       atomic.Bool
	authenticated bool
	wasReset      bool // while it was authenticated
	batch         batch

	// pushesRESP3 copies w.RESP3 for those who push to this session while a script is busy.
	pushesRESP3 atomic.Bool

	// The engine's lock guards the rest.
	tx      *engine.Tx // nil while a script is busy
	w       resp.Writer
	call    call
	dbIndex int
	user    string
	// indivisible is set inside a transaction or a script, where nothing may block.
	indivisible bool
	pushes      []byte // that this session's own command caused, and that follow its reply

	name, libName, libVersion string
	lastCommand               *command
	lastActive                time.Time // on the engine's clock
	commandCount              int64

	transaction *transaction
	watch       engine.Watch
	subscriber  pubsub.Subscriber
	tracker     *tracker
	waiter      *waiter
	delay       *delay
	monitoring  bool
	greeted     bool // it has sent a command that is no part of a handshake
}

const defaultMaxClients = 10_000

// Open starts a session for a new connection. An error is the reply to send before closing it.
func (h *Hub) Open(peer Peer) (*Session, error) {
	a := h.access.Load()
	s := &Session{hub: h, peer: peer, created: time.Now(), user: defaultUser, authenticated: a.open()}
	s.remoteAddr, s.localAddr = peer.RemoteAddr().String(), peer.LocalAddr().String()
	if local, ok := peer.LocalAddr().(*net.UnixAddr); ok {
		s.remoteAddr, s.localAddr, s.unix = local.Name+":0", local.Name+":0", true
	}
	s.call.Session, s.subscriber.Deliver = s, s.push
	err := a.admit(peer.RemoteAddr())
	if err == nil && !h.registry.add(s, h.maxClients.Load()) {
		err = failure("ERR max number of clients reached")
	}
	if err != nil {
		h.registry.rejected.Add(1)
		return nil, err
	}
	return s, nil
}

// Closing reports whether the connection is to be closed once its replies are sent.
func (s *Session) Closing() bool { return s.closing.Load() }

// Stranger reports whether the client needs a password and has never given it.
func (s *Session) Stranger() bool { return !s.authenticated && !s.wasReset }

// Close ends the session.
func (s *Session) Close() { s.hub.locked(s.release) }

// release takes the session out of everything shared. Doing so twice is harmless.
func (s *Session) release(tx *engine.Tx) {
	s.closing.Store(true)
	s.hub.registry.remove(s)
	s.hub.waiting.remove(tx, s)
	if s.delay != nil {
		s.delay.timer.Stop()
	}
	s.reset(tx)
}

// reset leaves every mode that a session can be in.
func (s *Session) reset(tx *engine.Tx) {
	s.transaction = nil
	tx.Unwatch(&s.watch)
	s.hub.broker.Leave(&s.subscriber)
	s.stopTracking()
	if s.monitoring {
		s.monitoring = false
		s.hub.monitors = slices.DeleteFunc(s.hub.monitors, func(m *Session) bool { return m == s })
	}
}

// kill ends a session on another's behalf, or its own once it has replied.
func (s *Session) kill(tx *engine.Tx) {
	if s == s.hub.current {
		s.closing.Store(true)
		return
	}
	s.release(tx)
	s.peer.Abort()
}

func (s *Session) setProtocol(resp3 bool) {
	s.w.RESP3 = resp3
	s.pushesRESP3.Store(resp3)
}

// push sends a message, encoded as an array, that answers no command.
func (s *Session) push(message []byte) {
	if s.pushesRESP3.Load() {
		s.pushAs(resp.Push, message)
	} else {
		s.pushAs(resp.Array, message)
	}
}

func (s *Session) pushAs(kind resp.Kind, message []byte) {
	if s == s.hub.current {
		s.pushes = append(append(s.pushes, byte(kind)), message[1:]...)
	} else {
		s.peer.Push(s.hub.tx, kind, message, s.subscribed())
	}
}

// endCommand follows a command that was run as hub.current.
func (s *Session) endCommand() {
	s.hub.current = nil
	if s.pushes != nil {
		s.w.Buf, s.pushes = append(s.w.Buf, s.pushes...), nil
	}
}

// queueReplies must come before the engine is unlocked, or a push about a later change could overtake them.
func (s *Session) queueReplies() {
	switch {
	case s.w.Overflowed:
		s.w.Buf = nil
		s.closing.Store(true)
		s.peer.Abort()
	case len(s.w.Buf) > 0:
		s.w.Buf = s.peer.Queue(s.w.Buf)
	}
}
