package session

import (
	"slices"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/server/internal/spec"
)

// A Received is a command that a client sent, with any password redacted.
type Received struct {
	At     time.Time // on the engine's clock
	Client int64
	DB     int
	Words  []string
}

// String returns the words as they would be typed in redis-cli.
func (r Received) String() string {
	var line []byte
	for _, word := range r.Words {
		if quoted := appendQuoted(nil, word); len(quoted) > len(word)+2 || word == "" || strings.ContainsAny(word, " '") {
			word = string(quoted)
		}
		line = append(append(line, word...), ' ')
	}
	return strings.TrimSuffix(string(line), " ")
}

func (r Received) size() int {
	size := 64
	for _, word := range r.Words {
		size += 16 + len(word)
	}
	return size
}

const maxLogBytes = 4 << 20

// A commandLog holds the latest commands, and always the very last.
type commandLog struct {
	entries []Received
	bytes   int
}

func (l *commandLog) add(s *Session, cmd *spec.Command, words []string) {
	r := Received{s.hub.tx.Now(), s.id, s.call.dbIndex, cloned(spec.Redacted(cmd, words))}
	for l.bytes += r.size(); l.bytes > maxLogBytes && len(l.entries) > 0; l.entries = l.entries[1:] {
		l.bytes -= l.entries[0].size()
		l.entries[0] = Received{}
	}
	l.entries = append(l.entries, r)
}

// Commands returns the log of commands, oldest first.
func (h *Hub) Commands() (log []Received) {
	h.locked(func() { log = slices.Clone(h.log.entries) })
	return log
}
