package keyspace

import (
	"math"
	"slices"

	"github.com/sellby-dev/sellby/engine/internal/table"
)

// Victims are chosen a batch at a time, from runs of neighbouring slots, whose notes share cache lines.
const (
	victimsPerBatch = 16
	runLength       = 16
	// runsPerSample makes the default of five samples look at sixteen keys for each victim.
	runsPerSample = 3
	// Among no more keys than this, as in most tests, the choice is exact.
	fewKeys = 1024
)

// A victim is a key that was chosen. It is spared if it has been used since.
type victim struct {
	worth         uint64
	space         int32
	slot          table.Slot
	touched, rank uint32
}

// nextVictim returns the key that the policy would evict next, or the zero item.
func (core *Core) nextVictim() (*Space, Item) {
	e := &core.evictor
	switch e.ranking {
	case byNothing:
		return nil, Item{}
	case byDeadline:
		return core.soonestToExpire()
	}
	for len(e.victims) > 0 || core.chooseVictims() {
		v := e.victims[len(e.victims)-1]
		e.victims = e.victims[:len(e.victims)-1]
		ks := core.spaces[v.space]
		it := ks.items.Lookup(v.slot)
		unused := it.Exists() && it.Meta().Touched == v.touched && it.Rank() == v.rank
		if unused && (!e.Eviction.sparesPersistent() || DeadlineOf(it) != Never) {
			return ks, it
		}
	}
	return nil, Item{}
}

func (core *Core) soonestToExpire() (home *Space, soonest Item) {
	earliest := Never
	for _, ks := range core.spaces {
		if ks.volatile.count == 0 {
			continue
		}
		if it, d := ks.keyCalendar().Soonest(&ks.items); d < earliest {
			home, soonest, earliest = ks, it, d
		}
	}
	return home, soonest
}

func (ks *Space) keyCalendar() *table.Calendar {
	if ks.calendar == nil {
		ks.calendar = ks.items.NewCalendar(DeadlineOf)
	}
	return ks.calendar
}

// evictable returns the number of keys that the policy may take.
func (ks *Space) evictable() int {
	if ks.core.evictor.Eviction.sparesPersistent() {
		return ks.volatile.count
	}
	return ks.items.Len()
}

// chooseVictims reports whether it found any.
func (core *Core) chooseVictims() bool {
	e, total := &core.evictor, 0
	for _, ks := range core.spaces {
		total += ks.evictable()
	}
	// A victim must stay among the worst until its turn, so a batch is a small part of the keys.
	batch := min(1+total/64, victimsPerBatch)
	for _, ks := range core.spaces {
		keys := ks.evictable()
		switch {
		case keys == 0:
		case total <= fewKeys:
			ks.nominateRun(0, keys, batch)
		default:
			for range 1 + e.Samples*runsPerSample*keys/total {
				ks.nominateRun(ks.items.Random(e.rng).Slot(), runLength, batch)
			}
		}
	}
	return len(e.victims) > 0
}

// nominateRun considers up to n keys that the policy may take, from a slot on.
func (ks *Space) nominateRun(start table.Slot, n, batch int) {
	e := &ks.core.evictor
	nominate := func(it Item) bool {
		if worth := ks.worth(it); len(e.victims) < batch || worth < e.victims[0].worth {
			ks.nominate(it, worth, batch)
		}
		n--
		return n > 0
	}
	if e.Eviction.sparesPersistent() {
		ks.keyCalendar().From(&ks.items, start)(nominate)
	} else {
		ks.items.From(start)(nominate)
	}
}

// nominate puts a key in its place among the victims.
func (ks *Space) nominate(it Item, worth uint64, batch int) {
	e := &ks.core.evictor
	if len(e.victims) < batch {
		e.victims = slices.Insert(e.victims, 0, victim{})
	}
	at := 0 // of the victim that is worth most, which gives up its place
	for ; at+1 < len(e.victims) && e.victims[at+1].worth > worth; at++ {
		e.victims[at] = e.victims[at+1]
	}
	e.victims[at] = victim{worth, int32(ks.index), it.Slot(), it.Meta().Touched, it.Rank()}
}

// worth is lower for a key that should go sooner.
func (ks *Space) worth(it Item) uint64 {
	e := &ks.core.evictor
	if e.ranking == byChance {
		return e.rng.Uint64()
	}
	usesSince := (e.turn - rank(it.Rank()).turn()) & turnMask
	recency := uint64(math.MaxUint32-ks.idleSeconds(it))<<(32-frequencyBits) | uint64(turnMask-usesSince)
	if e.ranking == byFrequency {
		return uint64(ks.frequency(it))<<(64-frequencyBits) | recency
	}
	return recency
}
