package pubsub

import (
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine/frontend"
)

// Events is a value of notify-keyspace-events: which classes go to which channels.
type Events uint64

// The letters, in the order in which Redis writes them. A stands for the first group.
const (
	classesOfA   = "g$lshzxetda"
	otherClasses = "noc"
	otherLetters = "KEmSTIV"
)

func lettersOf(letters string) (e Events) {
	for i := range len(letters) {
		e |= letter(letters[i])
	}
	return e
}

// letter maps A to z, and $ as if it were @, to separate bits.
func letter(c byte) Events { return 1 << (max(c, '@') - '@') }

// ParseEvents reads a value of notify-keyspace-events that has only its letters.
func ParseEvents(s string) Events { return lettersOf(strings.ReplaceAll(s, "A", classesOfA)) }

func (e Events) has(c byte) bool { return e&letter(c) != 0 }

func (e Events) String() string {
	text, letters := "", classesOfA+otherClasses+otherLetters
	if all := lettersOf(classesOfA); e&all == all {
		text, letters = "A", otherLetters
	}
	for i := range len(letters) {
		if e.has(letters[i]) {
			text += letters[i : i+1]
		}
	}
	return text
}

// Notify publishes a change on the keyspace channels that events turns on.
func (b *Broker) Notify(events Events, c frontend.Change) {
	if c.Class == frontend.ClassDatabase || !events.has(byte(c.Class)) || b.Count(Channel)+b.Count(Pattern) == 0 {
		return
	}
	db := strconv.Itoa(c.DB)
	if events.has('K') {
		b.Publish("__keyspace@"+db+"__:"+c.Key, c.Event)
	}
	if events.has('E') {
		b.Publish("__keyevent@"+db+"__:"+c.Event, c.Key)
	}
	if len(c.Fields) > 0 && events&lettersOf("STIV") != 0 {
		b.notifyFields(events, db, c)
	}
}

func (b *Broker) notifyFields(events Events, db string, c frontend.Change) {
	fields := withLengths(c.Fields...)
	if events.has('S') {
		b.Publish("__subkeyspace@"+db+"__:"+c.Key, c.Event+"|"+fields)
	}
	if events.has('T') {
		b.Publish("__subkeyevent@"+db+"__:"+c.Event, withLengths(c.Key)+"|"+fields)
	}
	if events.has('I') && !strings.Contains(c.Key, "\n") { // the line feed ends the key in this channel's name
		for _, field := range c.Fields {
			b.Publish("__subkeyspaceitem@"+db+"__:"+c.Key+"\n"+field, c.Event)
		}
	}
	if events.has('V') {
		b.Publish("__subkeyspaceevent@"+db+"__:"+c.Event+"|"+c.Key, fields)
	}
}

// withLengths lists names as in "1:a,2:bc".
func withLengths(names ...string) string {
	var list []byte
	for _, name := range names {
		list = append(strconv.AppendInt(list, int64(len(name)), 10), ':')
		list = append(append(list, name...), ',')
	}
	return string(list[:len(list)-1])
}
