package resp

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math"

	"github.com/tidwall/redcon"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

// The limits on input, as in Redis.
const (
	MaxBulk   = 512 << 20 // bytes in one argument
	MaxLine   = 64 << 10  // bytes in an inline command
	MaxUnread = 1 << 30   // bytes received and not yet executed

	restrictedArgs = 10
	restrictedBulk = 16 << 10
)

// The sizes of the buffer.
const smallest, comfortable, largestKept = 1 << 10, 64 << 10, 4 << 20

// ErrTooMuchInput is returned by [Framer.Fill] past [MaxUnread].
var ErrTooMuchInput = errors.New("more than 1 GB of unread input")

// A ProtocolError is input after which the next command cannot be found.
type ProtocolError string

func (e ProtocolError) Error() string { return "ERR Protocol error: " + string(e) }

// A Framer cuts a client's bytes into commands. It takes memory only for bytes
// that have arrived, and looks at each a bounded number of times, however they
// are split. The zero Framer is ready to use.
type Framer struct {
	// Restricted allows only small commands, for a client that has not authenticated.
	Restricted bool

	buf   []byte
	start int // of the first unconsumed command

	// How far an incomplete command has been checked, from start, and how many arguments it lacks.
	checked, lacking int
}

// Buffered returns the number of bytes received and not consumed.
func (f *Framer) Buffered() int { return len(f.buf) - f.start }

// Enlarged reports whether the buffer has grown past its usual size.
func (f *Framer) Enlarged() bool { return cap(f.buf) > comfortable }

// Fill reads once from r. It ends the life of all arguments and positions given out before.
func (f *Framer) Fill(r io.Reader) (int, error) {
	if f.Buffered() >= MaxUnread {
		return 0, ErrTooMuchInput
	}
	f.makeRoom()
	n, err := r.Read(f.buf[len(f.buf):cap(f.buf)])
	f.buf = f.buf[:len(f.buf)+n]
	return n, err
}

func (f *Framer) makeRoom() {
	unread, size := f.buf[f.start:], cap(f.buf)
	switch full := len(f.buf) == size; {
	case full && (size < comfortable || len(unread) > size/2):
		size = min(max(4*min(size, comfortable/4), 2*size, smallest), MaxUnread)
	case len(unread) == 0 && f.start > 0 && size > comfortable && (size > largestKept || len(f.buf) < size/8):
		size = comfortable
	case !full && len(unread) > f.start:
		return // moving more than was consumed would take quadratic time
	}
	if size != cap(f.buf) {
		f.buf = make([]byte, 0, size)
	}
	f.buf, f.start = append(f.buf[:0], unread...), 0
}

// maxMovedInput is the most of an incomplete command that is moved from one buffer to another between reads.
const maxMovedInput = 4 << 10

// Borrow takes a buffer from spares, unless the framer has one with much input in it.
func (f *Framer) Borrow(spares *Spares) {
	if f.Buffered() <= maxMovedInput {
		f.buf, f.start = append(spares.Take(), f.buf[f.start:]...), 0
	}
}

// GiveBack hands the buffer to spares, unless much input is still in it. It
// ends the life of all arguments and positions given out before.
func (f *Framer) GiveBack(spares *Spares) {
	if f.Buffered() <= maxMovedInput {
		unread := append([]byte(nil), f.buf[f.start:]...)
		spares.Give(f.buf)
		f.buf, f.start = unread, 0
	}
}

// Discard drops all the input that has arrived.
func (f *Framer) Discard() { f.start, f.checked, f.lacking = len(f.buf), 0, 0 }

// A Position is a place between two commands.
type Position int

// Position returns the place before the next command.
func (f *Framer) Position() Position { return Position(f.start) }

// Rewind goes back to a position, so that commands that were read ahead are read again.
func (f *Framer) Rewind(p Position) {
	if int(p) != f.start {
		f.start, f.checked, f.lacking = int(p), 0, 0
	}
}

// Next appends the arguments of the next command to args, or nothing if no whole
// command has arrived. The arguments point into the framer's buffer.
func (f *Framer) Next(args []string) ([]string, error) {
	for before := len(args); f.start < len(f.buf); {
		var (
			size int
			err  error
		)
		if input := f.buf[f.start:]; input[0] == '*' {
			args, size, err = f.array(args, input)
		} else {
			args, size, err = f.inline(args, input)
		}
		if size == 0 {
			return args[:before], err
		}
		f.start, f.checked, f.lacking = f.start+size, 0, 0
		if len(args) > before { // an empty command is passed over
			break
		}
	}
	return args, nil
}

// array frames a command in RESP, and returns its size, or 0.
func (f *Framer) array(args []string, input []byte) (_ []string, size int, err error) {
	at, lacking, resumed := f.checked, f.lacking, f.lacking > 0
	if !resumed {
		if lacking, at, err = f.count(input); at == 0 {
			return args, 0, err
		}
	}
	for ; lacking > 0; lacking-- {
		length, header := shortHeader(input[at:], '$')
		if header == 0 {
			length, header, err = f.bulkHeader(input[at:])
		}
		end := at + header + length
		if header == 0 || end+2 > len(input) {
			f.checked, f.lacking = at, lacking
			return args, 0, err
		}
		if input[end] != '\r' || input[end+1] != '\n' {
			return args, 0, ProtocolError("invalid bulk length")
		}
		if !resumed {
			args = append(args, view.String(input[at+header:end]))
		}
		at = end + 2
	}
	if resumed {
		// The buffer has moved since the first arguments were checked, so redcon
		// splits the frame, now that it is known to be whole and safe.
		_, parsed, _, _, err := redcon.ReadNextCommand(input[:at], nil)
		if err != nil {
			return args, 0, ProtocolError(err.Error())
		}
		for _, arg := range parsed {
			args = append(args, view.String(arg))
		}
	}
	return args, at, nil
}

// shortHeader reads the commonest headers, with one or two digits. Otherwise the size is 0.
func shortHeader(b []byte, kind byte) (n, size int) {
	if len(b) < 5 || b[0] != kind || b[1]-'1' > 8 {
		return 0, 0
	}
	n = int(b[1] - '0')
	if b[2] == '\r' && b[3] == '\n' {
		return n, 4
	}
	if b[2]-'0' <= 9 && b[3] == '\r' && b[4] == '\n' {
		return n*10 + int(b[2]-'0'), 5
	}
	return 0, 0
}

func (f *Framer) count(b []byte) (count, size int, err error) {
	count, size = shortHeader(b, '*')
	if size == 0 {
		count, size, err = header(b, math.MinInt64, math.MaxInt32, "invalid multibulk length", "too big mbulk count string")
	}
	if f.Restricted && count > restrictedArgs {
		return 0, 0, ProtocolError("unauthenticated multibulk length")
	}
	return count, size, err
}

func (f *Framer) bulkHeader(b []byte) (length, size int, err error) {
	if len(b) == 0 {
		return 0, 0, nil
	}
	if b[0] != '$' {
		return 0, 0, ProtocolError(fmt.Sprintf("expected '$', got '%s'", b[:1]))
	}
	length, size, err = header(b, 0, MaxBulk, "invalid bulk length", "too big bulk count string")
	if f.Restricted && length > restrictedBulk {
		return 0, 0, ProtocolError("unauthenticated bulk length")
	}
	return length, size, err
}

// header reads a line with a type byte and a number. The size is 0 if it is incomplete or wrong.
func header(b []byte, low, high int64, invalid, tooLong ProtocolError) (n, size int, err error) {
	end := bytes.IndexByte(b, '\r')
	if end < 0 && len(b) > MaxLine {
		return 0, 0, tooLong
	}
	if end < 0 || end+1 == len(b) {
		return 0, 0, nil
	}
	value, ok := number.ParseInt(view.String(b[1:end]))
	if !ok || value < low || value > high || b[end+1] != '\n' {
		return 0, 0, invalid
	}
	return int(max(value, 0)), end + 2, nil
}

// inline frames a command that is typed as a line, and returns its size, or 0.
func (f *Framer) inline(args []string, input []byte) (_ []string, size int, err error) {
	end := bytes.IndexByte(input[f.checked:], '\n')
	if end < 0 && len(input) > MaxLine || f.checked+end > MaxLine {
		return args, 0, ProtocolError("too big inline request")
	}
	if end < 0 {
		f.checked = len(input)
		return args, 0, nil
	}
	end += f.checked
	if args, err = SplitInline(args, view.String(input[:end])); err != nil {
		return args, 0, err
	}
	return args, end + 1, nil
}
