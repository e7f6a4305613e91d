package acl

import (
	"slices"
	"time"
)

// An Offence is a denial, and who met it where.
type Offence struct {
	Reason  Reason
	Context string
	Object  string
	User    string
}

// An Entry stands for one or more equal offences.
type Entry struct {
	Offence
	ID, Count     int64
	First, Latest time.Time
	Client        string // the latest, as CLIENT INFO describes it
}

// A Log holds the latest denials. The zero Log is empty.
type Log struct {
	Entries []Entry // the newest first
	nextID  int64
}

// Add notes an offence, and keeps so many entries. One that repeats a recent one is only counted.
func (l *Log) Add(o Offence, client string, now time.Time, limit int) {
	const recentEntries, recentTime = 10, time.Minute
	entry := Entry{Offence: o, ID: l.nextID, First: now}
	repeats := func(e Entry) bool { return e.Offence == o && now.Sub(e.Latest).Abs() <= recentTime }
	if i := slices.IndexFunc(l.Entries[:min(len(l.Entries), recentEntries)], repeats); i >= 0 {
		entry = l.Entries[i]
		l.Entries = slices.Delete(l.Entries, i, i+1)
	} else {
		l.nextID++
	}
	entry.Count++
	entry.Latest, entry.Client = now, client
	l.Entries = slices.Insert(l.Entries, 0, entry)
	l.Entries = slices.Delete(l.Entries, min(limit, len(l.Entries)), len(l.Entries))
}
