package resp

import (
	"bytes"
	"fmt"
	"io"
	"math"
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
)

// A Token is a reply without its elements.
type Token struct {
	Kind Kind
	// Text is the content of anything but an aggregate.
	Text string
	// Len is the number of elements that follow an aggregate, counting both the
	// keys and the values of a map. It is -1 for the nulls of RESP2.
	Len int
}

// IsNull reports whether the token is a null of either protocol.
func (t Token) IsNull() bool { return t.Kind == Null || t.Len < 0 }

// NextToken reads the token at the start of b, whose text points into b, and
// returns its size. The size is 0 if b does not hold all of it.
func NextToken(b []byte) (t Token, size int, err error) {
	size = bytes.IndexByte(b, '\n') + 1
	if size == 0 {
		return Token{}, 0, nil
	}
	t = Token{Kind: Kind(b[0]), Text: view.String(b[1:max(1, size-2)])}
	switch t.Kind {
	case Status, Error, Integer, Null, Double, Boolean, BigNumber:
		return t, size, nil
	case Bulk, Verbatim, Array, Map, Set, Push:
		if n, ok := number.ParseInt(t.Text); ok && -1 <= n && n <= math.MaxInt32 {
			t, size = sized(t.Kind, int(n), b, size)
			return t, size, nil
		}
	}
	return Token{}, 0, fmt.Errorf("not a reply: %q", b[:min(size, 80)])
}

// sized finishes a token whose first line, of the given size, holds the length n.
func sized(kind Kind, n int, b []byte, header int) (t Token, size int) {
	switch {
	case kind == Map:
		return Token{Kind: kind, Len: 2 * n}, header
	case kind != Bulk && kind != Verbatim || n < 0:
		return Token{Kind: kind, Len: n}, header
	case len(b) < header+n+2:
		return Token{}, 0
	}
	return Token{Kind: kind, Text: view.String(b[header : header+n])}, header + n + 2
}

// A Reply is a whole reply.
type Reply struct {
	Token
	Items []Reply
}

// A Reader reads a server's replies.
type Reader struct {
	source io.Reader
	input  Framer
}

// NewReader returns a reader of the replies in source.
func NewReader(source io.Reader) *Reader { return &Reader{source: source} }

// Token reads the next token. Its text holds until the next call.
func (r *Reader) Token() (Token, error) {
	for {
		t, size, err := NextToken(r.input.buf[r.input.start:])
		r.input.start += size
		if size > 0 || err != nil {
			return t, err
		}
		if n, err := r.input.Fill(r.source); n == 0 && err != nil {
			return Token{}, err
		}
	}
}

// Read reads the next reply.
func (r *Reader) Read() (Reply, error) {
	t, err := r.Token()
	t.Text = strings.Clone(t.Text)
	reply := Reply{Token: t}
	for i := 0; i < t.Len && err == nil; i++ {
		var item Reply
		item, err = r.Read()
		reply.Items = append(reply.Items, item)
	}
	return reply, err
}
