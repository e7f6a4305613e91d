package lua51

import (
	"slices"
	"strconv"

	lua "github.com/yuin/gopher-lua"
	"github.com/yuin/gopher-lua/ast"
)

// A rewriter turns a syntax tree into one that gopher-lua compiles to what Lua means by it.
type rewriter struct {
	source               string
	globals              *Table                // or nil, if they may change
	operators, constants map[string]lua.LValue // the values of placeholders
	sites                sites
	locals               []string // in scope, innermost last
	depth                int
	scope
	functions, calls, argUses int // seen so far
}

// A scope is what is known of the function being rewritten.
type scope struct {
	ownLocals int // the index of its first local
	usesDots  bool
}

func at[T ast.PositionHolder](line int, node T) T {
	node.SetLine(line)
	node.SetLastLine(line)
	return node
}

// temporaries returns names that no source can have.
func temporaries(line int, prefix string, n int) (names []string, uses []ast.Expr) {
	for i := range n {
		names = append(names, "("+prefix+strconv.Itoa(i)+")")
		uses = append(uses, at(line, &ast.IdentExpr{Value: names[i]}))
	}
	return names, uses
}

func declare(line int, names []string, values ...ast.Expr) ast.Stmt {
	return at(line, &ast.LocalAssignStmt{Names: names, Exprs: values})
}

func do(line int, body ...ast.Stmt) ast.Stmt { return at(line, &ast.DoBlockStmt{Stmts: body}) }

func (r *rewriter) descend(node ast.PositionHolder) {
	if r.depth++; r.depth > maxDepth {
		panic(syntaxError{node.Line(), "chunk has too many syntax levels"})
	}
}

// block rewrites statements in a new scope, which starts with some locals.
func (r *rewriter) block(body []ast.Stmt, locals ...string) []ast.Stmt {
	outer := len(r.locals)
	r.locals = append(r.locals, locals...)
	r.statements(body)
	r.locals = r.locals[:outer]
	return body
}

func (r *rewriter) statements(body []ast.Stmt) {
	for i, s := range body {
		r.descend(s)
		body[i] = r.statement(s)
		r.depth--
	}
}

func (r *rewriter) statement(statement ast.Stmt) ast.Stmt {
	switch s := statement.(type) {
	case *ast.AssignStmt:
		return r.assignment(s)
	case *ast.LocalAssignStmt:
		r.declaration(s)
	case *ast.FuncCallStmt:
		s.Expr = r.expr(s.Expr)
	case *ast.DoBlockStmt:
		r.block(s.Stmts)
	case *ast.IfStmt:
		s.Condition, s.Then, s.Else = r.expr(s.Condition), r.block(s.Then), r.block(s.Else)
	case *ast.ReturnStmt:
		r.exprs(s.Exprs)
	case *ast.FuncDefStmt:
		target := s.Name.Func
		if target == nil {
			target = at(s.Line(), &ast.AttrGetExpr{Object: s.Name.Receiver, Key: text(s.Line(), s.Name.Method)})
			s.Func.ParList.Names = slices.Insert(s.Func.ParList.Names, 0, "self")
		}
		return r.assignment(at(s.Line(), &ast.AssignStmt{Lhs: []ast.Expr{target}, Rhs: []ast.Expr{s.Func}}))
	case *ast.WhileStmt, *ast.RepeatStmt, *ast.NumberForStmt, *ast.GenericForStmt:
		before := r.functions
		if statement = r.loop(s); r.functions > before {
			return closingUpvalues(statement)
		}
	case *ast.GotoStmt, *ast.LabelStmt:
		panic(syntaxError{s.Line(), "Lua 5.1 has no goto"})
	}
	return statement
}

// declaration tells `local function f`, which alone has a last line, from `local f = function`,
// whose body must not see f. The compiler takes both for the first, unless another value follows.
func (r *rewriter) declaration(s *ast.LocalAssignStmt) {
	if s.LastLine() != 0 {
		r.locals = append(r.locals, s.Names...)
		r.exprs(s.Exprs)
		return
	}
	if r.exprs(s.Exprs); len(s.Exprs) == 1 {
		if _, ok := s.Exprs[0].(*ast.FunctionExpr); ok {
			s.Exprs = append(s.Exprs, at(s.Line(), new(ast.NilExpr)))
		}
	}
	r.locals = append(r.locals, s.Names...)
}

// assignment goes through temporaries, as the compiler would overwrite a local that is still to be read.
func (r *rewriter) assignment(s *ast.AssignStmt) ast.Stmt {
	line, calls := s.Line(), r.calls
	targets := make([]target, len(s.Lhs))
	for i, e := range s.Lhs {
		targets[i] = r.target(e)
	}
	isSingle, direct := len(s.Lhs) == 1 && len(s.Rhs) == 1, targets[0].local == nil || isNative(s.Rhs[0])
	if isSingle {
		s.Rhs[0] = r.single(s.Rhs[0])
	} else {
		r.exprs(s.Rhs)
	}
	if isSingle && direct && (r.calls == calls || !slices.ContainsFunc(targets[0].place, r.isOwnLocal)) {
		return targets[0].store(s.Rhs[0])
	}
	var body []ast.Stmt
	for i, t := range targets {
		names, uses := temporaries(line, "place"+strconv.Itoa(i), len(t.place))
		for j, part := range t.place {
			isAssigned := func(later target) bool { return r.describe(later.local) == r.describe(part) }
			if !r.isOwnLocal(part) || slices.ContainsFunc(targets[i+1:], isAssigned) {
				body, t.place[j] = append(body, declare(line, names[j:j+1], part)), uses[j]
			}
		}
	}
	names, values := temporaries(line, "value", len(targets))
	body = append(body, declare(line, names, s.Rhs...))
	for i, t := range slices.Backward(targets) {
		body = append(body, t.store(values[i]))
	}
	return do(line, body...)
}

// A target is a local, a table and a key, or else a global.
type target struct {
	site  int
	local ast.Expr
	place []ast.Expr
}

func (r *rewriter) target(e ast.Expr) target {
	if field, ok := e.(*ast.AttrGetExpr); ok {
		return target{site: r.site(e, field.Object), place: []ast.Expr{r.single(field.Object), r.single(field.Key)}}
	}
	if r.describe(e).kind == "global" {
		return target{site: e.Line()}
	}
	return target{site: e.Line(), local: e}
}

func (t target) store(value ast.Expr) ast.Stmt {
	switch {
	case t.local != nil:
		return at(t.site, &ast.AssignStmt{Lhs: []ast.Expr{t.local}, Rhs: []ast.Expr{value}})
	case t.place != nil:
		return at(t.site, &ast.FuncCallStmt{Expr: apply(t.site, "set", t.place[0], t.place[1], value)})
	}
	return at(t.site, &ast.FuncCallStmt{Expr: apply(t.site, "setglobal", value)})
}

func (r *rewriter) loop(statement ast.Stmt) ast.Stmt {
	line := statement.Line()
	// A loop must not start with a jump: the compiler misroutes a jump back to one.
	padding := do(line, declare(line, []string{"(padding)"}))
	switch s := statement.(type) {
	case *ast.WhileStmt:
		test := at(line, &ast.IfStmt{Condition: r.expr(s.Condition), Else: []ast.Stmt{at(line, new(ast.BreakStmt))}})
		s.Condition, s.Stmts = at(line, new(ast.TrueExpr)), slices.Insert(r.block(s.Stmts), 0, padding, ast.Stmt(test))
	case *ast.RepeatStmt:
		outer := len(r.locals)
		r.statements(s.Stmts)
		s.Condition, s.Stmts = r.expr(s.Condition), slices.Insert(s.Stmts, 0, padding)
		r.locals = r.locals[:outer]
	case *ast.NumberForStmt:
		s.Init, s.Limit, s.Step = r.bound(s.Init, "initial value"), r.bound(s.Limit, "limit"), r.bound(s.Step, "step")
		r.block(s.Stmts, s.Name)
	case *ast.GenericForStmt: // the compiler would count its expressions by its variables
		names, uses := temporaries(line, "iterator", 3)
		start := declare(line, names, r.exprs(s.Exprs)...)
		s.Exprs, s.Stmts = uses, slices.Insert(r.block(s.Stmts, s.Names...), 0, padding)
		return do(line, start, s)
	}
	return statement
}

func (r *rewriter) bound(e ast.Expr, role string) ast.Expr {
	if e == nil {
		return nil
	}
	if e = r.single(e); isLiteral(e) {
		return e
	}
	return apply(e.Line(), "for", e, text(e.Line(), role))
}

// closingUpvalues puts a loop in a block that has a captured local. Leaving that
// closes the upvalues of the loop too, which break alone can fail to do.
func closingUpvalues(loop ast.Stmt) ast.Stmt {
	line := loop.Line()
	names, uses := temporaries(line, "captured", 1)
	capture := at(line, &ast.FunctionExpr{ParList: new(ast.ParList), Stmts: []ast.Stmt{at(line, &ast.ReturnStmt{Exprs: uses})}})
	return do(line, declare(line, names), declare(line, []string{"(closure)"}, capture), loop)
}
