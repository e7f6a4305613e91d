package keyspace

import (
	"strings"

	"github.com/sellby-dev/sellby/engine/view"
)

// A Handle is the right to call one database. It is what an engine.DB is made of, and
// lives here so that package frontend can lease one without the engine exporting a way to.
type Handle[Owner any] struct {
	owner Owner
	core  *Core
	lease *Lease // nil if each call takes the lock
	index uint16
	quiet bool
}

// NewHandle returns a handle whose calls take the lock, and whose results are copies.
func NewHandle[Owner any](owner Owner, core *Core, index int) Handle[Owner] {
	return Handle[Owner]{owner: owner, core: core, index: uint16(index)}
}

// Owner returns what the handle was made with.
func (h *Handle[Owner]) Owner() Owner { return h.owner }

// Core returns the core that the database is in.
func (h *Handle[Owner]) Core() *Core { return h.core }

// Index returns the database's number.
func (h *Handle[Owner]) Index() int { return int(h.index) }

// Quiet returns a handle whose reads count as neither hits nor misses, and reset no idle time.
func (h Handle[Owner]) Quiet() Handle[Owner] {
	h.quiet = true
	return h
}

// Under returns a handle whose calls rely on a lease for the lock.
func (h Handle[Owner]) Under(lease *Lease) Handle[Owner] {
	h.lease = lease
	return h
}

// Enter starts a call, taking the lock unless a lease holds it.
func (h *Handle[Owner]) Enter() {
	if !h.lease.isHeld() || len(h.lease.loans) > 0 {
		h.core.startCall(h.lease)
	}
	h.core.quiet = h.quiet
}

func (core *Core) startCall(lease *Lease) {
	switch {
	case lease.isHeld():
		lease.poisonLoans()
	case lease.lends():
		panic(errNotHeld)
	default:
		if core.beforeCall != nil {
			core.beforeCall()
		}
		core.Lock()
	}
}

// Leave ends a call.
func (h *Handle[Owner]) Leave() {
	if h.lease.isHeld() {
		h.core.endCall()
	} else {
		h.core.Unlock()
	}
}

// Leased reports whether the calls are part of something larger, which holds the lock for them.
func (h *Handle[Owner]) Leased() bool { return h.lease.isHeld() }

// Lends reports whether results may point into the engine, or into buffers that the next call uses again.
func (h *Handle[Owner]) Lends() bool { return h.lease.lends() }

// Result turns a string that points into the engine into one to return.
func (h *Handle[Owner]) Result(s string) string {
	if h.lease.lends() && !h.core.poisons {
		return s
	}
	return h.lease.copy(s)
}

const errNotHeld = "sellby: a Tx is used while it does not hold the engine"

// A Lease tells handles that someone holds the lock for them. When it is not held, one that
// lends must not be used, and the handles of any other take the lock for each call again.
type Lease struct {
	held    bool
	lending bool
	loans   [][]byte // the copies to spoil at the next call, if the core poisons
}

// NewLease returns a lease that is not yet held.
func NewLease(lending bool) *Lease { return &Lease{lending: lending} }

func (l *Lease) isHeld() bool { return l != nil && l.held }
func (l *Lease) lends() bool  { return l != nil && l.lending }

// SetHeld starts or ends the lease, with the core locked, and returns what it was.
func (l *Lease) SetHeld(held bool) (was bool) {
	l.poisonLoans()
	was, l.held = l.held, held
	return was
}

// MustBeHeld panics if the lease is not held.
func (l *Lease) MustBeHeld() {
	if !l.held {
		panic(errNotHeld)
	}
}

func (l *Lease) copy(s string) string {
	if !l.lends() {
		return strings.Clone(s)
	}
	loan := []byte(s)
	l.loans = append(l.loans, loan)
	return view.String(loan)
}

func (l *Lease) poisonLoans() {
	for _, loan := range l.loans {
		for i := range loan {
			loan[i] = '#'
		}
	}
	l.loans = nil
}

// PoisonLoans makes each lent string a copy that is overwritten when its loan ends. It needs no lock, and comes before the core is shared.
func (core *Core) PoisonLoans() { core.poisons = true }

// BeforeEachCall has check called before each call that takes the lock through a handle. It needs no lock, and comes before the core is shared.
func (core *Core) BeforeEachCall(check func()) { core.beforeCall = check }

// LongString is the length from which a string that is read shares the key's memory for good,
// and is neither copied nor lent. Changing the key in place copies it first.
const LongString = 128 << 10
