package session

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

func init() {
	handlers.Bind(map[string]handler{
		"monitor": monitor,
	})
}

func monitor(c *call) error {
	if c.Indivisible {
		return failure("ERR MONITOR isn't allowed for DENY BLOCKING client")
	}
	if !c.monitoring {
		c.monitoring, c.hub.monitors = true, append(c.hub.monitors, c.Session)
		c.W.OK()
	}
	return nil
}

// showMonitors follows most commands. Those that run a script call it themselves, to come before the script's.
func (c *call) showMonitors(cmd *spec.Command, words []string) {
	h := c.hub
	if len(h.monitors) == 0 {
		return
	}
	from, now := c.remoteAddr, c.Tx.Now()
	if c.InScript {
		from = "lua"
	}
	line := strconv.AppendInt(append(h.textBuffer(), '+'), now.Unix(), 10)
	point := len(line)
	line = strconv.AppendInt(line, 1e6+now.UnixMicro()%1e6, 10) // whose leading one keeps the zeros after it
	line[point] = '.'
	line = strconv.AppendInt(append(line, " ["...), int64(c.dbIndex), 10)
	line = append(append(append(line, ' '), from...), ']')
	for _, word := range spec.Redacted(cmd, words) {
		line = appendQuoted(append(line, ' '), word)
	}
	line = append(line, "\r\n"...)
	for _, m := range h.monitors {
		m.pushAs(resp.Status, line)
	}
}

// appendQuoted quotes bytes as redis-cli does, in printable ASCII.
func appendQuoted(dst []byte, s string) []byte {
	dst = append(dst, '"')
	for _, c := range []byte(s) {
		if ' ' <= c && c <= '~' && c != '"' && c != '\\' {
			dst = append(dst, c)
		} else if i := strings.IndexByte("\"\\\n\r\t\a\b", c); i >= 0 {
			dst = append(dst, '\\', `"\nrtab`[i])
		} else {
			dst = fmt.Appendf(dst, `\x%02x`, c)
		}
	}
	return append(dst, '"')
}
