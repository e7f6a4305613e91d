package lua

import "strings"

// A mark tells which census has last counted an object.
type mark uint16

// A census adds up the sizes of objects. They may nest without limit, so it puts off those that are deep.
type census struct {
	mark                 mark
	bytes, values, depth int
	pending              []Value  // that are marked, but whose contents are not counted yet
	weak                 []*Table // that may refer to objects which they do not keep alive
	strings              map[Value]struct{}
}

// markOf returns nil for a value that is not an object.
func markOf(v Value) *mark {
	switch v.Kind() {
	case TableKind:
		return &v.table().mark
	case FunctionKind:
		return &v.Function().mark
	case ThreadKind:
		return &v.Coroutine().mark
	}
	return nil
}

// isNew marks an object, and reports whether it was not yet.
func (c *census) isNew(m *mark) bool {
	isNew := *m != c.mark
	*m = c.mark
	return isNew
}

func (c *census) add(values ...Value) {
	c.values += len(values)
	for _, v := range values {
		switch v.Kind() {
		case StringKind:
			c.addString(v)
		case boxKind:
			c.bytes += valueSize
			c.add(*v.box())
		}
		if m := markOf(v); m == nil || !c.isNew(m) {
			continue
		}
		if c.depth == maxNesting {
			c.pending = append(c.pending, v)
			continue
		}
		c.depth++
		c.addContents(v)
		c.depth--
	}
}

// addString counts a short string at each use, since remembering it would take more memory than it has.
func (c *census) addString(v Value) {
	const short = 64
	if v.length() > short {
		if _, counted := c.strings[v]; counted {
			return
		}
		c.strings[v] = struct{}{}
	}
	c.bytes += v.length()
}

func (c *census) addContents(v Value) {
	switch v.Kind() {
	case TableKind:
		c.addTable(v.table())
	case FunctionKind:
		f := v.Function()
		c.bytes += functionSize + len(f.upvalues)*valueSize
		c.add(f.upvalues...)
		if f.prototype != nil && c.isNew(&f.chunk.mark) {
			c.bytes += f.chunk.size
		}
	case ThreadKind:
		co := v.Coroutine()
		c.bytes += coroutineSize + cap(co.parked)*valueSize
		c.add(co.body)
		c.add(co.parked...)
		c.addThread(&co.thread)
	}
}

var modeField = String("__mode")

func (c *census) addTable(t *Table) {
	c.bytes += t.size()
	var mode string
	if t.Meta != nil {
		c.add(t.Meta.Value())
		mode, _ = t.Meta.Get(modeField).Text()
	}
	c.values += t.Capacity() + len(mode)
	weakKeys, weakValues, needsSweep := strings.Contains(mode, "k"), strings.Contains(mode, "v"), false
	add := func(v Value, isWeak bool) {
		if isWeak && markOf(v) != nil {
			needsSweep = true
		} else {
			c.add(v)
		}
	}
	for _, v := range t.array {
		add(v, weakValues)
	}
	for _, s := range t.slots {
		add(s.key, weakKeys || s.value.IsNil()) // a key that has been removed stays in its slot
		add(s.value, weakValues)
	}
	if needsSweep {
		c.weak = append(c.weak, t)
	}
}

// sweep removes the entries of t that have an object which the census has not reached.
func (c *census) sweep(t *Table) {
	isDead := func(v Value) bool {
		m := markOf(v)
		return m != nil && *m != c.mark
	}
	for i, v := range t.array {
		if isDead(v) {
			t.array[i] = Nil
		}
	}
	for i := range t.slots {
		if s := &t.slots[i]; isDead(s.key) {
			s.key, s.value = deadKey, Nil
		} else if isDead(s.value) {
			s.value = Nil
		}
	}
}

// addThread also clears what calls that have ended left on the stack, so that Go does not keep it either.
func (c *census) addThread(t *thread) {
	c.bytes += cap(t.stack)*valueSize + cap(t.frames)*frameSize
	if t.stack == nil {
		return
	}
	end := t.top
	if len(t.frames) > 0 && !t.frame().function.IsNative() {
		end = max(end, t.frame().base+t.frame().function.registers)
	}
	c.add(t.stack[:end]...)
	clear(t.stack[end:])
	clear(t.frames[len(t.frames):cap(t.frames)])
}
