package rdb

import (
	"encoding/binary"
	"errors"
	"sync"

	"github.com/sellby-dev/sellby/engine/view"
)

// A payload ends with two bytes of version, and eight of checksum.
const footerSize = 10

// The errors of payloads, beside those of type [*Error].
var (
	ErrPayloadFooter = errors.New("the payload's version or checksum is wrong")
	ErrNotLibrary    = errors.New("the payload holds something other than libraries of functions")
)

// Dump returns the payload that DUMP gives for a value, in a version from [Redis5] to [Redis88].
func Dump(v *Value, version Version) (string, error) {
	e := payloadEncoder(version)
	e.byte(e.encodingOf(v))
	e.value(v)
	return e.seal()
}

// DumpLibraries returns the payload that FUNCTION DUMP gives for the code of some libraries.
func DumpLibraries(libraries []string, version Version) (string, error) {
	e := payloadEncoder(version)
	for _, code := range libraries {
		e.library(code)
	}
	return e.seal()
}

// A payload's size is known only at its end, and growing a new buffer would cost more than the encoding.
var payloadEncoders = sync.Pool{New: func() any { return new(encoder) }}

const maxPooledBuffer = 1 << 20

func payloadEncoder(version Version) *encoder {
	e := payloadEncoders.Get().(*encoder)
	*e = encoder{buf: e.buf[:0], version: version}
	return e
}

// seal returns the payload, and ends the use of the encoder.
func (e *encoder) seal() (string, error) {
	e.checkVersion()
	if e.err != nil {
		return "", e.err
	}
	e.buf = binary.LittleEndian.AppendUint16(e.buf, uint16(e.version))
	e.int64(int64(checksum(0, e.buf)))
	if cap(e.buf) > maxPooledBuffer {
		return view.String(e.buf), nil
	}
	defer payloadEncoders.Put(e)
	return string(e.buf), nil
}

// A Payload is the result of DUMP or FUNCTION DUMP. It can be read once.
type Payload struct{ decoder }

// OpenPayload checks a payload's version and checksum, or returns [ErrPayloadFooter].
func OpenPayload(payload string) (*Payload, error) {
	data := view.Bytes(payload)
	end := len(data) - footerSize
	if end < 0 {
		return nil, ErrPayloadFooter
	}
	p := new(Payload)
	p.buf, p.version = data[:end], Version(binary.LittleEndian.Uint16(data[end:]))
	stated := binary.LittleEndian.Uint64(data[end+2:])
	if !p.version.known() || stated != 0 && stated != checksum(0, data[:end+2]) {
		return nil, ErrPayloadFooter
	}
	return p, nil
}

// Version returns the payload's version.
func (p *Payload) Version() Version { return p.version }

// Value reads the payload of DUMP. visit is given a record with the type, and returns the visitor of the value.
func (p *Payload) Value(visit func(*Record) Visitor) error {
	p.record.Deadline = NoDeadline
	p.begin(p.byte())
	if p.record.Type == TypeModule {
		p.record.Module = p.moduleName()
	}
	if p.err == nil {
		p.readValue(visit(&p.record))
	}
	if p.has(1) {
		p.failf("bytes are left over after the value")
	}
	if p.err != nil {
		return p.err
	}
	return nil
}

// Libraries reads the payload of FUNCTION DUMP, and returns the code of each library.
func (p *Payload) Libraries() (libraries []string, err error) {
	for p.has(1) {
		if p.byte() != opFunction {
			return nil, ErrNotLibrary
		}
		libraries = append(libraries, p.ownText())
	}
	if p.err != nil {
		return nil, p.err
	}
	return libraries, nil
}
