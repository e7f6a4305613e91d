package keyspace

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
	ClassEvicted   Class = 'e'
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

// ClassLedger is for a change to what a stream notes about its readers and producers, such as an
// acknowledgement. It matters only to a save: no notification, watch or blocked client follows it.
const ClassLedger Class = 'r'

// ClassDatabase is for "flushdb", "flushall" and "swapdb", which name no key.
// Redis sends no notification for them.
const ClassDatabase Class = 0

// A Change is one event in the keyspace. Its strings are lent for the length of a call.
type Change struct {
	Class  Class
	Event  string // as in Redis's keyspace notifications
	DB     int
	Key    string
	Fields []string // of a hash
	// Modified is set if the key's value or TTL differs now, so that a watch or a cached copy of it is void.
	Modified bool
	// lastField marks the "del" of a hash whose last field has expired.
	lastField bool
}

// IsExpiry reports whether the change is only that a deadline has passed.
func (c Change) IsExpiry() bool {
	return c.Class == ClassExpired || c.Event == "hexpired" || c.lastField
}

// An Observer lets a front end follow the keyspace. It is called while the core is locked.
type Observer interface {
	// Changed is called in the middle of a change, and must not call the engine.
	Changed(Change)
	// Settle is called when the data is whole again, before the core is unlocked or its clock moves on.
	Settle()
	// Unlocking is called after the last Settle before the core is unlocked.
	Unlocking()
}

// Observe adds an observer, unless it is already there.
func (core *Core) Observe(o Observer) {
	if !slices.Contains(core.observers, o) {
		core.observers = append(core.observers, o)
	}
}

// Unobserve removes an observer.
func (core *Core) Unobserve(o Observer) {
	core.observers = slices.DeleteFunc(core.observers, func(other Observer) bool { return other == o })
}

func (core *Core) settle() {
	for _, o := range core.observers {
		o.Settle()
	}
}

func (ks *Space) observed() bool {
	return len(ks.core.observers)|len(ks.watched) != 0 || ks.core.evictor.ranking == byChange
}

// Notify reports that a key was modified. Every write ends in it.
func (ks *Space) Notify(class Class, event, key string) {
	if ks.observed() {
		ks.emit(class, event, key, nil, true)
	}
}

// Announce reports an event that leaves watches and cached copies of the key valid.
func (ks *Space) Announce(class Class, event, key string) {
	if ks.observed() {
		ks.emit(class, event, key, nil, false)
	}
}

func (ks *Space) announceOverwrite(key string, was, is uint8) {
	ks.Announce(ClassOverwritten, "overwritten", key)
	if was != is {
		ks.Announce(ClassTypeChanged, "type_changed", key)
	}
}

func (ks *Space) emit(class Class, event, key string, fields []string, modified bool) {
	ks.publish(Change{Class: class, Event: event, DB: ks.index, Key: key, Fields: fields, Modified: modified})
}

func (ks *Space) publish(c Change) {
	if c.Modified {
		breakWatches(ks.watched[c.Key])
		ks.markChanged(c.Key)
	}
	for _, o := range ks.core.observers {
		o.Changed(c)
	}
}

// An Expiry is a key or a field that is being reclaimed. Its strings are lent for the length of a call.
type Expiry struct {
	DB         int
	Key, Field string
	OfField    bool
	Deadline   Deadline
}

// An ExpiryListener hears of each Expiry, while the core is locked, and of nothing else.
type ExpiryListener interface{ Expired(Expiry) }

// Listen adds a listener.
func (core *Core) Listen(l ExpiryListener) { core.listeners = append(core.listeners, l) }

// StopListening removes a listener.
func (core *Core) StopListening(l ExpiryListener) {
	core.listeners = slices.DeleteFunc(core.listeners, func(other ExpiryListener) bool { return other == l })
}

func (ks *Space) tellListeners(x Expiry) {
	for _, l := range ks.core.listeners {
		l.Expired(x)
	}
}
