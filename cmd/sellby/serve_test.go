//go:build unix

package main

import (
	"crypto/ed25519"
	"crypto/rand"
	"crypto/tls"
	"crypto/x509"
	"encoding/pem"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/redis/go-redis/v9"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// startServe returns the process and the attributes of its ready line.
func startServe(t *testing.T, flags ...string) (process, map[string]string) {
	t.Helper()
	p := spawn(t, append([]string{"serve", "--port", "0"}, flags...)...)
	line := p.line(t)
	require.Contains(t, line, `msg="sellby is ready"`)
	return p, attributes(line)
}

func attributes(line string) map[string]string {
	ready := map[string]string{}
	for word := range strings.FieldsSeq(line) {
		name, value, _ := strings.Cut(word, "=")
		ready[name] = value
	}
	return ready
}

func serveAndConnect(t *testing.T, flags ...string) (process, peer) {
	t.Helper()
	p, ready := startServe(t, flags...)
	return p, peer{Client: connect(t, &redis.Options{Addr: ready["addr"]}), addr: ready["addr"]}
}

func TestServeSaysWhereItListens(t *testing.T) {
	p, ready := startServe(t)
	assert.Regexp(t, `^127\.0\.0\.1:[1-9]\d*$`, ready["addr"])
	assert.Equal(t, strconv.Itoa(p.Process.Pid), ready["pid"])
	assert.Equal(t, "PONG", connect(t, &redis.Options{Addr: ready["addr"]}).Ping(t.Context()).Val())
}

func TestServeStopsCleanly(t *testing.T) {
	for name, stop := range map[string]func(process, peer){
		"SIGINT":   func(p process, _ peer) { _ = p.Process.Signal(syscall.SIGINT) },
		"SIGTERM":  func(p process, _ peer) { _ = p.Process.Signal(syscall.SIGTERM) },
		"SHUTDOWN": func(_ process, client peer) { client.Shutdown(t.Context()) },
	} {
		t.Run(name, func(t *testing.T) {
			p, client := serveAndConnect(t)
			client.do(t, "SET k v EX 100")
			stop(p, client)
			output, code := p.finish()
			assert.Empty(t, output)
			assert.Zero(t, code)
		})
	}
}

func TestServeOnBusyPort(t *testing.T) {
	addr := listenOnLoopback(t).Addr().(*net.TCPAddr)
	output, code := spawn(t, "serve", "--port", strconv.Itoa(addr.Port)).finish()
	assert.Contains(t, output, addr.String()+": bind: address already in use")
	assert.Contains(t, output, "--port (0 picks a free one)")
	assert.Equal(t, 1, code)
}

func TestServeFlagsReachTheServer(t *testing.T) {
	for _, c := range []struct {
		flags   string
		command []any
		want    string
	}{
		{"--requirepass secret", []any{"GET", "k"}, "NOAUTH"},
		{"--replica", []any{"SET", "k", "v"}, "READONLY"},
		{"--cluster", []any{"MGET", "a", "b"}, "CROSSSLOT"},
		{"--redis-version 7.2", []any{"HTTL", "h", "FIELDS", 1, "f"}, "unknown command"},
		{"--sweep Ordered", []any{"INFO"}, "sellby_sweep:ordered"},
		{"--ttl-rounding nearest", []any{"INFO"}, "sellby_ttl_rounding:nearest"},
		{"--frozen", []any{"INFO"}, "sellby_clock_frozen:1"},
		{"", []any{"CONFIG", "GET", "protected-mode"}, "protected-mode:yes"},
		{"--protected-mode no", []any{"CONFIG", "GET", "protected-mode"}, "protected-mode:no"},
		{"--protected-mode=false", []any{"CONFIG", "GET", "protected-mode"}, "protected-mode:no"},
		{"--frozen=false", []any{"INFO"}, "sellby_clock_frozen:0"},
		{"--cluster-enabled yes", []any{"MGET", "a", "b"}, "CROSSSLOT"},
		{"--databases 32", []any{"SELECT", 31}, "OK"},
		{"--maxmemory 64mb", []any{"INFO"}, "maxmemory:67108864"},
		{"--user default on nopass ~* +@all -get", []any{"GET", "k"}, "NOPERM"},
		{"--enable-debug-command no", []any{"DEBUG", "SLEEP", 0}, "not allowed"},
		{"--enable-debug-command local", []any{"DEBUG", "SLEEP", 0}, "OK"},
	} {
		t.Run(c.flags, func(t *testing.T) {
			_, client := serveAndConnect(t, strings.Fields(c.flags)...)
			assert.Contains(t, client.Do(t.Context(), c.command...).String(), c.want)
		})
	}
}

func TestUnixSocket(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	p, ready := startServe(t, "--unixsocket", path, "--unixsocketperm", "770")
	assert.Equal(t, path, ready["socket"])
	assert.NotContains(t, ready, "addr")
	stat, err := os.Stat(path)
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o770), stat.Mode().Perm())

	_, _, err = execute(t.Context(), "serve", "--unixsocket", path)
	assert.ErrorContains(t, err, "already exists")
	assert.Contains(t, succeed(t, "ttl", "--url", "unix://"+path, "k"), "missing")

	require.NoError(t, p.Process.Signal(syscall.SIGTERM))
	p.finish()
	assert.NoFileExists(t, path)
}

// selfSigned writes a certificate and its key to one file, and returns the settings of a client that trusts it.
func selfSigned(t *testing.T, host string) (file string, trusting *tls.Config) {
	t.Helper()
	public, private, err := ed25519.GenerateKey(nil)
	require.NoError(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), DNSNames: []string{host}}
	if ip := net.ParseIP(host); ip != nil {
		template.DNSNames, template.IPAddresses = nil, []net.IP{ip}
	}
	template.Subject.CommonName = host
	cert, err := x509.CreateCertificate(rand.Reader, template, template, public, private)
	require.NoError(t, err)
	key, err := x509.MarshalPKCS8PrivateKey(private)
	require.NoError(t, err)
	both := append(pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: cert}),
		pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key})...)
	file, trusting = filepath.Join(t.TempDir(), "both.pem"), &tls.Config{RootCAs: x509.NewCertPool()}
	require.NoError(t, os.WriteFile(file, both, 0o600))
	trusting.RootCAs.AppendCertsFromPEM(both)
	return file, trusting
}

func TestServeTLS(t *testing.T) {
	file, anonymous := selfSigned(t, "127.0.0.1")
	cert, err := tls.LoadX509KeyPair(file, file)
	require.NoError(t, err)
	certified := &tls.Config{RootCAs: anonymous.RootCAs, Certificates: []tls.Certificate{cert}}
	flags := []string{"--tls-port", "0", "--tls-cert-file", file, "--tls-key-file", file}

	_, _, err = execute(t.Context(), append([]string{"serve"}, flags...)...)
	assert.ErrorContains(t, err, "needs --tls-ca-cert-file")

	for mode, admitsAnonymous := range map[string]bool{"yes": false, "optional": true, "no": true} {
		t.Run(mode, func(t *testing.T) {
			_, ready := startServe(t, append(flags, "--tls-ca-cert-file", file, "--tls-auth-clients", mode)...)
			assert.NotContains(t, ready, "addr")
			ping := func(config *tls.Config) error {
				return connect(t, &redis.Options{Addr: ready["tls"], TLSConfig: config}).Ping(t.Context()).Err()
			}
			assert.NoError(t, ping(certified))
			assert.Equal(t, admitsAnonymous, ping(anonymous) == nil)
			assert.Contains(t, succeed(t, "ttl", "--url", ready["tls"], "--cacert", file, "--cert", file, "--key", file, "k"), "missing")
			if mode == "no" {
				_, _, err := execute(t.Context(), "ttl", "--url", "rediss://"+ready["tls"], "k")
				assert.ErrorContains(t, err, "certificate")
				assert.Contains(t, succeed(t, "ttl", "--url", "rediss://"+ready["tls"]+"?skip_verify=true", "k"), "missing")
			}
		})
	}
}

func TestTTLTakesANodesOwnCertificateOrTheFirstNodes(t *testing.T) {
	byName, _ := selfSigned(t, "localhost")
	byAddress, _ := selfSigned(t, "127.0.0.1")
	authorities := filepath.Join(t.TempDir(), "both.pem")
	first, _ := os.ReadFile(byName)
	second, _ := os.ReadFile(byAddress)
	require.NoError(t, os.WriteFile(authorities, append(first, second...), 0o600))
	secure := func(file string) net.Listener {
		cert, err := tls.LoadX509KeyPair(file, file)
		require.NoError(t, err)
		return tls.NewListener(listenOnLoopback(t), &tls.Config{Certificates: []tls.Certificate{cert}})
	}
	for _, file := range []string{byAddress, byName} {
		owner := serveMock(secure(file), map[string]string{"TTL K": ":7"})
		named := serveMock(secure(byName), map[string]string{"TTL K": fmt.Sprint("-MOVED 1 ", owner)})
		assert.Equal(t, []string{"TTL 7 s expiring"}, answers(t, fmt.Sprint("localhost:", named.Port), "--cacert", authorities, "k"))
	}
}

func TestASocketThatAKilledServerLeftIsReplaced(t *testing.T) {
	path := filepath.Join(t.TempDir(), "s")
	killed, _ := startServe(t, "--unixsocket", path)
	require.NoError(t, killed.Process.Kill())
	killed.finish()

	startServe(t, "--unixsocket", path)
	client := connect(t, &redis.Options{Network: "unix", Addr: path})
	assert.Regexp(t, " addr="+path+":0 laddr="+path+":0 .* flags=U ", client.Do(t.Context(), "CLIENT", "INFO").Val())

	file := filepath.Join(t.TempDir(), "file")
	require.NoError(t, os.WriteFile(file, nil, 0o600))
	_, _, err := execute(t.Context(), "serve", "--unixsocket", file)
	assert.ErrorContains(t, err, "is no socket")
}

func TestAnAddressOpensOnlyItsOwnFamily(t *testing.T) {
	for host, want := range map[string]string{
		"0.0.0.0": "tcp4", "*": "tcp4", "127.0.0.1": "tcp4", "::": "tcp6", "::*": "tcp6", "[::1]": "tcp6", "localhost": "tcp",
	} {
		network, _ := familyOf(host)
		assert.Equal(t, want, network, host)
	}
}
