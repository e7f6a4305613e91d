package table

import (
	"math"
	"slices"
	"strings"
	"unsafe"

	"github.com/sellby-dev/sellby/engine/view"
)

// A record is a key followed by its value. A page's short records share its arena, so
// that the garbage collector has few objects to visit, and a freed slot's room is used
// again without allocating. A long record is spilled out of the arena.
const (
	// MaxInline is the length of the longest value that an arena holds.
	MaxInline = 512
	// spilled is the key length that marks a spilled record, and so the least that does not fit.
	spilled = math.MaxUint8

	maxSlack  = math.MaxUint8
	keptSlack = 32 // of a record, when the arena is repacked to grow
	minArena  = 256
	// A smaller arena is not worth repacking to get room back.
	smallArena = 4 * MaxInline
)

// An entry locates a record.
type entry struct {
	place    uint32 // the offset in the arena, or the index of the spill, above the key's length
	valueLen uint16
	slack    uint8 // the room after the value
	kind     uint8
}

func (e *entry) locate(at, keyLen int) { e.place = uint32(at<<8 | keyLen) }
func (e *entry) at() int               { return int(e.place >> 8) }
func (e *entry) keyLen() int           { return int(uint8(e.place)) }
func (e *entry) isSpilled() bool       { return e.keyLen() == spilled }
func (e *entry) size() int             { return e.keyLen() + int(e.valueLen) }
func (e *entry) room() int             { return e.size() + int(e.slack) }

// A spill is a record that is too long for the arena.
type spill struct {
	key string
	Text
	owner uint8
}

// A Text is a value on its way from one item to another.
type Text struct {
	bytes  []byte
	shared bool // the bytes are also someone else's, and must not change
}

func (s *spill) size() int { return int(unsafe.Sizeof(*s)) + len(s.key) + cap(s.bytes) }

func newArena(size int) []byte { return slices.Grow([]byte(nil), max(size, minArena)) }

func (p *page) key(i uint8) []byte {
	e := &p.entries[i]
	if e.isSpilled() {
		return view.Bytes(p.spills[e.at()].key)
	}
	return p.arena[e.at():][:e.keyLen()]
}

func (p *page) value(i uint8) []byte {
	e := &p.entries[i]
	if e.isSpilled() {
		return p.spills[e.at()].bytes
	}
	return p.arena[e.at()+e.keyLen():][:e.valueLen]
}

// discard gives up a slot's record. Its bytes stay intact until the slot is next written.
func (p *page) discard(i uint8) {
	e := &p.entries[i]
	if !e.isSpilled() {
		p.arenaBytes -= e.size()
		p.account(-e.size())
		return
	}
	p.account(-p.spills[e.at()].size())
	last := len(p.spills) - 1
	p.entries[p.spills[last].owner].locate(e.at(), spilled)
	p.spills[e.at()] = p.spills[last]
	p.spills[last] = spill{}
	p.spills = p.spills[:last]
	if 4*last < cap(p.spills)-4 {
		p.spills = slices.Clone(p.spills)
	}
	*e = entry{kind: e.kind}
}

// write gives a slot that has no record a new one, in the room of its last if that suits.
func (p *page) write(i uint8, key, value string) {
	if len(key) >= spilled || len(value) > MaxInline {
		p.spill(i, key, Text{bytes: slices.Clone(view.Bytes(value))})
		return
	}
	e, size := &p.entries[i], len(key)+len(value)
	at, slack := e.at(), e.room()-size
	switch {
	case slack >= 0:
	case at+e.room() == len(p.arena) && at+size <= cap(p.arena): // the last record can grow where it lies
		slack = 0
		p.arena = p.arena[:at+size]
	default:
		if len(p.arena)+size > cap(p.arena) {
			*e = entry{kind: e.kind}
			p.repack(size)
		}
		at, slack = len(p.arena), 0
		p.arena = p.arena[:at+size]
	}
	e.locate(at, len(key))
	e.valueLen, e.slack = uint16(len(value)), uint8(min(slack, maxSlack))
	p.arenaBytes += size
	p.account(size)
	copy(p.arena[at:], key)
	copy(p.arena[at+len(key):], value)
}

// spill is write for a long record.
func (p *page) spill(i uint8, key string, text Text) {
	e := &p.entries[i]
	*e = entry{kind: e.kind}
	e.locate(len(p.spills), spilled)
	p.spills = append(p.spills, spill{strings.Clone(key), text, i})
	p.account(p.spills[e.at()].size())
}

// repackIfUnder gives room back once less than one part in so many of the arena is in use.
func (p *page) repackIfUnder(parts int) {
	if cap(p.arena) > smallArena && p.arenaBytes*parts < cap(p.arena) {
		p.repack(0)
	}
}

// repack moves the live records to a new arena with room for extra bytes more.
// The old arena is left as it is, for whoever still borrows from it.
func (p *page) repack(extra int) {
	// Values that grow and shrink by turns keep a little slack, or they would fill the new arena at once.
	slack := uint8(0)
	if extra > 0 {
		slack = keptSlack
	}
	size := p.arenaBytes + extra
	for i := range p.entries {
		e := &p.entries[i]
		if !p.holds(uint8(i)) {
			*e = entry{}
		}
		e.slack = min(e.slack, slack)
		size += int(e.slack)
	}
	spare := size / 8
	if extra > 0 && p.count < pageSlots/2 { // a page that is filling up for the first time, as a rule
		spare = size / 2
	}
	arena := newArena(size + spare)
	for i := range p.entries {
		e := &p.entries[i]
		if !e.isSpilled() {
			record := p.arena[e.at():][:e.room()]
			e.locate(len(arena), e.keyLen())
			arena = append(arena, record...)
		}
	}
	p.arena = arena
}
