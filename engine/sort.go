package engine

import (
	"cmp"
	"slices"
	"strings"

	"github.com/sellby-dev/sellby/engine/number"
)

// ErrNotSortable is the error of sorting by number what is not one.
const ErrNotSortable Error = "ERR One or more scores can't be converted into double"

// SortOptions shapes [DB.Sort]. The zero SortOptions sorts all the elements as numbers, the least first.
//
// A pattern names a value for each element: "weight:*" is the string whose key
// has the element in place of the first star, "user:*->age" a field of such a
// hash, and "#" the element itself.
type SortOptions struct {
	// By, unless empty, is a pattern for the values to compare. A missing one is 0, or under Alpha the least.
	By string
	// Unsorted keeps the order that the collection has.
	Unsorted bool
	// Alpha compares bytes, and not numbers.
	Alpha      bool
	Descending bool
	// Offset is how many elements to pass over. Count applies if Limited is set and it is not negative.
	Offset, Count int
	Limited       bool
	// Get lists the patterns whose values stand in for each element in the result.
	Get []string
	// Canonical sorts a set by its bytes in spite of Unsorted, since a set has no order of its own.
	Canonical bool
}

// Sort returns the elements of a list, set or sorted set in order. A missing key has none.
func (db *DB) Sort(key string, options SortOptions) ([]Value, error) {
	ks := db.lock()
	defer db.unlock()
	values, err := db.sort(ks, key, options)
	for i := range values {
		values[i].Text = db.result(values[i].Text)
	}
	return values, err
}

// SortStore makes a key hold the result of [DB.Sort] as a list with no TTL, and returns
// its length. A missing value is stored as an empty string. An empty result deletes the key.
func (db *DB) SortStore(to, key string, options SortOptions) (int, error) {
	ks := db.lock()
	defer db.unlock()
	if db.outOfMemory() {
		return 0, ErrOutOfMemory
	}
	options.Canonical = true
	values, err := db.sort(ks, key, options)
	if err != nil {
		return 0, err
	}
	l := new(list)
	for _, v := range values {
		l.Push(Right.end(), v.Text)
	}
	ks.store(to, l, "sortstore")
	return l.Len(), nil
}

func (db *DB) sort(ks *space, key string, o SortOptions) ([]Value, error) {
	it := ks.Inspect(key)
	if !it.Exists() {
		return nil, nil
	}
	ks.Use(it)
	var elements []string
	buffer := &ks.scratch.strings
	switch c := ks.open(it).(type) {
	case *list:
		elements = o.read(buffer, c.Len(), c.AppendRange)
	case *sortedSet:
		c.Outgrow() // as in Redis, where OBJECT ENCODING and ZSCAN show it
		elements = o.read(buffer, c.Len(), c.appendRange)
	case *set:
		elements = slices.AppendSeq(buffer.take(c.Len()), c.members())
		if o.Unsorted && o.Canonical {
			o.Unsorted, o.Alpha, o.By = false, true, ""
		} else if o.Unsorted {
			elements = o.limit(elements)
		}
	default:
		return nil, ErrWrongType
	}
	if !o.Unsorted {
		var err error
		if elements, err = ks.arrange(elements, o); err != nil {
			return nil, err
		}
	}
	return ks.project(results(db, &db.scratch().values, len(elements)), elements, o.Get), nil
}

// window returns which of a number of elements are wanted: n from an index.
func (o SortOptions) window(length int) (index, n int) {
	index = min(max(o.Offset, 0), length)
	n = length - index
	if o.Limited && o.Count >= 0 {
		n = min(n, o.Count)
	}
	return index, n
}

func (o SortOptions) limit(elements []string) []string {
	index, n := o.window(len(elements))
	return elements[index : index+n]
}

// read returns the elements of a collection that has an order: all, or if that order is kept only those wanted.
func (o SortOptions) read(b *buffer[string], length int, appendRange func(dst []string, index, n int) []string) []string {
	if !o.Unsorted {
		return appendRange(b.take(length), 0, length)
	}
	index, n := o.window(length)
	if !o.Descending {
		return appendRange(b.take(n), index, n)
	}
	elements := appendRange(b.take(n), length-index-n, n)
	slices.Reverse(elements)
	return elements
}

// A weighted is an element with what it is sorted by.
type weighted struct {
	number        float64 // under Alpha, 1 if the text exists
	text, element string
	index         int
}

// arrange overwrites elements with the wanted ones in order. Equal numbers go
// by the elements' bytes, and equal texts keep their order.
func (ks *space) arrange(elements []string, o SortOptions) (_ []string, err error) {
	weights, by, direction := ks.scratch.weights.take(len(elements)), parsePattern(cmp.Or(o.By, "#")), 1
	for i, element := range elements {
		v, w := ks.lookUp(&by, element), weighted{element: element, index: i}
		switch {
		case !o.Alpha:
			f, ok := number.ParseFloat(v.Text)
			if !ok && v.Exists {
				err = ErrNotSortable // Redis still looks the others up, which their events show
			}
			w.number, w.text = f, element
		case v.Exists:
			w.number, w.text = 1, v.Text
		}
		weights = append(weights, w)
	}
	if err != nil {
		return nil, err
	}
	if o.Descending {
		direction = -1
	}
	index, n := o.window(len(elements))
	weights = top(weights, index+n, func(a, b weighted) int {
		if a.number != b.number {
			return direction * cmp.Compare(a.number, b.number)
		}
		return cmp.Or(direction*strings.Compare(a.text, b.text), a.index-b.index)
	})
	for i, w := range weights[index:] {
		elements[i] = w.element
	}
	return elements[:n], nil
}

// project appends the values of the patterns for each element, or with none the elements.
func (ks *space) project(values []Value, elements, get []string) []Value {
	patterns := make([]sortPattern, len(get))
	for i, text := range get {
		patterns[i] = parsePattern(text)
	}
	for _, element := range elements {
		if len(patterns) == 0 {
			values = append(values, Value{element, true})
		}
		for i := range patterns {
			values = append(values, ks.lookUp(&patterns[i], element))
		}
	}
	return values
}

// A sortPattern is a parsed pattern of [SortOptions].
type sortPattern struct {
	itself, starred       bool
	prefix, suffix, field string
}

func parsePattern(text string) (p sortPattern) {
	p.itself = text == "#"
	p.prefix, p.suffix, p.starred = strings.Cut(text, "*")
	if suffix, field, _ := strings.Cut(p.suffix, "->"); field != "" {
		p.suffix, p.field = suffix, field
	}
	return p
}

// lookUp returns the value that a pattern names for an element. A key of another type counts as missing.
func (ks *space) lookUp(p *sortPattern, element string) Value {
	if !p.starred {
		if p.itself {
			return Value{element, true}
		}
		return Value{}
	}
	key := p.prefix + element + p.suffix
	if p.field == "" {
		it, _ := ks.read(key, TypeString)
		return Value{textOf(it), it.Exists()}
	}
	h, _, _ := ks.readHash(key, p.field)
	if f, ok := h.find(p.field); ok {
		return Value{strings.Clone(h.Value(f)), true} // a later lookup may reclaim a field, and so move this one
	}
	return Value{}
}
