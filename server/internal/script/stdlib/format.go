package stdlib

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

// A directive is what stands between a percent sign and its verb.
type directive struct {
	flags            string
	width, precision int // the precision is -1 if there is none
}

func format(c call) int {
	out, template := c.NewBuffer(), c.Text(1)
	for arg := 2; ; {
		literal, rest, found := strings.Cut(template, "%")
		out.Add(literal)
		if !found {
			return c.Return(out.Finish())
		}
		if strings.HasPrefix(rest, "%") {
			out.Add("%")
		} else {
			c.Require(arg <= c.Top(), arg, "no value")
			var d directive
			rest = d.read(c, rest)
			out.Add(d.apply(c, rest[:min(1, len(rest))], arg))
			arg++
		}
		template = rest[1:]
	}
}

func (d *directive) read(c call, s string) (rest string) {
	if s != "" && isLetter(s[0]) {
		d.precision = -1
		return s
	}
	rest = strings.TrimLeft(s, "-+ #0")
	if d.flags = s[:len(s)-len(rest)]; len(d.flags) > 5 {
		c.Fail("invalid format (repeated flags)")
	}
	readNumber := func() (n int) {
		for digits := 1; rest != "" && isDigit(rest[0]); digits, rest = digits+1, rest[1:] {
			if n = n*10 + int(rest[0]-'0'); digits > 2 {
				c.Fail("invalid format (width or precision too long)")
			}
		}
		return n
	}
	if d.width, d.precision = readNumber(), -1; strings.HasPrefix(rest, ".") {
		rest = rest[1:]
		d.precision = readNumber()
	}
	return rest
}

var quoter = strings.NewReplacer(`"`, `\"`, `\`, `\\`, "\n", "\\\n", "\r", `\r`, "\x00", `\000`)

func (d directive) apply(c call, verb string, arg int) string {
	switch verb {
	case "c":
		return d.pad(strings.ReplaceAll(string([]byte{byte(c.Int(arg))}), "\x00", ""))
	case "d", "i":
		return d.signed(lua.Truncate(c.Number(arg)))
	case "o", "u", "x", "X":
		return d.unsigned(verb, c.Number(arg))
	case "e", "E", "f", "g", "G":
		return d.float(verb, c.Number(arg))
	case "q":
		return `"` + quoter.Replace(c.Text(arg)) + `"`
	case "s":
		s := c.Text(arg)
		c.SpendBytes(len(s))
		if d.precision >= 0 || len(s) < 100 { // Lua passes these through C, where a zero ends them
			s, _, _ = strings.Cut(s, "\x00")
		}
		if d.precision >= 0 {
			s = s[:min(len(s), d.precision)]
		}
		return d.pad(s)
	}
	c.Fail("invalid option '%%%s' to 'format'", verb)
	return ""
}

// layout returns the directive in the form of package fmt.
func (d directive) layout(verb string) string {
	layout := "%" + d.flags
	if d.width > 0 {
		layout += fmt.Sprint(d.width)
	}
	if d.precision >= 0 {
		layout += fmt.Sprint(".", d.precision)
	}
	return layout + verb
}

// pad counts bytes, where package fmt would count runes.
func (d directive) pad(s string) string {
	if d.width <= len(s) {
		return s
	}
	spaces := strings.Repeat(" ", d.width-len(s))
	if strings.Contains(d.flags, "-") {
		return s + spaces
	}
	return spaces + s
}

// sign returns what goes before a number that is not negative.
func (d directive) sign() string {
	if strings.Contains(d.flags, "+") {
		return "+"
	} else if strings.Contains(d.flags, " ") {
		return " "
	}
	return ""
}

func (d directive) signed(n int64) string {
	switch {
	case d == directive{precision: -1}:
		return strconv.FormatInt(n, 10)
	case n == 0 && d.precision == 0: // package fmt would leave out the sign with the digit
		return d.pad(d.sign())
	}
	return fmt.Sprintf(d.layout("d"), n)
}

func (d directive) unsigned(verb string, f float64) string {
	n := lua.TruncateUnsigned(f)
	d.flags = strings.NewReplacer("+", "", " ", "").Replace(d.flags)
	if n == 0 && d.precision == 0 && verb == "o" && strings.Contains(d.flags, "#") {
		return d.pad("0")
	} else if n == 0 && verb != "o" {
		d.flags = strings.ReplaceAll(d.flags, "#", "")
	}
	if strings.EqualFold(verb, "x") && strings.Contains(d.flags, "#") && strings.Contains(d.flags, "0") && !strings.Contains(d.flags, "-") && d.precision < 0 {
		d.width -= len("0x") // which package fmt adds on top of the zeros
	}
	return fmt.Sprintf(d.layout(strings.Replace(verb, "u", "d", 1)), n)
}

func (d directive) float(verb string, f float64) string {
	if !math.IsInf(f, 0) && !math.IsNaN(f) {
		if d.precision < 0 {
			d.precision = 6
		}
		return fmt.Sprintf(d.layout(verb), f)
	}
	s := lua.FormatNumber(f, 1)
	if s[0] != '-' {
		s = d.sign() + s
	}
	if verb == "E" || verb == "G" {
		s = strings.ToUpper(s)
	}
	return d.pad(s)
}
