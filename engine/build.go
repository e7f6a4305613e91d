package engine

import (
	"errors"
	"fmt"
	"math"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/stream"
	"github.com/sellby-dev/sellby/engine/internal/zset"
	"github.com/sellby-dev/sellby/engine/rdb"
)

// A builder makes values of what package rdb reads, one after another. It adds each element
// as a command would, so no input can make a value that commands could not.
type builder struct {
	ks      *space // for the time and the sizes of encodings
	visitor rdb.Visitor

	value   collection // nil for a string
	text    string     // of a string, lent by the reader
	expired int        // counts the fields that were left out
	packed  bool
	fields  []stream.Field

	minusZeros []zset.Entry // of a sorted set that is still small
}

func newBuilder(ks *space) *builder {
	b := &builder{ks: ks}
	b.visitor = rdb.Visitor{Element: b.add, Entry: b.addEntry, Stream: b.finishStream}
	return b
}

// start begins a value of a type that is holdable, and returns the visitor that fills it.
func (b *builder) start(record *rdb.Record) rdb.Visitor {
	b.value, b.text, b.expired = nil, "", 0
	b.packed, b.minusZeros = record.Packed, nil
	switch record.Type {
	case rdb.TypeHash:
		b.value = new(hash)
	case rdb.TypeList:
		b.value = new(list)
	case rdb.TypeSet:
		b.value = new(set)
	case rdb.TypeSortedSet:
		b.value = new(sortedSet)
	case rdb.TypeStream:
		b.value = new(streamValue)
	}
	return b.visitor
}

// empty reports whether the value is one that no key may hold.
func (b *builder) empty() bool {
	return b.value != nil && b.value.Len() == 0 && b.value.Tag() != TypeStream.tag()
}

var errElementTooLong = errors.New("a string is longer than 512 MB")

func repeated(name string) error { return fmt.Errorf("%.200q is there twice", name) }

func (b *builder) add(e rdb.Element) error {
	if max(len(e.Name), len(e.Value)) > MaxValueSize {
		return errElementTooLong
	}
	switch c := b.value.(type) {
	case nil:
		b.text = e.Value
	case *hash:
		return b.addField(c, e)
	case *list:
		c.Push(Right.end(), e.Value)
	case *set:
		if !c.add(e.Name, b.ks.Encodings()) {
			return repeated(e.Name)
		}
	case *sortedSet:
		return b.addMember(c, zset.Entry{Member: e.Name, Score: e.Score})
	}
	return nil
}

// addMember keeps the sign of a score of -0, which the small form loses, wherever
// Redis keeps it: in a set that was packed in the file, or that turns out to be large.
func (b *builder) addMember(z *sortedSet, e zset.Entry) error {
	if _, found := z.Find(e.Member); found {
		return repeated(e.Member)
	}
	if e.Score == 0 && math.Signbit(e.Score) && !z.Outgrown() {
		b.minusZeros = append(b.minusZeros, zset.Entry{Member: strings.Clone(e.Member), Score: e.Score})
		if b.packed {
			z.Outgrow()
		}
	}
	z.Add(e, b.ks.sortedLimits())
	if z.Outgrown() {
		for _, each := range b.minusZeros {
			place, _ := z.Find(each.Member)
			z.Update(place, each)
		}
		b.minusZeros = nil
	}
	return nil
}

func (b *builder) addField(h *hash, e rdb.Element) error {
	_, found := h.Find(e.Name)
	d := b.ks.loadedDeadline(e.Deadline)
	switch {
	case found:
		return repeated(e.Name)
	case d <= b.ks.Now():
		b.expired++
		return nil
	case d != never && d > dict.MaxDeadline:
		return fmt.Errorf("the deadline of the field %.200q is beyond the year 4199", e.Name)
	}
	limits := b.ks.Encodings()
	h.outgrown = h.outgrown || h.Len() >= limits.HashEntries || max(len(e.Name), len(e.Value)) > limits.HashValue
	f := h.Add(e.Name, e.Value)
	if d != never {
		h.SetDeadline(f, d)
	}
	return nil
}
