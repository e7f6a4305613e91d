package command

import "github.com/sellby-dev/sellby/engine"

// Each of these takes the results of an engine call, and writes them or returns its error.

func (c *call) ok(err error) error {
	if err == nil {
		c.w.OK()
	}
	return err
}

func (c *call) count(n int, err error) error { return c.integer(int64(n), err) }

// integer writes nil for ErrNotFound.
func (c *call) integer(n int64, err error) error {
	if err == nil {
		c.w.Int64(n)
	}
	return c.orNull(err)
}

// flag writes 1 or 0.
func (c *call) flag(yes bool, err error) error {
	if yes {
		return c.integer(1, err)
	}
	return c.integer(0, err)
}

// bulk writes nil for ErrNotFound.
func (c *call) bulk(s string, err error) error {
	if err == nil {
		c.w.Bulk(s)
	}
	return c.orNull(err)
}

// stringValue is bulk for the value of a string key. A long one is queued at once and without a copy,
// unless its reply may yet be dropped, or so much is unsent that copying must hold the pipeline back.
func (c *call) stringValue(s string, err error) error {
	const keepingUp = 4 << 20 // well below what gets a client dropped when a push is added
	if len(s) < engine.LongString || c.peer == nil || c.closing.Load() || c.peer.Unsent() > keepingUp {
		return c.bulk(s, err)
	}
	c.w.BulkAround(len(s), func() {
		c.queueReplies()
		c.peer.QueueText(s)
	})
	return nil
}

// double writes nil for ErrNotFound.
func (c *call) double(f float64, err error) error {
	if err == nil {
		c.w.Double(f)
	}
	return c.orNull(err)
}

func (c *call) orNull(err error) error {
	if err == engine.ErrNotFound {
		c.w.Null()
		return nil
	}
	return err
}

func (c *call) bulks(texts []string, err error) error {
	if err == nil {
		c.w.Bulks(texts...)
	}
	return err
}

func (c *call) value(v engine.Value, err error) error {
	if err == nil {
		c.optional(v)
	}
	return c.orNull(err)
}

func (c *call) values(values []engine.Value, err error) error {
	return array(c, values, err, c.optional)
}

func (c *call) optional(v engine.Value) {
	if v.Exists {
		c.w.Bulk(v.Text)
	} else {
		c.w.Null()
	}
}

// array writes the elements, each as one reply.
func array[T any](c *call, elements []T, err error, write func(T)) error {
	if err == nil {
		c.w.Array(len(elements))
		for _, element := range elements {
			write(element)
		}
	}
	return err
}

// tuples writes elements of two replies each: flat in RESP2, and as an array each in RESP3.
func tuples[T any](c *call, elements []T, err error, write func(T)) error {
	if !c.w.RESP3 {
		return flat(c, elements, err, write)
	}
	return array(c, elements, err, func(element T) {
		c.w.Array(2)
		write(element)
	})
}

// flat writes elements of two replies each as one array.
func flat[T any](c *call, elements []T, err error, write func(T)) error {
	if err == nil {
		c.w.Array(2 * len(elements))
		for _, element := range elements {
			write(element)
		}
	}
	return err
}

// statusSet writes a set of simple strings.
func (c *call) statusSet(texts []string) {
	c.w.Set(len(texts))
	for _, s := range texts {
		c.w.Status(s)
	}
}

// textEntry, intEntry and optionalEntry write one entry of a map.
func (c *call) textEntry(name, value string) { c.optionalEntry(name, value, true) }

func (c *call) intEntry(name string, value int64) {
	c.w.Bulk(name)
	c.w.Int64(value)
}

func (c *call) optionalEntry(name, value string, present bool) {
	c.w.Bulk(name)
	c.optional(engine.Value{Text: value, Exists: present})
}

// bulkSet writes a set of strings.
func (c *call) bulkSet(texts []string, err error) error {
	if err == nil {
		c.w.Set(len(texts))
		for _, s := range texts {
			c.w.Bulk(s)
		}
	}
	return err
}

// firstBulk writes the first of the strings, or nil if there are none.
func (c *call) firstBulk(texts []string, err error) error {
	if len(texts) == 0 {
		return c.value(engine.Value{}, err)
	}
	return c.bulk(texts[0], err)
}

func (c *call) pair(p engine.Pair) {
	c.w.Bulk(p.Name)
	c.w.Bulk(p.Value)
}

// pairMap writes names and values as a map.
func (c *call) pairMap(pairs []engine.Pair, err error) error {
	if err == nil {
		c.w.Map(len(pairs))
		for _, p := range pairs {
			c.pair(p)
		}
	}
	return err
}
