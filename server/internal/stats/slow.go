package stats

import (
	"fmt"
	"strings"
	"time"
)

// A SlowCall is an entry of the slow log.
type SlowCall struct {
	ID         int64
	At         time.Time
	Took       time.Duration
	Words      []string
	Addr, Name string // of the client
}

// A SlowLog holds the latest slow calls. The zero SlowLog is empty.
type SlowLog struct {
	Calls  []SlowCall // the oldest first
	nextID int64
}

// Add logs a call with a short copy of its words, and keeps so many entries.
func (l *SlowLog) Add(call SlowCall, limit int) {
	call.ID, call.Words = l.nextID, abridged(call.Words)
	l.nextID++
	l.Calls = append(l.Calls, call)
	l.Calls = l.Calls[max(0, len(l.Calls)-limit):]
}

func abridged(words []string) (short []string) {
	const maxWords, maxBytes = 32, 128
	for i, word := range words {
		switch {
		case i == maxWords-1 && len(words) > maxWords:
			return append(short, fmt.Sprintf("... (%d more arguments)", len(words)-i))
		case len(word) > maxBytes:
			short = append(short, fmt.Sprintf("%s... (%d more bytes)", word[:maxBytes], len(word)-maxBytes))
		default:
			short = append(short, strings.Clone(word))
		}
	}
	return short
}

// A Spike is the longest wait of one second.
type Spike struct{ UnixSecond, Millis int64 }

// Spikes holds the latest spikes of one kind of event. The zero Spikes has none.
type Spikes struct {
	Latest  []Spike // the oldest first
	Highest int64   // ever, in milliseconds
}

// Add notes a wait.
func (s *Spikes) Add(spike Spike) {
	const maxSpikes = 160
	s.Highest = max(s.Highest, spike.Millis)
	if last := len(s.Latest) - 1; last >= 0 && s.Latest[last].UnixSecond == spike.UnixSecond {
		s.Latest[last].Millis = max(s.Latest[last].Millis, spike.Millis)
		return
	}
	s.Latest = append(s.Latest, spike)
	s.Latest = s.Latest[max(0, len(s.Latest)-maxSpikes):]
}
