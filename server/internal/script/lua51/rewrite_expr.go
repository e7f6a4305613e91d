package lua51

import (
	"slices"
	"strconv"

	"github.com/yuin/gopher-lua/ast"
)

func text(line int, s string) ast.Expr { return at(line, &ast.StringExpr{Value: s}) }

func call(line int, f ast.Expr, args ...ast.Expr) ast.Expr {
	return at(line, &ast.FuncCallExpr{Func: f, Args: args, AdjustRet: true})
}

func operatorNamed(line int, name string) ast.Expr { return text(line, operatorMark()+name) }

// apply calls one of the operators.
func apply(line int, operator string, args ...ast.Expr) ast.Expr {
	return call(line, operatorNamed(line, operator), args...)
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
// That rounds % and ^ otherwise than Lua, and loses the sign of a zero from * and /.
func isNative(e ast.Expr) bool {
	a, ok := e.(*ast.ArithmeticOpExpr)
	return ok && (a.Operator == "+" || a.Operator == "-")
}

func (r *rewriter) expr(expression ast.Expr) ast.Expr {
	r.descend(expression)
	defer func() { r.depth-- }()
	switch e := expression.(type) {
	case *ast.NumberExpr:
		n, ok := ParseNumber(e.Value)
		if !ok {
			panic(syntaxError{e.Line(), "malformed number near '" + e.Value + "'"})
		}
		e.Value = strconv.FormatFloat(n, 'e', -1, 64)
	case *ast.AttrGetExpr:
		return apply(r.site(e, e.Object), "get", r.single(e.Object), r.single(e.Key))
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
			return r.operation(e, e.Operator, e.Lhs, e.Rhs)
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
	outer, names := r.ownLocals, e.ParList.Names
	if e.ParList.HasVargs {
		names = append(slices.Clip(names), "arg")
	}
	r.ownLocals = len(r.locals)
	r.block(e.Stmts, names...)
	r.ownLocals = outer
	r.functions++
}
