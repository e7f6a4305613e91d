package main

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"slices"
	"strconv"
	"strings"
	"syscall"
)

type listener struct {
	net.Listener
	label string // in the log
}

// ports are the listeners of the server, and with a Sentinel those of its second address and of the Sentinel.
type ports struct{ server, replica, sentinel []listener }

func (p *ports) all() []listener { return slices.Concat(p.server, p.replica, p.sentinel) }

func (p *ports) close() {
	for _, l := range p.all() {
		_ = l.Close()
	}
}

func attach(to func(net.Listener) error, listeners ...[]listener) error {
	for _, l := range slices.Concat(listeners...) {
		if err := to(l.Listener); err != nil {
			return err
		}
	}
	return nil
}

// portOf returns the port of the first listener, or 0 if that is not one of TCP.
func portOf(listeners []listener) int {
	if len(listeners) > 0 {
		if addr, ok := listeners[0].Addr().(*net.TCPAddr); ok {
			return addr.Port
		}
	}
	return 0
}

// listen opens all the listeners, or none. It writes the ports that it got into the settings, for CONFIG GET.
func (o *serveOptions) listen(ctx context.Context) (*ports, error) {
	var p ports
	err := o.listenForServer(ctx, &p)
	if err == nil && o.hasSentinel() {
		err = o.listenForSentinel(ctx, &p)
	}
	if err != nil {
		p.close()
		return nil, err
	}
	return &p, nil
}

func (o *serveOptions) listenForServer(ctx context.Context, p *ports) (err error) {
	settings, socket := o.server.Process, o.path("unixsocket")
	if socket == "" && settings["unixsocketperm"] != "" && !o.listensAsRedis {
		return errors.New("--unixsocketperm needs --unixsocket")
	}
	if o.secure, err = o.tlsConfig(); err != nil {
		return err
	}
	if _, given := settings["bind"]; !given {
		settings["bind"] = o.defaultBind()
	}
	otherWayIn := o.secure != nil || socket != ""
	if settings["port"] == "" && (o.listensAsRedis || !otherWayIn) {
		settings["port"] = "6379"
	}
	// To redis-server, port 0 means none. It means that here too when there is another way in.
	if cmp.Or(settings["port"], "0") != "0" || !otherWayIn {
		if p.server, err = o.listenTCP(ctx, "addr", "port", settings["port"], nil); err != nil {
			return err
		}
	}
	settings["port"] = strconv.Itoa(portOf(p.server))
	if o.secure != nil {
		listeners, err := o.listenTCP(ctx, "tls", "tls-port", settings["tls-port"], o.secure)
		if err != nil {
			return err
		}
		p.server, settings["tls-port"] = append(p.server, listeners...), strconv.Itoa(portOf(listeners))
	}
	if socket != "" {
		l, err := listenUnix(ctx, socket, settings["unixsocketperm"])
		if err != nil {
			return o.refuse("unixsocket", err)
		}
		p.server = append(p.server, listener{l, "socket"})
	}
	if len(p.server) == 0 {
		return o.refuse("bind", errors.New("bind names no address that this machine has"))
	}
	return nil
}

// defaultBind is loopback. Clients of a redis-server may look for it at localhost, which can be ::1.
func (o *serveOptions) defaultBind() string {
	if o.product != "" {
		return "127.0.0.1 -::1"
	}
	return "127.0.0.1"
}

// listenForSentinel opens two more ports like the server's first, so with TLS if it has no plain one.
func (o *serveOptions) listenForSentinel(ctx context.Context, p *ports) (err error) {
	if portOf(p.server) == 0 {
		return o.refuse("sentinel-port", errors.New("a Sentinel needs the server on TCP: give --port too"))
	}
	var secure *tls.Config
	if o.server.Process["port"] == "0" {
		secure = o.secure
	}
	if p.sentinel, err = o.listenTCP(ctx, "sentinel", "sentinel-port", o.sentinel.port.String(), secure); err != nil {
		return err
	}
	p.replica, err = o.listenTCP(ctx, "replica", "sentinel-replica-port", o.sentinel.replicaPort.String(), secure)
	return err
}

// listenTCP opens one port, which comes from the named setting, on each address of bind.
func (o *serveOptions) listenTCP(ctx context.Context, label, setting, port string, secure *tls.Config) ([]listener, error) {
	var opened ports
	for host := range strings.FieldsSeq(strings.ReplaceAll(o.server.Process["bind"], ",", " ")) {
		host, optional := strings.CutPrefix(host, "-")
		l, err := listenAt(ctx, host, port)
		if optional && isMissingAddress(err) {
			continue
		}
		if err != nil {
			opened.close()
			return nil, o.explainListening(err, setting)
		}
		_, port, _ = net.SplitHostPort(l.Addr().String()) // so that all addresses have the same free port
		if secure != nil {
			l = tls.NewListener(l, secure)
		}
		opened.server = append(opened.server, listener{l, label})
	}
	return opened.server, nil
}

var errPortInBind = errors.New("bind takes an address without a port")

func listenAt(ctx context.Context, host, port string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(host); err == nil {
		return nil, errPortInBind
	}
	network, host := familyOf(host)
	return new(net.ListenConfig).Listen(ctx, network, net.JoinHostPort(host, port))
}

// isMissingAddress reports whether the machine lacks an address or its whole family, as many containers do IPv6.
func isMissingAddress(err error) bool {
	return errors.Is(err, syscall.EADDRNOTAVAIL) || errors.Is(err, syscall.EAFNOSUPPORT) || errors.Is(err, syscall.EPROTONOSUPPORT)
}

func (o *serveOptions) explainListening(err error, setting string) error {
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return fmt.Errorf("%w: stop what listens there, or choose another with --%s (0 picks a free one)", err, setting)
	case errors.Is(err, errPortInBind):
		err = fmt.Errorf("%w: give the port with --%s", err, setting)
	case errors.Is(err, os.ErrPermission):
		return o.refuse(setting, err)
	case isMissingAddress(err):
		err = fmt.Errorf("%w: a - before the address makes it optional", err)
	}
	return o.refuse("bind", err)
}

// familyOf returns the network of an address alone, since Go opens a wildcard on "tcp" for both
// IPv4 and IPv6. As in Redis, * is every IPv4 address and ::* every IPv6 one.
func familyOf(host string) (network, address string) {
	address = strings.Trim(host, "[]*")
	switch {
	case strings.Contains(address, ":"):
		return "tcp6", address
	case address == "" || net.ParseIP(address) != nil:
		return "tcp4", address
	}
	return "tcp", address
}

// removeIfStale removes a socket that a killed server has left behind.
func removeIfStale(path string) {
	if stat, err := os.Lstat(path); err != nil || stat.Mode().Type() != os.ModeSocket {
		return
	}
	conn, err := net.Dial("unix", path)
	if err == nil {
		_ = conn.Close()
	} else if errors.Is(err, syscall.ECONNREFUSED) {
		_ = os.Remove(path) // listening reports it if this fails
	}
}

func listenUnix(ctx context.Context, path, octalPermissions string) (net.Listener, error) {
	removeIfStale(path)
	l, err := new(net.ListenConfig).Listen(ctx, "unix", path)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s already exists, and is in use or is no socket", path)
	}
	if err != nil {
		return nil, err
	}
	permissions, _ := strconv.ParseUint(octalPermissions, 8, 9) // 0, also to Redis, is the default
	if err := os.Chmod(path, os.FileMode(cmp.Or(permissions, 0o700))); err != nil {
		_ = l.Close()
		return nil, err
	}
	return l, nil
}
