package stdlib

import "github.com/sellby-dev/sellby/server/internal/lua"

func loadString(c call) int { return compile(c, c.Text(1), c.TextOr(2, c.Text(1))) }

func load(c call) int {
	reader, name := c.Callback(1), c.TextOr(2, "=(load)")
	source := c.NewBuffer()
	for {
		c.SetTop(2)
		c.Push(reader)
		if thrown := c.Protected(3); thrown != nil {
			source.Finish()
			return c.Return(lua.Nil, thrown.Value)
		}
		piece := c.Arg(3)
		s, ok := piece.ToText()
		if !ok && !piece.IsNil() {
			source.Finish()
			return c.Return(lua.Nil, lua.String(c.Where(1)+"reader function must return a string"))
		} else if s == "" {
			return compile(c, source.Finish().String(), name)
		}
		source.Add(s)
	}
}

func compile(c call, source, name string) int {
	c.Spend(1000 + 16*min(len(source), 1<<20))
	c.Allocate(len(source))
	f, err := c.Compile(name, source)
	if err != nil {
		return c.Return(lua.Nil, lua.String(err.Error()))
	}
	return c.Return(f.Value())
}
