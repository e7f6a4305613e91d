package session

import (
	"bytes"
	"errors"
	"net"
	"time"

	"github.com/sellby-dev/sellby/server/internal/acl"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

// A Local runs commands for the program that the server is in. It has no
// connection and takes no turn, so it is in no list, count or log of clients.
type Local struct {
	session *Session
	replies bytes.Buffer
}

// NewLocal returns a Local on a database. If it subscribes, onMessage gets each message with the engine locked.
func (h *Hub) NewLocal(db int, onMessage func(resp.Reply)) *Local {
	l := new(Local)
	s, user := h.newSession(localPeer{&l.replies}), acl.NewSuperuser(defaultUser)
	s.user, s.authenticated, s.everAuthenticated = &user, true, true
	s.call.dbIndex = db
	s.subscriber.Deliver = func(message []byte) {
		reply, err := resp.NewReader(bytes.NewReader(message)).Read()
		if err == nil && onMessage != nil {
			onMessage(reply)
		}
	}
	l.session = s
	return l
}

// Do runs a command, and returns its first reply. A reply that is an error is returned as an engine.Error.
func (l *Local) Do(words ...string) (reply resp.Reply, err error) {
	s := l.session
	s.hub.locked(func() {
		switch {
		case len(words) == 0:
			err = errors.New("a command needs a name")
		case s.closing || s.hub.stopping.Load():
			err = net.ErrClosed
		default:
			l.replies.Reset() // of what was pushed since the last command
			l.run(words)
			reply, err = resp.NewReader(&l.replies).Read()
			l.replies.Reset()
		}
	})
	if reply.Kind == resp.Error {
		return resp.Reply{}, failure(reply.Text)
	}
	return reply, err
}

func (l *Local) run(words []string) {
	s, h := l.session, l.session.hub
	cmd := new(spec.Cache).Find(h.version, words)
	if s.mayLinger(cmd) {
		// A busy script serves the other clients, which only whoever has the turn may do.
		threshold := h.settings.BusyMillis
		h.settings.BusyMillis = 0
		defer func() { h.settings.BusyMillis = threshold }()
	}
	s.call.Indivisible = true // for each command, since EXEC clears it
	counted := h.counts.commands
	s.writer()
	interrupted := s.beginReply()
	s.perform(cmd, cloned(words))
	s.endReply(interrupted)
	s.send()
	h.counts.commands = min(h.counts.commands, counted) // which is less after CONFIG RESETSTAT
}

// Close ends its subscriptions, and whatever else its commands have begun.
func (l *Local) Close() { l.session.hub.locked(l.session.release) }

// A localPeer keeps what is written to it.
type localPeer struct{ written *bytes.Buffer }

func (localPeer) LocalAddr() net.Addr                 { return &net.UnixAddr{Name: "local"} }
func (p localPeer) RemoteAddr() net.Addr              { return p.LocalAddr() }
func (localPeer) SetKeepAlive(time.Duration)          {}
func (p localPeer) TryWrite(data []byte) (int, error) { return p.written.Write(data) }
func (localPeer) Wake()                               {}
func (localPeer) Left() bool                          { return false }
