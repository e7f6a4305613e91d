package keyspace

import "time"

// Replace gives all databases new contents, and sets the clock to at unless that is zero. Timers keep the time that they have left.
// fill puts the keys into empty databases, which nobody observes, and in which the time is already at.
// If it fails, nothing changes.
func (core *Core) Replace(at time.Time, fill func(staged []Space) error) error {
	if !at.IsZero() && !ValidTime(at) {
		return ErrTimeOutOfRange
	}
	staged, err := core.stage(at, fill)
	if err != nil {
		return err
	}
	for _, ks := range core.spaces {
		ks.Flush()
	}
	if !at.IsZero() {
		if core.wall.Load() == nil { // or else the timers' clock stays where it is
			core.timers.carry(core.now, Deadline(at.UnixMilli()))
		}
		_ = core.SetTime(at) // the time is valid
	}
	for i, ks := range core.spaces {
		ks.contents = staged[i].contents
		ks.breakWatchesOn(ks)
	}
	core.arm()
	core.spaces[0].Announce(ClassDatabase, "flushall", "")
	return nil
}

func (core *Core) stage(at time.Time, fill func([]Space) error) ([]Space, error) {
	observers, micros := core.observers, core.wallMicros()
	defer func() {
		core.observers = observers
		core.setTimeOfCall(micros)
	}()
	core.observers = nil
	if !at.IsZero() {
		core.setTimeOfCall(at.UnixMicro())
	}
	staged := make([]Space, len(core.spaces))
	for i := range staged {
		staged[i].init(core, i)
	}
	err := fill(staged)
	if err != nil {
		for i := range staged {
			staged[i].items.Clear() // which takes them out of the count of memory
		}
	}
	return staged, err
}

// Reserve prepares a staged database for holding n keys.
func (ks *Space) Reserve(n int) { ks.items.Reserve(n) }

// setTimeOfCall changes the time of day that the running call sees, and leaves the clocks alone.
func (core *Core) setTimeOfCall(micros int64) {
	if wall := core.wall.Load(); wall != nil {
		wall.micros = micros
	} else {
		core.setNow(micros)
	}
}

// AnnounceOverwrite sends the events of a key that was taken and made anew, given its old and new tags.
func (ks *Space) AnnounceOverwrite(key string, was, is uint8) { ks.announceOverwrite(key, was, is) }
