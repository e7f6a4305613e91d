package session

import (
	"bytes"
	"log/slog"
	"net"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/engine/frontend"
	"github.com/sellby-dev/sellby/server/internal/config"
	"github.com/sellby-dev/sellby/server/internal/spec"
	"github.com/sellby-dev/sellby/server/resp"
)

// A testHub is a hub whose clients run on the test's goroutine.
type testHub struct {
	*Hub
	warnings bytes.Buffer
}

type noHost struct{}

func (noHost) Addr() *net.TCPAddr { return nil }
func (noHost) Shutdown()          {}
func (noHost) ServeOthers()       {}

type settings = config.Values

func withSettings(change func(*settings)) settings {
	values := config.Defaults()
	change(&values)
	return values
}

var (
	withPassword = withSettings(func(s *settings) { s.Password = "secret" })
	asCluster    = withSettings(func(s *settings) { s.Cluster = true })
)

// newTestHub spoils each lent result when its loan ends.
func newTestHub(t testing.TB, keyspace engine.Config, config Config) *testHub {
	return newHub(t, keyspace, config, true)
}

// newLendingHub is for the tests that count allocations or time.
func newLendingHub(t testing.TB, keyspace engine.Config) *testHub {
	return newHub(t, keyspace, Config{}, false)
}

func newHub(t testing.TB, keyspace engine.Config, config Config, poisons bool) *testHub {
	e, h := engine.New(keyspace), new(testHub)
	if config.Version == 0 {
		config.Version = spec.Latest
	}
	config.Logger = slog.New(slog.NewTextHandler(&h.warnings, nil))
	config.Host = noHost{}
	if config.Settings.MaxClients == 0 {
		config.Settings = withSettings(func(*settings) {})
	}
	if poisons {
		frontend.PoisonLoans(e)
	}
	var err error
	h.Hub, err = NewHub(e, config)
	require.NoError(t, err)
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
	p.session = h.Open(p)
	t.Cleanup(p.session.Abort)
	return p
}

var loopback = &net.TCPAddr{IP: net.IPv4(127, 0, 0, 1)}

func (*testPeer) LocalAddr() net.Addr        { return loopback }
func (*testPeer) RemoteAddr() net.Addr       { return loopback }
func (*testPeer) SetKeepAlive(time.Duration) {}
func (*testPeer) Wake()                      {}
func (*testPeer) Left() bool                 { return false }

func (p *testPeer) TryWrite(output []byte) (int, error) {
	p.output = append(p.output, output...)
	return len(output), nil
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
		for p.session.Run(&p.input, true) == Ready {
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
