package command

import (
	"cmp"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/view"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"xadd":      xadd,
		"xtrim":     xtrim,
		"xdel":      xdel,
		"xdelex":    xdelex,
		"xsetid":    xsetid,
		"xcfgset":   xcfgset,
		"xlen":      xlen,
		"xrange":    xrange,
		"xrevrange": xrevrange,
	})
}

func (c *Call) writeStreamID(id engine.StreamID) {
	var digits [41]byte
	c.W.Bulk(view.String(id.AppendTo(digits[:0])))
}

func (c *Call) streamEntry(e engine.StreamEntry) {
	c.W.Array(2)
	c.streamEntryParts(e)
}

func (c *Call) streamEntryParts(e engine.StreamEntry) {
	c.writeStreamID(e.ID)
	if e.Fields == nil {
		c.W.NullArray()
	} else {
		_ = Flat(c, e.Fields, nil, c.pair)
	}
}

func (c *Call) entryOutcomes(outcomes []engine.EntryOutcome, err error) error {
	return Array(c, outcomes, err, func(o engine.EntryOutcome) { c.W.Int(int(o)) })
}

// hasStream reports whether a key exists, for a command in which Redis looks at that before the arguments.
func (c *Call) hasStream(key string) bool {
	t := c.DB.Quiet().Type(key)
	if t != engine.TypeStream && t != engine.TypeNone {
		c.Fail(engine.ErrWrongType)
	}
	return t == engine.TypeStream
}

func xadd(c *Call) error {
	key, options := c.Next(), c.xaddOptions()
	fields := c.Paired(c.Rest())
	if err := c.Done(); err != nil {
		return err
	}
	id, err := c.DB.XAdd(key, options, fields...)
	if err == nil {
		c.writeStreamID(id)
	}
	return c.orNull(err)
}

// xaddOptions reads up to the ID, which is the first word that is no option.
func (c *Call) xaddOptions() (o engine.XAddOptions) {
	var trim trimArgs
	for c.More() && c.xaddOption(&o, &trim) {
	}
	if o.Producer != "" && o.ID != (engine.NewID{}) {
		c.Fail(engine.ErrProducerWithID)
	}
	c.checkTrim(&trim, false)
	o.Trim = trim.StreamTrim
	return o
}

func (c *Call) xaddOption(o *engine.XAddOptions, trim *trimArgs) (isOption bool) {
	switch option := c.Option(); {
	case option == "*":
		return false
	case c.trimOption(option, trim):
	case option == "NOMKSTREAM":
		o.NoCreate = true
	case option == "IDMPAUTO" && c.Left() > 0:
		c.producer(o, option)
	case option == "IDMP" && c.Left() > 1:
		c.producer(o, option)
		o.Message = c.Next()
		if o.Message == "" {
			c.Fail(failure("ERR syntax error, IDMP requires a non-empty idempotent ID"))
		}
	default:
		o.ID = c.newID(c.Last())
		return false
	}
	return true
}

func (c *Call) producer(o *engine.XAddOptions, option string) {
	if o.Producer != "" {
		c.Fail(failure("ERR syntax error, IDMP/IDMPAUTO specified multiple times"))
	}
	o.Producer = c.Next()
	if o.Producer == "" {
		c.Fail(spec.Errorf("ERR syntax error, %s requires a non-empty producer ID", option))
	}
}

func (c *Call) newID(word string) engine.NewID {
	if millis, ok := strings.CutSuffix(word, "-*"); ok && !strings.Contains(millis, "-") && c.Version.Has(spec.AutoSequence) {
		return engine.NextIDAt(c.streamIDOf(millis, 0).Millis)
	}
	return engine.ExactID(c.streamIDOf(word, 0))
}

func xtrim(c *Call) error {
	key, trim := c.Next(), trimArgs{}
	for c.More() {
		if !c.trimOption(c.Option(), &trim) {
			c.Fail(errSyntax)
		}
	}
	c.checkTrim(&trim, true)
	if c.err != nil {
		return c.err
	}
	return c.Count(c.DB.XTrim(key, trim.StreamTrim))
}

func xdel(c *Call) error {
	key := c.Next()
	if !c.hasStream(key) {
		return c.Count(0, c.err)
	}
	ids := c.streamIDs(c.Rest())
	if err := c.Done(); err != nil {
		return err
	}
	return c.Count(c.DB.XDel(key, ids...))
}

func xdelex(c *Call) error {
	key := c.Next()
	exists := c.hasStream(key)
	policy, words := c.deletionArgs()
	if err := c.Done(); err != nil {
		return err
	}
	ids := c.streamIDs(words)
	if exists && c.err != nil {
		return c.err
	}
	return c.entryOutcomes(c.DB.XDelEx(key, policy, ids...))
}

func xsetid(c *Call) error {
	key, last, options := c.Next(), c.streamID(), engine.XSetIDOptions{}
	for c.More() {
		switch option := c.Option(); {
		case option == "ENTRIESADDED" && c.More():
			options.EntriesAdded = given(int64(c.natural(failure("ERR entries_added must be positive"))))
		case option == "MAXDELETEDID" && c.More():
			options.MaxDeleted = c.streamID()
			if last.Before(options.MaxDeleted) {
				c.Fail(engine.ErrBelowGivenDeleted)
			}
		default:
			c.Fail(errSyntax)
		}
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.OK(c.DB.XSetID(key, last, options))
}

func xcfgset(c *Call) error {
	key, window := c.Next(), engine.DedupWindow{}
	if !c.hasStream(key) {
		return cmp.Or(c.err, error(engine.ErrNoSuchKey))
	}
	if !c.More() {
		return failure("ERR At least one parameter must be specified")
	}
	for c.More() {
		switch option := c.Option(); {
		case option == "IDMP-DURATION" && c.More():
			window.Duration = time.Duration(c.dedupSetting(option, window.Duration != 0)) * time.Second
		case option == "IDMP-MAXSIZE" && c.More():
			window.Size = c.dedupSetting(option, window.Size != 0)
		default:
			c.Fail(errSyntax)
		}
		c.Fail(window.Validate())
	}
	if err := c.Done(); err != nil {
		return err
	}
	return c.OK(c.DB.XCfgSet(key, window))
}

// dedupSetting reads a number. It gives -1, which the engine refuses, for 0 and for one that could overflow.
func (c *Call) dedupSetting(option string, repeated bool) int {
	if repeated {
		c.Fail(spec.Errorf("ERR %s specified multiple times", option))
	}
	if n := c.Int(); 0 < n && n < 1<<30 {
		return n
	}
	return -1
}

func xlen(c *Call) error { return c.Count(c.DB.XLen(c.Next())) }

func xrange(c *Call) error {
	return c.streamRange(c.DB.XRange, c.Next(), c.rangeStart(c.Next()), c.rangeEnd(c.Next()))
}

func xrevrange(c *Call) error {
	key, high := c.Next(), c.Next()
	low := c.rangeStart(c.Next())
	return c.streamRange(c.DB.XRevRange, key, c.rangeEnd(high), low)
}

type rangeReader func(key string, from, to engine.StreamID, count int) ([]engine.StreamEntry, error)

func (c *Call) streamRange(read rangeReader, key string, from, to engine.StreamID) error {
	count, none := 0, false
	for c.Accept("COUNT") {
		count = c.Int()
		count, none = max(1, count), count <= 0
	}
	if err := c.Done(); err != nil {
		return err
	}
	entries, err := read(key, from, to, count)
	if none && c.hasStream(key) {
		c.W.NullArray()
		return nil
	}
	return Array(c, entries, err, c.streamEntry)
}
