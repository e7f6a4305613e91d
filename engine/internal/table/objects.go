package table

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

// spareAttachments holds emptied columns, since objects often stay only for the length of a call.
type spareAttachments []*attachments

func (s *spareAttachments) take() *attachments {
	last := len(*s) - 1
	if last < 0 {
		return new(attachments)
	}
	column := (*s)[last]
	(*s)[last] = nil
	*s = (*s)[:last]
	return column
}

func (s *spareAttachments) keep(column *attachments) {
	const most = 64 // as many pages as one call is likely to touch
	if len(*s) < most {
		*s = append(*s, column)
	}
}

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
		p.attachments = p.meter.spare.take()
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
		p.meter.spare.keep(p.attachments)
		p.attachments = nil
	}
}
