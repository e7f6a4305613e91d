package keyspace

import (
	"github.com/sellby-dev/sellby/engine/internal/table"
	"github.com/sellby-dev/sellby/engine/view"
)

// A small collection is kept as bytes, in its key's record like a string. A call that needs it
// opens it: it is unpacked into an object that is used again and again, and packed back when the
// call ends. A large one stays an object, and is opened all the same, so that its size is taken again.

// An Object is a value that is not a string.
type Object interface {
	table.Object
	// Tag tells the types apart. A string has the tag 0, and a hash [HashTag].
	Tag() uint8
	// Size returns about how many bytes the object takes, in constant time. It is never 0.
	Size() int
}

// A Packable is an object that can be kept as bytes while it is small.
type Packable interface {
	Object
	// Shrink gives back room that is mostly unused. What was borrowed from the object stays intact.
	Shrink()
	// Pack appends the object as bytes, unless its elements take more than [MaxPacked].
	Pack(dst []byte) ([]byte, bool)
	// Unpack undoes Pack, in the object's own buffers.
	Unpack(packed string)
	// Clear empties the object, and keeps its buffers.
	Clear()
}

const (
	// MaxPacked leaves room for a header in the longest value that a page holds.
	MaxPacked = table.MaxInline - 16

	maxTags         = 8
	maxSpareObjects = 8    // of one type
	maxSpareSize    = 2048 // of each
)

// An opening is a key whose object the running call may use.
type opening struct {
	item   Item
	object Object
	spare  bool // the object can be used again once the key has done with it
}

// objects is the state of opening and closing.
type objects struct {
	opened         []opening
	mayHaveChanged bool // any of them, since not all were opened only to be read
	spare          [maxTags][]Packable
	viewed         [maxTags]Packable
	packed         []byte
}

// Open returns the object of a key that is not a string, to be read and changed until the call ends.
func (ks *Space) Open(it Item) Object {
	ks.core.objects.mayHaveChanged = true
	object := ks.OpenToRead(it)
	if it.ObjectSize() > 0 { // an open object counts for nothing until it is closed
		ks.core.open(it, object, false)
	}
	return object
}

// OpenToRead is Open for a caller that changes nothing, which spares the work of closing.
func (ks *Space) OpenToRead(it Item) Object {
	if object, attached := it.Object().(Object); attached {
		return object
	}
	packable := ks.core.spareObject(it.Kind())
	packable.Unpack(it.Value())
	ks.core.open(it, packable, true)
	return packable
}

// View returns the object of a key that is not a string, only to be read, and only until
// the next View. Unlike Open it keeps nothing, so it suits a walk over many keys.
func (ks *Space) View(it Item) Object {
	if object, attached := it.Object().(Object); attached {
		return object
	}
	viewed := &ks.core.objects.viewed[it.Kind()]
	if *viewed == nil {
		*viewed = ks.core.config.NewObject(it.Kind())
	}
	(*viewed).Unpack(it.Value())
	return *viewed
}

// CreateEmpty adds a missing key with an empty collection, which is open and which the caller must fill.
func (ks *Space) CreateEmpty(key string, tag uint8) (Object, Item) {
	it, object := ks.insert(key, "", nil), ks.core.spareObject(tag)
	it.SetKind(tag)
	ks.core.objects.mayHaveChanged = true
	ks.core.open(it, object, true)
	ks.Announce(ClassNew, "new", key)
	return object, it
}

func (core *Core) spareObject(tag uint8) Packable {
	spare := &core.objects.spare[tag]
	last := len(*spare) - 1
	if last < 0 {
		return core.config.NewObject(tag)
	}
	object := (*spare)[last]
	(*spare)[last] = nil
	*spare = (*spare)[:last]
	return object
}

func (core *Core) open(it Item, object Object, spare bool) {
	it.Attach(object, 0)
	core.objects.opened = append(core.objects.opened, opening{it, object, spare})
}

// setObject makes a key hold an object, which is then open, or with nil a string.
func (ks *Space) setObject(it Item, object Object) {
	if object == nil {
		it.SetKind(0)
		it.Detach()
		return
	}
	it.SetKind(object.Tag())
	ks.core.objects.mayHaveChanged = true
	ks.core.open(it, object, false)
}

// openings returns a mark for closeSince.
func (core *Core) openings() int { return len(core.objects.opened) }

// closeSince closes what was opened after a mark. What was borrowed from it holds until the next opening.
func (core *Core) closeSince(mark int) {
	const maxKeptOpenings = 1024
	opened := core.objects.opened
	for _, o := range opened[mark:] {
		done := o.object.Len() == 0 // and so its key has gone, unless that still holds it
		if o.item.Object() == table.Object(o.object) {
			done = core.close(o.item, o.object)
		}
		if done && o.spare {
			core.keepSpare(o.object.(Packable))
		}
	}
	clear(opened[mark:])
	core.objects.opened = opened[:mark]
	if mark > 0 {
		return
	}
	core.objects.mayHaveChanged = false
	if cap(opened) > maxKeptOpenings {
		core.objects.opened = nil
	}
}

// close reports whether it packed the object, so that the key no longer holds it.
func (core *Core) close(it Item, object Object) (packed bool) {
	if !core.objects.mayHaveChanged { // so the key still has the bytes that it was unpacked from
		it.Detach()
		return true
	}
	bytes := core.objects.packed[:0]
	if packable, ok := object.(Packable); ok {
		packable.Shrink()
		bytes, packed = packable.Pack(bytes)
		core.objects.packed = bytes
	}
	if packed {
		it.Detach()
		it.SetValue(view.String(bytes))
	} else {
		it.Attach(object, object.Size())
		it.SetValue("")
	}
	return packed
}

func (core *Core) keepSpare(object Packable) {
	object.Clear()
	spare := &core.objects.spare[object.Tag()]
	if len(*spare) < maxSpareObjects && object.Size() <= maxSpareSize {
		*spare = append(*spare, object)
	}
}
