package command

import (
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

// A scanArgs is the arguments of a command of the SCAN family.
type scanArgs struct {
	engine.ScanOptions
	cursor   uint64
	noValues bool
	noType   bool // TYPE named one that no key can have
}

// scanArgs reads a cursor and its options, for a key of a type, or for TypeNone the keyspace.
func (c *call) scanArgs(key string, of engine.Type) (a scanArgs) {
	var err error
	if a.cursor, err = strconv.ParseUint(strings.TrimPrefix(c.next(), "+"), 10, 64); err != nil {
		c.fail(failure("ERR invalid cursor"))
	}
	inKey := c.err == nil && of != engine.TypeNone
	if inKey && c.db.Quiet().Type(key) != of {
		c.rest() // Redis answers for a missing or wrong key without reading the options
	}
	for c.more() {
		switch option := c.option(); {
		case option == "MATCH":
			a.Match, a.MatchEmpty = c.next(), true
		case option == "COUNT":
			if a.Count = c.int(); a.Count < 1 {
				c.fail(errSyntax)
			}
		case option == "TYPE" && of == engine.TypeNone:
			a.Type, _ = engine.ParseType(c.next())
			a.noType = a.Type == engine.TypeNone
		case option == "NOVALUES" && of == engine.TypeHash:
			a.noValues = true
		case option == "NOVALUES":
			c.fail(failure("ERR NOVALUES option can only be used in HSCAN"))
		default:
			c.fail(errSyntax)
		}
	}
	if inKey && c.err != nil {
		c.db.Type(key) // Redis has counted the hit by now
	}
	return a
}

// cursor starts the reply of a scan, which one array must follow.
func (c *call) cursor(next uint64, err error) error {
	if err == nil {
		c.w.Array(2)
		c.w.Bulk(strconv.FormatUint(next, 10))
	}
	return err
}

func scan(c *call) error {
	a := c.scanArgs("", engine.TypeNone)
	if err := c.done(); err != nil {
		return err
	}
	keys, next := c.db.Scan(a.cursor, a.ScanOptions)
	if a.noType {
		keys = nil
	}
	return c.bulks(keys, c.cursor(next, nil))
}
