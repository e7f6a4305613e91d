package command

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine"
)

func init() {
	register("stream", []row{
		{"xgroup|create", -5, write | denyOOM, keyRange(2, 2), base, xgroupCreate},
		{"xgroup|setid", -5, write, keyRange(2, 2), base, xgroupSetID},
		{"xgroup|destroy", 4, write, keyRange(2, 2), base, xgroupDestroy},
		{"xgroup|createconsumer", 5, write | denyOOM, keyRange(2, 2), base, xgroupCreateConsumer},
		{"xgroup|delconsumer", 5, write, keyRange(2, 2), base, xgroupDelConsumer},
		{"xack", -4, write | fast, oneKey, base, xack},
		{"xackdel", -6, write | fast, oneKey, v8_2, xackdel},
		{"xnack", -7, write | fast, oneKey, v8_8, xnack},
		{"xclaim", -6, write | fast, oneKey, base, xclaim},
		{"xautoclaim", -6, write | fast, oneKey, base, xautoclaim},
	})
}

// noGroup adds the names to ErrNoGroup.
func noGroup(err error, key, group string) error {
	if err == engine.ErrNoGroup {
		return failf("NOGROUP No such key '%s' or consumer group '%s'", key, group)
	}
	return err
}

// noNamedGroup is noGroup for a subcommand, which has the key and the group first.
func (c *call) noNamedGroup(err error) error {
	if err == engine.ErrNoGroup {
		return failf("NOGROUP No such consumer group '%s' for key name '%s'", c.words[3], c.words[2])
	}
	return err
}

func (c *call) xgroupError(err error) error {
	if err == engine.ErrNoSuchKey {
		return failure("ERR The XGROUP subcommand requires the key to exist. " +
			"Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.")
	}
	return c.noNamedGroup(err)
}

// doneInGroup is done for a command in which Redis looks for the group before it reads the arguments.
func (c *call) doneInGroup(key, group string) error {
	if err := c.done(); err != nil {
		return cmp.Or(c.db.XGroupCheck(key, group), err)
	}
	return nil
}

// groupOptions reads the options of XGROUP CREATE and SETID, and checks the key.
func (c *call) groupOptions(key string, creates bool) (start engine.GroupStart, makeStream bool) {
	for c.more() {
		switch option := c.option(); {
		case option == "MKSTREAM" && creates:
			makeStream = true
		case option == "ENTRIESREAD" && c.more():
			if start.EntriesRead = given(c.int64()); *start.EntriesRead < -1 {
				c.fail(engine.ErrEntriesRead)
			}
		default:
			c.fail(c.subcommandError())
		}
	}
	if !c.hasStream(key) && !makeStream {
		c.fail(engine.ErrNoSuchKey)
	}
	return start, makeStream
}

func xgroupCreate(c *call) error {
	key, group, id := c.next(), c.next(), c.next()
	start, makeStream := c.groupOptions(key, true)
	if len(c.words) > 8 {
		c.fail(c.subcommandError())
	}
	if start.AtEnd = id == "$"; !start.AtEnd {
		start.After = c.streamIDOf(id, 0)
	}
	if err := c.done(); err != nil {
		return c.xgroupError(err)
	}
	return c.ok(c.db.XGroupCreate(key, group, start, makeStream))
}

func xgroupSetID(c *call) error {
	key, group, id := c.next(), c.next(), c.next()
	start, _ := c.groupOptions(key, false)
	if err := c.done(); err != nil {
		return c.xgroupError(err)
	}
	if len(c.words) > 7 {
		c.fail(c.subcommandError())
	}
	if start.AtEnd = id == "$"; !start.AtEnd {
		start.After = c.streamPlace(id, 0)
	}
	if err := c.doneInGroup(key, group); err != nil {
		return c.xgroupError(err)
	}
	return c.xgroupError(c.ok(c.db.XGroupSetID(key, group, start)))
}

func xgroupDestroy(c *call) error {
	return c.xgroupError(c.flag(c.db.XGroupDestroy(c.next(), c.next())))
}

func xgroupCreateConsumer(c *call) error {
	return c.xgroupError(c.flag(c.db.XGroupCreateConsumer(c.next(), c.next(), c.next())))
}

func xgroupDelConsumer(c *call) error {
	return c.xgroupError(c.count(c.db.XGroupDelConsumer(c.next(), c.next(), c.next())))
}

func xack(c *call) error {
	key, group, ids := c.next(), c.next(), c.streamIDs(c.rest())
	if err := c.doneInGroup(key, group); err == engine.ErrNoGroup {
		return c.count(0, nil)
	} else if err != nil {
		return err
	}
	return c.count(c.db.XAck(key, group, ids...))
}

func xackdel(c *call) error {
	key, group := c.next(), c.next()
	policy, words := c.deletionArgs()
	if err := c.doneOn(key, engine.TypeStream); err != nil {
		return err
	}
	ids := c.streamIDs(words)
	if err := c.doneInGroup(key, group); err == engine.ErrNoGroup {
		return c.entryOutcomes(slices.Repeat([]engine.EntryOutcome{engine.EntryMissing}, len(ids)), nil)
	} else if err != nil {
		return err
	}
	return c.entryOutcomes(c.db.XAckDel(key, group, policy, ids...))
}

var nackModes = map[string]engine.NackMode{"FAIL": engine.NackFail, "SILENT": engine.NackSilent, "FATAL": engine.NackFatal}

func xnack(c *call) error {
	key, group := c.next(), c.next()
	if !c.hasStream(key) {
		return noGroup(cmp.Or(c.err, error(engine.ErrNoGroup)), key, group)
	}
	options, words := c.nackArgs()
	ids := c.streamIDs(words)
	if err := c.doneInGroup(key, group); err != nil {
		return noGroup(err, key, group)
	}
	return noGroup(c.count(c.db.XNack(key, group, options, ids...)), key, group)
}

func (c *call) nackArgs() (o engine.XNackOptions, ids []string) {
	var known bool
	if o.Mode, known = nackModes[c.option()]; !known {
		c.fail(failure("ERR mode must be SILENT, FAIL, or FATAL"))
	}
	for c.more() {
		switch option := c.option(); {
		case option == "IDS" && c.more():
			n := c.countUpTo(math.MaxInt32, failure("ERR numids must be a positive integer"))
			ids = c.take(n, failure("ERR number of IDs doesn't match numids"))
		case option == "RETRYCOUNT" && c.more():
			o.Deliveries = given(int64(c.natural(failure("ERR Invalid RETRYCOUNT value, must be >= 0"))))
		case option == "FORCE":
			o.Force = true
		default:
			c.fail(failf("ERR Unrecognized XNACK option '%s'", c.last()))
		}
	}
	if ids == nil {
		c.fail(failure("ERR syntax error, expected IDS keyword"))
	}
	return o, ids
}

func xclaim(c *call) error {
	key, group, consumer := c.next(), c.next(), c.next()
	options := engine.XClaimOptions{MinIdle: c.idleTime(failure("ERR Invalid min-idle-time argument for XCLAIM"))}
	var ids []engine.StreamID
	for ; c.more(); c.at++ { // the options start at the first word that is no ID
		id, ok := parseStreamID(c.words[c.at], 0)
		if !ok {
			break
		}
		ids = append(ids, id)
	}
	for c.more() {
		c.claimOption(&options)
	}
	if err := c.doneInGroup(key, group); err != nil {
		return noGroup(err, key, group)
	}
	entries, err := c.db.XClaim(key, group, consumer, options, ids...)
	return noGroup(array(c, entries, err, c.claimedEntry), key, group)
}

func (c *call) claimOption(o *engine.XClaimOptions) {
	switch option := c.option(); {
	case option == "FORCE":
		o.Force = true
	case option == "JUSTID":
		o.JustID = true
	case option == "IDLE" && c.more():
		o.Delivered = c.tx.Now().Add(-c.idleTime(failure("ERR Invalid IDLE option argument for XCLAIM")))
	case option == "TIME" && c.more():
		o.Delivered = time.UnixMilli(int64(c.intOr(failure("ERR Invalid TIME option argument for XCLAIM"))))
	case option == "RETRYCOUNT" && c.more():
		o.Deliveries = given(int64(c.intOr(failure("ERR Invalid RETRYCOUNT option argument for XCLAIM"))))
	case option == "LASTID" && c.more():
		o.LastID = c.streamID()
	default:
		c.fail(failf("ERR Unrecognized XCLAIM option '%s'", c.last()))
	}
}

// claimedEntry writes an entry, or under JUSTID its ID.
func (c *call) claimedEntry(e engine.StreamEntry) {
	if e.Fields == nil {
		c.writeStreamID(e.ID)
	} else {
		c.streamEntry(e)
	}
}

func xautoclaim(c *call) error {
	key, group, consumer := c.next(), c.next(), c.next()
	options := engine.XAutoClaimOptions{MinIdle: c.idleTime(failure("ERR Invalid min-idle-time argument for XAUTOCLAIM")), From: c.rangeStart(c.next())}
	for c.more() {
		switch option := c.option(); {
		case option == "COUNT" && c.more():
			options.Count = c.countUpTo(math.MaxInt/16, failure("ERR COUNT must be > 0"))
		case option == "JUSTID":
			options.JustID = true
		default:
			c.fail(errSyntax)
		}
	}
	if err := c.done(); err != nil {
		c.db.Type(key) // Redis has counted the hit or the miss by now
		return err
	}
	result, err := c.db.XAutoClaim(key, group, consumer, options)
	if err != nil {
		return noGroup(err, key, group)
	}
	c.w.Array(2 + c.since(v7_0, 1))
	c.writeStreamID(result.Next)
	if _ = array(c, result.Entries, nil, c.claimedEntry); c.hub.version < v7_0 {
		return nil
	}
	return array(c, result.Deleted, nil, c.writeStreamID)
}
