package rdb

import (
	"encoding/binary"
	"errors"
	"iter"
	"math"

	"github.com/sellby-dev/sellby/engine/view"
)

// The sizes of a node, which are Redis's defaults.
const (
	nodeEntries = 100
	nodeBytes   = 4096
)

func (e *encoder) streamEncoding() encoding {
	return [...]encoding{
		Redis5: encStream, Redis70: encStreamCounted, Redis72: encStreamActive, Redis74: encStreamActive,
		Redis86: encStreamIdempotent, Redis88: encStreamUnowned,
	}[min(max(e.version, Redis5), Redis88)]
}

func (e *encoder) id(id ID) {
	e.length(id.Millis)
	e.length(id.Seq)
}

func (e *encoder) rawID(id ID) {
	e.buf = binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(e.buf, id.Millis), id.Seq)
}

func writeList[T any](e *encoder, list []T, write func(T)) {
	e.count(len(list))
	for _, part := range list {
		write(part)
	}
}

func (e *encoder) stream(entries iter.Seq[Entry], s *Stream) {
	nodes := nodeLengths(entries)
	e.count(len(nodes))
	length, oldest := 0, ID{}
	n := node{padded: e.version < Redis88}
	for entry := range entries {
		if length == 0 {
			oldest = entry.ID
		}
		if n.left == 0 {
			n.start(entry, nodes[0])
			nodes = nodes[1:]
		}
		n.add(entry)
		length++
		if n.left == 0 {
			e.node(&n)
		}
	}
	e.count(length)
	e.id(s.LastID)
	if e.version >= Redis70 {
		e.id(oldest)
		e.id(s.MaxDeleted)
		e.length(uint64(s.Added))
	}
	writeList(e, s.Groups, e.group)
	e.dedup(s.Dedup)
}

// nodeLengths says how many entries go into each node.
func nodeLengths(entries iter.Seq[Entry]) (lengths []int) {
	size := 0
	for entry := range entries {
		own := 0
		for _, f := range entry.Fields {
			own += len(f.Name) + len(f.Value)
		}
		size += own
		if len(lengths) == 0 || lengths[len(lengths)-1] == nodeEntries || size >= nodeBytes {
			lengths, size = append(lengths, 0), own
		}
		lengths[len(lengths)-1]++
	}
	return lengths
}

func (e *encoder) node(n *node) {
	n.data = append(n.data, packEnd)
	if uint64(len(n.data)) > math.MaxUint32 {
		e.fail(errors.New("an entry of the stream is over 4 GB"))
	}
	binary.LittleEndian.PutUint32(n.data, uint32(len(n.data)))
	binary.LittleEndian.PutUint16(n.data[4:], uint16(min(n.cells, math.MaxUint16)))
	e.count(rawIDSize)
	e.rawID(n.base)
	e.text(view.String(n.data))
}

func (e *encoder) group(g Group) {
	e.text(g.Name)
	e.id(g.LastID)
	if e.version >= Redis70 {
		e.length(uint64(g.Read))
	}
	writeList(e, g.Pending, func(d Delivery) {
		e.rawID(d.ID)
		e.int64(d.Time)
		e.length(uint64(d.Count))
	})
	writeList(e, g.Consumers, func(c Consumer) {
		e.text(c.Name)
		e.int64(c.Seen)
		if e.version >= Redis72 {
			e.int64(c.Active)
		}
		writeList(e, c.Pending, e.rawID)
	})
	if e.version >= Redis88 || len(g.Unowned) > 0 {
		e.require(Redis88, "a pending entry without an owner")
		writeList(e, g.Unowned, e.rawID)
	}
}

func (e *encoder) dedup(d Dedup) {
	if e.version < Redis86 && len(d.Producers) == 0 {
		return
	}
	e.require(Redis86, "a stream's memory of idempotent writes")
	e.length(uint64(d.Seconds))
	e.length(uint64(d.Size))
	writeList(e, d.Producers, func(p Producer) {
		e.text(p.Name)
		writeList(e, p.Messages, func(m Message) {
			e.text(m.Name)
			e.id(m.Entry)
		})
	})
	e.length(uint64(d.Added))
	e.length(uint64(d.Repeats))
}
