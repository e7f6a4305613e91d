package miniredis

import (
	"errors"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

var errInvalidID = errors.New("stream ID is invalid")

// A StreamEntry has an ID such as "1700000000000-0", and its fields' names and values in turn.
type StreamEntry struct {
	ID     string
	Values []string
}

// XAdd is XADD, where an empty id also means "*". It returns the entry's ID.
func (db *RedisDB) XAdd(key, id string, fieldsAndValues []string) (string, error) {
	newID, err := parseNewID(id)
	if err != nil {
		return "", err
	}
	if len(fieldsAndValues)%2 != 0 {
		return "", engine.ErrNoFields
	}
	added, err := db.data().XAdd(key, engine.XAddOptions{ID: newID}, pairsOf(fieldsAndValues)...)
	if err != nil {
		return "", err
	}
	return added.String(), nil
}

func parseNewID(id string) (engine.NewID, error) {
	if id == "" || id == "*" {
		return engine.NewID{}, nil
	}
	first, second, hasSequence := strings.Cut(id, "-")
	millis, err := strconv.ParseUint(first, 10, 64)
	var sequence uint64
	if err == nil && hasSequence && second != "*" {
		sequence, err = strconv.ParseUint(second, 10, 64)
	}
	switch {
	case err != nil:
		return engine.NewID{}, errInvalidID
	case second == "*":
		return engine.NextIDAt(millis), nil
	}
	return engine.ExactID(engine.StreamID{Millis: millis, Seq: sequence}), nil
}

// Stream returns all the entries in the order of their IDs, and none for a missing key.
func (db *RedisDB) Stream(key string) (entries []StreamEntry, err error) {
	found, err := db.data().XRange(key, engine.StreamID{}, engine.MaxStreamID, 0)
	for _, e := range found {
		entry := StreamEntry{ID: e.ID.String()}
		for _, field := range e.Fields {
			entry.Values = append(entry.Values, field.Name, field.Value)
		}
		entries = append(entries, entry)
	}
	return entries, err
}
