package lua51

import (
	"math/bits"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// argumentsPerCall keeps a table constructor within the registers of a function.
const argumentsPerCall = 20

// constructor turns {...} into a chain of calls, each with two flags and then
// some fields: whether another call follows, and whether these fields have keys.
// Before those, the first call has the numbers of elements and of other entries.
func (r *rewriter) constructor(e *ast.TableExpr) ast.Expr {
	elements, entries := 0, 0
	for i, field := range e.Fields {
		switch {
		case field.Key != nil:
			field.Key, field.Value = r.single(field.Key), r.single(field.Value)
			entries++
		case i == len(e.Fields)-1 && isMultiple(field.Value):
			field.Value = r.expr(field.Value)
		default:
			field.Value = r.single(field.Value)
			elements++
		}
	}
	line, fields := e.Line(), e.Fields
	chain, args := placeholder(line, "{"), []ast.Expr{roomFor(line, elements), roomFor(line, entries)}
	for more := true; more; args = nil {
		keyed := len(fields) > 0 && fields[0].Key != nil
		var values []ast.Expr
		for ; len(fields) > 0 && len(values) < argumentsPerCall && keyed == (fields[0].Key != nil); fields = fields[1:] {
			if keyed {
				values = append(values, fields[0].Key)
			}
			values = append(values, fields[0].Value)
		}
		more = len(fields) > 0
		chain = call(line, chain, append(append(args, boolean(line, more), boolean(line, keyed)), values...)...)
	}
	return chain
}

func isMultiple(e ast.Expr) bool {
	f, isCall := e.(*ast.FuncCallExpr)
	dots, isDots := e.(*ast.Comma3Expr)
	return isCall && !f.AdjustRet || isDots && !dots.AdjustRet
}

// roomFor rounds a size up to four significant bits, which is all that Lua's instruction has for it.
func roomFor(line, n int) ast.Expr {
	unit := 1 << max(0, bits.Len(uint(n))-4)
	return at(line, &ast.NumberExpr{Value: strconv.Itoa((n + unit - 1) / unit * unit)})
}

func boolean(line int, b bool) ast.Expr {
	if b {
		return at(line, new(ast.TrueExpr))
	}
	return at(line, new(ast.FalseExpr))
}

func construct(c Call) int {
	return fill(c, NewTable(int(c.Arg(1).(lua.LNumber)), int(c.Arg(2).(lua.LNumber))), 0, 3)
}

// fill adds the fields of one call of a constructor, whose flags start at an argument.
func fill(c Call, t *Table, elements, flags int) int {
	first, last := flags+2, c.Top()
	if c.Arg(flags+1) == lua.LTrue {
		for i := first; i < last; i += 2 {
			if at := position(c.Arg(i)); at == 0 || at > elements {
				c.Set(t, c.Arg(i), c.Arg(i+1))
			}
		}
	} else {
		if size := elements + last - first + 1; size > len(t.array) {
			t.resize(size, len(t.slots))
		}
		for i := first; i <= last; i++ {
			t.array[elements] = c.Arg(i)
			elements++
		}
	}
	if c.Arg(flags) == lua.LFalse {
		return c.Return(t)
	}
	filled := elements
	return c.Return(c.operator(func(c Call) int { return fill(c, t, filled, 1) }))
}
