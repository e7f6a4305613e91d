package server_test

import (
	"fmt"
	"io"
	"net"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/server"
)

const password = "open-sesame"

func TestOnlySmallFramesComeBeforeAUTH(t *testing.T) {
	s := start(t, server.Config{Password: password})
	for header, want := range map[string]string{"*11": "multibulk", "*1\r\n$16385": "bulk"} {
		c := s.connect()
		assert.Equal(t, "ERR Protocol error: unauthenticated "+want+" length", c.ask(header))
		assert.Zero(t, c.repliesUntilClosed())
	}

	c := s.connect()
	c.send("AUTH " + password + "\r\n" + encode("SET", "k", megabyte))
	assert.Equal(t, []string{"OK", "OK"}, []string{c.read(), c.read()})
}

func TestRepliesDoNotPileUpBeforeAUTH(t *testing.T) {
	s := start(t, server.Config{Password: password})
	c, pings := s.connect(), strings.Repeat("PING\r\n", 10_000)
	var err error
	for i := 0; i < 500 && err == nil; i++ { // 170 MB of refusals
		_, err = io.WriteString(c, pings)
	}
	require.Error(t, err)
	s.awaitLog("it does not read its output")

	known := s.connect()
	known.send("AUTH " + password + "\r\n" + encode("SET", "k", megabyte) + strings.Repeat("GET k\r\n", 20) + "RESET\r\nQUIT\r\n")
	assert.Equal(t, 24, known.repliesUntilClosed())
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

// A farListener makes its clients seem to be on another machine.
type farListener struct{ net.Listener }

func (l farListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	return farConn{conn}, err
}

type farConn struct{ net.Conn }

func (farConn) RemoteAddr() net.Addr { return &net.TCPAddr{IP: net.IPv4(192, 0, 2, 1)} }

func TestProtectedMode(t *testing.T) {
	for want, config := range map[string]server.Config{"DENIED": {}, "NOAUTH": {Password: password}, "OK": {Unprotected: true}} {
		t.Run(want, func(t *testing.T) {
			s := start(t, config)
			far := dial(t, s.listen(func(l net.Listener) net.Listener { return farListener{l} }))
			assert.Regexp(t, "^"+want, far.ask("SET k v"))
			assert.Equal(t, want == "OK", s.engine.DB(0).Exists("k") == 1)
			assert.NotContains(t, s.connect().ask("PING"), "DENIED")
		})
	}
}
