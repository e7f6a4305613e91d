package command

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"zrange":           rangeSyntax{open: true}.zrange,
		"zrevrange":        rangeSyntax{order: engine.Descending}.zrange,
		"zrangebyscore":    rangeSyntax{by: byScore}.zrange,
		"zrevrangebyscore": rangeSyntax{by: byScore, order: engine.Descending}.zrange,
		"zrangebylex":      rangeSyntax{by: byLex}.zrange,
		"zrevrangebylex":   rangeSyntax{by: byLex, order: engine.Descending}.zrange,
		"zrangestore":      zrangestore,
		"zcount":           byScore.zcount,
		"zlexcount":        byLex.zcount,
		"zremrangebyrank":  byRank.zremrange,
		"zremrangebyscore": byScore.zremrange,
		"zremrangebylex":   byLex.zremrange,
	})
}

// A rangeKind says what the two ends of a range are.
type rangeKind uint8

const (
	byRank rangeKind = iota
	byScore
	byLex
)

func (c *Call) parseRange(by rangeKind, low, high string) engine.Range {
	switch by {
	case byScore:
		return engine.ByScore(c.parseScoreBound(low), c.parseScoreBound(high))
	case byLex:
		return engine.ByLex(c.parseLexBound(low), c.parseLexBound(high))
	}
	return engine.ByRank(int(c.ParseInt(low, errNotInteger)), int(c.ParseInt(high, errNotInteger)))
}

// parseScoreBound is laxer than for a score, as Redis is: it takes leading
// space, nothing for 0, and a number too large or too small for a float64.
func (c *Call) parseScoreBound(word string) (b engine.ScoreBound) {
	word, b.Exclusive = strings.CutPrefix(word, "(")
	word = cmp.Or(strings.TrimLeft(word, " \t\n\v\f\r"), word, "0")
	var ok bool
	if b.Score, ok = number.ParseFloat(word); ok {
		return b
	}
	var err error
	b.Score, err = strconv.ParseFloat(word, 64)
	if outOfRange := errors.Is(err, strconv.ErrRange) || err == nil && b.Score == 0; !outOfRange || strings.Contains(word, "_") {
		c.Fail(engine.ErrInvalidScoreBound)
	}
	return b
}

func (c *Call) parseLexBound(word string) engine.LexBound {
	switch {
	case word == "-":
		return engine.LexMin
	case word == "+":
		return engine.LexMax
	case word != "" && (word[0] == '(' || word[0] == '['):
		return engine.LexBound{Member: word[1:], Exclusive: word[0] == '('}
	}
	c.Fail(failure("ERR min or max not valid string range item"))
	return engine.LexBound{}
}

func (by rangeKind) zcount(c *Call) error {
	key, r := c.Next(), c.parseRange(by, c.Next(), c.Next())
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.ZCount(key, r))
}

func (by rangeKind) zremrange(c *Call) error {
	key, r := c.Next(), c.parseRange(by, c.Next(), c.Next())
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.ZRemRange(key, r))
}

// A rangeSyntax is what the name of a command of the ZRANGE kind says.
type rangeSyntax struct {
	by    rangeKind
	order engine.Order
	open  bool // options may give the other two
}

// read reads the two ends of a range and the options after them.
func (s rangeSyntax) read(c *Call) (r engine.Range, withScores bool) {
	low, high, offset, count := c.Next(), c.Next(), 0, -1
	for c.More() {
		switch option := c.Option(); {
		case option == "WITHSCORES" && c.Cmd.Is(spec.ReadOnly):
			withScores = true
		case option == "LIMIT" && c.Left() >= 2:
			offset, count = c.Int(), c.Int()
		case option == "REV" && s.open && s.order == engine.Ascending:
			s.order = engine.Descending
		case option == "BYSCORE" && s.open && s.by == byRank:
			s.by = byScore
		case option == "BYLEX" && s.open && s.by == byRank:
			s.by = byLex
		default:
			c.Fail(errSyntax)
		}
	}
	switch {
	case s.by == byRank && count != -1:
		c.Fail(failure("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX"))
	case s.by == byRank:
		offset = 0
	case s.by == byLex && withScores:
		c.Fail(failure("ERR syntax error, WITHSCORES not supported in combination with BYLEX"))
	case s.order == engine.Descending:
		low, high = high, low
	}
	return c.parseRange(s.by, low, high).In(s.order).Limit(offset, count), withScores
}

func (s rangeSyntax) zrange(c *Call) error {
	key := c.Next()
	r, withScores := s.read(c)
	if err := c.Done(); err != nil {
		return err
	}
	members, err := c.DB.ZRange(key, r)
	return c.members(members, withScores, err)
}

func zrangestore(c *Call) error {
	target, key := c.Next(), c.Next()
	r, _ := rangeSyntax{open: true}.read(c)
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.ZRangeStore(target, key, r))
}
