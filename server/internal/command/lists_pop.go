package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"lpop":       lpop,
		"rpop":       rpop,
		"lmpop":      lmpop,
		"lmove":      lmove,
		"rpoplpush":  rpoplpush,
		"blpop":      blpop,
		"brpop":      brpop,
		"blmpop":     lmpop,
		"blmove":     lmove,
		"brpoplpush": rpoplpush,
	})
}

func (c *Call) side() engine.Side { return engine.Side(c.Either("LEFT", "RIGHT")) }

func lpop(c *Call) error { return c.popList(engine.Left) }
func rpop(c *Call) error { return c.popList(engine.Right) }

func (c *Call) popList(side engine.Side) error {
	key, count, counted := c.Next(), 1, c.More()
	if c.Left() > 1 {
		return c.Cmd.ArityError()
	}
	if counted {
		count = c.IntOr(engine.ErrNegativeCount)
	}
	if err := c.Done(); err != nil {
		return err
	}
	_, elements, err := c.DB.LMPop(side, count, key)
	switch {
	case !counted:
		return c.firstBulk(elements, err)
	case err == engine.ErrNotFound:
		c.W.NullArray()
		return nil
	}
	return c.Bulks(elements, err)
}

func blpop(c *Call) error { return c.awaitElement(engine.Left) }
func brpop(c *Call) error { return c.awaitElement(engine.Right) }

func (c *Call) awaitElement(side engine.Side) error {
	keys, deadline := c.Take(c.Left()-1, nil), c.secondsTimeout()
	if err := c.Done(); err != nil {
		return err
	}
	key, elements, err := c.DB.LMPop(side, 1, keys...)
	switch err {
	case engine.ErrNotFound:
		return c.Block(Wait{Keys: keys, Type: engine.TypeList, Deadline: deadline})
	case nil:
		c.W.Bulks(key, elements[0])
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
func (c *Call) multiPop(first, second string) (p multiPop) {
	timeout := "0"
	if c.Cmd.Is(spec.Blocking) {
		timeout = c.Next()
	}
	p.keys, p.second, p.count = c.Take(c.IntFrom(1, errNumKeys), errSyntax), c.Either(first, second), 1
	if c.Accept("COUNT") {
		p.count = c.IntFrom(1, failure("ERR count should be greater than 0"))
	}
	c.Fail(c.Done()) // Redis reads the timeout last
	p.deadline = c.parseSecondsTimeout(timeout)
	return p
}

// nothingToPop ends a command of the LMPOP kind that found no key of a type.
func (c *Call) nothingToPop(p multiPop, kind engine.Type) error {
	if c.Cmd.Is(spec.Blocking) {
		return c.Block(Wait{Keys: p.keys, Type: kind, Deadline: p.deadline})
	}
	c.W.NullArray()
	return nil
}

func lmpop(c *Call) error {
	p := c.multiPop("LEFT", "RIGHT")
	if err := c.Done(); err != nil {
		return err
	}
	key, elements, err := c.DB.LMPop(engine.Side(p.second), p.count, p.keys...)
	switch err {
	case engine.ErrNotFound:
		return c.nothingToPop(p, engine.TypeList)
	case nil:
		c.W.Array(2)
		c.W.Bulk(key)
	}
	return c.Bulks(elements, err)
}

func lmove(c *Call) error { return c.moveElement(c.Next(), c.Next(), c.side(), c.side()) }

func rpoplpush(c *Call) error { return c.moveElement(c.Next(), c.Next(), engine.Right, engine.Left) }

// moveElement reads the timeout that follows, if the command is a blocking one.
func (c *Call) moveElement(from, to string, popSide, pushSide engine.Side) error {
	var deadline int64
	if c.Cmd.Is(spec.Blocking) {
		deadline = c.secondsTimeout()
	}
	if err := c.Done(); err != nil {
		return err
	}
	element, err := c.DB.LMove(from, to, popSide, pushSide)
	// Where it may not block, Redis replies with a null string and not the null array of a timeout.
	if err == engine.ErrNotFound && c.Cmd.Is(spec.Blocking) && !c.Indivisible {
		return c.Block(Wait{Keys: []string{from}, Type: engine.TypeList, Deadline: deadline})
	}
	return c.Bulk(element, err)
}
