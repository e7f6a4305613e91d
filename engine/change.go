package engine

import "slices"

// A Class is a group of events. Its value is its letter in Redis's notify-keyspace-events.
type Class byte

// The classes of events that change a key.
const (
	ClassGeneric   Class = 'g'
	ClassString    Class = '$'
	ClassHash      Class = 'h'
	ClassList      Class = 'l'
	ClassSet       Class = 's'
	ClassSortedSet Class = 'z'
	ClassStream    Class = 't'
	ClassExpired   Class = 'x'
)

// The classes of events that only inform.
const (
	ClassMiss        Class = 'm'
	ClassNew         Class = 'n'
	ClassOverwritten Class = 'o'
	ClassTypeChanged Class = 'c'
)

// ClassQuiet is for the events of a key that Redis sends no notification for.
const ClassQuiet Class = 'q'

// ClassDatabase is for "flushdb", "flushall" and "swapdb", which name no key.
// Redis sends no notification for them.
const ClassDatabase Class = 0

func (t Type) class() Class {
	return [...]Class{
		TypeString: ClassString, TypeHash: ClassHash, TypeList: ClassList,
		TypeSet: ClassSet, TypeSortedSet: ClassSortedSet, TypeStream: ClassStream,
	}[t]
}

// A Change is one event in the keyspace. Its strings are lent for the length of a call.
type Change struct {
	Class  Class
	Event  string // as in Redis's keyspace notifications
	DB     int
	Key    string
	Fields []string // of a hash
	// Modified is set if the key's value or TTL differs now, so that a watch or a cached copy of it is void.
	Modified bool
}

// An Observer lets a front end follow the keyspace. It is called while the engine is locked.
type Observer interface {
	// Changed is called in the middle of a change, and must not call the engine.
	Changed(Change)
	// Settle is called when the engine is whole again, before it is unlocked or its clock moves on.
	Settle(*Tx)
}

// Observe adds an observer, unless it is already there.
func (tx *Tx) Observe(o Observer) {
	if !slices.Contains(tx.e.observers, o) {
		tx.e.observers = append(tx.e.observers, o)
	}
}

// Unobserve removes an observer.
func (tx *Tx) Unobserve(o Observer) {
	tx.e.observers = slices.DeleteFunc(tx.e.observers, func(other Observer) bool { return other == o })
}

func (e *Engine) settle() {
	for _, o := range e.observers {
		o.Settle(&e.tx)
	}
}

func (ks *keyspace) observed() bool { return len(ks.e.observers)|len(ks.watched) != 0 }

// notify reports that a key was modified. Every write ends in it.
func (ks *keyspace) notify(class Class, event, key string) {
	if ks.observed() {
		ks.emit(class, event, key, nil, true)
	}
}

// announce reports an event that leaves watches and cached copies of the key valid.
func (ks *keyspace) announce(class Class, event, key string) {
	if ks.observed() {
		ks.emit(class, event, key, nil, false)
	}
}

func (ks *keyspace) announceOverwrite(key string, was, is Type) {
	ks.announce(ClassOverwritten, "overwritten", key)
	if was != is {
		ks.announce(ClassTypeChanged, "type_changed", key)
	}
}

func (ks *keyspace) emit(class Class, event, key string, fields []string, modified bool) {
	if modified {
		breakWatches(ks.watched[key])
	}
	for _, o := range ks.e.observers {
		o.Changed(Change{class, event, ks.index, key, fields, modified})
	}
}
