package command

import (
	"cmp"
	"strings"
	"time"
	"unsafe"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("stream", []row{
		{"xadd", -5, write | denyOOM | fast, oneKey, base, xadd},
		{"xtrim", -4, write, oneKey, base, xtrim},
		{"xdel", -3, write | fast, oneKey, base, xdel},
		{"xdelex", -5, write | fast, oneKey, v8_2, xdelex},
		{"xsetid", -3, write | denyOOM | fast, oneKey, base, xsetid},
		{"xcfgset", -2, write | fast, oneKey, v8_6, xcfgset},
		{"xlen", 2, readonly | fast, oneKey, base, xlen},
		{"xrange", -4, readonly, oneKey, base, xrange},
		{"xrevrange", -4, readonly, oneKey, base, xrevrange},
	})
}

func (c *call) writeStreamID(id engine.StreamID) {
	var digits [41]byte
	text := id.AppendTo(digits[:0])
	c.w.Bulk(unsafe.String(&text[0], len(text)))
}

func (c *call) streamEntry(e engine.StreamEntry) {
	c.w.Array(2)
	c.streamEntryParts(e)
}

func (c *call) streamEntryParts(e engine.StreamEntry) {
	if c.writeStreamID(e.ID); e.Fields == nil {
		c.w.NullArray()
	} else {
		_ = flat(c, e.Fields, nil, c.pair)
	}
}

func (c *call) entryOutcomes(outcomes []engine.EntryOutcome, err error) error {
	return array(c, outcomes, err, func(o engine.EntryOutcome) { c.w.Int(int(o)) })
}

// hasStream reports whether a key exists, for a command in which Redis looks at that before the arguments.
func (c *call) hasStream(key string) bool {
	t := c.db.Quiet().Type(key)
	if t != engine.TypeStream && t != engine.TypeNone {
		c.fail(engine.ErrWrongType)
	}
	return t == engine.TypeStream
}

func xadd(c *call) error {
	key, options := c.next(), c.xaddOptions()
	fields := c.paired(c.rest())
	if err := c.done(); err != nil {
		return err
	}
	id, err := c.db.XAdd(key, options, fields...)
	if err == nil {
		c.writeStreamID(id)
	}
	return c.orNull(err)
}

// xaddOptions reads up to the ID, which is the first word that is no option.
func (c *call) xaddOptions() (o engine.XAddOptions) {
	var trim trimArgs
	for c.more() && c.xaddOption(&o, &trim) {
	}
	if o.Producer != "" && o.ID != (engine.NewID{}) {
		c.fail(engine.ErrProducerWithID)
	}
	c.checkTrim(&trim, false)
	o.Trim = trim.StreamTrim
	return o
}

func (c *call) xaddOption(o *engine.XAddOptions, trim *trimArgs) (isOption bool) {
	switch option := c.option(); {
	case option == "*":
		return false
	case c.trimOption(option, trim):
	case option == "NOMKSTREAM":
		o.NoCreate = true
	case option == "IDMPAUTO" && c.left() > 0:
		c.producer(o, option)
	case option == "IDMP" && c.left() > 1:
		c.producer(o, option)
		if o.Message = c.next(); o.Message == "" {
			c.fail(failure("ERR syntax error, IDMP requires a non-empty idempotent ID"))
		}
	default:
		o.ID = c.newID(c.last())
		return false
	}
	return true
}

func (c *call) producer(o *engine.XAddOptions, option string) {
	if o.Producer != "" {
		c.fail(failure("ERR syntax error, IDMP/IDMPAUTO specified multiple times"))
	}
	if o.Producer = c.next(); o.Producer == "" {
		c.fail(failf("ERR syntax error, %s requires a non-empty producer ID", option))
	}
}

func (c *call) newID(word string) engine.NewID {
	if millis, ok := strings.CutSuffix(word, "-*"); ok && !strings.Contains(millis, "-") && c.hub.version >= v7_0 {
		return engine.NextIDAt(c.streamIDOf(millis, 0).Millis)
	}
	return engine.ExactID(c.streamIDOf(word, 0))
}

func xtrim(c *call) error {
	key, trim := c.next(), trimArgs{}
	for c.more() {
		if !c.trimOption(c.option(), &trim) {
			c.fail(errSyntax)
		}
	}
	if c.checkTrim(&trim, true); c.err != nil {
		return c.err
	}
	return c.count(c.db.XTrim(key, trim.StreamTrim))
}

func xdel(c *call) error {
	key := c.next()
	if !c.hasStream(key) {
		return c.count(0, c.err)
	}
	ids := c.streamIDs(c.rest())
	if err := c.done(); err != nil {
		return err
	}
	return c.count(c.db.XDel(key, ids...))
}

func xdelex(c *call) error {
	key := c.next()
	exists := c.hasStream(key)
	policy, words := c.deletionArgs()
	if err := c.done(); err != nil {
		return err
	}
	ids := c.streamIDs(words)
	if exists && c.err != nil {
		return c.err
	}
	return c.entryOutcomes(c.db.XDelEx(key, policy, ids...))
}

func xsetid(c *call) error {
	key, last, options := c.next(), c.streamID(), engine.XSetIDOptions{}
	for c.more() {
		switch option := c.option(); {
		case option == "ENTRIESADDED" && c.more():
			options.EntriesAdded = given(int64(c.natural(failure("ERR entries_added must be positive"))))
		case option == "MAXDELETEDID" && c.more():
			if options.MaxDeleted = c.streamID(); last.Before(options.MaxDeleted) {
				c.fail(engine.ErrBelowGivenDeleted)
			}
		default:
			c.fail(errSyntax)
		}
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.ok(c.db.XSetID(key, last, options))
}

func xcfgset(c *call) error {
	key, window := c.next(), engine.DedupWindow{}
	if !c.hasStream(key) {
		return cmp.Or(c.err, error(engine.ErrNoSuchKey))
	}
	if !c.more() {
		return failure("ERR At least one parameter must be specified")
	}
	for c.more() {
		switch option := c.option(); {
		case option == "IDMP-DURATION" && c.more():
			window.Duration = time.Duration(c.dedupSetting(option, window.Duration != 0)) * time.Second
		case option == "IDMP-MAXSIZE" && c.more():
			window.Size = c.dedupSetting(option, window.Size != 0)
		default:
			c.fail(errSyntax)
		}
		c.fail(window.Validate())
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.ok(c.db.XCfgSet(key, window))
}

// dedupSetting reads a number. It gives -1, which the engine refuses, for 0 and for one that could overflow.
func (c *call) dedupSetting(option string, repeated bool) int {
	if repeated {
		c.fail(failf("ERR %s specified multiple times", option))
	}
	if n := c.int(); 0 < n && n < 1<<30 {
		return n
	}
	return -1
}

func xlen(c *call) error { return c.count(c.db.XLen(c.next())) }

func xrange(c *call) error {
	return c.streamRange(c.db.XRange, c.next(), c.rangeStart(c.next()), c.rangeEnd(c.next()))
}

func xrevrange(c *call) error {
	key, high := c.next(), c.next()
	low := c.rangeStart(c.next())
	return c.streamRange(c.db.XRevRange, key, c.rangeEnd(high), low)
}

type rangeReader func(key string, from, to engine.StreamID, count int) ([]engine.StreamEntry, error)

func (c *call) streamRange(read rangeReader, key string, from, to engine.StreamID) error {
	count, none := 0, false
	for c.accept("COUNT") {
		count = c.int()
		count, none = max(1, count), count <= 0
	}
	if err := c.done(); err != nil {
		return err
	}
	entries, err := read(key, from, to, count)
	if none && c.hasStream(key) {
		c.w.NullArray()
		return nil
	}
	return array(c, entries, err, c.streamEntry)
}
