package spec

import (
	"strings"

	"github.com/sigurn/crc16"
)

// SlotCount is the number of hash slots in a cluster.
const SlotCount = 16384

var slotChecksum = crc16.MakeTable(crc16.CRC16_XMODEM)

// HashTag returns what stands between a key's first braces, and before them, if the former is not empty.
func HashTag(key string) (before, tag string, ok bool) {
	before, after, _ := strings.Cut(key, "{")
	tag, _, closed := strings.Cut(after, "}")
	return before, tag, closed && tag != ""
}

// SlotOf hashes a key, or only its tag.
func SlotOf(key string) int {
	if _, tag, ok := HashTag(key); ok {
		key = tag
	}
	return int(crc16.Checksum([]byte(key), slotChecksum)) % SlotCount
}

// A Slot is the one that the keys seen so far are in. The zero Slot has seen none.
type Slot struct {
	number int
	known  bool
}

// Holds reports whether a command's keys are all in the slot, which the first key decides.
func (s *Slot) Holds(cmd *Command, words []string) bool {
	for _, key := range cmd.AppendKeys(nil, words) {
		number := SlotOf(key)
		if s.known && s.number != number {
			return false
		}
		*s = Slot{number, true}
	}
	return true
}
