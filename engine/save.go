package engine

import (
	"cmp"
	"io"
	"math"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/rdb"
)

// SaveOptions say how [DB.SaveAll] writes. The zero SaveOptions are ready to use.
type SaveOptions struct {
	// Version is that of the format, by default [rdb.Redis88]. Data that it
	// cannot hold is an error whose cause is [rdb.ErrVersionTooOld].
	Version rdb.Version
	// Libraries is the code of a server's functions, which an engine does not keep.
	Libraries []string
}

// SaveAll writes every database as an RDB file, without what has expired. It is a picture
// of one instant: all other calls wait for it, so out must not call the engine.
func (db *DB) SaveAll(out io.Writer, options SaveOptions) error {
	db.lock()
	defer db.unlock()
	e := db.engine()
	w := rdb.NewWriter(out, cmp.Or(options.Version, rdb.Redis88), e.core.Time())
	for _, code := range options.Libraries {
		if err := w.Library(code); err != nil {
			return err
		}
	}
	for i := range e.spaces {
		if err := e.spaces[i].save(w, i); err != nil {
			return err
		}
	}
	return w.Close()
}

func (ks *space) save(w *rdb.Writer, index int) (err error) {
	if ks.Len() == 0 {
		return nil
	}
	w.Database(index, ks.Len(), ks.Census().VolatileKeys)
	ks.Scan(0, math.MaxInt32, func(it item) {
		d := keyspace.DeadlineOf(it)
		if err != nil || d <= ks.Now() {
			return
		}
		value := ks.savedValue(it)
		if value.Type == rdb.TypeHash && value.Len == 0 { // all its fields have expired
			return
		}
		usage := ks.UsageOf(it)
		err = w.Key(&rdb.Record{
			DB: index, Key: it.Key(), Deadline: ks.savedDeadline(d),
			Idle: usage.Idle, HasIdle: usage.HasIdle && usage.Idle > 0, Frequency: usage.Frequency, HasFrequency: usage.HasFrequency,
		}, &value)
	})
	return err
}

// savedDeadline gives a deadline as a time of day, which the TTLs may not follow.
func (ks *space) savedDeadline(d deadline) int64 {
	if d == never {
		return rdb.NoDeadline
	}
	return min(shifted(int64(d), ks.WallLead()), rdb.NoDeadline-1)
}

// savedValue describes what a key holds. It is valid until the next key is viewed.
func (ks *space) savedValue(it item) rdb.Value {
	if typeOf(it) == TypeString {
		return rdb.Value{Type: rdb.TypeString, Text: it.Value()}
	}
	switch c := ks.view(it).(type) {
	case *hash:
		return c.saved(ks)
	case *list:
		return c.saved()
	case *set:
		return c.saved()
	case *sortedSet:
		return c.saved()
	default:
		return c.(*streamValue).saved(ks.WallNow())
	}
}

func (h *hash) saved(ks *space) rdb.Value {
	now := ks.Now()
	v := rdb.Value{Type: rdb.TypeHash, Len: h.Len()}
	if h.Volatile() > 0 {
		expired := 0
		for f := range h.All() {
			if h.Deadline(f) <= now {
				expired++
			}
		}
		v.Len, v.Timed = h.Len()-expired, h.Volatile() > expired
	}
	v.Elements = func(yield func(rdb.Element) bool) {
		for f := range h.All() {
			d := h.Deadline(f)
			if d > now && !yield(rdb.Element{Name: h.Name(f), Value: h.Value(f), Deadline: ks.savedDeadline(d)}) {
				return
			}
		}
	}
	return v
}

func (l *list) saved() rdb.Value {
	return rdb.Value{Type: rdb.TypeList, Len: l.Len(), Elements: func(yield func(rdb.Element) bool) {
		for element := range l.All() {
			if !yield(rdb.Element{Value: element}) {
				return
			}
		}
	}}
}

func (s *set) saved() rdb.Value {
	return rdb.Value{Type: rdb.TypeSet, Len: s.Len(), Elements: func(yield func(rdb.Element) bool) {
		for member := range s.members() {
			if !yield(rdb.Element{Name: member}) {
				return
			}
		}
	}}
}

func (z *sortedSet) saved() rdb.Value {
	return rdb.Value{Type: rdb.TypeSortedSet, Len: z.Len(), Elements: func(yield func(rdb.Element) bool) {
		for e := range z.All() {
			if !yield(rdb.Element{Name: e.Member, Score: e.Score}) {
				return
			}
		}
	}}
}
