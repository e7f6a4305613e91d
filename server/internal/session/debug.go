package session

import (
	"net/netip"
	"time"

	"github.com/sellby-dev/sellby/engine/number"
	"github.com/sellby-dev/sellby/server/internal/command"
)

func init() {
	handlers.Bind(map[string]handler{"debug": debugCommand})
}

// debugCommand finds its own subcommands. Unlike other containers, DEBUG is a single command to Redis.
func debugCommand(c *call) error {
	switch option := c.Option(); {
	case !c.mayDebug():
		return failure("ERR DEBUG command not allowed. The server was started with enable-debug-command " + c.hub.settings.Admin.DebugAllowed + ".")
	case option == "HELP" && !c.More():
		lines := []string{"DEBUG <subcommand> [<arg> [value] [opt] ...]. Subcommands are:", "HELP", "RELOAD", "SET-ACTIVE-EXPIRE", "SLEEP"}
		return command.Array(&c.Call, lines, nil, c.W.Status)
	case option == "RELOAD":
		return debugReload(c)
	case option == "SET-ACTIVE-EXPIRE" && c.Left() == 1:
		return debugActiveExpire(c)
	case option == "SLEEP" && c.Left() == 1:
		return debugSleep(c)
	}
	return c.SubcommandError()
}

func debugReload(c *call) error {
	noSave := c.Accept("NOSAVE")
	if c.More() {
		return failure("ERR DEBUG RELOAD only supports the NOSAVE option.")
	}
	return c.OK(replyOf(c.hub.reload(!noSave)))
}

func (c *call) mayDebug() bool {
	allowed := c.hub.settings.Admin.DebugAllowed
	remote, err := netip.ParseAddrPort(c.remoteAddr) // which fails for a Unix socket, and in memory
	isLocal := err != nil || remote.Addr().IsLoopback()
	return allowed == "yes" || allowed == "local" && isLocal
}

func debugActiveExpire(c *call) error {
	on := c.Int()
	if err := c.Done(); err != nil {
		return err
	}
	c.hub.pausedSweep = on == 0
	c.Tx.PauseSweep(c.hub.pausedSweep || c.hub.pause != nil)
	return c.OK(nil)
}

// debugSleep keeps the turn, and so holds all clients up. Outside a transaction it lets go of the
// engine, since in a synctest bubble no time passes while a timer waits for the lock.
func debugSleep(c *call) error {
	seconds, ok := number.ParseFloat(c.Next())
	if !ok {
		return failure("ERR the time to sleep must be a number of seconds, such as 0.5")
	}
	h := c.hub
	if c.Indivisible {
		h.sleep(seconds)
		return c.OK(nil)
	}
	h.tx.End()
	h.sleep(seconds)
	h.tx.Begin()
	return c.OK(nil)
}

// sleep ends early if the server is closing.
func (h *Hub) sleep(seconds float64) {
	const step = 50 * time.Millisecond
	for began := time.Now(); !h.stopping.Load(); {
		left := seconds - time.Since(began).Seconds()
		if left <= 0 {
			return
		}
		time.Sleep(time.Duration(min(left, step.Seconds())*float64(time.Second)) + time.Microsecond)
	}
}
