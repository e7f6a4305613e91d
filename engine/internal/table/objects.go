package table

import "sync"

// An Object is a value that is more than bytes.
type Object interface {
	Len() int
}

// An attachment is an item's object, with the bytes that the meter counts for it.
type attachment struct {
	object Object
	size   int
}

type attachments [pageSlots]attachment

// Objects often stay only for the length of a call, so an emptied column is used again.
var spareAttachments = sync.Pool{New: func() any { return new(attachments) }}

// Kind returns the tag that SetKind gave, or 0.
func (it Item) Kind() uint8 { return it.entry().kind }

// SetKind tags the item.
func (it Item) SetKind(kind uint8) { it.entry().kind = kind }

// Object returns the object that is attached to the item, or nil.
func (it Item) Object() Object {
	if it.page.attachments == nil {
		return nil
	}
	return it.page.attachments[it.offset()].object
}

// ObjectSize returns the bytes that are counted for the item's object, or 0.
func (it Item) ObjectSize() int {
	if it.page.attachments == nil {
		return 0
	}
	return it.page.attachments[it.offset()].size
}

// Attach gives the item an object, in place of any other, and counts a number of bytes for it.
func (it Item) Attach(object Object, size int) {
	p := it.page
	if p.attachments == nil {
		p.attachments = spareAttachments.Get().(*attachments)
	}
	a := &p.attachments[it.offset()]
	if a.object == nil {
		p.attached++
	}
	p.account(size - a.size)
	a.object, a.size = object, size
}

// Detach takes the item's object away, if it has one.
func (it Item) Detach() { it.page.detach(it.offset()) }

func (p *page) detach(i uint8) {
	if p.attachments == nil || p.attachments[i].object == nil {
		return
	}
	p.account(-p.attachments[i].size)
	p.attachments[i] = attachment{}
	p.attached--
	if p.attached == 0 {
		spareAttachments.Put(p.attachments)
		p.attachments = nil
	}
}
