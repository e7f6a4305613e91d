package command

import (
	"cmp"
	"errors"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

func init() {
	register("sorted-set", []row{
		{"zrange", -4, readonly, oneKey, base, rangeSyntax{open: true}.zrange},
		{"zrevrange", -4, readonly, oneKey, base, rangeSyntax{order: engine.Descending}.zrange},
		{"zrangebyscore", -4, readonly, oneKey, base, rangeSyntax{by: byScore}.zrange},
		{"zrevrangebyscore", -4, readonly, oneKey, base, rangeSyntax{by: byScore, order: engine.Descending}.zrange},
		{"zrangebylex", -4, readonly, oneKey, base, rangeSyntax{by: byLex}.zrange},
		{"zrevrangebylex", -4, readonly, oneKey, base, rangeSyntax{by: byLex, order: engine.Descending}.zrange},
		{"zrangestore", -5, write | denyOOM, twoKeys, base, zrangestore},
		{"zcount", 4, readonly | fast, oneKey, base, byScore.zcount},
		{"zlexcount", 4, readonly | fast, oneKey, base, byLex.zcount},
		{"zremrangebyrank", 4, write, oneKey, base, byRank.zremrange},
		{"zremrangebyscore", 4, write, oneKey, base, byScore.zremrange},
		{"zremrangebylex", 4, write, oneKey, base, byLex.zremrange},
	})
}

// A rangeKind says what the two ends of a range are.
type rangeKind uint8

const (
	byRank rangeKind = iota
	byScore
	byLex
)

func (c *call) parseRange(by rangeKind, low, high string) engine.Range {
	switch by {
	case byScore:
		return engine.ByScore(c.parseScoreBound(low), c.parseScoreBound(high))
	case byLex:
		return engine.ByLex(c.parseLexBound(low), c.parseLexBound(high))
	}
	return engine.ByRank(int(c.parseInt(low, errNotInteger)), int(c.parseInt(high, errNotInteger)))
}

// parseScoreBound is laxer than for a score, as Redis is: it takes leading
// space, nothing for 0, and a number too large or too small for a float64.
func (c *call) parseScoreBound(word string) (b engine.ScoreBound) {
	word, b.Exclusive = strings.CutPrefix(word, "(")
	word = cmp.Or(strings.TrimLeft(word, " \t\n\v\f\r"), word, "0")
	var ok bool
	if b.Score, ok = number.ParseFloat(word); ok {
		return b
	}
	var err error
	b.Score, err = strconv.ParseFloat(word, 64)
	if outOfRange := errors.Is(err, strconv.ErrRange) || err == nil && b.Score == 0; !outOfRange || strings.Contains(word, "_") {
		c.fail(engine.ErrInvalidScoreBound)
	}
	return b
}

func (c *call) parseLexBound(word string) engine.LexBound {
	switch {
	case word == "-":
		return engine.LexMin
	case word == "+":
		return engine.LexMax
	case word != "" && (word[0] == '(' || word[0] == '['):
		return engine.LexBound{Member: word[1:], Exclusive: word[0] == '('}
	}
	c.fail(failure("ERR min or max not valid string range item"))
	return engine.LexBound{}
}

func (by rangeKind) zcount(c *call) error {
	key, r := c.next(), c.parseRange(by, c.next(), c.next())
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.ZCount(key, r))
}

func (by rangeKind) zremrange(c *call) error {
	key, r := c.next(), c.parseRange(by, c.next(), c.next())
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.ZRemRange(key, r))
}

// A rangeSyntax is what the name of a command of the ZRANGE kind says.
type rangeSyntax struct {
	by    rangeKind
	order engine.Order
	open  bool // options may give the other two
}

// read reads the two ends of a range and the options after them.
func (s rangeSyntax) read(c *call) (r engine.Range, withScores bool) {
	low, high, offset, count := c.next(), c.next(), 0, -1
	for c.more() {
		switch option := c.option(); {
		case option == "WITHSCORES" && c.cmd.is(readonly):
			withScores = true
		case option == "LIMIT" && c.left() >= 2:
			offset, count = c.int(), c.int()
		case option == "REV" && s.open && s.order == engine.Ascending:
			s.order = engine.Descending
		case option == "BYSCORE" && s.open && s.by == byRank:
			s.by = byScore
		case option == "BYLEX" && s.open && s.by == byRank:
			s.by = byLex
		default:
			c.fail(errSyntax)
		}
	}
	switch {
	case s.by == byRank && count != -1:
		c.fail(failure("ERR syntax error, LIMIT is only supported in combination with either BYSCORE or BYLEX"))
	case s.by == byRank:
		offset = 0
	case s.by == byLex && withScores:
		c.fail(failure("ERR syntax error, WITHSCORES not supported in combination with BYLEX"))
	case s.order == engine.Descending:
		low, high = high, low
	}
	return c.parseRange(s.by, low, high).In(s.order).Limit(offset, count), withScores
}

func (s rangeSyntax) zrange(c *call) error {
	key := c.next()
	r, withScores := s.read(c)
	if err := c.done(); err != nil {
		return err
	}
	members, err := c.db.ZRange(key, r)
	return c.members(members, withScores, err)
}

func zrangestore(c *call) error {
	target, key := c.next(), c.next()
	r, _ := rangeSyntax{open: true}.read(c)
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.ZRangeStore(target, key, r))
}
