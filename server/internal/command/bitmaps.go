package command

import (
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
)

func init() {
	register("bitmap", []row{
		{"getbit", 3, readonly | fast, oneKey, base, getbit},
		{"setbit", 4, write | denyOOM | brief, oneKey, base, setbit},
		{"bitcount", -2, readonly, oneKey, base, bitcount},
		{"bitpos", -3, readonly, oneKey, base, bitpos},
		{"bitop", -4, write | denyOOM, keyRange(2, -1), base, bitop},
		{"bitfield", -2, write | denyOOM | brief, oneKey, base, bitfield},
		{"bitfield_ro", -2, readonly | fast, oneKey, base, bitfield},
	})
}

// bitOffset parses an offset that counts units of a number of bits.
func (c *call) bitOffset(word string, unit int) int64 {
	n := c.parseInt(word, engine.ErrBitOffset)
	if n < 0 || n > engine.MaxBitOffset/int64(unit) {
		c.fail(engine.ErrBitOffset)
	}
	return n * int64(unit)
}

// bit reads 0 or 1.
func (c *call) bit(notInteger, notBit error) bool {
	n := c.intOr(notInteger)
	if n != 0 && n != 1 {
		c.fail(notBit)
	}
	return n == 1
}

func getbit(c *call) error {
	key, offset := c.next(), c.bitOffset(c.next(), 1)
	if err := c.done(); err != nil {
		return err
	}
	return c.flag(c.db.GetBit(key, offset))
}

func setbit(c *call) error {
	const errBit failure = "ERR bit is not an integer or out of range"
	key, offset, on := c.next(), c.bitOffset(c.next(), 1), c.bit(errBit, errBit)
	if err := c.done(); err != nil {
		return err
	}
	return c.flag(c.db.SetBit(key, offset, on))
}

func bitcount(c *call) error {
	key, part := c.next(), engine.BitRange{}
	if c.left() == 2 || c.left() == 3 {
		part = engine.BitRange{Start: c.int64(), End: c.int64(), HasEnd: true, InBits: c.more() && c.either("BYTE", "BIT")}
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.integer(c.db.BitCount(key, part))
}

func bitpos(c *call) error {
	key, on, part := c.next(), c.bit(errNotInteger, failure("ERR The bit argument must be 1 or 0.")), engine.BitRange{}
	if c.more() && c.left() <= 3 {
		part.Start = c.int64()
		if part.HasEnd = c.more(); part.HasEnd {
			end := c.next() // Redis reads the unit first
			part.InBits = c.more() && c.either("BYTE", "BIT")
			part.End = c.parseInt(end, errNotInteger)
		}
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.integer(c.db.BitPos(key, on, part))
}

func bitop(c *call) error {
	op, err := engine.ParseBitOperator(c.option())
	if err != nil {
		return errSyntax
	}
	return c.count(c.db.BitOp(op, c.next(), c.rest()...))
}

func bitfield(c *call) error {
	var (
		key      = c.next()
		ops      = make([]engine.BitFieldOp, 0, 4)
		overflow engine.Overflow
		writes   bool
	)
	for c.more() {
		switch option := c.option(); {
		case option == "GET" && c.left() >= 2:
			ops = append(ops, c.bitFieldOp(engine.BitGet, overflow))
		case option == "SET" && c.left() >= 3:
			ops, writes = append(ops, c.bitFieldOp(engine.BitSet, overflow)), true
		case option == "INCRBY" && c.left() >= 3:
			ops, writes = append(ops, c.bitFieldOp(engine.BitIncrBy, overflow)), true
		case option == "OVERFLOW":
			overflow = c.overflow()
		default:
			c.fail(errSyntax)
		}
	}
	if writes && c.cmd.is(readonly) {
		c.fail(failure("ERR BITFIELD_RO only supports the GET subcommand"))
	}
	if err := c.done(); err != nil {
		return err
	}
	results, err := c.db.BitField(key, ops...)
	return array(c, results, err, func(r engine.BitFieldResult) {
		if r.Failed {
			c.w.Null()
		} else {
			c.w.Int64(r.Value)
		}
	})
}

func (c *call) overflow() engine.Overflow {
	switch c.option() {
	case "SAT":
		return engine.OverflowSaturate
	case "FAIL":
		return engine.OverflowFail
	case "WRAP":
	default:
		c.fail(failure("ERR Invalid OVERFLOW type specified"))
	}
	return engine.OverflowWrap
}

// bitFieldOp reads the type, the offset and any value that follow an action's keyword.
func (c *call) bitFieldOp(action engine.BitAction, overflow engine.Overflow) engine.BitFieldOp {
	op := engine.BitFieldOp{Action: action, Overflow: overflow, Type: parseIntType(c.next())}
	if !op.Type.Valid() {
		c.fail(engine.ErrBitFieldType)
		return op
	}
	if index, ok := strings.CutPrefix(c.next(), "#"); ok {
		op.Offset = c.bitOffset(index, op.Type.Bits)
	} else {
		op.Offset = c.bitOffset(index, 1)
	}
	if action != engine.BitGet {
		op.Value = c.int64()
	}
	return op
}

// parseIntType reads a type such as i16 or u8. Any other word gives one that is not valid.
func parseIntType(word string) engine.IntType {
	if len(word) < 2 || len(word) > 3 || word[0] != 'i' && word[0] != 'u' {
		return engine.IntType{}
	}
	bits, _ := number.ParseInt(word[1:])
	return engine.IntType{Signed: word[0] == 'i', Bits: int(bits)}
}
