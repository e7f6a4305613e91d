package stream

import "strings"

// Receipts remembers which entry each recent message of a producer became, so
// that a repeat adds none. The zero Receipts remembers nothing.
type Receipts struct {
	producers map[string]*producer
	byEntry   Index[receipt]
}

type producer struct {
	name    string
	entries map[string]ID // by message
	queue   []*receipt    // oldest first
}

type receipt struct {
	producer *producer
	message  string
	entry    ID
}

// Len returns the number of messages that are remembered.
func (r *Receipts) Len() int { return r.byEntry.Len() }

// Producers returns the number of producers with a message that is remembered.
func (r *Receipts) Producers() int { return len(r.producers) }

// Find returns the entry that a message became.
func (r *Receipts) Find(producerName, message string) (id ID, ok bool) {
	if p := r.producers[producerName]; p != nil {
		id, ok = p.entries[message]
	}
	return id, ok
}

// Add remembers a new message, and forgets its producer's oldest one if that makes more than most.
func (r *Receipts) Add(producerName, message string, entry ID, most int) {
	if reused := r.byEntry.Get(entry); reused != nil { // the log's LastID was set back
		r.forget(reused)
	}
	p := r.producers[producerName]
	if p == nil {
		if r.producers == nil {
			r.producers = map[string]*producer{}
		}
		p = &producer{name: strings.Clone(producerName), entries: map[string]ID{}}
		r.producers[p.name] = p
	}
	added := &receipt{p, strings.Clone(message), entry}
	p.entries[added.message], p.queue = entry, append(p.queue, added)
	r.byEntry.set(entry, added)
	if len(p.queue) > most {
		r.forget(p.queue[0])
	}
}

// Expire forgets the messages whose entries have a time up to the given one.
func (r *Receipts) Expire(millis int64) {
	for r.Len() > 0 {
		oldest := r.byEntry.Ceiling(ID{})
		if millis < 0 || oldest.entry.Millis > uint64(millis) {
			return
		}
		r.forget(oldest)
	}
}

// forget drops a receipt, and those that its producer has had for longer.
func (r *Receipts) forget(last *receipt) {
	p := last.producer
	for oldest := (*receipt)(nil); oldest != last; {
		oldest, p.queue[0] = p.queue[0], nil
		p.queue = p.queue[1:]
		delete(p.entries, oldest.message)
		r.byEntry.delete(oldest.entry)
	}
	if len(p.queue) == 0 {
		delete(r.producers, p.name)
	}
}

// Clone returns a copy that shares nothing with r.
func (r *Receipts) Clone() (clone Receipts) {
	for _, p := range r.producers {
		for _, kept := range p.queue {
			clone.Add(p.name, kept.message, kept.entry, len(p.queue))
		}
	}
	return clone
}
