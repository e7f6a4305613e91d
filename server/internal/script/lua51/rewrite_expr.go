package lua51

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

func text(line int, s string) ast.Expr { return at(line, &ast.StringExpr{Value: s}) }

func call(line int, f ast.Expr, args ...ast.Expr) ast.Expr {
	return at(line, &ast.FuncCallExpr{Func: f, Args: args, AdjustRet: true})
}

// placeholder stands for one of the values that a rewriter knows.
func placeholder(line int, name string) ast.Expr { return text(line, placeholderMark()+name) }

// apply calls one of the operators.
func apply(line int, operator string, args ...ast.Expr) ast.Expr {
	return call(line, placeholder(line, operator), args...)
}

// site returns the line to give to an operation on operands that are not yet rewritten.
func (r *rewriter) site(operation ast.Expr, operands ...ast.Expr) int {
	s := site{source: r.source, line: operation.Line()}
	for _, e := range operands {
		s.operands = append(s.operands, r.describe(e))
	}
	r.sites = append(r.sites, s)
	return -len(r.sites)
}

func (r *rewriter) describe(e ast.Expr) operand {
	switch e := e.(type) {
	case *ast.IdentExpr:
		if slices.Contains(r.locals[r.ownLocals:], e.Value) {
			return operand{"local", e.Value}
		} else if slices.Contains(r.locals, e.Value) {
			return operand{"upvalue", e.Value}
		}
		return operand{"global", e.Value}
	case *ast.AttrGetExpr:
		if key, ok := e.Key.(*ast.StringExpr); ok {
			return operand{"field", key.Value}
		}
		return operand{"field", "?"}
	}
	return operand{}
}

func (r *rewriter) exprs(list []ast.Expr) []ast.Expr {
	for i, e := range list {
		list[i] = r.expr(e)
	}
	return list
}

// single rewrites an expression and cuts it to one value.
func (r *rewriter) single(e ast.Expr) ast.Expr {
	switch e := e.(type) {
	case *ast.FuncCallExpr:
		e.AdjustRet = true
	case *ast.Comma3Expr:
		e.AdjustRet = true
	}
	return r.expr(e)
}

func isLiteral(e ast.Expr) bool {
	if negated, ok := e.(*ast.UnaryMinusOpExpr); ok {
		e = negated.Expr
	}
	_, ok := e.(*ast.NumberExpr)
	return ok
}

// isNative reports whether e is arithmetic that is left to the interpreter.
// That rounds % and ^ otherwise than Lua, and turns a result of -0 into 0.
func isNative(e ast.Expr) bool {
	a, ok := e.(*ast.ArithmeticOpExpr)
	return ok && (a.Operator == "+" && (neverMinusZero(a.Lhs) || neverMinusZero(a.Rhs)) ||
		a.Operator == "-" && (neverMinusZero(a.Lhs) || isPositive(a.Rhs)))
}

func neverMinusZero(e ast.Expr) bool {
	switch e := e.(type) {
	case *ast.NumberExpr, *ast.UnaryLenOpExpr:
		return true
	case *ast.ArithmeticOpExpr:
		return e.Operator == "%"
	}
	return false
}

func isPositive(e ast.Expr) bool {
	literal, ok := e.(*ast.NumberExpr)
	if !ok {
		return false
	}
	n, _ := ParseNumber(literal.Value)
	return n > 0
}

func (r *rewriter) expr(expression ast.Expr) ast.Expr {
	r.descend(expression)
	defer func() { r.depth-- }()
	if name, v := r.constant(expression); v != lua.LNil {
		r.constants[name] = v
		return placeholder(expression.Line(), name)
	}
	switch e := expression.(type) {
	case *ast.Comma3Expr:
		r.usesDots = true
	case *ast.IdentExpr:
		if e.Value == "arg" {
			r.argUses++
		}
	case *ast.NumberExpr:
		n, ok := ParseNumber(e.Value)
		if !ok {
			panic(syntaxError{e.Line(), "malformed number near '" + e.Value + "'"})
		}
		e.Value = strconv.FormatFloat(n, 'e', -1, 64)
	case *ast.AttrGetExpr:
		return r.binary(r.site(e, e.Object), "get", e.Object, e.Key)
	case *ast.FuncCallExpr:
		r.functionCall(e)
	case *ast.TableExpr:
		return r.constructor(e)
	case *ast.FunctionExpr:
		r.function(e)
	case *ast.LogicalOpExpr:
		e.Lhs, e.Rhs = r.single(e.Lhs), r.single(e.Rhs)
	case *ast.RelationalOpExpr:
		e.Lhs, e.Rhs = r.single(e.Lhs), r.single(e.Rhs)
	case *ast.ArithmeticOpExpr:
		if !isNative(e) {
			return r.binary(r.site(e, e.Lhs, e.Rhs), e.Operator, e.Lhs, e.Rhs)
		}
		e.SetLine(r.site(e, e.Lhs, e.Rhs))
		e.Lhs, e.Rhs = r.single(e.Lhs), r.single(e.Rhs)
	case *ast.StringConcatOpExpr:
		return r.operation(e, "..", concatenated(e)...)
	case *ast.UnaryMinusOpExpr:
		if _, ok := e.Expr.(*ast.NumberExpr); !ok {
			return r.operation(e, "negate", e.Expr)
		}
		e.Expr = r.expr(e.Expr)
	case *ast.UnaryLenOpExpr:
		return r.operation(e, "#", e.Expr)
	case *ast.UnaryNotOpExpr:
		e.Expr = r.single(e.Expr)
	}
	return expression
}

// constant returns the value of a global, or of a field of a library, if that can never change.
func (r *rewriter) constant(e ast.Expr) (name string, v lua.LValue) {
	field, isField := e.(*ast.AttrGetExpr)
	if isField {
		e = field.Object
	}
	global := r.describe(e)
	if global.kind != "global" {
		return "", lua.LNil
	}
	if name, v = "_G."+global.name, r.globals.Field(global.name); !isField {
		return name, v
	}
	library, isTable := v.(*Table)
	if key, ok := field.Key.(*ast.StringExpr); ok && isTable && library.ReadOnly {
		return name + "." + key.Value, library.Field(key.Value)
	}
	return "", lua.LNil
}

// isOwnLocal reports whether Lua reads e only when it operates on it, after any calls in the other operands.
func (r *rewriter) isOwnLocal(e ast.Expr) bool { return r.describe(e).kind == "local" }

func (r *rewriter) binary(line int, operator string, left, right ast.Expr) ast.Expr {
	left = r.single(left)
	before := r.calls
	if right = r.single(right); r.calls > before && r.isOwnLocal(left) {
		return apply(line, "swapped", right, left, placeholder(line, operator))
	}
	return apply(line, operator, left, right)
}

func concatenated(e ast.Expr) (operands []ast.Expr) {
	for {
		pair, ok := e.(*ast.StringConcatOpExpr)
		if !ok {
			return append(operands, e)
		}
		operands, e = append(operands, pair.Lhs), pair.Rhs
	}
}

func (r *rewriter) operation(e ast.Expr, operator string, operands ...ast.Expr) ast.Expr {
	line := r.site(e, operands...)
	for i, operand := range operands {
		operands[i] = r.single(operand)
	}
	return apply(line, operator, operands...)
}

func (r *rewriter) functionCall(e *ast.FuncCallExpr) {
	r.calls++
	if e.Func != nil {
		e.SetLine(r.site(e, e.Func))
		e.Func = r.single(e.Func)
	} else {
		e.SetLine(r.site(e, e.Receiver))
		r.sites[len(r.sites)-1].method = e.Method
		e.Receiver = r.single(e.Receiver)
	}
	r.exprs(e.Args)
}

func (r *rewriter) function(e *ast.FunctionExpr) {
	outer, argUses, names := r.scope, r.argUses, e.ParList.Names
	if e.ParList.HasVargs {
		names = append(slices.Clip(names), "arg")
	}
	r.scope = scope{ownLocals: len(r.locals)}
	r.block(e.Stmts, names...)
	if line := e.Line(); e.ParList.HasVargs && !r.usesDots && r.argUses > argUses {
		e.Stmts = slices.Insert(e.Stmts, 0, declare(line, []string{"arg"}, apply(line, "arg", at(line, new(ast.Comma3Expr)))))
	}
	r.scope = outer
	r.functions++
}
