package command

import (
	"strings"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"getbit":      getbit,
		"setbit":      setbit,
		"bitcount":    bitcount,
		"bitpos":      bitpos,
		"bitop":       bitop,
		"bitfield":    bitfield,
		"bitfield_ro": bitfield,
	})
}

// bitOffset parses an offset that counts units of a number of bits.
func (c *Call) bitOffset(word string, unit int) int64 {
	n := c.ParseInt(word, engine.ErrBitOffset)
	if n < 0 || n > engine.MaxBitOffset/int64(unit) {
		c.Fail(engine.ErrBitOffset)
	}
	return n * int64(unit)
}

// bit reads 0 or 1.
func (c *Call) bit(notInteger, notBit error) bool {
	n := c.IntOr(notInteger)
	if n != 0 && n != 1 {
		c.Fail(notBit)
	}
	return n == 1
}

func getbit(c *Call) error {
	key, offset := c.Next(), c.bitOffset(c.Next(), 1)
	if err := c.Done(); err != nil {
		return err
	}
	return c.Flag(c.DB.GetBit(key, offset))
}

func setbit(c *Call) error {
	const errBit failure = "ERR bit is not an integer or out of range"
	key, offset, on := c.Next(), c.bitOffset(c.Next(), 1), c.bit(errBit, errBit)
	if err := c.Done(); err != nil {
		return err
	}
	return c.Flag(c.DB.SetBit(key, offset, on))
}

func bitcount(c *Call) error {
	key, part := c.Next(), engine.BitRange{}
	if c.Left() == 2 || c.Left() == 3 {
		part = engine.BitRange{Start: c.Int64(), End: c.Int64(), HasEnd: true, InBits: c.More() && c.Either("BYTE", "BIT")}
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.Integer(c.DB.BitCount(key, part))
}

func bitpos(c *Call) error {
	key, on, part := c.Next(), c.bit(errNotInteger, failure("ERR The bit argument must be 1 or 0.")), engine.BitRange{}
	if c.More() && c.Left() <= 3 {
		part.Start = c.Int64()
		part.HasEnd = c.More()
		if part.HasEnd {
			end := c.Next() // Redis reads the unit first
			part.InBits = c.More() && c.Either("BYTE", "BIT")
			part.End = c.ParseInt(end, errNotInteger)
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.Integer(c.DB.BitPos(key, on, part))
}

func bitop(c *Call) error {
	op, err := engine.ParseBitOperator(c.Option())
	if err != nil {
		return errSyntax
	}
	return c.Count(c.DB.BitOp(op, c.Next(), c.Rest()...))
}

func bitfield(c *Call) error {
	var (
		key      = c.Next()
		ops      = make([]engine.BitFieldOp, 0, 4)
		overflow engine.Overflow
		writes   bool
	)
	for c.More() {
		switch option := c.Option(); {
		case option == "GET" && c.Left() >= 2:
			ops = append(ops, c.bitFieldOp(engine.BitGet, overflow))
		case option == "SET" && c.Left() >= 3:
			ops, writes = append(ops, c.bitFieldOp(engine.BitSet, overflow)), true
		case option == "INCRBY" && c.Left() >= 3:
			ops, writes = append(ops, c.bitFieldOp(engine.BitIncrBy, overflow)), true
		case option == "OVERFLOW":
			overflow = c.overflow()
		default:
			c.Fail(errSyntax)
		}
	}
	if writes && c.Cmd.Is(spec.ReadOnly) {
		c.Fail(failure("ERR BITFIELD_RO only supports the GET subcommand"))
	}
	if err := c.Done(); err != nil {
		return err
	}
	results, err := c.DB.BitField(key, ops...)
	return Array(c, results, err, func(r engine.BitFieldResult) {
		if r.Failed {
			c.W.Null()
		} else {
			c.W.Int64(r.Value)
		}
	})
}

func (c *Call) overflow() engine.Overflow {
	switch c.Option() {
	case "SAT":
		return engine.OverflowSaturate
	case "FAIL":
		return engine.OverflowFail
	case "WRAP":
	default:
		c.Fail(failure("ERR Invalid OVERFLOW type specified"))
	}
	return engine.OverflowWrap
}

// bitFieldOp reads the type, the offset and any value that follow an action's keyword.
func (c *Call) bitFieldOp(action engine.BitAction, overflow engine.Overflow) engine.BitFieldOp {
	op := engine.BitFieldOp{Action: action, Overflow: overflow, Type: parseIntType(c.Next())}
	if !op.Type.Valid() {
		c.Fail(engine.ErrBitFieldType)
		return op
	}
	if index, ok := strings.CutPrefix(c.Next(), "#"); ok {
		op.Offset = c.bitOffset(index, op.Type.Bits)
	} else {
		op.Offset = c.bitOffset(index, 1)
	}
	if action != engine.BitGet {
		op.Value = c.Int64()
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
