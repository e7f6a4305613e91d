package stdlib

import (
	"bytes"
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
)

// A directive is what stands between a percent sign and its verb.
type directive struct {
	flags            string
	width, precision int // the precision is -1 if there is none
}

func format(c call) int {
	out, template := c.NewBuffer(), c.Text(1)
	for arg := 2; ; {
		plain, rest, found := strings.Cut(template, "%")
		out.Add(plain)
		if !found {
			return c.Return(out.Finish())
		}
		if strings.HasPrefix(rest, "%") {
			out.Add("%")
		} else {
			c.Require(arg <= c.Top(), arg, "no value")
			var d directive
			rest = d.read(c, rest)
			d.apply(c, out, rest[:min(1, len(rest))], arg)
			arg++
		}
		template = rest[1:]
	}
}

func (d *directive) read(c call, s string) (rest string) {
	if s != "" && libc.IsLetter(s[0]) {
		d.precision = -1
		return s
	}
	rest = strings.TrimLeft(s, "-+ #0")
	d.flags = s[:len(s)-len(rest)]
	if len(d.flags) > 5 {
		c.Fail("invalid format (repeated flags)")
	}
	readNumber := func() (n int) {
		for digits := 1; rest != "" && libc.IsDigit(rest[0]); digits, rest = digits+1, rest[1:] {
			n = n*10 + int(rest[0]-'0')
			if digits > 2 {
				c.Fail("invalid format (width or precision too long)")
			}
		}
		return n
	}
	d.width, d.precision = readNumber(), -1
	if strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = readNumber()
	}
	return rest
}

var escapes = [256]string{'"': `\"`, '\\': `\\`, '\n': "\\\n", '\r': `\r`, 0: `\000`}

func quote(out lua.Buffer, s string) {
	out.Add(`"`)
	for i := range len(s) {
		out.Add(cmp.Or(escapes[s[i]], s[i:i+1]))
	}
	out.Add(`"`)
}

func (d directive) apply(c call, out lua.Buffer, verb string, arg int) {
	switch verb {
	case "c":
		d.character(out, byte(c.Int(arg)))
	case "d", "i":
		n := libc.Truncate(c.Number(arg))
		d.integer(out, d.sign(n < 0), uint64(max(n, -n)), verb)
	case "o", "u", "x", "X":
		d.integer(out, "", libc.TruncateUnsigned(c.Number(arg)), verb)
	case "e", "E", "f", "g", "G":
		d.float(out, c.Number(arg), verb)
	case "q":
		quote(out, c.Text(arg))
	case "s":
		s := c.Text(arg)
		if d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		}
		if len(s) < 100 { // Lua passes these through C, where a zero ends them
			s = libc.String(s)
		}
		d.pad(out, "", 0, s)
	default:
		c.Fail("invalid option '%%%s' to 'format'", verb)
	}
}

func (d directive) has(flag byte) bool { return d.flags != "" && strings.IndexByte(d.flags, flag) >= 0 }

// pad writes a prefix, some zeros and a text, with the spaces that the width asks for.
func (d directive) pad(out lua.Buffer, prefix string, zeros int, text string) {
	repeat := func(b byte, count int) {
		for range count {
			out.AddBytes(b)
		}
	}
	spaces := d.width - len(prefix) - max(0, zeros) - len(text)
	if !d.has('-') {
		repeat(' ', spaces)
		spaces = 0
	}
	out.Add(prefix)
	repeat('0', zeros)
	out.Add(text)
	repeat(' ', spaces)
}

// zerosFor returns how many zeros the flags put before a number of some length.
func (d directive) zerosFor(length int) int {
	if d.has('0') && !d.has('-') {
		return d.width - length
	}
	return 0
}

func (d directive) sign(isNegative bool) string {
	switch {
	case isNegative:
		return "-"
	case d.has('+'):
		return "+"
	case d.has(' '):
		return " "
	}
	return ""
}

func (d directive) character(out lua.Buffer, b byte) {
	if b != 0 {
		d.pad(out, "", 0, string([]byte{b}))
	} else if !d.has('-') { // a zero ends the text that Lua gets from C
		out.Add(strings.Repeat(" ", max(0, d.width-1)))
	}
}

func (d directive) integer(out lua.Buffer, prefix string, n uint64, verb string) {
	base := 10
	switch verb {
	case "o":
		base = 8
	case "x", "X":
		base = 16
	}
	digits := make([]byte, 0, 24)
	if n != 0 || d.precision != 0 {
		digits = strconv.AppendUint(digits, n, base)
	}
	if verb == "X" {
		digits = bytes.ToUpper(digits)
	}
	if d.has('#') && base == 16 && n != 0 {
		prefix = "0" + verb
	}
	zeros := d.precision - len(digits)
	if d.precision < 0 {
		zeros = d.zerosFor(len(prefix) + len(digits))
	}
	if d.has('#') && base == 8 && string(digits) != "0" {
		zeros = max(1, zeros)
	}
	d.pad(out, prefix, zeros, string(digits))
}

func (d directive) float(out lua.Buffer, f float64, verb string) {
	sign, size := d.sign(math.Signbit(f)), math.Abs(f)
	if math.IsInf(f, 0) || math.IsNaN(f) {
		word := libc.FormatNumber(size, 1)
		if verb == "E" || verb == "G" {
			word = strings.ToUpper(word)
		}
		d.pad(out, sign, 0, word)
		return
	}
	if d.precision < 0 {
		d.precision = 6
	}
	digits := make([]byte, 0, 32)
	if d.has('#') {
		digits = fmt.Appendf(nil, "%#.*"+verb, d.precision, size)
	} else {
		digits = strconv.AppendFloat(digits, size, verb[0], d.precision, 64)
	}
	d.pad(out, sign, d.zerosFor(len(sign)+len(digits)), string(digits))
}
