package miniredis

import (
	"fmt"
	"strconv"
	"strings"
)

// DumpMaxLineLen is the length above which [Miniredis.Dump] cuts a value short.
var DumpMaxLineLen = 60

// Dump describes the selected database in miniredis's layout. The fixture's Dump also shows the TTLs.
func (m *Miniredis) Dump() string {
	var text strings.Builder
	for _, key := range m.Keys() {
		fmt.Fprintf(&text, "- %s\n", key)
		for _, line := range m.describe(key) {
			fmt.Fprintf(&text, "   %s\n", line)
		}
	}
	return text.String()
}

// describe returns a line for each element. A read fails only if a client has just changed the key, which then shows as empty.
func (m *Miniredis) describe(key string) (lines []string) {
	var values []string
	switch m.Type(key) {
	case "hash":
		fields, _ := m.HKeys(key)
		for _, field := range fields {
			lines = append(lines, field+": "+abridge(m.HGet(key, field)))
		}
	case "zset":
		ranked, _ := m.ranked(key)
		for _, r := range ranked {
			lines = append(lines, fmt.Sprintf("%f: %s", r.Score, abridge(r.Member)))
		}
	case "stream":
		entries, _ := m.Stream(key)
		for _, e := range entries {
			lines = append(lines, e.ID)
			for _, field := range pairsOf(e.Values) {
				lines = append(lines, fmt.Sprintf("   %s: %s", abridge(field.Name), abridge(field.Value)))
			}
		}
	case "list":
		values, _ = m.List(key)
	case "set":
		values, _ = m.Members(key)
	default:
		value, _ := m.Get(key)
		values = []string{value}
	}
	for _, value := range values {
		lines = append(lines, abridge(value))
	}
	return lines
}

// abridge quotes a value, or the start of a long one with its length.
func abridge(value string) string {
	if len(value) <= DumpMaxLineLen {
		return strconv.Quote(value)
	}
	note := fmt.Sprintf("...(%d)", len(value))
	return strconv.Quote(value[:max(0, DumpMaxLineLen-len(note))]) + note
}
