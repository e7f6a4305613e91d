package command

import (
	"math"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/resp"
)

// A Wait is what a blocking command found no data for. The command is run again, with the words that
// the call has then, whenever one of the keys changes and is of the right type, until it no longer asks to block.
type Wait struct {
	Keys     []string
	Type     engine.Type
	Deadline int64 // in Unix milliseconds on the engine's clock, or 0 for none
	RetryAt  int64 // unless 0, a time at which to run the command again though no key has changed
	// OnAnyType also runs the command again if a key is removed or gets another type.
	OnAnyType bool
	// GiveUp writes the reply to a timeout. By default that is a null array.
	GiveUp func(*resp.Writer)
}

// TimeOut writes the reply to a timeout.
func (w *Wait) TimeOut(out *resp.Writer) {
	if w.GiveUp != nil {
		w.GiveUp(out)
	} else {
		out.NullArray()
	}
}

// Block ends a handler that has nothing to reply yet. Where nothing may block, it times out at once.
func (c *Call) Block(w Wait) error {
	if c.Indivisible {
		w.TimeOut(c.W)
	} else {
		c.Wait = &w
	}
	return nil
}

// secondsTimeout reads a timeout in seconds, which may have a fraction, as a deadline for a wait.
func (c *Call) secondsTimeout() int64 { return c.parseSecondsTimeout(c.Next()) }

func (c *Call) parseSecondsTimeout(word string) int64 {
	seconds, ok := number.ParseFloat(word)
	if !ok {
		c.Fail(failure("ERR timeout is not a float or out of range"))
	}
	if seconds*1000 >= math.MaxInt64 {
		c.Fail(errTimeoutRange)
	}
	return c.deadlineAfter(int64(max(math.Ceil(seconds*1000-1e-9*min(1, math.Abs(seconds))), -1)))
}

// MillisTimeout reads a timeout in milliseconds as a deadline for a wait.
func (c *Call) MillisTimeout() int64 {
	return c.deadlineAfter(c.ParseInt(c.Next(), failure("ERR timeout is not an integer or out of range")))
}

const errTimeoutRange failure = "ERR timeout is out of range"

func (c *Call) deadlineAfter(millis int64) int64 {
	now := c.Tx.UnixMilli()
	if !c.Tx.Frozen() && c.Tx.Now().UnixMicro()%1000 > 0 {
		now++ // or the client would wait for up to a millisecond less than it asked
	}
	switch {
	case millis < 0:
		c.Fail(failure("ERR timeout is negative"))
	case millis > math.MaxInt64-now:
		c.Fail(errTimeoutRange)
	case millis > 0:
		return now + millis
	}
	return 0
}
