package engine

import (
	"cmp"
	"strings"

	"github.com/sellby-dev/sellby/engine/internal/keyspace"
	"github.com/sellby-dev/sellby/engine/internal/stream"
)

// The errors of consumer groups.
const (
	ErrNoGroup     Error = "NOGROUP No such key or consumer group"
	ErrGroupExists Error = "BUSYGROUP Consumer Group name already exists"
	ErrEntriesRead Error = "ERR value for ENTRIESREAD must be positive or -1"
)

// A keyedGroup is a consumer group with its stream.
type keyedGroup struct {
	*stream.Group
	log *streamValue
	key string
}

// findGroup looks a group up with [space.read] or [space.write]. It, or its key, being missing is ErrNoGroup.
func findGroup(lookup func(string, Type) (item, error), key, name string) (keyedGroup, error) {
	it, err := lookup(key, TypeStream)
	if it.Exists() {
		s := it.Object().(*streamValue)
		if g, ok := s.groups.Get(name); ok {
			return keyedGroup{g, s, key}, nil
		}
	}
	return keyedGroup{}, cmp.Or(err, error(ErrNoGroup))
}

// join returns a consumer, which it makes if need be.
func (g keyedGroup) join(ks *space, name string) (c *stream.Consumer, created bool) {
	c, created = g.Join(name, int64(ks.WallNow()))
	if created {
		ks.Announce(keyspace.ClassStream, "xgroup-createconsumer", g.key)
	}
	return c, created
}

// ledgerChanged reports a change to a stream's pending entries, its groups' places or its settings for idempotent writes.
func (ks *space) ledgerChanged(key string) { ks.Announce(keyspace.ClassLedger, "xledger", key) }

// ack reports whether an entry was pending.
func (g keyedGroup) ack(ks *space, id StreamID) bool {
	wasPending := g.Ack(id)
	if wasPending {
		ks.ledgerChanged(g.key)
	}
	return wasPending
}

// A GroupStart says where a consumer group goes on reading. The zero GroupStart is the stream's beginning.
type GroupStart struct {
	After StreamID
	AtEnd bool // stands for the stream's last ID, as "$" does
	// EntriesRead is the number of entries ever added up to there, from which the lag is told. It may be nil.
	EntriesRead *int64
}

func (start GroupStart) validate() error {
	if start.EntriesRead != nil && *start.EntriesRead < stream.Unknown {
		return ErrEntriesRead
	}
	return nil
}

func (s *streamValue) position(g *stream.Group, start GroupStart) {
	g.LastID, g.Read = start.After, stream.Unknown
	if start.AtEnd {
		g.LastID = s.LastID
	}
	if start.EntriesRead != nil {
		g.Read = min(*start.EntriesRead, s.Added)
	}
}

// XGroupCreate adds a consumer group to a stream. A missing key is [ErrNoSuchKey], unless makeStream is set.
func (db *DB) XGroupCreate(key, group string, start GroupStart, makeStream bool) error {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return ErrOutOfMemory
	}
	if err := start.validate(); err != nil {
		return err
	}
	s, err := existingStream(ks.write(key, TypeStream))
	if err == ErrNoSuchKey && makeStream {
		s = new(streamValue)
		ks.Create(key, "", s)
		ks.Notify(keyspace.ClassQuiet, "mkstream", key)
	} else if err != nil {
		return err
	}
	if _, exists := s.groups.Get(group); exists {
		return ErrGroupExists
	}
	g := &stream.Group{Name: strings.Clone(group)}
	s.position(g, start)
	s.groups.Set(g.Name, g)
	ks.Announce(keyspace.ClassStream, "xgroup-create", key)
	return nil
}

// XGroupCheck returns nil if a consumer group exists, and otherwise the error of using it, such as [ErrNoGroup].
func (db *DB) XGroupCheck(key, group string) error {
	ks := db.lock()
	defer db.unlock()
	_, err := findGroup(ks.read, key, group)
	return err
}

// manageGroup runs a subcommand of XGROUP, to which a missing key is ErrNoSuchKey.
func manageGroup(db *DB, key, group string, manage func(*space, keyedGroup)) error {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.write, key, group)
	if err == nil {
		manage(ks, g)
	} else if !ks.Peek(key).Exists() {
		return ErrNoSuchKey
	}
	return err
}

// XGroupSetID moves a consumer group to another place in its stream. Like the
// other XGroup methods, it gives [ErrNoSuchKey] for a missing key.
func (db *DB) XGroupSetID(key, group string, start GroupStart) error {
	if err := start.validate(); err != nil {
		return err
	}
	return manageGroup(db, key, group, func(ks *space, g keyedGroup) {
		g.log.position(g.Group, start)
		ks.Announce(keyspace.ClassStream, "xgroup-setid", key)
	})
}

// XGroupDestroy removes a consumer group, and reports whether it existed.
func (db *DB) XGroupDestroy(key, group string) (bool, error) {
	err := manageGroup(db, key, group, func(ks *space, g keyedGroup) {
		g.log.groups.Delete(group)
		ks.Announce(keyspace.ClassStream, "xgroup-destroy", key)
	})
	return err == nil, unlessNoGroup(err)
}

// unlessNoGroup is for the commands that take a missing group for an empty one.
func unlessNoGroup(err error) error {
	if err == ErrNoGroup {
		return nil
	}
	return err
}

// XGroupCreateConsumer adds a consumer to a group, and reports whether it is new.
func (db *DB) XGroupCreateConsumer(key, group, consumer string) (created bool, err error) {
	err = manageGroup(db, key, group, func(ks *space, g keyedGroup) { _, created = g.join(ks, consumer) })
	return created, err
}

// XGroupDelConsumer removes a consumer, and returns how many entries were pending for it. They no longer are.
func (db *DB) XGroupDelConsumer(key, group, consumer string) (pending int, err error) {
	err = manageGroup(db, key, group, func(ks *space, g keyedGroup) {
		if c, ok := g.Consumers.Get(consumer); ok {
			pending = c.Pending.Len()
			g.Expel(c)
			ks.Announce(keyspace.ClassStream, "xgroup-delconsumer", key)
		}
	})
	return pending, err
}

// XAck acknowledges entries, and returns how many were pending. A missing key or group has none.
func (db *DB) XAck(key, group string, ids ...StreamID) (int, error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.read, key, group)
	if err != nil {
		return 0, unlessNoGroup(err)
	}
	before := g.Pending.Len()
	for _, id := range ids {
		g.ack(ks, id)
	}
	return before - g.Pending.Len(), nil
}

// XAckDel is [DB.XAck] followed by [DB.XDelEx] of the entries that were pending. The others are [EntryMissing].
func (db *DB) XAckDel(key, group string, policy RefPolicy, ids ...StreamID) ([]EntryOutcome, error) {
	ks := db.lock()
	defer db.unlock()
	g, err := findGroup(ks.read, key, group)
	if unlessNoGroup(err) != nil {
		return nil, err
	}
	return g.log.deleteEntries(ks, key, ids, func(id StreamID) EntryOutcome {
		if !g.ack(ks, id) {
			return EntryMissing
		}
		return max(EntryDeleted, g.log.delete(ks, key, id, policy))
	}), nil
}
