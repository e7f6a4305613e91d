// Package miniredis runs tests that were written for github.com/alicebob/miniredis/v2 on
// sellby. Only their import line changes:
//
//	import "github.com/sellby-dev/sellby/server/sellbytest/miniredis"
//
// Clients get Redis's replies. The direct calls keep miniredis's conventions, such as sorted
// results and 0 for no TTL, and time is that of [sellbytest.FrozenTTLs]. [Miniredis.Sellby]
// gives the fixture beneath. docs/miniredis.md lists what differs and what is left out.
package miniredis

import (
	"cmp"
	"context"
	"crypto/tls"
	"net"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/sellby-dev/sellby/server/sellbytest"
)

// selected lets a Miniredis embed a RedisDB without exporting it.
type selected = RedisDB

// A Miniredis is a server for a test. It has the methods of a [RedisDB], for
// the database that [Miniredis.Select] chose. It is safe for concurrent use.
type Miniredis struct {
	selected

	mu          sync.Mutex // guards the rest, and is taken before any lock of the fixture
	addr        string     // empty until it first listens
	clockTTL    bool
	subscribers []*Subscriber
}

// A Tester is what [RunT] needs of a test.
type Tester interface {
	Fatalf(format string, args ...any)
	Cleanup(f func())
	Logf(format string, args ...any)
}

// NewMiniRedis returns a server that has no port yet. The direct calls and [Miniredis.Dial] need none.
func NewMiniRedis() *Miniredis {
	srv, err := sellbytest.New(sellbytest.FrozenTTLs(), sellbytest.LooseCluster(), sellbytest.NearestTTL())
	if err != nil {
		panic(err) // these options are always valid
	}
	return &Miniredis{selected: RedisDB{srv: srv}}
}

// Run returns a server that listens on a free port of loopback. The caller must close it.
func Run() (*Miniredis, error) { return RunTLS(nil) }

// RunTLS is [Run] with TLS.
func RunTLS(config *tls.Config) (*Miniredis, error) {
	m := NewMiniRedis()
	return m, m.StartTLS(config)
}

// RunT is [Run] for a server that is closed when the test ends.
func RunT(t Tester) *Miniredis {
	m, err := Run()
	if err != nil {
		t.Fatalf("miniredis: %v", err)
	}
	t.Cleanup(func() {
		m.Close()
		m.srv.Close()
	})
	return m
}

// Sellby returns the fixture beneath, for its assertions, its faults and Why.
func (m *Miniredis) Sellby() *sellbytest.Server { return m.srv }

// Start listens on a free port of loopback, or where the server listened before it was closed.
func (m *Miniredis) Start() error { return m.StartTLS(nil) }

// StartTLS is [Miniredis.Start] with TLS.
func (m *Miniredis) StartTLS(config *tls.Config) error { return m.StartAddrTLS("", config) }

// StartAddr is [Miniredis.Start] on a host:port of the caller's choice.
func (m *Miniredis) StartAddr(addr string) error { return m.StartAddrTLS(addr, nil) }

// StartAddrTLS is [Miniredis.StartAddr] with TLS.
func (m *Miniredis) StartAddrTLS(addr string, config *tls.Config) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.srv.Listen(cmp.Or(addr, m.addr), config); err != nil {
		return err
	}
	m.addr = m.srv.Addr()
	return nil
}

// Restart undoes [Miniredis.Close]. The address and the data are as they were.
func (m *Miniredis) Restart() error { return m.Start() }

// Close drops the clients and the subscribers, and frees the port. The direct calls on data still work.
func (m *Miniredis) Close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.srv.Stop()
	for _, s := range m.subscribers {
		s.Close()
	}
	m.subscribers = nil
}

// Addr returns the host:port that the server listens on, or last listened on.
func (m *Miniredis) Addr() string {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.addr == "" {
		panic("miniredis: the server has no address until Start is called")
	}
	return m.addr
}

// Host returns the first half of [Miniredis.Addr].
func (m *Miniredis) Host() string {
	host, _, _ := net.SplitHostPort(m.Addr())
	return host
}

// Port returns the second half of [Miniredis.Addr].
func (m *Miniredis) Port() string {
	_, port, _ := net.SplitHostPort(m.Addr())
	return port
}

// Dial connects in memory. It fails while the server is closed.
func (m *Miniredis) Dial() (net.Conn, error) { return m.srv.Dial(context.Background(), "", "") }

// RequireAuth sets the default user's password, also for clients that are connected. An empty one removes it.
func (m *Miniredis) RequireAuth(password string) { m.srv.SetPassword("", password) }

// RequireUserAuth is [Miniredis.RequireAuth] for any user.
func (m *Miniredis) RequireUserAuth(user, password string) {
	if user == "default" {
		user = ""
	}
	m.srv.SetPassword(user, password)
}

// SetError answers every command with an error, until it is called with "". It replaces any faults of the fixture.
func (m *Miniredis) SetError(text string) {
	m.srv.ClearFaults()
	if text != "" {
		m.srv.AddFault(sellbytest.Fault{Error: "-" + text})
	}
}

// Seed fixes the random choices that follow.
func (m *Miniredis) Seed(seed int) { m.srv.Engine().Reseed(uint64(seed)) }

// CommandCount returns how many commands clients and their scripts have run since the server last started.
func (m *Miniredis) CommandCount() int { return m.figure("stats", "total_commands_processed") }

// TotalConnectionCount returns how many connections the server has accepted since it last started.
func (m *Miniredis) TotalConnectionCount() int {
	return m.figure("stats", "total_connections_received")
}

// CurrentConnectionCount returns how many connections are open.
func (m *Miniredis) CurrentConnectionCount() int { return m.figure("clients", "connected_clients") }

// figure returns a number from INFO, or 0 while the server is closed.
func (m *Miniredis) figure(section, name string) int {
	_, rest, _ := strings.Cut(m.ask("INFO", section).Text, "\n"+name+":")
	text, _, _ := strings.Cut(rest, "\r")
	return integer(text)
}

// IsReadOnlyCommand reports whether Redis flags a command as one that only reads data.
func (m *Miniredis) IsReadOnlyCommand(name string) bool {
	const flags = 2 // the place of the flags in a command's description
	found := m.ask("COMMAND", "INFO", name).Items
	return len(found) == 1 && !found[0].IsNull() && slices.Contains(texts(found[0].Items[flags]), "readonly")
}

// ask runs a command that fails only while the server is closed, when the reply is empty.
func (m *Miniredis) ask(words ...string) sellbytest.Reply {
	reply, _ := m.srv.Do(words...)
	return reply
}

func integer(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func texts(array sellbytest.Reply) (all []string) {
	for _, item := range array.Items {
		all = append(all, item.Text)
	}
	return all
}
