package stdlib

import (
	"iter"

	"github.com/sellby-dev/sellby/server/internal/lua"
)

func tableFunctions() functions {
	return functions{
		"concat": concat, "insert": insert, "remove": remove, "sort": sortTable, "maxn": maxN,
		"getn":     func(c call) int { return integer(c, c.Table(1).Len()) },
		"setn":     func(c call) int { c.Table(1); c.Fail("'setn' is obsolete"); return 0 },
		"foreach":  func(c call) int { return forEach(c, c.Table(1).All()) },
		"foreachi": func(c call) int { return forEach(c, elements(c.Table(1))) },
	}
}

func concat(c call) int {
	separator, t := c.TextOr(2, ""), c.Table(1)
	out := c.NewBuffer()
	for i, last := c.IntOr(3, 1), c.IntOr(4, t.Len()); i <= last; i++ {
		v := t.At(i)
		if !v.IsText() {
			c.Fail("invalid value (%s) at index %d in table for 'concat'", v.Kind(), i)
		}
		out.AddText(v)
		if i < last {
			out.Add(separator)
		}
	}
	return c.Return(out.Finish())
}

func insert(c call) int {
	t := c.Table(1)
	at := t.Len() + 1
	if c.Top() != 2 && c.Top() != 3 {
		c.Fail("wrong number of arguments to 'insert'")
	}
	c.Writable(t)
	if c.Top() == 3 {
		for to := c.Int(2); at > to; at-- {
			c.Spend(1)
			c.SetAt(t, at, t.At(at-1))
		}
		at = c.Int(2)
	}
	c.SetAt(t, at, c.Arg(c.Top()))
	return 0
}

func remove(c call) int {
	t := c.Table(1)
	last := t.Len()
	at := c.IntOr(2, last)
	if at < 1 || at > last {
		return 0
	}
	c.Spend(last - at)
	c.Return(t.At(at))
	for ; at < last; at++ {
		t.SetAt(at, t.At(at+1))
	}
	t.SetAt(last, lua.Nil)
	return 1
}

func maxN(c call) int {
	var greatest float64
	c.Spend(c.Table(1).Capacity())
	for key := range c.Table(1).All() {
		if n, ok := key.Number(); ok {
			greatest = max(greatest, n)
		}
	}
	return c.ReturnNumber(greatest)
}

func elements(t *lua.Table) iter.Seq2[lua.Value, lua.Value] {
	return func(yield func(key, v lua.Value) bool) {
		for i := range t.Len() {
			if !yield(lua.Int(i+1), t.At(i+1)) {
				return
			}
		}
	}
}

func forEach(c call, entries iter.Seq2[lua.Value, lua.Value]) int {
	f := c.Callback(2)
	c.Spend(c.Table(1).Capacity())
	for key, v := range entries {
		if result := c.Invoke(f, key, v); !result.IsNil() {
			return c.Return(result)
		}
	}
	return 0
}

// A sorter is a quicksort on the median of three. Its comparisons are those of
// Lua's, so elements that compare equal end in the order that they do in Redis.
type sorter struct {
	call
	t     *lua.Table
	order lua.Value // or nil
}

func sortTable(c call) int {
	s := sorter{call: c, t: c.Table(1)}
	if !c.Arg(2).IsNil() {
		s.order = c.Callback(2)
	}
	s.sort(1, s.t.Len())
	return 0
}

func (s *sorter) at(i int) lua.Value { return s.t.At(i) }

func (s *sorter) less(a, b lua.Value) bool {
	s.Spend(4)
	if s.order.IsNil() {
		return s.Less(a, b)
	}
	return s.Invoke(s.order, a, b).IsTrue()
}

func (s *sorter) swap(i, j int) {
	a, b := s.at(i), s.at(j)
	s.t.SetAt(i, b)
	s.t.SetAt(j, a)
}

// arrange puts two elements in order, and reports whether they were not.
func (s *sorter) arrange(i, j int) bool {
	reversed := s.less(s.at(j), s.at(i))
	if reversed {
		s.swap(i, j)
	}
	return reversed
}

func (s *sorter) sort(low, high int) {
	for low < high {
		middle := (low + high) / 2
		s.arrange(low, high)
		if middle > low && !s.arrange(low, middle) {
			s.arrange(middle, high)
		}
		if high-low <= 2 {
			return
		}
		if split := s.partition(low, middle, high); split-low < high-split {
			s.sort(low, split-1)
			low = split + 1
		} else {
			s.sort(split+1, high)
			high = split - 1
		}
	}
}

// partition returns where the middle element belongs, given that the ends are on their sides of it.
func (s *sorter) partition(low, middle, high int) int {
	pivot := s.at(middle)
	s.swap(middle, high-1)
	for up, down := low+1, high-2; ; up, down = up+1, down-1 {
		for ; s.less(s.at(up), pivot); up++ {
			s.within(up <= high)
		}
		for ; s.less(pivot, s.at(down)); down-- {
			s.within(down >= low)
		}
		if down < up {
			s.swap(high-1, up)
			return up
		}
		s.swap(up, down)
	}
}

func (s *sorter) within(bounds bool) {
	if !bounds {
		s.Fail("invalid order function for sorting")
	}
}
