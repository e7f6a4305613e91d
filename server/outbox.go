package server

import (
	"sync"
	"unsafe"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

const (
	// maxUnsentBeforeAuth keeps a client without the password from filling memory with refusals.
	maxUnsentBeforeAuth = 1 << 20
	// A connection does not keep a larger buffer.
	maxKeptBuffer = 2 << 20
)

// A parcel is output that is written by itself.
type parcel struct {
	bytes    []byte
	borrowed bool // so its memory must not be used again
}

// An outbox holds a connection's unsent output. Nobody who adds to it waits
// for the client: what the connection does not take at once is left to a
// goroutine that lives only until it has caught up.
type outbox struct {
	conn   *conn
	events engine.Backlog

	mu      sync.Mutex
	backlog []parcel // which goes before pending
	pending []byte
	spare   []byte
	unsent  int  // bytes, with those being written
	sending bool // someone is writing, and will go on until nothing is pending
	stopped bool
	senders sync.WaitGroup
}

func (o *outbox) Unsent() int {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.unsent
}

func (o *outbox) Queue(replies []byte) []byte {
	o.mu.Lock()
	defer o.mu.Unlock()
	switch {
	case !o.admit(len(replies), resp.MaxUnsent):
	case len(o.pending) == 0:
		o.pending, replies = replies, o.pending
	default:
		o.pending = append(o.pending, replies...)
	}
	return reusable(replies)
}

func (o *outbox) QueueText(text string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.admit(len(text), resp.MaxUnsent) {
		o.seal()
		o.backlog = append(o.backlog, parcel{unsafe.Slice(unsafe.StringData(text), len(text)), true})
	}
}

func (o *outbox) Push(tx *engine.Tx, kind resp.Kind, message []byte, subscribed bool) {
	if subscribed && !o.events.Add(tx, len(message)) {
		o.limitTo(0)
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.admit(len(message), resp.MaxUnsent) {
		o.pending = append(append(o.pending, byte(kind)), message[1:]...)
		if !o.sending {
			o.sendInBackground(parcel{}, 0)
		}
	}
}

// limitTo drops the client if more is queued than the limit.
func (o *outbox) limitTo(limit int) {
	o.mu.Lock()
	defer o.mu.Unlock()
	o.admit(0, limit)
}

// admit counts size bytes that the caller then queues, or drops the client if they would pass the limit.
func (o *outbox) admit(size, limit int) bool {
	if !o.stopped && o.unsent+size >= limit {
		o.abandon()
		o.conn.drop("it does not read its output")
	}
	if o.stopped {
		return false
	}
	// Growing one buffer would copy all of a backlog again and again, with the engine locked.
	if len(o.pending)+size > maxKeptBuffer/2 {
		o.seal()
	}
	o.unsent += size
	return true
}

// seal moves what is pending to the backlog.
func (o *outbox) seal() {
	if len(o.pending) > 0 {
		o.backlog, o.pending = append(o.backlog, parcel{bytes: o.pending}), nil
	}
}

func (o *outbox) abandon() {
	o.stopped, o.backlog, o.pending = true, nil, nil
	o.events.Read(0)
}

func (o *outbox) empty() bool { return len(o.backlog)+len(o.pending) == 0 }

// flush sends what is pending. Only the connection's goroutine calls it.
func (o *outbox) flush() {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.sending {
		return
	}
	o.sending = true
	for left := len(o.backlog) + 1; left > 0 && !o.empty(); left-- {
		p := o.take()
		more := !o.empty()
		if sent := o.write(p, 0, func(b []byte) int { return o.conn.transport.TryWrite(b, more) }); sent < len(p.bytes) {
			o.sendInBackground(p, sent)
			return
		}
	}
	if o.sending = false; !o.empty() { // others have pushed meanwhile
		o.sendInBackground(parcel{}, 0)
	}
}

// sendInBackground writes what is not yet sent of p, and then all that is queued.
func (o *outbox) sendInBackground(p parcel, sent int) {
	o.sending = true
	o.senders.Go(func() {
		o.mu.Lock()
		defer o.mu.Unlock()
		for ; sent < len(p.bytes) || !o.empty(); sent = len(p.bytes) {
			if sent == len(p.bytes) {
				p, sent = o.take(), 0
			}
			if o.write(p, sent, o.writeAll) < len(p.bytes) {
				o.abandon()
				o.conn.Abort()
			}
		}
		o.sending = false
	})
}

func (o *outbox) writeAll(p []byte) int {
	n, _ := o.conn.Write(p) // a short count tells of the error
	return n
}

func (o *outbox) take() (p parcel) {
	if len(o.backlog) > 0 {
		p, o.backlog[0], o.backlog = o.backlog[0], parcel{}, o.backlog[1:]
	} else {
		p.bytes, o.pending, o.spare = o.pending, o.spare, nil
	}
	return p
}

// write unlocks the outbox while it writes p from an offset, and returns the offset that it reached.
func (o *outbox) write(p parcel, from int, write func([]byte) int) (to int) {
	o.mu.Unlock()
	n := write(p.bytes[from:])
	o.mu.Lock()
	o.unsent -= n
	if n > 0 {
		o.events.Read(o.unsent)
	}
	if from+n == len(p.bytes) && !p.borrowed {
		o.spare = reusable(p.bytes)
	}
	return from + n
}

func reusable(buf []byte) []byte {
	if cap(buf) > maxKeptBuffer {
		resp.Recycle(buf)
		return nil
	}
	return buf[:0]
}

// stop takes no more output, and waits until what there is has been sent or has failed.
func (o *outbox) stop() {
	o.flush()
	o.mu.Lock()
	o.stopped = true
	o.mu.Unlock()
	o.senders.Wait()
}
