package target

import (
	"cmp"
	"context"
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io"
	"net"
	"os"
	"time"
)

const defaultDialTimeout = 5 * time.Second

// ReadAuthorities reads the certificates of those who may sign others from a PEM file.
func ReadAuthorities(path string) (*x509.CertPool, error) {
	pem, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	pool := x509.NewCertPool()
	if !pool.AppendCertsFromPEM(pem) {
		return nil, fmt.Errorf("%s holds no PEM certificate", path)
	}
	return pool, nil
}

func (s Settings) tlsConfig(addr string, skipVerify bool) (config *tls.Config, err error) {
	config = &tls.Config{ServerName: hostOf(addr), InsecureSkipVerify: skipVerify}
	if (s.Cert == "") != (s.Key == "") {
		return nil, errors.New("a client certificate needs both --cert and --key")
	}
	if s.Cert != "" {
		cert, err := tls.LoadX509KeyPair(s.Cert, s.Key)
		if err != nil {
			return nil, fmt.Errorf("reading the client certificate and key: %w", err)
		}
		config.Certificates = []tls.Certificate{cert}
	}
	if s.CACert != "" {
		config.RootCAs, err = ReadAuthorities(s.CACert)
	}
	return config, err
}

func hostOf(addr string) string {
	host, _, _ := net.SplitHostPort(addr) // the path of a socket has none
	return host
}

// Dial connects to the target's own address, or to another node of its cluster.
// A node's certificate may bear its own name or, as where all nodes share one, the target's.
func (t Target) Dial(ctx context.Context, addr string) (net.Conn, error) {
	conn, err := t.dialAs(ctx, addr, hostOf(addr))
	if addr != t.options.Addr && errors.As(err, new(x509.HostnameError)) {
		return t.dialAs(ctx, addr, t.options.TLSConfig.ServerName)
	}
	return conn, err
}

func (t Target) dialAs(ctx context.Context, addr, serverName string) (net.Conn, error) {
	ctx, cancel := context.WithTimeout(ctx, cmp.Or(t.options.DialTimeout, defaultDialTimeout))
	defer cancel()
	network := "tcp"
	if addr == t.options.Addr {
		network = t.options.Network
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, addr)
	if err != nil || t.options.TLSConfig == nil {
		return conn, err
	}
	config := t.options.TLSConfig.Clone()
	config.ServerName = serverName
	secure := tls.Client(conn, config)
	if err = secure.HandshakeContext(ctx); err == nil {
		return secure, nil
	}
	_ = conn.Close()
	// A plain server takes the handshake for a command, and refuses it or waits for the end of the line.
	if errors.As(err, new(tls.RecordHeaderError)) || errors.Is(err, context.DeadlineExceeded) || errors.Is(err, io.EOF) {
		return nil, fmt.Errorf("the server does not answer in TLS on this port: leave out --tls or rediss://, or name its TLS port (%w)", err)
	}
	return nil, err
}
