package session

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/internal/pubsub"
	"github.com/sellby-dev/sellby/server/internal/spec"
)

func init() {
	handlers.Bind(map[string]handler{
		"client|id":       clientID,
		"client|info":     clientInfo,
		"client|getname":  clientGetName,
		"client|setname":  clientSetName,
		"client|setinfo":  clientSetInfo,
		"client|list":     clientList,
		"client|kill":     clientKill,
		"client|unblock":  clientUnblock,
		"client|no-touch": clientNoTouch,
		"client|no-evict": clientNoEvict,
	})
}

func clientID(c *call) error { return c.Integer(c.id, nil) }

func clientGetName(c *call) error {
	return c.Value(engine.Value{Text: c.name, Exists: c.name != ""}, nil)
}

// label reads a word that is to be shown in CLIENT LIST, and so must not break its lines.
func (c *call) label(what string) string {
	word := c.Next()
	if strings.ContainsFunc(word, func(r rune) bool { return r < '!' || r > '~' }) {
		c.Fail(spec.Errorf("ERR %s cannot contain spaces, newlines or special characters.", what))
	}
	return strings.Clone(word)
}

func (c *call) setLabel(label *string, what string) error {
	word := c.label(what)
	if c.Err() == nil {
		*label = word
	}
	return c.OK(c.Err())
}

func clientSetName(c *call) error { return c.setLabel(&c.name, "Client names") }

func clientSetInfo(c *call) error {
	switch c.Option() {
	case "LIB-NAME":
		return c.setLabel(&c.libName, c.Last())
	case "LIB-VER":
		return c.setLabel(&c.libVersion, c.Last())
	}
	return spec.Errorf("ERR Unrecognized option '%s'", c.Last())
}

func clientNoTouch(c *call) error { return c.setSwitch(&c.noTouch) }
func clientNoEvict(c *call) error { return c.setSwitch(&c.noEvict) }

func (c *call) setSwitch(flag *bool) error {
	on := c.Either("OFF", "ON")
	if err := c.Done(); err != nil {
		return err
	}
	*flag = on
	return c.OK(nil)
}

func clientInfo(c *call) error { return c.describe([]*Session{c.Session}) }

// describe writes a line for each session.
func (c *call) describe(sessions []*Session) error {
	const usualLine = 256
	lines := make([]byte, 0, usualLine*len(sessions))
	for _, s := range sessions {
		lines = append(s.appendDescription(lines), '\n')
	}
	c.W.Verbatim("txt", string(lines))
	return nil
}

func (s *Session) appendDescription(line []byte) []byte {
	text := func(name, value string) { line = append(append(line, name...), value...) }
	figure := func(name string, n int) { line = strconv.AppendInt(append(line, name...), int64(n), 10) }
	age, queued, lastCommand := s.age(), -1, "NULL"
	idle := age
	if !s.lastActive.IsZero() {
		idle = min(idle, max(0, int(s.hub.tx.Now().Sub(s.lastActive)/time.Second)))
	}
	if s.transaction != nil {
		queued = len(s.transaction.queued)
	}
	if s.lastCommand != nil {
		lastCommand = s.lastCommand.Name
	}
	figure("id=", int(s.id))
	text(" addr=", s.remoteAddr)
	text(" laddr=", s.localAddr)
	text(" name=", s.name)
	figure(" age=", age)
	figure(" idle=", idle)
	text(" flags=", s.flagLetters())
	figure(" db=", s.call.dbIndex)
	figure(" sub=", s.subscriber.Count(pubsub.Channel))
	figure(" psub=", s.subscriber.Count(pubsub.Pattern))
	figure(" ssub=", s.subscriber.Count(pubsub.Shard))
	figure(" multi=", queued)
	figure(" watch=", s.watch.Len())
	figure(" omem=", s.out.unsent())
	text(" cmd=", lastCommand)
	text(" user=", s.user.Name)
	figure(" redir=", int(s.redirect()))
	figure(" resp=", s.protocol())
	text(" lib-name=", s.libName)
	text(" lib-ver=", s.libVersion)
	figure(" tot-cmds=", int(s.commandCount))
	return line
}

func (s *Session) age() int { return int(time.Since(s.created) / time.Second) }

func (s *Session) flagLetters() string {
	var letters []byte
	for i, set := range []bool{
		s.monitoring, s.subscribed(), s.transaction != nil, s.waiter != nil || s.paused,
		s.tracker != nil, s.tracker != nil && s.tracker.Broadcast, s.unix, s.noEvict, s.noTouch,
	} {
		if set {
			letters = append(letters, "OPxbtBUeT"[i])
		}
	}
	return cmp.Or(string(letters), "N")
}

// A clientFilter selects sessions.
type clientFilter func(*Session) bool

func (c *call) matching(filters ...clientFilter) []*Session {
	return slices.DeleteFunc(c.hub.all(), func(s *Session) bool {
		return slices.ContainsFunc(filters, func(keep clientFilter) bool { return !keep(s) })
	})
}

func (c *call) typeFilter() clientFilter {
	kind := strings.ToLower(c.Next())
	if !slices.Contains([]string{"normal", "pubsub", "master", "replica", "slave"}, kind) {
		c.Fail(spec.Errorf("ERR Unknown client type '%s'", c.Last()))
	}
	return func(s *Session) bool {
		return kind == "pubsub" && s.subscribed() || kind == "normal" && !s.subscribed()
	}
}

func clientList(c *call) error {
	var filters []clientFilter
	if c.Left() == 2 && c.Accept("TYPE") {
		filters = append(filters, c.typeFilter())
	} else if c.Left() > 1 && c.Accept("ID") {
		ids := map[int64]bool{}
		for c.More() {
			ids[c.ParseInt(c.Next(), failure("ERR Invalid client ID"))] = true
		}
		filters = append(filters, func(s *Session) bool { return ids[s.id] })
	}
	if err := c.Done(); err != nil {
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
	for c.More() {
		switch c.Option() {
		case "ID":
			id := c.IntFrom(1, failure("ERR client-id should be greater than 0"))
			filters = append(filters, func(s *Session) bool { return s.id == int64(id) })
		case "MAXAGE":
			age := c.IntOr(failure("ERR maxage is not an integer or out of range"))
			if age <= 0 {
				c.Fail(failure("ERR maxage should be greater than 0"))
			}
			filters = append(filters, func(s *Session) bool { return s.age() >= age })
		case "USER":
			user := c.hub.users.find(c.Next())
			if user == nil {
				c.Fail(spec.Errorf("ERR No such user '%s'", c.Last()))
			}
			filters = append(filters, withUser(user))
		case "TYPE":
			filters = append(filters, c.typeFilter())
		case "ADDR":
			filters = append(filters, withRemoteAddr(c.Next()))
		case "LADDR":
			filters = append(filters, withLocalAddr(c.Next()))
		case "SKIPME":
			skipMe = c.Either("NO", "YES")
		default:
			c.Fail(errSyntax)
		}
	}
	return append(filters, func(s *Session) bool { return !skipMe || s != c.Session })
}

func clientKill(c *call) error {
	var filters []clientFilter
	byAddress := c.Left() == 1
	if byAddress {
		filters = append(filters, withRemoteAddr(c.Next()))
	} else {
		filters = c.killFilters()
	}
	if c.Err() != nil {
		return c.Err()
	}
	victims := c.matching(filters...)
	for _, s := range victims {
		s.kill()
	}
	switch {
	case !byAddress:
		return c.Count(len(victims), nil)
	case len(victims) == 0:
		return failure("ERR No such client")
	}
	return c.OK(nil)
}

func clientUnblock(c *call) error {
	var reason error
	word := c.Next()
	switch {
	case c.Left() > 1:
		return c.SubcommandError()
	case c.Accept("ERROR"):
		reason = failure("UNBLOCKED client unblocked via CLIENT UNBLOCK")
	case c.More() && !c.Accept("TIMEOUT"):
		return failure("ERR CLIENT UNBLOCK reason should be TIMEOUT or ERROR")
	}
	s := c.hub.sessions[c.ParseInt(word, errNotInteger)]
	if c.Err() != nil || s == nil || s.waiter == nil {
		return c.Flag(false, c.Err())
	}
	c.hub.waiting.release(c.Tx, s, reason)
	return c.Flag(true, nil)
}
