package main

import (
	"cmp"
	"errors"
	"net"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// addressOptions are the flags that say which servers to reach and how, under redis-cli's names.
type addressOptions struct {
	flags    *pflag.FlagSet // tells which were given
	urls     []string
	host     string
	port     port
	db       int
	settings target.Settings
}

func (o *addressOptions) addFlags(flags *pflag.FlagSet, urlUsage string) {
	o.flags = flags
	flags.StringArrayVarP(&o.urls, "url", "u", nil, urlUsage+": "+target.Forms)
	flags.StringVarP(&o.host, "host", "h", "", "the server's `host`, in place of --url")
	flags.VarP(&o.port, "port", "p", "the server's `port`, in place of --url")
	flags.IntVarP(&o.db, "db", "n", 0, "`number` of the database")
	flags.StringVar(&o.settings.User, "user", "", "`name` to log in with")
	flags.StringVarP(&o.settings.Password, "pass", "a", "", "`password`; REDISCLI_AUTH keeps it out of the process list")
	flags.BoolVar(&o.settings.TLS, "tls", false, "connect with TLS")
	flags.StringVar(&o.settings.CACert, "cacert", "", "who signs the server's certificate, a PEM `file`")
	flags.StringVar(&o.settings.Cert, "cert", "", "the client's certificate, a PEM `file`")
	flags.StringVar(&o.settings.Key, "key", "", "the client's private key, a PEM `file`")
	flags.Bool("help", false, "show this help") // cobra's own flag would claim -h
}

// given reports whether the flags name a server.
func (o *addressOptions) given() bool { return len(o.urls) > 0 || o.hostOrPort() }

// logsIn reports whether any flag says how to connect.
func (o *addressOptions) logsIn() bool {
	return o.settings != (target.Settings{}) || o.flags.Changed("db")
}

func (o *addressOptions) hostOrPort() bool { return o.flags.Changed("host") || o.flags.Changed("port") }

// targets returns the servers that the flags name, or else the default one.
func (o *addressOptions) targets() ([]target.Target, error) {
	if o.flags.Changed("db") {
		o.settings.DB = &o.db
	}
	switch {
	case len(o.urls) > 0 && o.hostOrPort():
		return nil, errors.New("give either --url, or -h and -p")
	case len(o.urls) > 0:
		return parseEach(o.urls, o.settings.Parse)
	case !o.flags.Changed("port") && strings.Contains(o.host, ":") && net.ParseIP(o.host) == nil:
		return parseEach([]string{o.host}, o.settings.Parse) // people also write -h host:port
	case !o.flags.Changed("port"):
		o.port = 6379
	}
	host := strings.Trim(cmp.Or(o.host, "127.0.0.1"), "[]")
	return parseEach([]string{net.JoinHostPort(host, o.port.String())}, o.settings.Parse)
}
