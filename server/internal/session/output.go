package session

import (
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/engine/view"
	"github.com/sellby-dev/sellby/server/resp"
)

const (
	// maxUnsentBeforeAuth keeps a client without the password from filling memory with refusals.
	maxUnsentBeforeAuth = 1 << 20
	// chunkSize is where a buffer stops growing, since growing one would copy a whole backlog again and again.
	chunkSize = 1 << 20
)

// An output is what a client has not yet been sent: some chunks, and then the
// writer's buffer, to which replies and pushes are added in the order in which they happen.
type output struct {
	resp.Writer
	chunks     []chunk
	chunkBytes int

	replying bool   // a reply is being written, which no push may interrupt
	pushes   []byte // that came meanwhile, and follow it
	listed   bool   // in Hub.unsent
	full     bool   // the connection took less than it was offered

	events    frontend.Backlog // of a subscriber
	hadEvents bool             // so that other clients are spared its lock
}

type chunk struct {
	unsent []byte
	buffer []byte // to be used again, or nil if the bytes are a key's
}

func (o *output) unsent() int { return o.chunkBytes + len(o.Buf) }

func (o *output) addChunk(c chunk) {
	o.chunks = append(o.chunks, c)
	o.chunkBytes += len(c.unsent)
}

// seal moves the writer's buffer to the chunks, less the bytes that were sent already.
func (o *output) seal(sent int) {
	o.addChunk(chunk{o.Buf[sent:], o.Buf})
	o.Buf = nil
}

// writer returns the output with a buffer to write to.
func (s *Session) writer() *resp.Writer {
	o := &s.out
	if len(o.Buf) >= chunkSize {
		o.seal(0)
	}
	if o.Buf == nil {
		o.Buf = s.hub.spares.Take()
	}
	return &o.Writer
}

// share implements [command.Call.Share]. It declines if the reply may yet be taken
// back, or so much is unsent that the time to copy must hold the pipeline back.
func (s *Session) share(text string) bool {
	const keepingUp = 4 << 20
	if s.closing || s.mute != nil || s.out.unsent() > keepingUp {
		return false
	}
	s.out.BulkAround(len(text), func() {
		s.out.seal(0)
		s.out.addChunk(chunk{unsent: view.Bytes(text)})
	})
	return true
}

// push sends a message, encoded as an array, that answers no command.
func (s *Session) push(message []byte) {
	if s.out.RESP3 {
		s.pushAs(resp.Push, message)
	} else {
		s.pushAs(resp.Array, message)
	}
}

// pushAs is push with another first byte.
func (s *Session) pushAs(kind resp.Kind, message []byte) {
	o := &s.out
	o.hadEvents = true
	switch {
	case s.aborted:
	case o.unsent() > resp.MaxUnsent || s.subscribed() && !s.hub.tx.AddToBacklog(&o.events, len(message)):
		s.dropForNotReading()
	case o.replying:
		o.pushes = append(append(o.pushes, byte(kind)), message[1:]...)
	default:
		w := s.writer()
		w.Buf = append(append(w.Buf, byte(kind)), message[1:]...)
		s.sendSoon()
	}
}

// beginReply makes the session's command the one that runs, and returns the session whose command was.
func (s *Session) beginReply() (interrupted *Session) {
	interrupted = s.hub.current
	s.hub.current, s.out.replying = s, true
	return interrupted
}

func (s *Session) endReply(interrupted *Session) {
	s.hub.current, s.out.replying = interrupted, false
	if o := &s.out; o.pushes != nil {
		o.Buf = append(o.Buf, o.pushes...)
		o.pushes = nil
	}
}

// sendSoon has the output sent before the engine is unlocked, and before the replies of whoever has the turn.
func (s *Session) sendSoon() {
	if !s.out.listed {
		s.out.listed = true
		s.hub.unsent = append(s.hub.unsent, s)
	}
}

func (h *Hub) sendUnsent() { h.sendUnsentExcept(nil) }

// sendUnsentExcept leaves out the session that has the turn. One whose connection is full waits for its own.
func (h *Hub) sendUnsentExcept(inTurn *Session) {
	for _, s := range h.unsent {
		s.out.listed = false
		if s != inTurn && !s.out.replying && !s.out.full {
			s.send()
		}
	}
	clear(h.unsent)
	h.unsent = h.unsent[:0]
}

// send writes as much of the output as the connection takes.
func (s *Session) send() {
	o := &s.out
	if o.Overflowed || s.aborted { // a reply with a hole in it is no use
		s.abortSoon()
		return
	}
	before := o.unsent()
	err := s.write()
	s.hub.counts.bytesOut += int64(before - o.unsent())
	if o.unsent() < before {
		s.idleSeconds = 0
	}
	if o.unsent() < before && o.hadEvents {
		o.events.Read(o.unsent())
	}
	switch {
	case err != nil:
		s.abortSoon()
	case o.unsent() > resp.MaxUnsent, o.unsent() > maxUnsentBeforeAuth && !s.everAuthenticated:
		s.dropForNotReading()
	}
}

func (s *Session) write() error {
	o := &s.out
	for len(o.chunks) > 0 {
		first := &o.chunks[0]
		n, err := s.peer.TryWrite(first.unsent)
		first.unsent = first.unsent[n:]
		o.chunkBytes -= n
		o.full = len(first.unsent) > 0
		if o.full {
			return err
		}
		s.hub.spares.Give(first.buffer)
		*first = chunk{}
		o.chunks = o.chunks[1:]
	}
	if len(o.Buf) > 0 {
		n, err := s.peer.TryWrite(o.Buf)
		o.full = n < len(o.Buf)
		if o.full {
			o.seal(n)
			return err
		}
	}
	s.hub.spares.Give(o.Buf)
	o.Buf = nil
	return nil
}

// dropIfStalled tries to write first, since it may be the server that has been held up.
func (s *Session) dropIfStalled() {
	s.hub.locked(func() {
		before := s.out.unsent()
		s.send()
		if !s.aborted && before > 0 && s.out.unsent() == before {
			s.dropForNotReading()
		}
	})
}

func (s *Session) dropForNotReading() {
	go s.hub.config.Logger.Warn("dropping a client", "addr", s.remoteAddr, "reason", "it does not read its output") // not with the engine locked
	s.abortSoon()
}

func (s *Session) discardOutput() {
	o := &s.out
	s.closing, s.aborted = true, true
	o.chunks, o.chunkBytes, o.pushes = nil, 0, nil
	if !o.replying { // a handler may hold an offset into the buffer
		o.Buf = nil
	}
	o.events.Read(0)
}
