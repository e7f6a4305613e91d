package miniredis

import "sync"

// mailboxRoom is how many messages a mailbox holds before it needs a goroutine.
const mailboxRoom = 1024

// A mailbox is a channel that never makes its sender wait, since messages arrive with the engine locked.
type mailbox[T any] struct {
	out chan T

	mu       sync.Mutex
	overflow []T // what follows the messages in out; a goroutine forwards it while there is any
	closed   bool
}

func newMailbox[T any]() *mailbox[T] { return &mailbox[T]{out: make(chan T, mailboxRoom)} }

func (b *mailbox[T]) put(message T) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch {
	case b.closed:
	case len(b.overflow) > 0:
		b.overflow = append(b.overflow, message)
	case len(b.out) < cap(b.out):
		b.out <- message
	default:
		b.overflow = []T{message}
		go b.forward()
	}
}

func (b *mailbox[T]) forward() {
	b.mu.Lock()
	defer b.mu.Unlock()
	for len(b.overflow) > 0 {
		next := b.overflow[0]
		b.mu.Unlock()
		b.out <- next
		b.mu.Lock()
		b.overflow = b.overflow[1:]
	}
	if b.closed {
		close(b.out)
	}
}

// close closes the channel behind the last message.
func (b *mailbox[T]) close() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.closed && len(b.overflow) == 0 {
		close(b.out)
	}
	b.closed = true
}
