package server_test

import (
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/sellby-dev/sellby/server"
)

const password = "open-sesame"

func TestOnlySmallFramesComeBeforeAUTH(t *testing.T) {
	s := start(t, server.Config{Password: password})
	largest := encode(append([]string{"DEL"}, slices.Repeat([]string{megabyte[:16<<10]}, 9)...)...)
	for _, opening := range []string{"PING\r\n", "AUTH wrong\r\n", "AUTH " + password + "\r\nRESET\r\n"} {
		for header, want := range map[string]string{"*11": "multibulk", "*1\r\n$16385": "bulk"} {
			c := s.connect()
			c.send(opening + largest + header + "\r\n")
			for range strings.Lines(opening) {
				c.read()
			}
			assert.Equal(t, "NOAUTH Authentication required.", c.read())
			assert.Equal(t, "ERR Protocol error: unauthenticated "+want+" length", c.read())
			assert.Zero(t, c.repliesUntilClosed())
		}
	}

	c := s.connect()
	c.send("AUTH " + password + "\r\n" + encode("SET", "k", megabyte))
	assert.Equal(t, []string{"OK", "OK"}, []string{c.read(), c.read()})
}

func TestOnlyAMegabyteOfRepliesWaitsBeforeAUTH(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const refusals = 1 << 20 / len("-NOAUTH Authentication required.\r\n") // to a megabyte
		s := startInMemory(t, server.Config{Password: password})
		answered := func(opening string, pings int) int {
			c := s.connect()
			c.flood(opening+strings.Repeat("PING\r\n", pings)+"QUIT\r\n", 1)
			synctest.Wait()
			return c.repliesUntilClosed()
		}
		assert.Equal(t, refusals+1, answered("", refusals))
		assert.Equal(t, 2*refusals+3, answered("AUTH "+password+"\r\nRESET\r\n", 2*refusals))
		assert.Empty(t, s.log.String())
		assert.Less(t, answered("", 2*refusals), refusals)
		s.awaitLog("it does not read its output")
	})
}

// While a script is busy, commands take another way to their handlers.
func TestNoScriptIsStoppedBeforeAUTH(t *testing.T) {
	s := start(t, server.Config{Password: password})
	runner, other, stranger := s.connect(), s.connect(), s.connect()
	runner.ask("AUTH " + password)
	other.ask("AUTH " + password)
	other.ask("CONFIG SET busy-reply-threshold 1")
	runner.send("EVAL 'while true do end' 0\r\n")
	other.awaitReply("PING", "BUSY")
	for _, line := range []string{"SCRIPT KILL", "FUNCTION KILL", "FUNCTION STATS", "SHUTDOWN NOSAVE", "SELLBY FREEZE"} {
		assert.Equal(t, "NOAUTH Authentication required.", stranger.ask(line), line)
	}
	assert.Equal(t, "OK", other.ask("SCRIPT KILL"))
}

func TestPasswordsAreShownNowhere(t *testing.T) {
	s := start(t, server.Config{Password: password, Users: map[string]string{"app": password}, LogCommands: true})
	monitor, c := s.connect(), s.connect()
	monitor.ask("AUTH " + password)
	monitor.ask("MONITOR")
	var shown []string
	for line := range strings.Lines(strings.ReplaceAll(`AUTH PW-mistyped
		AUTH PW
		auth app PW
		AUTH app PW extra
		HELLO 2 AUTH app PW SETNAME n
		hello 2 setname auth auth app PW
		HELLO 2 AUTH PW
		CONFIG SET hz 10 RequirePass PW
		CONFIG SET requirepass PW requirepass PW
		CONFIG SET masterauth PW
		MULTI
		AUTH PW
		EXEC
		SET k v
		DEL k
		SELLBY WHY k
		CLIENT LIST
		INFO everything
`, "PW", password)) {
		shown = append(shown, c.ask(strings.TrimSpace(line)))
	}
	// The error for what is not understood repeats it, as in Redis, but only to its sender.
	for _, line := range []string{"AUHT PW", "ACL SETUSER u on >PW", "CONFIG STE requirepass PW", "HELLO 2 app PW"} {
		c.ask(strings.ReplaceAll(line, "PW", password))
	}
	// These two are closed, and the first is worth a warning.
	for _, request := range []string{"POST /?password=PW HTTP/1.1\r\n", "AUTH \"PW\r\n"} {
		confused := s.connect()
		confused.send(strings.ReplaceAll(request, "PW", password))
		confused.repliesUntilClosed()
	}
	s.awaitLog("HTTP request")
	c.ask("ECHO end")
	for !strings.Contains(shown[len(shown)-1], `"ECHO" "end"`) {
		shown = append(shown, monitor.read())
	}
	shown = append(shown, s.log.String())
	for _, command := range s.Commands() {
		shown = append(shown, command.String())
	}

	assert.Contains(t, fmt.Sprint(shown), "HELLO 2 AUTH (redacted) (redacted) SETNAME n")
	for _, text := range shown {
		assert.NotContains(t, text, password)
	}
}

// A farConn seems to come from another machine.
type farConn struct{ net.Conn }

func (farConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }

func TestProtectedMode(t *testing.T) {
	for want, config := range map[string]server.Config{"DENIED": {}, "NOAUTH": {Password: password}, "OK": {Unprotected: true}} {
		t.Run(want, func(t *testing.T) {
			s := start(t, config)
			far := dial(t, s.listen(func(conn *net.TCPConn) net.Conn { return farConn{conn} }))
			assert.Regexp(t, "^"+want, far.ask("SET k v"))
			assert.Equal(t, want == "OK", s.engine.DB(0).Exists("k") == 1)
			assert.NotContains(t, s.connect().ask("PING"), "DENIED")
		})
	}
}
