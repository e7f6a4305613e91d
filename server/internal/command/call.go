package command

import (
	"fmt"
	"math"
	"strings"
	"unsafe"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

// A failure is an error reply, code included.
type failure = engine.Error

const (
	errSyntax     = engine.ErrSyntax
	errNotInteger = engine.ErrNotInteger
	errNotFloat   = engine.ErrNotFloat
)

// failf formats an error. As in Redis, a word that it quotes ends at a zero byte.
func failf(format string, args ...any) error {
	for i, arg := range args {
		if word, ok := arg.(string); ok {
			args[i], _, _ = strings.Cut(word, "\x00")
		}
	}
	return failure(fmt.Sprintf(format, args...))
}

// A call is one command being run, and a cursor over its arguments.
//
// The cursor keeps its first error and then gives zero values, so a handler
// reads all its arguments and checks once, with done. A handler either writes
// one reply or returns an error. The words are lent: clone what is to be kept.
type call struct {
	*Session
	cmd   *command
	words []string
	at    int
	err   error
	db    *engine.DB

	upper [24]byte
	pairs []engine.Pair
}

// fail records an error, unless there is an earlier one or it is nil.
func (c *call) fail(err error) {
	if err != nil && c.err == nil {
		c.err = err
	}
}

// left returns the number of arguments not yet read.
func (c *call) left() int { return len(c.words) - c.at }

// more reports whether a loop over options should go on.
func (c *call) more() bool { return c.err == nil && c.at < len(c.words) }

// done returns the first error. An argument left over is a syntax error.
func (c *call) done() error {
	if c.more() {
		return errSyntax
	}
	return c.err
}

// doneOn is done for a command in which Redis reads the key, and checks its type, before the arguments.
func (c *call) doneOn(key string, want engine.Type) error { return c.doneAfterType(c.db, key, want) }

// doneOnWritten is doneOn for a key that the command writes, whose absence is no miss.
func (c *call) doneOnWritten(key string, want engine.Type) error {
	return c.doneAfterType(c.db.Quiet(), key, want)
}

func (c *call) doneAfterType(db *engine.DB, key string, want engine.Type) error {
	err := c.done()
	if err != nil {
		if t := db.Type(key); t != want && t != engine.TypeNone {
			return engine.ErrWrongType
		}
	}
	return err
}

// next reads an argument. There being none is a syntax error.
func (c *call) next() string {
	if c.at == len(c.words) {
		c.fail(errSyntax)
		return ""
	}
	c.at++
	return c.words[c.at-1]
}

// last returns the argument that was just read, as it was sent.
func (c *call) last() string { return c.words[c.at-1] }

// take reads n arguments, or fails with tooFew.
func (c *call) take(n int, tooFew error) []string {
	if n < 0 || n > c.left() {
		c.fail(tooFew)
		return nil
	}
	c.at += n
	return c.words[c.at-n : c.at]
}

// rest reads all the arguments that are left.
func (c *call) rest() []string { return c.take(c.left(), nil) }

// option reads a keyword and returns it in upper case, valid until the next
// one. It is empty if the version of Redis that the server poses as lacks it.
func (c *call) option() string {
	word := c.next()
	if len(word) > len(c.upper) {
		return ""
	}
	for i := range len(word) {
		if c.upper[i] = word[i]; word[i]-'a' < 26 {
			c.upper[i] -= 'a' - 'A'
		}
	}
	option := unsafe.String(&c.upper[0], len(word))
	if c.hub.version < v8_8 && !c.hub.hasOption(c.cmd, option) {
		return ""
	}
	return option
}

// accept reads the next argument only if it is this upper-case keyword.
func (c *call) accept(keyword string) bool {
	if !c.more() {
		return false
	}
	if c.option() != keyword {
		c.at--
		return false
	}
	return true
}

// either reads one of two upper-case keywords, and reports whether it was the second.
func (c *call) either(first, second string) bool {
	option := c.option()
	if option != first && option != second {
		c.fail(errSyntax)
	}
	return option == second
}

// int64 reads an integer.
func (c *call) int64() int64 { return c.parseInt(c.next(), errNotInteger) }

// int reads an integer.
func (c *call) int() int { return int(c.int64()) }

// intOr reads an integer, or fails with invalid.
func (c *call) intOr(invalid error) int { return int(c.parseInt(c.next(), invalid)) }

// intFrom reads an integer of at least low, or fails with invalid.
func (c *call) intFrom(low int, invalid error) int {
	n := c.intOr(invalid)
	if n < low {
		c.fail(invalid)
	}
	return n
}

// natural reads an integer, and fails with negative if it is.
func (c *call) natural(negative error) int {
	n := c.int()
	if n < 0 {
		c.fail(negative)
	}
	return n
}

// countUpTo reads an integer from 1 to most, or fails with invalid.
func (c *call) countUpTo(most int, invalid error) int {
	n := c.intFrom(1, invalid)
	if n > most {
		c.fail(invalid)
	}
	return n
}

// intIn reads an integer, and names the range if it is outside.
func (c *call) intIn(low, high int) int {
	n := c.int()
	if n < low || n > high {
		c.fail(failf("ERR value is out of range, value must between %d and %d", low, high))
	}
	return n
}

// randomCount reads the count of HRANDFIELD and its like, and the keyword that doubles the reply.
func (c *call) randomCount(keyword string) (count int, with bool) {
	count, with = c.intIn(-math.MaxInt, math.MaxInt), c.accept(keyword)
	if with && c.done() == nil && max(count, -count) > math.MaxInt/2 {
		c.fail(engine.ErrOutOfRange)
	}
	return count, with
}

func (c *call) parseInt(word string, invalid error) int64 {
	n, ok := number.ParseInt(word)
	if !ok {
		c.fail(invalid)
	}
	return n
}

// float reads a floating-point number.
func (c *call) float() float64 { return c.floatOr(errNotFloat) }

// floatOr reads a floating-point number, or fails with invalid.
func (c *call) floatOr(invalid error) float64 {
	f, ok := number.ParseFloat(c.next())
	if !ok {
		c.fail(invalid)
	}
	return f
}

const maxKeptWords = 16 << 10 // a longer buffer is not kept for reuse

// paired groups words as names and values. An odd number of them is an arity error.
func (c *call) paired(words []string) []engine.Pair {
	if len(words)%2 != 0 {
		c.fail(c.cmd.arityError())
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

func (cmd *command) arityError() error {
	return failf("ERR wrong number of arguments for '%s' command", cmd.name)
}

// subcommandError is the reply to a subcommand whose arguments make no sense.
func (c *call) subcommandError() error { return c.hub.badSubcommand(c.cmd, c.words[1]) }

// cloned returns a copy of lent words, in two allocations.
func cloned(words []string) []string {
	all, copies := strings.Join(words, ""), make([]string, len(words))
	if len(words) == 1 {
		all = strings.Clone(all)
	}
	for i, word := range words {
		copies[i], all = all[:len(word)], all[len(word):]
	}
	return copies
}

// given returns an optional argument that is present.
func given[T any](value T) *T { return &value }
