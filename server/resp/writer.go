package resp

import (
	"github.com/tidwall/redcon"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

// MaxUnsent is the most output, in bytes, that is held for one client.
const MaxUnsent = 1 << 30

// A Kind is the first byte of a reply.
type Kind byte

// The kinds of reply. Those from Null on belong to RESP3.
const (
	Status    Kind = '+'
	Error     Kind = '-'
	Integer   Kind = ':'
	Bulk      Kind = '$'
	Array     Kind = '*'
	Null      Kind = '_'
	Double    Kind = ','
	Boolean   Kind = '#'
	BigNumber Kind = '('
	Verbatim  Kind = '='
	Map       Kind = '%'
	Set       Kind = '~'
	Push      Kind = '>'
)

// A Writer encodes replies into a buffer. What RESP2 lacks, it writes as Redis does there.
type Writer struct {
	Buf   []byte
	RESP3 bool
	// Overflowed is set once a string was left out because Buf would have passed [MaxUnsent].
	Overflowed bool
}

// OK writes the status OK.
func (w *Writer) OK() { w.Buf = redcon.AppendOK(w.Buf) }

// Status writes a simple string, with spaces for any line breaks.
func (w *Writer) Status(s string) { w.Buf = redcon.AppendString(w.Buf, s) }

// Error writes an error, which starts with its code, with spaces for any line breaks.
func (w *Writer) Error(s string) { w.Buf = redcon.AppendError(w.Buf, s) }

// Int writes an integer.
func (w *Writer) Int(n int) { w.Int64(int64(n)) }

// Int64 writes an integer.
func (w *Writer) Int64(n int64) { w.Buf = redcon.AppendInt(w.Buf, n) }

// Bulk writes a string.
func (w *Writer) Bulk(s string) {
	if len(w.Buf)+len(s) > MaxUnsent {
		w.Overflowed = true
		return
	}
	const framing = 64 // of this string, and of what may come before the next
	if n := len(s) + framing; len(w.Buf)+n > max(cap(w.Buf), largeBuffer) {
		w.grow(n)
	}
	w.Buf = redcon.AppendBulkString(w.Buf, s)
}

// BulkAround writes what surrounds a string of a length. In between it calls
// send, which must queue Buf and then the string, and leave Buf empty.
func (w *Writer) BulkAround(length int, send func()) {
	at := len(w.Buf)
	w.Int(length)
	w.Buf[at] = byte(Bulk)
	send()
	w.Buf = append(w.Buf, "\r\n"...)
}

// Bulks writes an array of strings, which is also the form of a command.
func (w *Writer) Bulks(texts ...string) {
	w.Array(len(texts))
	for _, s := range texts {
		w.Bulk(s)
	}
}

// Null writes the absence of a string.
func (w *Writer) Null() { w.either("$-1\r\n", "_\r\n") }

// NullArray writes the absence of an array.
func (w *Writer) NullArray() { w.either("*-1\r\n", "_\r\n") }

// Boolean writes true or false, which RESP2 has as 1 and 0.
func (w *Writer) Boolean(b bool) {
	if b {
		w.either(":1\r\n", "#t\r\n")
	} else {
		w.either(":0\r\n", "#f\r\n")
	}
}

func (w *Writer) either(resp2, resp3 string) {
	if w.RESP3 {
		resp2 = resp3
	}
	w.Buf = append(w.Buf, resp2...)
}

// Double writes a floating-point number.
func (w *Writer) Double(f float64) {
	var digits [32]byte
	w.Number(Double, view.String(number.AppendFloat(digits[:0], f)))
}

// Number writes the digits of a [Double] or a [BigNumber], which RESP2 has as strings.
func (w *Writer) Number(kind Kind, digits string) {
	if !w.RESP3 {
		w.Bulk(digits)
		return
	}
	at := len(w.Buf)
	w.Status(digits)
	w.Buf[at] = byte(kind)
}

// Verbatim writes text in a format of three letters, such as "txt".
func (w *Writer) Verbatim(format, s string) {
	at := len(w.Buf)
	if w.RESP3 {
		s = format + ":" + s
	}
	w.Bulk(s)
	w.retype(at, Verbatim)
}

// Array starts an array of n replies.
func (w *Writer) Array(n int) { w.Buf = redcon.AppendArray(w.Buf, n) }

// Map starts a map of n keys, each followed by its value.
func (w *Writer) Map(n int) {
	if !w.RESP3 {
		n *= 2
	}
	w.aggregate(Map, n)
}

// Set starts a set of n replies.
func (w *Writer) Set(n int) { w.aggregate(Set, n) }

// Push starts a message of n parts that answers no command.
func (w *Writer) Push(n int) { w.aggregate(Push, n) }

func (w *Writer) aggregate(kind Kind, n int) {
	at := len(w.Buf)
	w.Array(n)
	w.retype(at, kind)
}

func (w *Writer) retype(at int, kind Kind) {
	if w.RESP3 && at < len(w.Buf) {
		w.Buf[at] = byte(kind)
	}
}
