package engine

import (
	"cmp"
	"encoding/binary"
	"time"

	"github.com/zeebo/xxh3"

	"github.com/sellby-dev/sellby/engine/internal/stream"
)

// The errors of idempotent writes to a stream.
const (
	ErrProducerWithID Error = "ERR syntax error, IDMP/IDMPAUTO can be used only with auto-generated IDs"
	ErrDedupDuration  Error = "ERR IDMP-DURATION must be between 1 and 86400 seconds"
	ErrDedupSize      Error = "ERR IDMP-MAXSIZE must be between 1 and 10000 entries"
)

// A DedupWindow says which messages of each producer a stream remembers. See [XAddOptions].
type DedupWindow struct {
	Duration time.Duration // from 1 second to 24 hours, and at first 100 seconds
	Size     int           // from 1 to 10,000, and at first 100
}

// Validate reports a setting that is neither 0 nor in its range.
func (w DedupWindow) Validate() error {
	switch {
	case w.Duration != 0 && (w.Duration < time.Second || w.Duration > 24*time.Hour):
		return ErrDedupDuration
	case w.Size < 0 || w.Size > 10_000:
		return ErrDedupSize
	}
	return nil
}

type dedup struct {
	window         DedupWindow
	receipts       stream.Receipts
	added, repeats int64
}

// deduplicating returns the stream's memory of messages, without those that are too old.
func (s *streamValue) deduplicating(now deadline) *dedup {
	if s.dedup == nil {
		s.dedup = &dedup{window: DedupWindow{100 * time.Second, 100}}
	}
	s.dedup.receipts.Expire(int64(now) - s.dedup.window.Duration.Milliseconds())
	return s.dedup
}

func (d *dedup) repeat(producer, message string) (StreamID, bool) {
	id, ok := d.receipts.Find(producer, message)
	if ok {
		d.repeats++
	}
	return id, ok
}

func (d *dedup) record(producer, message string, id StreamID) {
	d.receipts.Add(producer, message, id, d.window.Size)
	d.added++
}

func (d *dedup) clone() *dedup {
	if d == nil {
		return nil
	}
	return &dedup{d.window, d.receipts.Clone(), d.added, d.repeats}
}

// fingerprint identifies fields in any order.
func fingerprint(fields []Pair) string {
	var high, low uint64
	for _, f := range fields {
		h := xxh3.HashString128Seed(f.Value, xxh3.HashString(f.Name))
		high, low = high+h.Hi, low+h.Lo
	}
	return string(binary.BigEndian.AppendUint64(binary.BigEndian.AppendUint64(nil, high), low))
}

// XCfgSet changes the settings that are not 0. Any change makes the stream
// forget all messages. A missing key is [ErrNoSuchKey].
func (db *DB) XCfgSet(key string, window DedupWindow) error {
	ks := db.lock()
	defer db.unlock()
	s, err := existingStream(ks.write(key, TypeStream))
	if err = cmp.Or(err, window.Validate()); err != nil {
		return err
	}
	d := s.deduplicating(ks.WallNow())
	window = DedupWindow{cmp.Or(window.Duration, d.window.Duration), cmp.Or(window.Size, d.window.Size)}
	if window != d.window {
		d.window, d.receipts = window, stream.Receipts{}
		ks.ledgerChanged(key)
	}
	return nil
}
