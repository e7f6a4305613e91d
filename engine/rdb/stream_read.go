package rdb

import (
	"encoding/binary"

	"github.com/sellby-dev/sellby/engine/view"
)

const rawIDSize = 16

// nodeBuffers are reused from one node of a stream to the next.
type nodeBuffers struct {
	names          []cell // that the node's entries share
	fields         []Field
	oldest, newest ID // of the stream's entries so far
}

func idOf(raw []byte) ID { return ID{binary.BigEndian.Uint64(raw), binary.BigEndian.Uint64(raw[8:])} }

func (d *decoder) rawID() ID { return idOf(d.take(rawIDSize)) }
func (d *decoder) id() ID    { return ID{d.length(), d.length()} }

func (d *decoder) readStream() {
	d.node.oldest, d.node.newest = ID{}, ID{}
	for range d.counted() {
		d.readNode()
	}
	length := d.length()
	if length != uint64(d.count) {
		d.failf("the stream has %d entries, but says that it has %d", d.count, length)
	}
	s := Stream{LastID: d.id(), Added: int64(length)}
	if s.LastID.before(d.node.newest) {
		d.failf("the stream has an entry beyond its last ID")
	}
	if d.enc >= encStreamCounted {
		d.id() // of the first entry
		s.MaxDeleted, s.Added = d.id(), int64(d.length())
	}
	s.Groups = readList(d, func() Group { return d.readGroup(&s) })
	if d.enc >= encStreamIdempotent {
		s.Dedup = Dedup{int64(d.length()), int64(d.length()), readList(d, d.readProducer), int64(d.length()), int64(d.length())}
	}
	if d.err == nil && d.visitor.Stream != nil {
		d.fail(d.visitor.Stream(&s))
	}
}

// readList reads a count and that many parts of a stream, which it keeps only if the visitor is to have them.
func readList[T any](d *decoder, read func() T) (list []T) {
	for range d.counted() {
		part := read()
		if d.visitor.Stream != nil {
			list = append(list, part)
		}
	}
	return list
}

// readNode reads the ID that a node's entries count from, and a listpack of these cells:
//
//	live entries | deleted entries | number of names | name ... | 0 | entry ...
//	entry: flags | ms | sequence | value ..., or number of fields | name | value ... | number of cells
func (d *decoder) readNode() {
	key := d.text(&d.name)
	if len(key) != rawIDSize {
		d.failf("the ID of a stream's node has %d bytes", len(key))
		return
	}
	base, p := idOf(view.Bytes(key)), d.openPack(listpack)
	live, before := p.integer(), d.count
	p.integer()
	d.node.names = d.node.names[:0]
	for n := p.integer(); n > 0 && d.err == nil; n-- {
		d.node.names = append(d.node.names, p.next())
	}
	p.check(p.integer() == 0)
	for p.more() {
		flags := p.integer()
		id := ID{base.Millis + uint64(p.integer()), base.Seq + uint64(p.integer())}
		fields := d.readFields(p, flags&entrySameNames != 0)
		p.integer()
		if flags&entryDeleted == 0 {
			d.emitEntry(Entry{id, fields})
		}
	}
	p.check(live == int64(d.count-before))
}

func (d *decoder) readFields(p *pack, sameNames bool) []Field {
	fields := d.node.fields[:0]
	if sameNames {
		for _, name := range d.node.names {
			fields = append(fields, Field{p.textOf(name), p.text()})
		}
	} else {
		for n := p.integer(); n > 0 && d.err == nil; n-- {
			fields = append(fields, Field{p.text(), p.text()})
		}
	}
	d.node.fields = fields
	return fields
}

func (d *decoder) emitEntry(e Entry) {
	switch {
	case d.err != nil:
	case !d.node.newest.before(e.ID):
		d.failf("the stream's entries are out of order")
	case len(e.Fields) == 0:
		d.failf("an entry of the stream has no fields")
	case d.visitor.Entry != nil:
		d.fail(d.visitor.Entry(e))
	}
	if d.count == 0 {
		d.node.oldest = e.ID
	}
	d.node.newest = e.ID
	d.count++
}

func (d *decoder) readGroup(s *Stream) Group {
	g := Group{Name: d.ownText(), LastID: d.id()}
	if d.enc >= encStreamCounted {
		g.Read = int64(d.length())
	} else {
		g.Read = d.estimateRead(s, g.LastID)
	}
	g.Pending = readList(d, func() Delivery { return Delivery{d.rawID(), d.int64(), int64(d.length())} })
	g.Consumers = readList(d, d.readConsumer)
	if d.enc >= encStreamUnowned {
		g.Unowned = readList(d, d.rawID)
	}
	return g
}

// estimateRead stands in for the count that an old version lacks. It can be told only at the ends of the stream.
func (d *decoder) estimateRead(s *Stream, id ID) int64 {
	switch {
	case s.Added == 0, id.before(d.node.oldest):
		return 0
	case id == s.LastID:
		return s.Added
	case id == d.node.oldest:
		return 1
	}
	return -1
}

func (d *decoder) readConsumer() Consumer {
	c := Consumer{Name: d.ownText(), Seen: d.int64()}
	c.Active = c.Seen
	if d.enc >= encStreamActive {
		c.Active = d.int64()
	}
	c.Pending = readList(d, d.rawID)
	return c
}

func (d *decoder) readProducer() Producer {
	return Producer{d.ownText(), readList(d, func() Message { return Message{d.ownText(), d.id()} })}
}
