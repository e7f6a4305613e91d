package command

import (
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
)

// Each method here that has an error takes the results of an engine call, and writes them or returns its error.

// OK writes the status OK.
func (c *Call) OK(err error) error {
	if err == nil {
		c.W.OK()
	}
	return err
}

// Count is Integer for an int.
func (c *Call) Count(n int, err error) error { return c.Integer(int64(n), err) }

// Integer writes nil for ErrNotFound.
func (c *Call) Integer(n int64, err error) error {
	if err == nil {
		c.W.Int64(n)
	}
	return c.orNull(err)
}

// Flag writes 1 or 0.
func (c *Call) Flag(yes bool, err error) error {
	if yes {
		return c.Integer(1, err)
	}
	return c.Integer(0, err)
}

// Bulk writes nil for ErrNotFound.
func (c *Call) Bulk(s string, err error) error {
	if err == nil {
		c.W.Bulk(s)
	}
	return c.orNull(err)
}

// stringValue is Bulk for the value of a string key, which needs no copy if it is long.
func (c *Call) stringValue(s string, err error) error {
	if len(s) >= frontend.LongString && c.Share != nil && c.Share(s) {
		return nil
	}
	return c.Bulk(s, err)
}

// double writes nil for ErrNotFound.
func (c *Call) double(f float64, err error) error {
	if err == nil {
		c.W.Double(f)
	}
	return c.orNull(err)
}

func (c *Call) orNull(err error) error {
	if err == engine.ErrNotFound {
		c.W.Null()
		return nil
	}
	return err
}

// Bulks writes an array of strings.
func (c *Call) Bulks(texts []string, err error) error {
	if err == nil {
		c.W.Bulks(texts...)
	}
	return err
}

// Value writes a string, or nil if it is missing.
func (c *Call) Value(v engine.Value, err error) error {
	if err == nil {
		c.optional(v)
	}
	return c.orNull(err)
}

func (c *Call) values(values []engine.Value, err error) error {
	return Array(c, values, err, c.optional)
}

func (c *Call) optional(v engine.Value) {
	if v.Exists {
		c.W.Bulk(v.Text)
	} else {
		c.W.Null()
	}
}

// Array writes the elements, each as one reply.
func Array[T any](c *Call, elements []T, err error, write func(T)) error {
	if err == nil {
		c.W.Array(len(elements))
		for _, element := range elements {
			write(element)
		}
	}
	return err
}

// tuples writes elements of two replies each: flat in RESP2, and as an array each in RESP3.
func tuples[T any](c *Call, elements []T, err error, write func(T)) error {
	if !c.W.RESP3 {
		return Flat(c, elements, err, write)
	}
	return Array(c, elements, err, func(element T) {
		c.W.Array(2)
		write(element)
	})
}

// Flat writes elements of two replies each as one array.
func Flat[T any](c *Call, elements []T, err error, write func(T)) error {
	if err == nil {
		c.W.Array(2 * len(elements))
		for _, element := range elements {
			write(element)
		}
	}
	return err
}

// StatusSet writes a set of simple strings.
func (c *Call) StatusSet(texts []string) {
	c.W.Set(len(texts))
	for _, s := range texts {
		c.W.Status(s)
	}
}

// TextEntry writes one entry of a map.
func (c *Call) TextEntry(name, value string) { c.OptionalEntry(name, value, true) }

// IntEntry writes one entry of a map.
func (c *Call) IntEntry(name string, value int64) {
	c.W.Bulk(name)
	c.W.Int64(value)
}

// OptionalEntry writes one entry of a map, with nil for a value that is not present.
func (c *Call) OptionalEntry(name, value string, present bool) {
	c.W.Bulk(name)
	c.optional(engine.Value{Text: value, Exists: present})
}

// BulkSet writes a set of strings.
func (c *Call) BulkSet(texts []string, err error) error {
	if err == nil {
		c.W.Set(len(texts))
		for _, s := range texts {
			c.W.Bulk(s)
		}
	}
	return err
}

// firstBulk writes the first of the strings, or nil if there are none.
func (c *Call) firstBulk(texts []string, err error) error {
	if len(texts) == 0 {
		return c.Value(engine.Value{}, err)
	}
	return c.Bulk(texts[0], err)
}

func (c *Call) pair(p engine.Pair) {
	c.W.Bulk(p.Name)
	c.W.Bulk(p.Value)
}

// pairMap writes names and values as a map.
func (c *Call) pairMap(pairs []engine.Pair, err error) error {
	if err == nil {
		c.W.Map(len(pairs))
		for _, p := range pairs {
			c.pair(p)
		}
	}
	return err
}
