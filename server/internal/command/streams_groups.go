package command

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]Handler{
		"xgroup|create":         xgroupCreate,
		"xgroup|setid":          xgroupSetID,
		"xgroup|destroy":        xgroupDestroy,
		"xgroup|createconsumer": xgroupCreateConsumer,
		"xgroup|delconsumer":    xgroupDelConsumer,
		"xack":                  xack,
		"xackdel":               xackdel,
		"xnack":                 xnack,
		"xclaim":                xclaim,
		"xautoclaim":            xautoclaim,
	})
}

// noGroup adds the names to ErrNoGroup.
func noGroup(err error, key, group string) error {
	if err == engine.ErrNoGroup {
		return spec.Errorf("NOGROUP No such key '%s' or consumer group '%s'", key, group)
	}
	return err
}

// noNamedGroup is noGroup for a subcommand, which has the key and the group first.
func (c *Call) noNamedGroup(err error) error {
	if err == engine.ErrNoGroup {
		return spec.Errorf("NOGROUP No such consumer group '%s' for key name '%s'", c.Words[3], c.Words[2])
	}
	return err
}

func (c *Call) xgroupError(err error) error {
	if err == engine.ErrNoSuchKey {
		return failure("ERR The XGROUP subcommand requires the key to exist. " +
			"Note that for CREATE you may want to use the MKSTREAM option to create an empty stream automatically.")
	}
	return c.noNamedGroup(err)
}

// doneInGroup is Done for a command in which Redis looks for the group before it reads the arguments.
func (c *Call) doneInGroup(key, group string) error {
	if err := c.Done(); err != nil {
		return cmp.Or(c.DB.XGroupCheck(key, group), err)
	}
	return nil
}

// groupOptions reads the options of XGROUP CREATE and SETID, and checks the key.
func (c *Call) groupOptions(key string, creates bool) (start engine.GroupStart, makeStream bool) {
	for c.More() {
		switch option := c.Option(); {
		case option == "MKSTREAM" && creates:
			makeStream = true
		case option == "ENTRIESREAD" && c.More():
			start.EntriesRead = given(c.Int64())
			if *start.EntriesRead < -1 {
				c.Fail(engine.ErrEntriesRead)
			}
		default:
			c.Fail(c.SubcommandError())
		}
	}
	if !c.hasStream(key) && !makeStream {
		c.Fail(engine.ErrNoSuchKey)
	}
	return start, makeStream
}

func xgroupCreate(c *Call) error {
	key, group, id := c.Next(), c.Next(), c.Next()
	start, makeStream := c.groupOptions(key, true)
	if len(c.Words) > 8 {
		c.Fail(c.SubcommandError())
	}
	start.AtEnd = id == "$"
	if !start.AtEnd {
		start.After = c.streamIDOf(id, 0)
	}
	if err := c.Done(); err != nil {
		return c.xgroupError(err)
	}
	return c.OK(c.DB.XGroupCreate(key, group, start, makeStream))
}

func xgroupSetID(c *Call) error {
	key, group, id := c.Next(), c.Next(), c.Next()
	start, _ := c.groupOptions(key, false)
	if err := c.Done(); err != nil {
		return c.xgroupError(err)
	}
	if len(c.Words) > 7 {
		c.Fail(c.SubcommandError())
	}
	start.AtEnd = id == "$"
	if !start.AtEnd {
		start.After = c.streamPlace(id, 0)
	}
	if err := c.doneInGroup(key, group); err != nil {
		return c.xgroupError(err)
	}
	return c.xgroupError(c.OK(c.DB.XGroupSetID(key, group, start)))
}

func xgroupDestroy(c *Call) error {
	return c.xgroupError(c.Flag(c.DB.XGroupDestroy(c.Next(), c.Next())))
}

func xgroupCreateConsumer(c *Call) error {
	return c.xgroupError(c.Flag(c.DB.XGroupCreateConsumer(c.Next(), c.Next(), c.Next())))
}

func xgroupDelConsumer(c *Call) error {
	return c.xgroupError(c.Count(c.DB.XGroupDelConsumer(c.Next(), c.Next(), c.Next())))
}

func xack(c *Call) error {
	key, group, ids := c.Next(), c.Next(), c.streamIDs(c.Rest())
	if err := c.doneInGroup(key, group); err == engine.ErrNoGroup {
		return c.Count(0, nil)
	} else if err != nil {
		return err
	}
	return c.Count(c.DB.XAck(key, group, ids...))
}

func xackdel(c *Call) error {
	key, group := c.Next(), c.Next()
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
	return c.entryOutcomes(c.DB.XAckDel(key, group, policy, ids...))
}

var nackModes = map[string]engine.NackMode{"FAIL": engine.NackFail, "SILENT": engine.NackSilent, "FATAL": engine.NackFatal}

func xnack(c *Call) error {
	key, group := c.Next(), c.Next()
	if !c.hasStream(key) {
		return noGroup(cmp.Or(c.err, error(engine.ErrNoGroup)), key, group)
	}
	options, words := c.nackArgs()
	ids := c.streamIDs(words)
	if err := c.doneInGroup(key, group); err != nil {
		return noGroup(err, key, group)
	}
	return noGroup(c.Count(c.DB.XNack(key, group, options, ids...)), key, group)
}

func (c *Call) nackArgs() (o engine.XNackOptions, ids []string) {
	var known bool
	o.Mode, known = nackModes[c.Option()]
	if !known {
		c.Fail(failure("ERR mode must be SILENT, FAIL, or FATAL"))
	}
	for c.More() {
		switch option := c.Option(); {
		case option == "IDS" && c.More():
			n := c.countUpTo(math.MaxInt32, failure("ERR numids must be a positive integer"))
			ids = c.Take(n, failure("ERR number of IDs doesn't match numids"))
		case option == "RETRYCOUNT" && c.More():
			o.Deliveries = given(int64(c.natural(failure("ERR Invalid RETRYCOUNT value, must be >= 0"))))
		case option == "FORCE":
			o.Force = true
		default:
			c.Fail(spec.Errorf("ERR Unrecognized XNACK option '%s'", c.Last()))
		}
	}
	if ids == nil {
		c.Fail(failure("ERR syntax error, expected IDS keyword"))
	}
	return o, ids
}

func xclaim(c *Call) error {
	key, group, consumer := c.Next(), c.Next(), c.Next()
	options := engine.XClaimOptions{MinIdle: c.idleTime(failure("ERR Invalid min-idle-time argument for XCLAIM"))}
	var ids []engine.StreamID
	for ; c.More(); c.at++ { // the options start at the first word that is no ID
		id, ok := parseStreamID(c.Words[c.at], 0)
		if !ok {
			break
		}
		ids = append(ids, id)
	}
	for c.More() {
		c.claimOption(&options)
	}
	if err := c.doneInGroup(key, group); err != nil {
		return noGroup(err, key, group)
	}
	entries, err := c.DB.XClaim(key, group, consumer, options, ids...)
	return noGroup(Array(c, entries, err, c.claimedEntry), key, group)
}

func (c *Call) claimOption(o *engine.XClaimOptions) {
	switch option := c.Option(); {
	case option == "FORCE":
		o.Force = true
	case option == "JUSTID":
		o.JustID = true
	case option == "IDLE" && c.More():
		o.Delivered = c.Tx.Now().Add(-c.idleTime(failure("ERR Invalid IDLE option argument for XCLAIM")))
	case option == "TIME" && c.More():
		o.Delivered = time.UnixMilli(int64(c.IntOr(failure("ERR Invalid TIME option argument for XCLAIM"))))
	case option == "RETRYCOUNT" && c.More():
		o.Deliveries = given(int64(c.IntOr(failure("ERR Invalid RETRYCOUNT option argument for XCLAIM"))))
	case option == "LASTID" && c.More():
		o.LastID = c.streamID()
	default:
		c.Fail(spec.Errorf("ERR Unrecognized XCLAIM option '%s'", c.Last()))
	}
}

// claimedEntry writes an entry, or under JUSTID its ID.
func (c *Call) claimedEntry(e engine.StreamEntry) {
	if e.Fields == nil {
		c.writeStreamID(e.ID)
	} else {
		c.streamEntry(e)
	}
}

func xautoclaim(c *Call) error {
	key, group, consumer := c.Next(), c.Next(), c.Next()
	options := engine.XAutoClaimOptions{MinIdle: c.idleTime(failure("ERR Invalid min-idle-time argument for XAUTOCLAIM")), From: c.rangeStart(c.Next())}
	for c.More() {
		switch option := c.Option(); {
		case option == "COUNT" && c.More():
			options.Count = c.countUpTo(math.MaxInt/16, failure("ERR COUNT must be > 0"))
		case option == "JUSTID":
			options.JustID = true
		default:
			c.Fail(errSyntax)
		}
	}
	if err := c.Done(); err != nil {
		c.DB.Type(key) // Redis has counted the hit or the miss by now
		return err
	}
	result, err := c.DB.XAutoClaim(key, group, consumer, options)
	if err != nil {
		return noGroup(err, key, group)
	}
	c.W.Array(2 + c.partsOf(spec.AutoClaimListsDeleted, 1))
	c.writeStreamID(result.Next)
	_ = Array(c, result.Entries, nil, c.claimedEntry)
	if !c.Version.Has(spec.AutoClaimListsDeleted) {
		return nil
	}
	return Array(c, result.Deleted, nil, c.writeStreamID)
}
