package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"os"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/pflag"
)

// listenOptions are the flags that say where to listen, under redis-server's names.
type listenOptions struct {
	flags              *pflag.FlagSet // tells which were given
	bind               []string
	port               port
	socket, socketPerm string
	tls                tlsOptions
}

func (o *listenOptions) addFlags(flags *pflag.FlagSet) {
	o.flags, o.port = flags, 6379
	flags.Var(&o.port, "port", "TCP `port`, or 0 for a free one; with --tls-port or --unixsocket, used only if given and not 0")
	flags.StringSliceVar(&o.bind, "bind", []string{"127.0.0.1"}, "`addresses` to listen on, separated by commas")
	flags.StringVar(&o.socket, "unixsocket", "", "`path` of a Unix socket to listen on")
	flags.StringVar(&o.socketPerm, "unixsocketperm", "700", "the Unix socket's permissions, in `octal`")
	o.tls.addFlags(flags)
}

type listener struct {
	net.Listener
	label string // in the log
}

// open opens all the listeners, or none.
func (o *listenOptions) open(ctx context.Context) (listeners []listener, err error) {
	add := func(label string, l net.Listener, openErr error) {
		if err = errors.Join(err, openErr); l != nil {
			listeners = append(listeners, listener{l, label})
		}
	}
	if o.socket == "" && o.flags.Changed("unixsocketperm") {
		return nil, errors.New("--unixsocketperm needs --unixsocket")
	}
	secure, err := o.tls.config()
	if err != nil {
		return nil, err
	}
	// To redis-server, port 0 means none. It means that here too when there is another way in.
	plain := secure == nil && o.socket == "" || o.flags.Changed("port") && o.port != 0
	for host := range strings.FieldsSeq(strings.Join(o.bind, " ")) {
		if plain {
			l, err := listenTCP(ctx, host, o.port, "--port")
			add("addr", l, err)
		}
		if secure != nil {
			l, err := listenTCP(ctx, host, o.tls.port, "--tls-port")
			if err == nil {
				l = tls.NewListener(l, secure)
			}
			add("tls", l, err)
		}
	}
	if o.socket != "" {
		l, err := o.listenUnix(ctx)
		add("socket", l, err)
	}
	if err == nil && len(listeners) == 0 {
		err = errors.New("--bind names no address")
	}
	if err != nil {
		for _, l := range listeners {
			_ = l.Close()
		}
		return nil, err
	}
	return listeners, nil
}

func listenTCP(ctx context.Context, host string, p port, flag string) (net.Listener, error) {
	if _, _, err := net.SplitHostPort(host); err == nil {
		return nil, fmt.Errorf("--bind takes an address without a port, not %q: give the port with %s", host, flag)
	}
	network, host := familyOf(host)
	addr := net.JoinHostPort(host, p.String())
	l, err := new(net.ListenConfig).Listen(ctx, network, addr)
	if errors.Is(err, syscall.EADDRINUSE) {
		err = fmt.Errorf("%s is already in use: stop what listens there, or choose another with %s (0 picks a free one)", addr, flag)
	}
	return l, err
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

func (o *listenOptions) listenUnix(ctx context.Context) (net.Listener, error) {
	perm, err := strconv.ParseUint(o.socketPerm, 8, 9)
	if err != nil {
		return nil, fmt.Errorf("--unixsocketperm wants octal digits such as 770, not %q", o.socketPerm)
	}
	removeIfStale(o.socket)
	l, err := new(net.ListenConfig).Listen(ctx, "unix", o.socket)
	if errors.Is(err, syscall.EADDRINUSE) {
		return nil, fmt.Errorf("%s already exists, and is in use or is no socket", o.socket)
	}
	if err != nil {
		return nil, err
	}
	return l, os.Chmod(o.socket, os.FileMode(perm))
}
