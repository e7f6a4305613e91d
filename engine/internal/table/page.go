package table

import (
	"math/bits"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/view"
)

const (
	pageSlots = 256
	// A key or value this long does not fit an entry's one-byte lengths. Its
	// record is spilled out of the arena.
	spilled = 255
)

// An entry locates a record, which is a key followed by its value.
type entry struct {
	Meta
	at       uint32 // the record's offset in the arena
	keyLen   uint8  // or spilled
	valueLen uint8
	room     uint8 // the longest value that fits in place
	kind     uint8
}

func (e *entry) size() int { return int(e.keyLen) + int(e.room) }

// A spill is a record that is too long for the arena.
type spill struct {
	key    string
	value  []byte
	shared bool // the value's bytes are also someone else's, and must not change
}

// A page holds a fixed run of slots. Short records share one arena, so a page
// of them is two objects to the garbage collector, and a freed slot's space is
// reused without allocating.
type page struct {
	arena   []byte
	spills  *[pageSlots]spill
	objects *[pageSlots]Object

	used      [pageSlots / 64]uint64
	count     int
	liveBytes int  // of the arena
	listed    int  // position in Table.occupied
	doomed    bool // see retire.go

	entries   [pageSlots]entry
	deadlines [pageSlots]Deadline
}

func newPage(arenaSize int) *page {
	p := &page{arena: make([]byte, 0, arenaSize)}
	for i := range p.deadlines {
		p.deadlines[i] = Never
	}
	return p
}

func (p *page) holds(i uint8) bool { return p.used[i/64]&(1<<(i%64)) != 0 }

// claim marks the lowest free slot as used. The page must have one.
func (p *page) claim() uint8 {
	word := 0
	for p.used[word] == ^uint64(0) {
		word++
	}
	bit := bits.TrailingZeros64(^p.used[word])
	p.used[word] |= 1 << bit
	p.count++
	return uint8(word*64 + bit)
}

func (p *page) release(i uint8) {
	p.discard(i)
	p.used[i/64] &^= 1 << (i % 64)
	p.count--
	p.deadlines[i] = Never
	if p.objects != nil {
		p.objects[i] = nil
	}
	if !p.doomed && cap(p.arena) > 4096 && p.liveBytes*16 < cap(p.arena) {
		p.repack(0)
	}
}

func (p *page) key(i uint8) []byte {
	e := &p.entries[i]
	if e.keyLen == spilled {
		return view.Bytes(p.spills[i].key)
	}
	return p.arena[e.at:][:e.keyLen]
}

func (p *page) value(i uint8) []byte {
	e := &p.entries[i]
	if e.keyLen == spilled {
		return p.spills[i].value
	}
	return p.arena[e.at+uint32(e.keyLen):][:e.valueLen]
}

// discard gives up a slot's record. Its bytes stay intact until the next write.
func (p *page) discard(i uint8) {
	e := &p.entries[i]
	if e.keyLen == spilled {
		p.spills[i] = spill{}
		e.at, e.keyLen, e.room = 0, 0, 0
	}
	p.liveBytes -= e.size()
}

// write gives a slot that has no record a new one.
func (p *page) write(i uint8, key, value string) {
	if len(key) >= spilled || len(value) >= spilled {
		p.spill(i, spill{key: strings.Clone(key), value: slices.Clone(view.Bytes(value))})
		return
	}
	e := &p.entries[i]
	size := len(key) + len(value)
	room := min(e.size()-len(key), spilled-1)
	if room < len(value) {
		if len(p.arena)+size > cap(p.arena) {
			e.keyLen, e.room = 0, 0
			p.repack(size)
		}
		e.at, room = uint32(len(p.arena)), len(value)
		p.arena = p.arena[:len(p.arena)+size]
	}
	e.keyLen, e.valueLen, e.room = uint8(len(key)), uint8(len(value)), uint8(room)
	p.liveBytes += e.size()
	record := p.arena[e.at:]
	copy(record[copy(record, key):], value)
}

// spill is write for a long record.
func (p *page) spill(i uint8, s spill) {
	if p.spills == nil {
		p.spills = new([pageSlots]spill)
	}
	e := &p.entries[i]
	p.spills[i], e.at, e.keyLen, e.valueLen, e.room = s, 0, spilled, 0, 0
}

// resize changes a value's length where it lies, and reports whether it could.
func (p *page) resize(i uint8, length int) bool {
	e := &p.entries[i]
	if e.keyLen != spilled {
		if length > int(e.room) {
			return false
		}
		e.valueLen = uint8(length)
		return true
	}
	s := &p.spills[i]
	if room := cap(s.value); s.shared || length > room || len(s.key)+length < (len(s.key)+room)/2 {
		return false
	}
	s.value = s.value[:length]
	return true
}

// repack moves the live records to a new arena with room for extra bytes more.
// The old arena is left as it is, for whoever still borrows from it.
func (p *page) repack(extra int) {
	size := p.liveBytes + extra
	spare := size / 3
	if extra > 0 && p.count < pageSlots/2 { // a page that is filling up for the first time, as a rule
		spare = size
	}
	arena := slices.Grow([]byte(nil), max(size+spare, 256))
	for i := range p.entries {
		switch e := &p.entries[i]; {
		case !p.holds(uint8(i)):
			*e = entry{}
		case e.keyLen != spilled:
			record := p.arena[e.at:][:e.size()]
			e.at = uint32(len(arena))
			arena = append(arena, record...)
		}
	}
	p.arena = arena
}
