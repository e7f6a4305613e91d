// Package command has the cursor over a command's arguments, and the handlers of the commands
// about data. It knows no session. What a command does to data is the engine's business.
package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/engine/view"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

// A failure is an error reply, code included.
type failure = engine.Error

const (
	errSyntax     = engine.ErrSyntax
	errNotInteger = engine.ErrNotInteger
	errNotFloat   = engine.ErrNotFloat
)

// A Handler runs one command. It either writes one reply or returns an error.
type Handler = func(*Call) error

var handlers = spec.NewHandlers[Handler]()

// HandlerOf returns the handler of a command about data, and nil for any other.
func HandlerOf(cmd *spec.Command) Handler { return handlers[cmd.Index] }

// An Env is what all the calls of a server share.
type Env struct {
	Tx      *frontend.Tx
	Version spec.Version
	Cluster bool
	// MayReadAnyKey reports whether the running command's user may read keys that it does not name.
	MayReadAnyKey func(cmd *spec.Command, words []string) bool

	pairs []engine.Pair // reused by each call
}

// ForgetWords drops the references to the words of past calls, which would keep their buffer alive.
func (e *Env) ForgetWords() { clear(e.pairs[:cap(e.pairs)]) }

// NotInCluster returns the error for something that a cluster refuses, or nil if this is none.
func (e *Env) NotInCluster(what string) error {
	if e.Cluster {
		return spec.Errorf("ERR %s is not allowed in cluster mode", what)
	}
	return nil
}

// A Call is one command being run, and a cursor over its arguments.
//
// The cursor keeps its first error and then gives zero values, so a handler reads all
// its arguments and checks once, with Done. The words are lent: clone what is to be kept.
type Call struct {
	*Env
	W           *resp.Writer
	Indivisible bool // it is part of a transaction or a script, where nothing may block
	InScript    bool
	// Share, unless nil, may write a string that never changes as a reply without copying it, and reports whether it did.
	Share func(text string) bool

	Cmd   *spec.Command
	Words []string
	DB    *frontend.DB
	// Wait is set by a handler that has blocked.
	Wait *Wait

	at    int
	err   error
	upper [24]byte
}

// Start puts the cursor before the first argument of a well-formed command.
func (c *Call) Start(cmd *spec.Command, words []string, db *frontend.DB) {
	c.Cmd, c.Words, c.DB = cmd, words, db
	c.at, c.err, c.Wait = cmd.NameWords, nil, nil
}

// Err returns the first error so far.
func (c *Call) Err() error { return c.err }

// Fail records an error, unless there is an earlier one or it is nil.
func (c *Call) Fail(err error) {
	if err != nil && c.err == nil {
		c.err = err
	}
}

// Left returns the number of arguments not yet read.
func (c *Call) Left() int { return len(c.Words) - c.at }

// More reports whether a loop over options should go on.
func (c *Call) More() bool { return c.err == nil && c.at < len(c.Words) }

// Done returns the first error. An argument left over is a syntax error.
func (c *Call) Done() error {
	if c.More() {
		return errSyntax
	}
	return c.err
}

// doneOn is Done for a command in which Redis reads the key, and checks its type, before the arguments.
func (c *Call) doneOn(key string, want engine.Type) error { return c.doneAfterType(c.DB, key, want) }

// doneOnWritten is doneOn for a key that the command writes, whose absence is no miss.
func (c *Call) doneOnWritten(key string, want engine.Type) error {
	return c.doneAfterType(c.DB.Quiet(), key, want)
}

func (c *Call) doneAfterType(db *frontend.DB, key string, want engine.Type) error {
	err := c.Done()
	if err != nil {
		if t := db.Type(key); t != want && t != engine.TypeNone {
			return engine.ErrWrongType
		}
	}
	return err
}

// Next reads an argument. There being none is a syntax error.
func (c *Call) Next() string {
	if c.at == len(c.Words) {
		c.Fail(errSyntax)
		return ""
	}
	c.at++
	return c.Words[c.at-1]
}

// Last returns the argument that was just read, as it was sent.
func (c *Call) Last() string { return c.Words[c.at-1] }

// Take reads n arguments, or fails with tooFew.
func (c *Call) Take(n int, tooFew error) []string {
	if n < 0 || n > c.Left() {
		c.Fail(tooFew)
		return nil
	}
	c.at += n
	return c.Words[c.at-n : c.at]
}

// Rest reads all the arguments that are left.
func (c *Call) Rest() []string { return c.Take(c.Left(), nil) }

// Option reads a keyword and returns it in upper case, valid until the next
// one. It is empty if the version of Redis that the server poses as lacks it.
func (c *Call) Option() string {
	word := c.Next()
	if len(word) > len(c.upper) {
		return ""
	}
	for i := range len(word) {
		c.upper[i] = word[i]
		if 'a' <= word[i] && word[i] <= 'z' {
			c.upper[i] -= 'a' - 'A'
		}
	}
	option := view.String(c.upper[:len(word)])
	if !c.Version.HasOption(c.Cmd, option) {
		return ""
	}
	return option
}

// Accept reads the next argument only if it is this upper-case keyword.
func (c *Call) Accept(keyword string) bool {
	if !c.More() {
		return false
	}
	if c.Option() != keyword {
		c.at--
		return false
	}
	return true
}

// Either reads one of two upper-case keywords, and reports whether it was the second.
func (c *Call) Either(first, second string) bool {
	option := c.Option()
	if option != first && option != second {
		c.Fail(errSyntax)
	}
	return option == second
}

// Int64 reads an integer.
func (c *Call) Int64() int64 { return c.ParseInt(c.Next(), errNotInteger) }

// Int reads an integer.
func (c *Call) Int() int { return int(c.Int64()) }

// IntOr reads an integer, or fails with invalid.
func (c *Call) IntOr(invalid error) int { return int(c.ParseInt(c.Next(), invalid)) }

// IntFrom reads an integer of at least low, or fails with invalid.
func (c *Call) IntFrom(low int, invalid error) int {
	n := c.IntOr(invalid)
	if n < low {
		c.Fail(invalid)
	}
	return n
}

// natural reads an integer, and fails with negative if it is.
func (c *Call) natural(negative error) int {
	n := c.Int()
	if n < 0 {
		c.Fail(negative)
	}
	return n
}

// countUpTo reads an integer from 1 to most, or fails with invalid.
func (c *Call) countUpTo(most int, invalid error) int {
	n := c.IntFrom(1, invalid)
	if n > most {
		c.Fail(invalid)
	}
	return n
}

// intIn reads an integer, and names the range if it is outside.
func (c *Call) intIn(low, high int) int {
	n := c.Int()
	if n < low || n > high {
		c.Fail(spec.Errorf("ERR value is out of range, value must between %d and %d", low, high))
	}
	return n
}

// randomCount reads the count of HRANDFIELD and its like, and the keyword that doubles the reply.
func (c *Call) randomCount(keyword string) (count int, with bool) {
	count, with = c.intIn(-math.MaxInt, math.MaxInt), c.Accept(keyword)
	if with && c.Done() == nil && max(count, -count) > math.MaxInt/2 {
		c.Fail(engine.ErrOutOfRange)
	}
	return count, with
}

// ParseInt reads an integer from a word that was read earlier, or fails with invalid.
func (c *Call) ParseInt(word string, invalid error) int64 {
	n, ok := number.ParseInt(word)
	if !ok {
		c.Fail(invalid)
	}
	return n
}

// float reads a floating-point number.
func (c *Call) float() float64 { return c.floatOr(errNotFloat) }

// floatOr reads a floating-point number, or fails with invalid.
func (c *Call) floatOr(invalid error) float64 {
	f, ok := number.ParseFloat(c.Next())
	if !ok {
		c.Fail(invalid)
	}
	return f
}

const maxKeptWords = 16 << 10 // a longer buffer is not kept for reuse

// Paired groups words as names and values. An odd number of them is an arity error.
func (c *Call) Paired(words []string) []engine.Pair {
	if len(words)%2 != 0 {
		c.Fail(c.Cmd.ArityError())
	}
	pairs := c.pairs[:0]
	for i := 1; i < len(words); i += 2 {
		pairs = append(pairs, engine.Pair{Name: words[i-1], Value: words[i]})
	}
	if 2*cap(pairs) <= maxKeptWords {
		c.pairs = pairs
	}
	return pairs
}

// SubcommandError is the reply to a subcommand whose arguments make no sense.
func (c *Call) SubcommandError() error { return c.Version.BadSubcommand(c.Cmd, c.Words[1]) }

// given returns an optional argument that is present.
func given[T any](value T) *T { return &value }
