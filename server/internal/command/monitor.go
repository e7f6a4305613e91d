package command

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/sellby-dev/sellby/server/resp"
)

func init() {
	register("admin", []row{{"monitor", 1, admin | noScript | anyState, noKeys, base, monitor}})
}

func monitor(c *call) error {
	if c.indivisible {
		return failure("ERR MONITOR isn't allowed for DENY BLOCKING client")
	}
	if !c.monitoring {
		c.monitoring, c.hub.monitors = true, append(c.hub.monitors, c.Session)
		c.w.OK()
	}
	return nil
}

func (h *Hub) showMonitors(s *Session, cmd *command, words []string) {
	if !cmd.is(admin | skipMonitor) {
		h.showMonitorsNow(s, cmd, words)
	}
}

// showMonitorsNow is for the commands that choose their own moment. A session without a peer is a script's.
func (h *Hub) showMonitorsNow(s *Session, cmd *command, words []string) {
	if len(h.monitors) == 0 {
		return
	}
	source, now := "lua", s.tx.Now()
	if s.peer != nil {
		source = s.remoteAddr
	}
	line := strconv.AppendInt(append(h.text[:0], '+'), now.Unix(), 10)
	point := len(line)
	line = strconv.AppendInt(line, 1e6+now.UnixMicro()%1e6, 10) // whose leading one keeps the zeros after it
	line[point] = '.'
	line = strconv.AppendInt(append(line, " ["...), int64(s.dbIndex), 10)
	line = append(append(append(line, ' '), source...), ']')
	for _, word := range redacted(cmd, words) {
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
