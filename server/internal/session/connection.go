package session

import (
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/command"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

func init() {
	handlers.Bind(map[string]handler{
		"ping":    ping,
		"echo":    echo,
		"select":  selectDB,
		"auth":    auth,
		"hello":   hello,
		"reset":   reset,
		"quit":    quit,
		"wait":    waitForReplicas,
		"waitaof": waitForFiles,
		"time":    serverTime,
	})
}

func ping(c *call) error {
	switch message := c.Rest(); {
	case len(message) > 1:
		return c.Cmd.ArityError()
	case c.subscribed() && !c.W.RESP3 && !c.InScript:
		c.W.Bulks("pong", strings.Join(message, ""))
	case len(message) == 1:
		c.W.Bulk(message[0])
	default:
		c.W.Status("PONG")
	}
	return nil
}

func echo(c *call) error { return c.Bulk(c.Next(), nil) }

func selectDB(c *call) error {
	if c.Words[1] != "0" {
		c.ParseInt(c.Words[1], errNotInteger)
		c.Fail(c.NotInCluster("SELECT"))
	}
	index := c.Database()
	if err := c.Done(); err != nil {
		return err
	}
	c.dbIndex = index
	return c.OK(nil)
}

func hello(c *call) error {
	protocol := c.protocol()
	if c.More() {
		protocol = c.IntOr(failure("ERR Protocol version is not an integer or out of range"))
		if protocol != 2 && protocol != 3 {
			c.Fail(failure("NOPROTO unsupported protocol version"))
		}
	}
	var credentials []string
	name := c.name
	for c.More() {
		switch option := c.Option(); {
		case option == "AUTH" && c.Left() >= 2:
			credentials = c.Take(2, nil)
		case option == "SETNAME" && c.More():
			name = c.label("Client names")
		default:
			c.Fail(spec.Errorf("ERR Syntax error in HELLO option '%s'", c.Last()))
		}
	}
	if c.Err() == nil && credentials != nil {
		c.Fail(c.authenticate(credentials[0], credentials[1]))
	}
	if c.needsLogin() {
		c.Fail(failure("NOAUTH HELLO must be called with the client already authenticated, otherwise the " +
			"HELLO <proto> AUTH <user> <pass> option can be used to authenticate the client and select the " +
			"RESP protocol version at the same time"))
	}
	if err := c.Done(); err != nil {
		return err
	}
	c.name = name
	c.out.RESP3 = protocol == 3

	c.W.Map(7)
	c.TextEntry("server", "redis")
	c.TextEntry("version", c.hub.release())
	c.IntEntry("proto", int64(protocol))
	c.IntEntry("id", c.id)
	c.TextEntry("mode", c.hub.mode())
	c.TextEntry("role", c.role("replica"))
	c.W.Bulk("modules")
	c.W.Array(0)
	return nil
}

func (s *Session) protocol() int {
	if s.out.RESP3 {
		return 3
	}
	return 2
}

func reset(c *call) error {
	c.leaveModes()
	c.logOut()
	c.dbIndex, c.name, c.out.RESP3 = 0, "", false
	c.W.Status("RESET")
	return nil
}

func quit(c *call) error {
	c.closing = true
	return c.OK(nil)
}

// waitForReplicas waits as on a server that has none: until the timeout, if it asks for any.
func waitForReplicas(c *call) error {
	if c.onReplica() {
		return failure("ERR WAIT cannot be used with replica instances. Please also note that since Redis 4.0 " +
			"if a replica is configured to be writable (which is not the default) writes to replicas are just local and are not propagated.")
	}
	wanted, deadline := c.Int(), c.MillisTimeout()
	if err := c.Done(); err != nil || wanted <= 0 {
		return c.Count(0, err)
	}
	return c.Block(command.Wait{Deadline: deadline, GiveUp: func(w *resp.Writer) { w.Int(0) }})
}

// waitForFiles is WAITAOF on a server that has neither an append-only file nor replicas.
func waitForFiles(c *call) error {
	local := c.Int()
	if local != 0 && local != 1 {
		c.Fail(failure("ERR value is out of range, value must between 0 and 1"))
	}
	replicas, deadline := c.IntFrom(0, failure("ERR value is out of range, must be positive")), c.MillisTimeout()
	none := func(w *resp.Writer) {
		w.Array(2)
		w.Int(0)
		w.Int(0)
	}
	switch {
	case c.Err() != nil:
		return c.Err()
	case c.onReplica():
		return failure("ERR WAITAOF cannot be used with replica instances. Please also note that writes to replicas are just local and are not propagated.")
	case local == 1:
		return failure("ERR WAITAOF cannot be used when numlocal is set but appendonly is disabled.")
	case replicas == 0:
		none(c.W)
		return nil
	}
	return c.Block(command.Wait{Deadline: deadline, GiveUp: none})
}

func serverTime(c *call) error {
	now := c.Tx.Now()
	c.W.Bulks(strconv.FormatInt(now.Unix(), 10), strconv.Itoa(now.Nanosecond()/1000))
	return nil
}
