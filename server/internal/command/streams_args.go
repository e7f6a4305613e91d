package command

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

const errStreamID failure = "ERR Invalid stream ID specified as stream command argument"

// parseStreamID reads "ms-seq", or "ms" with the given sequence number.
func parseStreamID(word string, seq uint64) (engine.StreamID, bool) {
	first, second, hasSeq := strings.Cut(word, "-")
	millis, ok := parseIDPart(first)
	if ok && hasSeq {
		seq, ok = parseIDPart(second)
	}
	return engine.StreamID{Millis: millis, Seq: seq}, ok && len(word) < 128
}

// parseIDPart is as lenient as C's strtoull, since Redis is.
func parseIDPart(word string) (uint64, bool) {
	if word != "" && word[0] < '0' {
		word = strings.TrimPrefix(strings.TrimLeft(word, " \t\n\v\f\r"), "+")
	}
	n, err := strconv.ParseUint(word, 10, 64)
	return n, err == nil
}

func (c *Call) streamIDOf(word string, seq uint64) engine.StreamID {
	id, ok := parseStreamID(word, seq)
	if !ok {
		c.Fail(errStreamID)
	}
	return id
}

// streamID reads the ID of an entry.
func (c *Call) streamID() engine.StreamID { return c.streamIDOf(c.Next(), 0) }

func (c *Call) streamIDs(words []string) []engine.StreamID {
	ids := make([]engine.StreamID, len(words))
	for i, word := range words {
		ids[i] = c.streamIDOf(word, 0)
	}
	return ids
}

// streamPlace is streamIDOf that also takes "-" and "+".
func (c *Call) streamPlace(word string, seq uint64) engine.StreamID {
	switch word {
	case "-":
		return engine.StreamID{}
	case "+":
		return engine.MaxStreamID
	}
	return c.streamIDOf(word, seq)
}

// rangeStart returns the least ID of a range.
func (c *Call) rangeStart(word string) engine.StreamID {
	return c.rangeBound(word, 0, engine.StreamID.Next, "ERR invalid start ID for the interval")
}

// rangeEnd returns the greatest ID of a range.
func (c *Call) rangeEnd(word string) engine.StreamID {
	return c.rangeBound(word, math.MaxUint64, engine.StreamID.Previous, "ERR invalid end ID for the interval")
}

func (c *Call) rangeBound(word string, seq uint64, inward func(engine.StreamID) (engine.StreamID, bool), empty failure) engine.StreamID {
	word, exclusive := strings.CutPrefix(word, "(")
	if !exclusive {
		return c.streamPlace(word, seq)
	}
	id, ok := inward(c.streamIDOf(word, seq))
	if !ok {
		c.Fail(empty)
	}
	return id
}

// idleTime reads milliseconds, or fails with invalid. Beyond 292 years they all mean the same.
func (c *Call) idleTime(invalid error) time.Duration {
	const most = math.MaxInt64 / int(time.Millisecond)
	return time.Duration(max(-most, min(c.IntOr(invalid), most))) * time.Millisecond
}

func refPolicy(option string) (engine.RefPolicy, bool) {
	switch option {
	case "DELREF":
		return engine.DeleteRefs, true
	case "ACKED":
		return engine.OnlyAcked, true
	}
	return engine.KeepRefs, option == "KEEPREF"
}

// trimArgs are the options that XADD and XTRIM share.
type trimArgs struct {
	engine.StreamTrim
	hasLimit, hasRefs bool
}

// trimOption reads the arguments of an option, and reports false if it is not about trimming.
func (c *Call) trimOption(option string, t *trimArgs) bool {
	switch policy, isPolicy := refPolicy(option); {
	case isPolicy && !t.hasRefs:
		t.Refs, t.hasRefs = policy, true
	case c.Left() == 0:
		return false
	case option == "MAXLEN" || option == "MINID":
		c.trimThreshold(t, option == "MINID")
	case option == "LIMIT":
		t.Limit, t.hasLimit = c.natural(failure("ERR The LIMIT argument must be >= 0.")), true
		if t.Limit == 0 {
			t.Limit = -1
		}
	default:
		return false
	}
	return true
}

func (c *Call) trimThreshold(t *trimArgs, byID bool) {
	if t.By != engine.NoTrim {
		c.Fail(failure("ERR syntax error, MAXLEN and MINID options at the same time are not compatible"))
	}
	if sign := c.Words[c.at]; c.Left() > 1 && (sign == "~" || sign == "=") {
		t.Approximate = c.Next() == "~"
	}
	if byID {
		t.By, t.MinID = engine.TrimMinID, c.streamID()
	} else {
		t.By, t.MaxLen = engine.TrimMaxLen, c.natural(engine.ErrTrimMaxLen)
	}
}

func (c *Call) checkTrim(t *trimArgs, required bool) {
	switch {
	case t.By == engine.NoTrim && t.Limit > 0:
		c.Fail(failure("ERR syntax error, LIMIT cannot be used without specifying a trimming strategy"))
	case t.By == engine.NoTrim && required:
		c.Fail(failure("ERR syntax error, XTRIM must be called with a trimming strategy"))
	case t.hasLimit && !t.Approximate:
		c.Fail(failure("ERR syntax error, LIMIT cannot be used without the special ~ option"))
	}
}

// deletionArgs reads the policy and the IDs of XDELEX and XACKDEL.
func (c *Call) deletionArgs() (policy engine.RefPolicy, ids []string) {
	hasPolicy := false
	for c.More() {
		option := c.Option()
		if p, ok := refPolicy(option); ok && !hasPolicy {
			policy, hasPolicy = p, true
		} else if option == "IDS" && c.More() {
			n := c.IntFrom(1, failure("ERR Number of IDs must be a positive integer"))
			ids = c.Take(n, failure("ERR The `numids` parameter must match the number of arguments"))
		} else {
			c.Fail(errSyntax)
		}
	}
	if ids == nil {
		c.Fail(failure("ERR IDS option is required"))
	}
	return policy, ids
}
