package script

import (
	"strings"

	lua "github.com/yuin/gopher-lua"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/script/lua51"
	"github.com/sellby-dev/sellby/server/resp"
)

const maxReplyDepth = 1000

// read converts the reply at the start of b, and returns what follows it.
func read(c call, b []byte) (v lua.LValue, rest []byte) {
	token, size, _ := resp.NextToken(b)
	c.SpendBytes(size + 64)
	switch b = b[size:]; {
	case token.Len < 0:
		return lua.LFalse, b
	case token.Kind == resp.Array:
		t := lua51.NewTable(token.Len, 0)
		for i := range token.Len {
			v, b = read(c, b)
			t.SetAt(i+1, v)
		}
		return t, b
	case token.Kind == resp.Map:
		t := new(lua51.Table)
		for range token.Len / 2 {
			var key lua.LValue
			key, b = read(c, b)
			v, b = read(c, b)
			c.Set(t, key, v)
		}
		return record("map", t), b
	case token.Kind == resp.Set:
		t := new(lua51.Table)
		for range token.Len {
			v, b = read(c, b)
			c.Set(t, v, lua.LTrue)
		}
		return record("set", t), b
	}
	return scalar(c, token), b
}

func scalar(c call, token resp.Token) lua.LValue {
	text := func() lua.LString { return lua.LString(strings.Clone(token.Text)) }
	switch token.Kind {
	case resp.Bulk:
		return text()
	case resp.Integer:
		n, _ := number.ParseInt(token.Text)
		return c.Value(float64(n))
	case resp.Status:
		return record("ok", text())
	case resp.Error:
		t := errorTable(string(text()))
		t.SetField("ignore_error_stats_update", lua.LTrue)
		return t
	case resp.Boolean:
		return lua.LBool(token.Text == "t")
	case resp.Double:
		n, _ := lua51.ParseNumber(token.Text)
		return record("double", lua.LNumber(n))
	case resp.BigNumber:
		return record("big_number", text())
	case resp.Verbatim:
		s := text()
		t := record("string", s[len("txt:"):])
		t.SetField("format", s[:len("txt")])
		return record("verbatim_string", t)
	}
	return lua.LNil
}

// write converts a value to a reply.
func (r *runtime) write(w *resp.Writer, value lua.LValue, depth int) {
	r.vm.Spend(4)
	switch v := value.(type) {
	case lua.LString:
		r.vm.SpendBytes(len(v))
		w.Bulk(string(v))
	case lua.LNumber:
		w.Int64(lua51.Truncate(float64(v)))
	case *lua51.Table:
		if depth == maxReplyDepth {
			w.Error("ERR reached lua stack limit")
		} else if !r.writeTagged(w, v, depth+1) {
			r.writeArray(w, v, depth+1)
		}
	default:
		if v == lua.LTrue && !r.resp3 {
			w.Int(1)
		} else if v.Type() == lua.LTBool && r.resp3 {
			w.Boolean(v == lua.LTrue)
		} else {
			w.Null()
		}
	}
}

func (r *runtime) writeArray(w *resp.Writer, t *lua51.Table, depth int) {
	n := 0
	for t.At(n+1) != lua.LNil {
		n++
	}
	w.Array(n)
	for i := range n {
		r.write(w, t.At(i+1), depth)
	}
}

func field[T lua.LValue](t *lua51.Table, name string) (v T, ok bool) {
	v, ok = t.Field(name).(T)
	return v, ok
}

var withoutLineBreaks = strings.NewReplacer("\r", " ", "\n", " ")

// writeTagged writes a table that has one of the fields that stand for a kind of reply.
func (r *runtime) writeTagged(w *resp.Writer, t *lua51.Table, depth int) bool {
	verbatim, _ := field[*lua51.Table](t, "verbatim_string")
	format, hasFormat := field[lua.LString](verbatim, "format")
	if s, ok := field[lua.LString](t, "err"); ok {
		w.Error(strings.TrimRight(cString(string(s)), "\r\n"))
	} else if s, ok := field[lua.LString](t, "ok"); ok {
		w.Status(cString(string(s)))
	} else if n, ok := field[lua.LNumber](t, "double"); ok {
		w.Double(float64(n))
	} else if s, ok := field[lua.LString](t, "big_number"); ok {
		w.Number(resp.BigNumber, withoutLineBreaks.Replace(string(s)))
	} else if s, ok := field[lua.LString](verbatim, "string"); ok && hasFormat {
		w.Verbatim((cString(string(format)) + "   ")[:3], string(s))
	} else if entries, ok := field[*lua51.Table](t, "map"); ok {
		w.Map(count(entries))
		for key, v := range entries.All() {
			r.write(w, key, depth)
			r.write(w, v, depth)
		}
	} else if members, ok := field[*lua51.Table](t, "set"); ok {
		w.Set(count(members))
		for key := range members.All() {
			r.write(w, key, depth)
		}
	} else {
		return false
	}
	return true
}

func count(t *lua51.Table) (n int) {
	for range t.All() {
		n++
	}
	return n
}
