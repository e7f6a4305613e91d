package script

import (
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/lua"
	"github.com/sellby-dev/sellby/server/internal/lua/libc"
	"github.com/sellby-dev/sellby/server/resp"
)

const maxReplyDepth = 1000

// read converts the reply at the start of b, and returns what follows it.
func read(c call, b []byte) (v lua.Value, rest []byte) {
	token, size, _ := resp.NextToken(b)
	c.Spend(8)
	b = b[size:]
	switch {
	case token.Len < 0:
		return lua.False, b
	case token.Kind == resp.Array:
		t := c.NewTable(token.Len, 0)
		for i := range token.Len {
			v, b = read(c, b)
			t.SetAt(i+1, v)
		}
		return t.Value(), b
	case token.Kind == resp.Map:
		t := c.NewTable(0, 0)
		for range token.Len / 2 {
			var key lua.Value
			key, b = read(c, b)
			v, b = read(c, b)
			c.Set(t, key, v)
		}
		return record(c, "map", t.Value()), b
	case token.Kind == resp.Set:
		t := c.NewTable(0, 0)
		for range token.Len {
			v, b = read(c, b)
			c.Set(t, v, lua.True)
		}
		return record(c, "set", t.Value()), b
	}
	return scalar(c, token), b
}

func scalar(c call, token resp.Token) lua.Value {
	switch token.Kind {
	case resp.Bulk:
		return c.NewString(token.Text)
	case resp.Integer:
		n, _ := number.ParseInt(token.Text)
		return lua.Number(float64(n))
	case resp.Status:
		return record(c, "ok", c.NewString(token.Text))
	case resp.Error:
		t := errorTable(c, token.Text)
		t.Table().SetField("ignore_error_stats_update", lua.True)
		return t
	case resp.Boolean:
		return lua.Bool(token.Text == "t")
	case resp.Double:
		n, _ := libc.ParseNumber(token.Text)
		return record(c, "double", lua.Number(n))
	case resp.BigNumber:
		return record(c, "big_number", c.NewString(token.Text))
	case resp.Verbatim:
		t := record(c, "string", c.NewString(token.Text[len("txt:"):]))
		t.Table().SetField("format", c.NewString(token.Text[:len("txt")]))
		return record(c, "verbatim_string", t)
	}
	return lua.Nil
}

// write converts a value to a reply.
func (r *runtime) write(w *resp.Writer, v lua.Value, depth int) {
	s, _ := v.Text()
	r.vm.Spend(4)
	r.vm.SpendBytes(len(s))
	if len(w.Buf)+len(s) > resp.MaxUnsent { // a table that is used many times makes a large reply from little memory
		r.vm.Throw(lua.String("a script's reply cannot be larger than 1 GB"))
	}
	switch kind := v.Kind(); {
	case kind == lua.StringKind:
		w.Bulk(s)
	case kind == lua.NumberKind:
		n, _ := v.Number()
		w.Int64(libc.Truncate(n))
	case kind == lua.TableKind && depth == maxReplyDepth:
		w.Error("ERR reached lua stack limit")
	case kind == lua.TableKind:
		if !r.writeTagged(w, v.Table(), depth+1) {
			r.writeArray(w, v.Table(), depth+1)
		}
	case kind == lua.BooleanKind && r.resp3:
		w.Boolean(v.IsTrue())
	case v == lua.True:
		w.Int(1)
	default:
		w.Null()
	}
}

func (r *runtime) writeArray(w *resp.Writer, t *lua.Table, depth int) {
	n := 0
	for !t.At(n + 1).IsNil() {
		n++
	}
	w.Array(n)
	for i := range n {
		r.write(w, t.At(i+1), depth)
	}
}

var withoutLineBreaks = strings.NewReplacer("\r", " ", "\n", " ")

// writeTagged writes a table that has one of the fields that stand for a kind of reply.
func (r *runtime) writeTagged(w *resp.Writer, t *lua.Table, depth int) bool {
	verbatim := t.Field("verbatim_string").Table()
	format, hasFormat := verbatim.Field("format").Text()
	if s, ok := t.Field("err").Text(); ok {
		w.Error(strings.TrimRight(libc.String(s), "\r\n"))
	} else if s, ok := t.Field("ok").Text(); ok {
		w.Status(libc.String(s))
	} else if n, ok := t.Field("double").Number(); ok {
		w.Double(n)
	} else if s, ok := t.Field("big_number").Text(); ok {
		w.Number(resp.BigNumber, withoutLineBreaks.Replace(s))
	} else if s, ok := verbatim.Field("string").Text(); ok && hasFormat {
		w.Verbatim((libc.String(format) + "   ")[:3], s)
	} else if entries := t.Field("map").Table(); entries != nil {
		w.Map(r.count(entries))
		for key, v := range entries.All() {
			r.write(w, key, depth)
			r.write(w, v, depth)
		}
	} else if members := t.Field("set").Table(); members != nil {
		w.Set(r.count(members))
		for key := range members.All() {
			r.write(w, key, depth)
		}
	} else {
		return false
	}
	return true
}

func (r *runtime) count(t *lua.Table) (n int) {
	r.vm.Spend(t.Capacity())
	for range t.All() {
		n++
	}
	return n
}
