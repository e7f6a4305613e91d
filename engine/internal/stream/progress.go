package stream

// Unknown stands for a count that deletions have made impossible to tell, or for a time that never was.
const Unknown = -1

// Advance notes that a group has been given the entry that follows its LastID.
func (g *Group) Advance(l *Log, id ID) {
	if g.countable(l) && !g.LastID.Before(l.Oldest()) {
		g.Read++
	} else {
		g.Read = l.place(id)
	}
	g.LastID = id
}

// countable reports whether the group's count is known, and no entry ahead of it has been deleted.
func (g *Group) countable(l *Log) bool {
	return g.Read != Unknown && (l.MaxDeleted == ID{} || l.MaxDeleted.Before(g.LastID))
}

// Lag returns the number of entries that a group has yet to read, if that can be told without counting them.
func (g *Group) Lag(l *Log) (lag int64, known bool) {
	switch oldest := l.Oldest(); {
	case l.length == 0, g.LastID.Before(oldest) && l.MaxDeleted.Before(oldest):
		return int64(l.length), true
	case g.countable(l):
		return l.Added - g.Read, true
	}
	if place := l.place(g.LastID); place != Unknown {
		return l.Added - place, true
	}
	return 0, false
}

// place returns how many entries were ever added up to an ID. A log, which must
// not be empty, can tell that only at its ends.
func (l *Log) place(id ID) int64 {
	switch oldest := l.Oldest(); {
	case id == l.LastID:
		return l.Added
	case id == oldest && l.MaxDeleted.Before(oldest):
		return l.Added - int64(l.length) + 1
	}
	return Unknown
}
