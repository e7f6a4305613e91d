package rdb

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine/number"
)

const (
	headerSize    = 9
	firstChecksum = Version(5)
)

// A Reader reads a file from start to end. Its errors are of type [*Error], and the first one is final.
type Reader struct {
	decoder
	key     []byte
	start   int64 // of the record
	unread  bool  // the record's value comes next
	ended   bool
	savedAt time.Time
	server  string
	keys    int // that the file declares for the database
}

// NewReader reads the start of a file. It buffers its input.
func NewReader(in io.Reader) (*Reader, error) {
	r := new(Reader)
	r.in, r.buf = in, make([]byte, 0, bufferSize)
	r.readHeader()
	for r.has(1) && r.buf[r.at] == opAux {
		r.byte()
		r.readAux()
	}
	if r.err != nil {
		return nil, r.err
	}
	return r, nil
}

// Version returns the file's version.
func (r *Reader) Version() Version { return r.version }

// Time returns when the file was written, which Redis gives in whole seconds. It is zero if the file does not say, as before Redis 3.2.
func (r *Reader) Time() time.Time { return r.savedAt }

// Server returns what wrote the file, such as "redis 8.8.0", or "" if the file does not say.
func (r *Reader) Server() string { return r.server }

// DeclaredKeys returns how many keys the file says that the latest record's database has, or 0. Nothing checks that.
func (r *Reader) DeclaredKeys() int { return r.keys }

// Offset returns the number of bytes that have been read.
func (r *Reader) Offset() int64 { return r.offset() }

func (r *Reader) readHeader() {
	whole := r.has(headerSize)
	header := string(r.buf[:min(len(r.buf), headerSize)])
	digits := strings.TrimPrefix(strings.TrimPrefix(header, "REDIS"), "VALKEY")
	version, err := strconv.ParseUint(digits, 10, 16)
	r.version = Version(version)
	switch {
	case !whole && header != "" && (digits != header || strings.HasPrefix("REDIS", header) || strings.HasPrefix("VALKEY", header)):
		r.fail(errCut)
	case digits == header || err != nil:
		r.failf("not an RDB file: %s", guess(r.buf))
	case !r.version.known():
		r.failf("the file has version %d of the format, and only 1 to %d and Valkey's %d are known", version, Redis88, Valkey9)
	}
	r.take(headerSize)
}

// guess says what a file that starts with these bytes seems to be.
func guess(start []byte) string {
	if len(start) == 0 {
		return "it is empty"
	}
	for _, kind := range []struct{ prefix, guess string }{
		{"\x1f\x8b", "it seems to be compressed with gzip, so unpack it first"},
		{"\x28\xb5\x2f\xfd", "it seems to be compressed with zstd, so unpack it first"},
		{"\xfd7zXZ", "it seems to be compressed with xz, so unpack it first"},
		{"BZh", "it seems to be compressed with bzip2, so unpack it first"},
		{"PK\x03\x04", "it seems to be a zip archive, so unpack it first"},
		{"*", "it seems to be an append-only file of commands, which redis-cli --pipe can send"},
		{"file ", "it seems to be the manifest of an append-only file"},
		{"version https://git-lfs", "it seems to be a Git LFS pointer, so run git lfs pull"},
		{"{", "it seems to be JSON"},
		{"[", "it seems to be JSON"},
		{"<", "it seems to be HTML or XML"},
	} {
		if bytes.HasPrefix(start, []byte(kind.prefix)) {
			return kind.guess
		}
	}
	const tarMagicAt = 257
	if bytes.HasPrefix(start[min(tarMagicAt, len(start)):], []byte("ustar")) {
		return "it seems to be a tar archive, so unpack it first"
	}
	return "it starts with " + strconv.Quote(string(start[:min(len(start), 16)]))
}

func (r *Reader) readAux() {
	name, value := r.text(&r.name), r.text(&r.value)
	n, isInteger := number.ParseInt(value)
	switch {
	case name == auxSeconds && isInteger:
		r.savedAt = time.Unix(n, 0)
	case name == auxMillis && isInteger:
		r.savedAt = time.UnixMilli(n)
	case name == "redis-ver", name == "valkey-ver":
		r.server = strings.TrimSuffix(name, "-ver") + " " + value
	}
}

// Next returns the next record, which with its strings is lent until Next is called again. It passes
// over a value that was not read. It returns [io.EOF] at the end, once the checksum has proved
// right: until then, what it has given may be damaged.
func (r *Reader) Next() (*Record, error) {
	if r.unread {
		if _, err := r.Value(Visitor{}); err != nil {
			return nil, err
		}
	}
	r.record, r.start = Record{DB: r.record.DB, Deadline: NoDeadline}, r.offset()
	for !r.unread && !r.ended && r.err == nil {
		r.step()
	}
	switch {
	case r.err != nil:
		return nil, r.err
	case r.ended:
		return nil, io.EOF
	}
	return &r.record, nil
}

// step reads one opcode with its operands, or the start of a record.
func (r *Reader) step() {
	record := &r.record
	switch op := r.byte(); op {
	case opDeadline:
		record.Deadline = deadlineUnless(r.int64(), -1)
	case opDeadlineSecs:
		record.Deadline = int64(binary.LittleEndian.Uint32(r.take(4))) * 1000
	case opIdle:
		record.Idle, record.HasIdle = time.Duration(min(r.length(), math.MaxInt32))*time.Second, true
	case opFrequency:
		record.Frequency, record.HasFrequency = r.byte(), true
	case opFlashRecency:
		r.length()
	case opSelectDB, opResizeDB, opSlotInfo, opAux:
		r.readBetweenKeys(op)
		r.start = r.offset()
	case opFunction:
		record.Type, r.unread = TypeFunction, true
	case opEarlyLibrary:
		r.failf("the functions of a release candidate of Redis 7.0 cannot be read")
	case opModuleAux:
		record.Type, record.Module, r.unread = TypeModuleAux, r.moduleName(), true
	case opEnd:
		r.readEnd()
	default:
		r.begin(op)
		record.Key, r.unread = r.text(&r.key), true
		if record.Type == TypeModule {
			record.Module = r.moduleName()
		}
	}
}

func (r *Reader) readBetweenKeys(op byte) {
	switch op {
	case opSelectDB:
		r.record.DB, r.keys = int(min(r.length(), math.MaxInt32)), 0
	case opAux:
		r.readAux()
	case opSlotInfo:
		r.length() // the slot
		r.length() // its keys
		r.length() // those with a deadline
	case opResizeDB:
		r.keys = int(min(r.length(), math.MaxInt32))
		r.length() // those with a deadline
	}
}

func (r *Reader) readEnd() {
	r.ended = true
	if r.version >= firstChecksum {
		actual := checksum(r.sum, r.buf[:r.at])
		stated := uint64(r.int64())
		if stated != 0 && stated != actual { // a server with rdbchecksum off writes 0
			r.fail(errors.New("the checksum is wrong, so the file is damaged"))
		}
	}
	if r.has(1) && (r.buf[r.at] == '*' || r.buf[r.at] == '#') {
		r.fail(errors.New("commands follow the snapshot, so this seems to be an append-only file"))
	}
}

// Value reads the value of the record that [Reader.Next] gave. With the zero Visitor it only measures it.
func (r *Reader) Value(v Visitor) (Summary, error) {
	if !r.unread {
		r.fail(errors.New("no record's value comes next"))
	}
	if r.err != nil {
		return Summary{}, r.err
	}
	r.unread = false
	n := r.readValue(v)
	if r.err != nil {
		r.err.Key = strings.Clone(r.record.Key)
		return Summary{}, r.err
	}
	return Summary{n, r.offset() - r.start}, nil
}
