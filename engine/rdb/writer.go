package rdb

import (
	"fmt"
	"io"
	"strconv"
	"time"
)

// A Writer writes a file, without compression. Its first error is final.
type Writer struct {
	encoder
	db int
}

// NewWriter starts a file of a version from [Redis5] to [Redis88], which dates from the given time. It buffers its output.
func NewWriter(out io.Writer, version Version, at time.Time) *Writer {
	w := &Writer{encoder{out: out, version: version}, -1}
	w.checkVersion()
	w.buf = fmt.Appendf(w.buf, "REDIS%04d", version)
	w.aux(auxSeconds, at.Unix())
	w.aux(auxMillis, at.UnixMilli())
	return w
}

func (w *Writer) aux(name string, value int64) {
	w.byte(opAux)
	w.text(name)
	w.text(strconv.FormatInt(value, 10))
}

// Library writes the code of a library of functions.
func (w *Writer) Library(code string) error {
	w.library(code)
	return w.err
}

// Database starts a database. The counts of its keys, and of those with a deadline,
// may be rough: they only let Redis size its tables. Calling it is optional.
func (w *Writer) Database(db, keys, volatile int) {
	w.selectDB(db)
	w.byte(opResizeDB)
	w.count(keys)
	w.count(volatile)
}

func (w *Writer) selectDB(db int) {
	if db != w.db {
		w.db = db
		w.byte(opSelectDB)
		w.count(db)
	}
}

// Key writes a key. The type is the value's.
func (w *Writer) Key(r *Record, v *Value) error {
	if w.err != nil {
		return w.err
	}
	w.selectDB(r.DB)
	if r.Deadline != NoDeadline {
		w.checkDeadline(r.Deadline)
		w.byte(opDeadline)
		w.int64(r.Deadline)
	}
	if r.HasIdle {
		w.byte(opIdle)
		w.length(uint64(max(r.Idle, 0) / time.Second))
	}
	if r.HasFrequency {
		w.byte(opFrequency)
		w.byte(r.Frequency)
	}
	w.byte(w.encodingOf(v))
	w.text(r.Key)
	w.value(v)
	if w.err != nil {
		w.err = fmt.Errorf("at the key %.200q: %w", r.Key, w.err)
	}
	return w.err
}

// Close ends the file with its checksum. It does not close the output.
func (w *Writer) Close() error {
	w.byte(opEnd)
	w.int64(int64(checksum(w.sum, w.buf)))
	w.flush()
	return w.err
}
