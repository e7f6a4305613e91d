package command

import (
	"strconv"
	"strings"
)

func init() {
	const handshake = noScript | anyState | fast | noAuth | allowBusy
	register("connection", []row{
		{"ping", -1, fast | whenSubscribed, noKeys, base, ping},
		{"echo", 2, anyState | fast, noKeys, base, echo},
		{"select", 2, anyState | fast, noKeys, base, selectDB},
		{"auth", -2, handshake | lockFree, noKeys, base, auth},
		{"hello", -1, handshake | lockFree, noKeys, base, hello},
		{"reset", 1, handshake | unqueued | whenSubscribed, noKeys, base, reset},
		{"quit", -1, handshake | unqueued | whenSubscribed | lockFree, noKeys, base, quit},
		{"wait", 3, blocking, noKeys, base, waitForReplicas},
	})
	register("admin", []row{
		{"time", 1, anyState | fast, noKeys, base, serverTime},
		{"shutdown", -1, admin | noScript | anyState | noMulti | allowBusy | lockFree, noKeys, base, shutdown},
		{"debug|set-active-expire", 3, admin | noScript | anyState, noKeys, base, setActiveExpire},
	})
}

func ping(c *call) error {
	switch message := c.rest(); {
	case len(message) > 1:
		return c.cmd.arityError()
	case c.subscribed() && !c.w.RESP3:
		c.w.Bulks("pong", strings.Join(message, ""))
	case len(message) == 1:
		c.w.Bulk(message[0])
	default:
		c.w.Status("PONG")
	}
	return nil
}

func echo(c *call) error { return c.bulk(c.next(), nil) }

func selectDB(c *call) error {
	if c.words[1] != "0" {
		c.parseInt(c.words[1], errNotInteger)
		c.fail(c.hub.notInCluster("SELECT"))
	}
	index := c.database()
	if err := c.done(); err != nil {
		return err
	}
	c.dbIndex = index
	return c.ok(nil)
}

func hello(c *call) error {
	protocol := c.protocol()
	if c.more() {
		if protocol = c.intOr(failure("ERR Protocol version is not an integer or out of range")); protocol != 2 && protocol != 3 {
			c.fail(failure("NOPROTO unsupported protocol version"))
		}
	}
	var credentials []string
	name := c.name
	for c.more() {
		switch option := c.option(); {
		case option == "AUTH" && c.left() >= 2:
			credentials = c.take(2, nil)
		case option == "SETNAME" && c.more():
			name = c.label("Client names")
		default:
			c.fail(failf("ERR Syntax error in HELLO option '%s'", c.last()))
		}
	}
	if c.err == nil && credentials != nil {
		c.fail(c.authenticate(credentials[0], credentials[1]))
	}
	if !c.authenticated {
		c.fail(failure("NOAUTH HELLO must be called with the client already authenticated, otherwise the " +
			"HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the " +
			"RESP protocol version at the same time"))
	}
	if err := c.done(); err != nil {
		return err
	}
	c.name = name
	c.setProtocol(protocol == 3)

	c.w.Map(7)
	c.textEntry("server", "redis")
	c.textEntry("version", c.hub.release())
	c.intEntry("proto", int64(protocol))
	c.intEntry("id", c.id)
	c.textEntry("mode", c.hub.mode())
	c.textEntry("role", c.hub.role("replica"))
	c.w.Bulk("modules")
	c.w.Array(0)
	return nil
}

func (s *Session) protocol() int {
	if s.w.RESP3 {
		return 3
	}
	return 2
}

func reset(c *call) error {
	c.reset(c.tx)
	c.setProtocol(false)
	c.wasReset = !c.Stranger()
	c.dbIndex, c.name, c.user, c.authenticated = 0, "", defaultUser, c.hub.access.Load().open()
	c.w.Status("RESET")
	return nil
}

func quit(c *call) error {
	c.closing.Store(true)
	return c.ok(nil)
}

// waitForReplicas waits as on a server that has none: until the timeout, if it asks for any.
func waitForReplicas(c *call) error {
	if c.hub.replica {
		return failure("ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 " +
			"if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.")
	}
	wanted, deadline := c.int(), c.millisTimeout()
	if err := c.done(); err != nil || wanted <= 0 {
		return c.count(0, err)
	}
	return c.block(wait{deadline: deadline, giveUp: func(s *Session) { s.w.Int(0) }})
}

func serverTime(c *call) error {
	now := c.tx.Now()
	c.w.Bulks(strconv.FormatInt(now.Unix(), 10), strconv.Itoa(now.Nanosecond()/1000))
	return nil
}

func shutdown(c *call) error {
	var save, noSave, abort bool
	for c.more() {
		switch c.option() {
		case "SAVE":
			save = true
		case "NOSAVE":
			noSave = true
		case "ABORT":
			abort = true
		case "NOW", "FORCE":
		default:
			return errSyntax
		}
	}
	switch busy := c.hub.gate.busy; {
	case save && noSave || abort && len(c.words) > 2:
		return errSyntax
	case abort:
		return failure("ERR No shutdown in progress.")
	case busy != nil && !noSave:
		return busy.refusal
	case save:
		return failure("ERR sellby keeps nothing on disk, so it cannot SAVE")
	}
	c.closing.Store(true)
	c.hub.config.Shutdown()
	return nil
}

func setActiveExpire(c *call) error {
	on := c.int()
	if err := c.done(); err != nil {
		return err
	}
	c.hub.pausedSweep = on == 0
	c.tx.PauseSweep(c.hub.pausedSweep)
	return c.ok(nil)
}
