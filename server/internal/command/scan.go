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
func (c *Call) scanArgs(key string, of engine.Type) (a scanArgs) {
	var err error
	if a.cursor, err = strconv.ParseUint(strings.TrimPrefix(c.Next(), "+"), 10, 64); err != nil {
		c.Fail(failure("ERR invalid cursor"))
	}
	inKey := c.err == nil && of != engine.TypeNone
	if inKey && c.DB.Quiet().Type(key) != of {
		c.Rest() // Redis answers for a missing or wrong key without reading the options
	}
	for c.More() {
		switch option := c.Option(); {
		case option == "MATCH":
			a.Match, a.MatchEmpty = c.Next(), true
		case option == "COUNT":
			a.Count = c.Int()
			if a.Count < 1 {
				c.Fail(errSyntax)
			}
		case option == "TYPE" && of == engine.TypeNone:
			a.Type, _ = engine.ParseType(c.Next())
			a.noType = a.Type == engine.TypeNone
		case option == "NOVALUES" && of == engine.TypeHash:
			a.noValues = true
		case option == "NOVALUES":
			c.Fail(failure("ERR NOVALUES option can only be used in HSCAN"))
		default:
			c.Fail(errSyntax)
		}
	}
	if inKey && c.err != nil {
		c.DB.Type(key) // Redis has counted the hit by now
	}
	return a
}

// cursor starts the reply of a scan, which one array must follow.
func (c *Call) cursor(next uint64, err error) error {
	if err == nil {
		c.W.Array(2)
		c.W.Bulk(strconv.FormatUint(next, 10))
	}
	return err
}

func scan(c *Call) error {
	a := c.scanArgs("", engine.TypeNone)
	if err := c.Done(); err != nil {
		return err
	}
	keys, next := c.DB.Scan(a.cursor, a.ScanOptions)
	if a.noType {
		keys = nil
	}
	return c.Bulks(keys, c.cursor(next, nil))
}
