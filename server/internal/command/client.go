package command

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
)

func init() {
	const own, others = noScript | anyState, admin | noScript | anyState
	register("connection", []row{
		{"client|id", 2, own, noKeys, base, clientID},
		{"client|info", 2, own, noKeys, base, clientInfo},
		{"client|getname", 2, own, noKeys, base, clientGetName},
		{"client|setname", 3, own, noKeys, base, clientSetName},
		{"client|setinfo", 4, own, noKeys, v7_2, clientSetInfo},
		{"client|list", -2, others, noKeys, base, clientList},
		{"client|kill", -3, others, noKeys, base, clientKill},
		{"client|unblock", -3, others, noKeys, base, clientUnblock},
	})
}

func clientID(c *call) error { return c.integer(c.id, nil) }

func clientGetName(c *call) error {
	return c.value(engine.Value{Text: c.name, Exists: c.name != ""}, nil)
}

// label reads a word that is to be shown in CLIENT LIST, and so must not break its lines.
func (c *call) label(what string) string {
	word := c.next()
	if strings.ContainsFunc(word, func(r rune) bool { return r < '!' || r > '~' }) {
		c.fail(failf("ERR %s cannot contain spaces, newlines or special characters.", what))
	}
	return strings.Clone(word)
}

func (c *call) setLabel(label *string, what string) error {
	word := c.label(what)
	if c.err == nil {
		*label = word
	}
	return c.ok(c.err)
}

func clientSetName(c *call) error { return c.setLabel(&c.name, "Client names") }

func clientSetInfo(c *call) error {
	switch c.option() {
	case "LIB-NAME":
		return c.setLabel(&c.libName, c.last())
	case "LIB-VER":
		return c.setLabel(&c.libVersion, c.last())
	}
	return failf("ERR Unrecognized option '%s'", c.last())
}

func clientInfo(c *call) error { return c.describe([]*Session{c.Session}) }

// describe writes a line for each session.
func (c *call) describe(sessions []*Session) error {
	const usualLine = 256
	lines := make([]byte, 0, usualLine*len(sessions))
	text := func(name, value string) { lines = append(append(lines, name...), value...) }
	figure := func(name string, n int) { lines = strconv.AppendInt(append(lines, name...), int64(n), 10) }
	for _, s := range sessions {
		age, queued, lastCommand := s.age(), -1, "NULL"
		idle := age
		if !s.lastActive.IsZero() {
			idle = min(idle, max(0, int(c.tx.Now().Sub(s.lastActive)/time.Second)))
		}
		if s.transaction != nil {
			queued = len(s.transaction.queued)
		}
		if s.lastCommand != nil {
			lastCommand = s.lastCommand.name
		}
		figure("id=", int(s.id))
		text(" addr=", s.remoteAddr)
		text(" laddr=", s.localAddr)
		text(" name=", s.name)
		figure(" age=", age)
		figure(" idle=", idle)
		text(" flags=", s.flagLetters())
		figure(" db=", s.dbIndex)
		figure(" sub=", s.subscriber.Count(pubsub.Channel))
		figure(" psub=", s.subscriber.Count(pubsub.Pattern))
		figure(" ssub=", s.subscriber.Count(pubsub.Shard))
		figure(" multi=", queued)
		figure(" watch=", s.watch.Len())
		figure(" omem=", s.peer.Unsent())
		text(" cmd=", lastCommand)
		text(" user=", s.user)
		figure(" redir=", int(s.redirect()))
		figure(" resp=", s.protocol())
		text(" lib-name=", s.libName)
		text(" lib-ver=", s.libVersion)
		figure(" tot-cmds=", int(s.commandCount))
		lines = append(lines, '\n')
	}
	c.w.Verbatim("txt", string(lines))
	return nil
}

func (s *Session) age() int { return int(time.Since(s.created) / time.Second) }

func (s *Session) flagLetters() string {
	var letters []byte
	for i, set := range []bool{
		s.monitoring, s.subscribed(), s.transaction != nil, s.waiter != nil,
		s.tracker != nil, s.tracker != nil && s.tracker.Broadcast, s.unix,
	} {
		if set {
			letters = append(letters, "OPxbtBU"[i])
		}
	}
	return cmp.Or(string(letters), "N")
}

// A clientFilter selects sessions.
type clientFilter func(*Session) bool

func (c *call) matching(filters ...clientFilter) []*Session {
	return slices.DeleteFunc(c.hub.registry.all(), func(s *Session) bool {
		return slices.ContainsFunc(filters, func(keep clientFilter) bool { return !keep(s) })
	})
}

func (c *call) typeFilter() clientFilter {
	kind := strings.ToLower(c.next())
	if !slices.Contains([]string{"normal", "pubsub", "master", "replica", "slave"}, kind) {
		c.fail(failf("ERR Unknown client type '%s'", c.last()))
	}
	return func(s *Session) bool {
		return kind == "pubsub" && s.subscribed() || kind == "normal" && !s.subscribed()
	}
}

func clientList(c *call) error {
	var filters []clientFilter
	if c.left() == 2 && c.accept("TYPE") {
		filters = append(filters, c.typeFilter())
	} else if c.left() > 1 && c.accept("ID") {
		ids := map[int64]bool{}
		for c.more() {
			ids[c.parseInt(c.next(), failure("ERR Invalid client ID"))] = true
		}
		filters = append(filters, func(s *Session) bool { return ids[s.id] })
	}
	if err := c.done(); err != nil {
		return err
	}
	return c.describe(c.matching(filters...))
}

func withRemoteAddr(addr string) clientFilter {
	return func(s *Session) bool { return s.remoteAddr == addr }
}

func withLocalAddr(addr string) clientFilter {
	return func(s *Session) bool { return s.localAddr == addr }
}

func (c *call) killFilters() (filters []clientFilter) {
	skipMe := true
	for c.more() {
		switch c.option() {
		case "ID":
			id := c.intFrom(1, failure("ERR client-id should be greater than 0"))
			filters = append(filters, func(s *Session) bool { return s.id == int64(id) })
		case "MAXAGE":
			age := c.intOr(failure("ERR maxage is not an integer or out of range"))
			if age <= 0 {
				c.fail(failure("ERR maxage should be greater than 0"))
			}
			filters = append(filters, func(s *Session) bool { return s.age() >= age })
		case "USER":
			user := c.next()
			if _, known := c.hub.access.Load().users[user]; !known && user != defaultUser {
				c.fail(failf("ERR No such user '%s'", user))
			}
			filters = append(filters, func(s *Session) bool { return s.user == user })
		case "TYPE":
			filters = append(filters, c.typeFilter())
		case "ADDR":
			filters = append(filters, withRemoteAddr(c.next()))
		case "LADDR":
			filters = append(filters, withLocalAddr(c.next()))
		case "SKIPME":
			if skipMe = c.accept("YES"); !skipMe && !c.accept("NO") {
				c.fail(errSyntax)
			}
		default:
			c.fail(errSyntax)
		}
	}
	return append(filters, func(s *Session) bool { return !skipMe || s != c.Session })
}

func clientKill(c *call) error {
	var filters []clientFilter
	byAddress := c.left() == 1
	if byAddress {
		filters = append(filters, withRemoteAddr(c.next()))
	} else if filters = c.killFilters(); c.err != nil {
		return c.err
	}
	victims := c.matching(filters...)
	for _, s := range victims {
		s.kill(c.tx)
	}
	switch {
	case !byAddress:
		return c.count(len(victims), nil)
	case len(victims) == 0:
		return failure("ERR No such client")
	}
	return c.ok(nil)
}

func clientUnblock(c *call) error {
	var reason error
	word := c.next()
	switch {
	case c.left() > 1:
		return c.subcommandError()
	case c.accept("ERROR"):
		reason = failure("UNBLOCKED client unblocked via CLIENT UNBLOCK")
	case c.more() && !c.accept("TIMEOUT"):
		return failure("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	}
	s := c.hub.registry.find(c.parseInt(word, errNotInteger))
	if c.err != nil || s == nil || s.waiter == nil {
		return c.flag(false, c.err)
	}
	c.hub.waiting.release(c.tx, s, reason)
	return c.flag(true, nil)
}
