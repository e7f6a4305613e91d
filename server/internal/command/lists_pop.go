package command

import "github.com/sellby-dev/sellby/engine"

func init() {
	register("list", []row{
		{"lpop", -2, write | fast, oneKey, base, lpop},
		{"rpop", -2, write | fast, oneKey, base, rpop},
		{"lmpop", -4, write | brief, noKeys.counted(1, 1), v7_0, lmpop},
		{"lmove", 5, write | denyOOM | brief, twoKeys, base, lmove},
		{"rpoplpush", 3, write | denyOOM | brief, twoKeys, base, rpoplpush},
		{"blpop", -3, write | blocking | brief, keyRange(1, -2), base, blpop},
		{"brpop", -3, write | blocking | brief, keyRange(1, -2), base, brpop},
		{"blmpop", -5, write | blocking | brief, noKeys.counted(2, 1), v7_0, lmpop},
		{"blmove", 6, write | denyOOM | blocking | brief, twoKeys, base, lmove},
		{"brpoplpush", 4, write | denyOOM | blocking | brief, twoKeys, base, rpoplpush},
	})
}

func (c *call) side() engine.Side { return engine.Side(c.either("LEFT", "RIGHT")) }

func lpop(c *call) error { return c.popList(engine.Left) }
func rpop(c *call) error { return c.popList(engine.Right) }

func (c *call) popList(side engine.Side) error {
	key, count, counted := c.next(), 1, c.more()
	if c.left() > 1 {
		return c.cmd.arityError()
	}
	if counted {
		count = c.intOr(engine.ErrNegativeCount)
	}
	if err := c.done(); err != nil {
		return err
	}
	_, elements, err := c.db.LMPop(side, count, key)
	switch {
	case !counted:
		return c.firstBulk(elements, err)
	case err == engine.ErrNotFound:
		c.w.NullArray()
		return nil
	}
	return c.bulks(elements, err)
}

func blpop(c *call) error { return c.awaitElement(engine.Left) }
func brpop(c *call) error { return c.awaitElement(engine.Right) }

func (c *call) awaitElement(side engine.Side) error {
	keys, deadline := c.take(c.left()-1, nil), c.secondsTimeout()
	if err := c.done(); err != nil {
		return err
	}
	key, elements, err := c.db.LMPop(side, 1, keys...)
	switch err {
	case engine.ErrNotFound:
		return c.block(wait{keys: keys, kind: engine.TypeList, deadline: deadline})
	case nil:
		c.w.Bulks(key, elements[0])
	}
	return err
}

const errNumKeys failure = "ERR numkeys should be greater than 0"

// A multiPop is the arguments of LMPOP, ZMPOP or their blocking forms.
type multiPop struct {
	keys     []string
	second   bool // of the two keywords that name an end
	count    int
	deadline int64
}

// multiPop reads all of a command's arguments, given the keywords for the two ends.
func (c *call) multiPop(first, second string) (p multiPop) {
	timeout := "0"
	if c.cmd.is(blocking) {
		timeout = c.next()
	}
	p.keys, p.second, p.count = c.take(c.intFrom(1, errNumKeys), errSyntax), c.either(first, second), 1
	if c.accept("COUNT") {
		p.count = c.intFrom(1, failure("ERR count should be greater than 0"))
	}
	c.fail(c.done()) // Redis reads the timeout last
	p.deadline = c.parseSecondsTimeout(timeout)
	return p
}

// nothingToPop ends a command of the LMPOP kind that found no key of a type.
func (c *call) nothingToPop(p multiPop, kind engine.Type) error {
	if c.cmd.is(blocking) {
		return c.block(wait{keys: p.keys, kind: kind, deadline: p.deadline})
	}
	c.w.NullArray()
	return nil
}

func lmpop(c *call) error {
	p := c.multiPop("LEFT", "RIGHT")
	if err := c.done(); err != nil {
		return err
	}
	key, elements, err := c.db.LMPop(engine.Side(p.second), p.count, p.keys...)
	switch err {
	case engine.ErrNotFound:
		return c.nothingToPop(p, engine.TypeList)
	case nil:
		c.w.Array(2)
		c.w.Bulk(key)
	}
	return c.bulks(elements, err)
}

func lmove(c *call) error { return c.moveElement(c.next(), c.next(), c.side(), c.side()) }

func rpoplpush(c *call) error { return c.moveElement(c.next(), c.next(), engine.Right, engine.Left) }

// moveElement reads the timeout that follows, if the command is a blocking one.
func (c *call) moveElement(from, to string, popSide, pushSide engine.Side) error {
	var deadline int64
	if c.cmd.is(blocking) {
		deadline = c.secondsTimeout()
	}
	if err := c.done(); err != nil {
		return err
	}
	element, err := c.db.LMove(from, to, popSide, pushSide)
	// Where it may not block, Redis replies with a null string and not the null array of a timeout.
	if err == engine.ErrNotFound && c.cmd.is(blocking) && !c.indivisible {
		return c.block(wait{keys: []string{from}, kind: engine.TypeList, deadline: deadline})
	}
	return c.bulk(element, err)
}
