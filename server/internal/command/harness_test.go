package command

import (
	"bytes"
	"log/slog"
	"maps"
	"net"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server/resp"
)

// A testHub is a hub whose clients run on the test's goroutine.
type testHub struct {
	*Hub
	warnings bytes.Buffer
}

func newTestHub(t testing.TB, settings engine.Config, config Config) *testHub {
	e, h := engine.New(settings), new(testHub)
	if config.Version == 0 {
		config.Version = v8_8
	}
	config.Logger = slog.New(slog.NewTextHandler(&h.warnings, nil))
	config.Shutdown, config.Addr = func() {}, func() *net.TCPAddr { return nil }
	h.Hub = NewHub(e, config)
	t.Cleanup(func() {
		e.Close()
		require.NoError(t, e.Check())
	})
	return h
}

func frozenHub(t *testing.T) *testHub {
	return newTestHub(t, engine.Config{Frozen: true, Start: time.Unix(1000, 0)}, Config{})
}

// A testPeer is a connection that keeps what it is sent.
type testPeer struct {
	session *Session
	input   resp.Framer
	output  []byte

	request, readBuffer []byte
}

func (h *testHub) connect(t testing.TB) *testPeer {
	p := new(testPeer)
	var err error
	p.session, err = h.Open(p)
	require.NoError(t, err)
	t.Cleanup(p.session.Close)
	return p
}

var loopback = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}

func (*testPeer) LocalAddr() net.Addr  { return loopback }
func (*testPeer) RemoteAddr() net.Addr { return loopback }
func (*testPeer) Unsent() int          { return 0 }
func (*testPeer) Dwell()               {}
func (*testPeer) Wake()                {}
func (*testPeer) Left() bool           { return false }
func (*testPeer) Abort()               {}

func (p *testPeer) Queue(replies []byte) []byte {
	p.output = append(p.output, replies...)
	return replies[:0]
}

func (p *testPeer) QueueText(text string) { p.output = append(p.output, text...) }

func (p *testPeer) Push(_ *engine.Tx, kind resp.Kind, message []byte, _ bool) {
	p.output = append(append(p.output, byte(kind)), message[1:]...)
}

func (p *testPeer) Read(buffer []byte) (int, error) {
	n := copy(buffer, p.request)
	p.request, p.readBuffer = p.request[n:], buffer[:n]
	return n, nil
}

// feed runs encoded commands, and returns what the client was sent meanwhile, which holds until the next call.
func (p *testPeer) feed(request []byte) []byte {
	p.request, p.output = request, p.output[:0]
	for len(p.request) > 0 {
		_, _ = p.input.Fill(p) // Read cannot fail
		for p.session.Run(&p.input) {
		}
	}
	return p.output
}

func (p *testPeer) ask(words ...string) string { return string(p.feed(encode(words))) }

func encode(words []string) []byte {
	var w resp.Writer
	w.Bulks(words...)
	return w.Buf
}

// everyCommand lists the table, subcommands included.
func everyCommand() (all []*command) {
	for _, name := range slices.Sorted(maps.Keys(commands)) {
		all = append(append(all, commands[name]), listed(commands[name].subcommands, v8_8)...)
	}
	return all
}
