package table

import "math/bits"

const pageSlots = 256

// A page holds a fixed run of slots, as one column for each thing that is known of them.
// No column but that of objects has pointers, and those that nothing uses are not allocated.
type page struct {
	entries   *[pageSlots]entry
	arena     []byte               // see records.go
	deadlines *[pageSlots]Deadline // noDeadlines until one is set
	meta      *[pageSlots]Meta
	used      [pageSlots / 64]uint64
	count     int

	attachments *attachments // nil while no item has an object
	ranks       *[pageSlots]uint32
	spills      []spill
	meter       *Meter

	bytes      int  // this page's part of the meter's
	arenaBytes int  // of the keys and values in the arena
	attached   int  // how many items have an object
	listed     int  // position in Table.occupied
	doomed     bool // see retire.go
}

// noDeadlines is the column of every page that has never had a deadline. It is only read.
var noDeadlines = func() (column [pageSlots]Deadline) {
	for i := range column {
		column[i] = Never
	}
	return column
}()

func newPage(meter *Meter, arenaSize int) *page {
	return &page{entries: new([pageSlots]entry), arena: newArena(arenaSize), deadlines: &noDeadlines, meter: meter}
}

func (p *page) holds(i uint8) bool { return p.used[i/64]&(1<<(i%64)) != 0 }

// account notes that the page's data has grown by a number of bytes, which may be negative.
func (p *page) account(bytes int) {
	p.bytes += bytes
	p.meter.Bytes += bytes
}

// claim marks the lowest free slot as used. The page must have one.
func (p *page) claim() uint8 {
	word := 0
	for p.used[word] == ^uint64(0) {
		word++
	}
	bit := bits.TrailingZeros64(^p.used[word])
	p.used[word] |= 1 << bit
	p.count++
	p.meter.Items++

	i := uint8(word*64 + bit)
	p.entries[i].kind = 0
	if p.meta != nil {
		p.meta[i] = Meta{}
	}
	if p.ranks != nil {
		p.ranks[i] = 0
	}
	return i
}

func (p *page) release(i uint8) {
	p.discard(i)
	p.used[i/64] &^= 1 << (i % 64)
	p.count--
	p.meter.Items--
	p.setDeadline(i, Never)
	p.detach(i)
	if !p.doomed {
		p.repackIfUnder(4)
	}
}

func (p *page) setDeadline(i uint8, d Deadline) {
	if p.deadlines == &noDeadlines {
		if d == Never {
			return
		}
		column := noDeadlines
		p.deadlines = &column
	}
	p.deadlines[i] = d
}
