package keyspace

import (
	"encoding/binary"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/dict"
	"github.com/sellby-dev/sellby/engine/internal/table"
	"github.com/sellby-dev/sellby/engine/view"
)

// HashTag is the tag of the objects that embed [Fields].
const HashTag = 1

const maxKeptNotes = 1024 // a longer list of noted fields is not kept for reuse

// Fields are the named values of a hash, each of which may have a deadline.
// Every change to them must be followed by [Space.FieldsChanged].
type Fields struct {
	dict.Dict
	untilNever Deadline // the key's deadline, counted back from never so that zero Fields have none
	counted    int32    // in Space.volatileFields
}

func (h *Fields) fields() *Fields { return h }

func fieldsIn(object table.Object) *Fields { return object.(interface{ fields() *Fields }).fields() }

func (ks *Space) openFields(it Item) *Fields { return fieldsIn(ks.Open(it)) }

// Pack is [Packable].Pack. The key's deadline comes first, so that it can be read without unpacking.
func (h *Fields) Pack(dst []byte) ([]byte, bool) {
	return h.Dict.Pack(binary.AppendUvarint(dst, uint64(h.keyDeadline()+1)), MaxPacked) // Never becomes 0
}

// splitPacked returns the key's deadline and the packed Dict.
func splitPacked(packed string) (Deadline, string) {
	d, size := binary.Uvarint(view.Bytes(packed))
	return Deadline(d - 1), packed[size:]
}

// Unpack is [Packable].Unpack.
func (h *Fields) Unpack(packed string) {
	d, fields := splitPacked(packed)
	h.Dict.Unpack(fields)
	h.setKeyDeadline(d)
	h.counted = int32(h.Volatile())
}

// Clear is [Packable].Clear.
func (h *Fields) Clear() {
	h.Dict.Clear()
	h.untilNever, h.counted = 0, 0
}

func (h *Fields) keyDeadline() Deadline     { return Never - h.untilNever }
func (h *Fields) setKeyDeadline(d Deadline) { h.untilNever = Never - d }

// ExpireFields reclaims those of the named fields that have expired, in a key that was
// just looked up. The lookup has shown that some field is live, so the key stays.
func (ks *Space) ExpireFields(it Item, h *Fields, names []string) {
	if h.Earliest() > ks.core.now {
		return
	}
	ks.Open(it) // since the caller may have opened it only to read
	for _, name := range names {
		if f, ok := h.Find(name); ok && h.Deadline(f) <= ks.core.now {
			ks.expireField(it.Key(), name, h.Deadline(f), CauseExpired)
			h.Delete(f)
		}
	}
	ks.FieldsChanged(it, h, "hexpired")
}

// ExpireAllFields is [Space.ExpireFields] for every field.
func (ks *Space) ExpireAllFields(it Item) {
	for it.Due() <= ks.core.now {
		ks.reclaimFields(it, CauseExpired)
	}
}

// reclaimFields removes a bounded number of expired fields, and reports whether the key is left.
func (ks *Space) reclaimFields(it Item, cause Cause) bool {
	defer ks.core.closeSince(ks.core.openings())
	h, key := ks.openFields(it), it.Key()
	h.Reclaim(ks.core.now, func(name string, d Deadline) { ks.expireField(key, name, d, cause) })
	ks.FieldsChanged(it, h, "hexpired")
	if h.Len() == 0 {
		ks.remove(it, CauseFieldsExpired)
		ks.publish(Change{Class: ClassGeneric, Event: "del", DB: ks.index, Key: key, Modified: true, lastField: true})
		return false
	}
	return true
}

// expireField accounts for a field that is about to be reclaimed.
func (ks *Space) expireField(key, name string, d Deadline, cause Cause) {
	ks.core.stats.ExpiredFields++
	ks.core.reclaimed++
	ks.rememberField(cause, key, name, d)
	ks.tellListeners(Expiry{ks.index, key, name, true, d})
	if ks.observed() {
		ks.NoteField(strings.Clone(name))
	}
}

// DeleteField removes a field as HDEL does, and notes it.
func (ks *Space) DeleteField(key string, h *Fields, f dict.Field, name string) {
	ks.rememberField(CauseDeleted, key, name, h.Deadline(f))
	h.Delete(f)
	ks.NoteField(name)
}

// DeleteFieldAsOverdue removes a field that is given a deadline that has passed, and notes it.
// Redis counts that as an expiry, even of a name that the same command has just removed.
func (ks *Space) DeleteFieldAsOverdue(key string, h *Fields, name string, d Deadline) {
	ks.core.stats.ExpiredFields++
	if f, ok := h.Find(name); ok {
		ks.rememberField(CauseDeleted, key, name, d)
		h.Delete(f)
	}
	ks.NoteField(name)
}

// SetFieldDeadline changes the deadline of a field. cause is for the history, if that takes its TTL away.
func (ks *Space) SetFieldDeadline(key string, h *Fields, f dict.Field, d Deadline, cause Cause) {
	if d == Never && h.Deadline(f) != Never {
		ks.rememberField(cause, key, h.Name(f), h.Deadline(f))
	}
	h.SetDeadline(f, d)
}

// NoteField adds a field to the event that the next fieldsChanged announces.
func (ks *Space) NoteField(name string) {
	if ks.observed() {
		ks.core.notedFields = append(ks.core.notedFields, name)
	}
}

// FieldsChanged follows every change to a hash. It announces an event for the noted fields, if there are any.
func (ks *Space) FieldsChanged(it Item, h *Fields, event string) {
	ks.scheduleHash(it, h)
	noted := ks.core.notedFields
	if len(noted) == 0 {
		return
	}
	ks.emit(ClassHash, event, it.Key(), noted, true)
	clear(noted)
	ks.core.notedFields = noted[:0]
	if cap(noted) > maxKeptNotes {
		ks.core.notedFields = nil
	}
}
