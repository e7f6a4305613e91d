package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// tlsOptions are the flags of TLS, under redis-server's names.
type tlsOptions struct {
	flags                     *pflag.FlagSet // tells which were given
	port                      port
	certFile, keyFile, caFile string
	authClients               string
}

func (o *tlsOptions) addFlags(flags *pflag.FlagSet) {
	o.flags = flags
	flags.Var(&o.port, "tls-port", "TCP `port` for TLS, or 0 for a free one")
	flags.StringVar(&o.certFile, "tls-cert-file", "", "the server's certificate, a PEM `file`")
	flags.StringVar(&o.keyFile, "tls-key-file", "", "the server's private key, a PEM `file`")
	flags.StringVar(&o.caFile, "tls-ca-cert-file", "", "who signs clients' certificates, a PEM `file`")
	flags.StringVar(&o.authClients, "tls-auth-clients", "yes", "`mode` of asking clients for a certificate: yes, no or optional")
}

// config returns nil if TLS is not asked for.
func (o *tlsOptions) config() (*tls.Config, error) {
	asked := false // by any of its flags, or one alone would leave the server in plain text unnoticed
	o.flags.Visit(func(f *pflag.Flag) { asked = asked || strings.HasPrefix(f.Name, "tls-") })
	if !asked {
		return nil, nil
	}
	if !o.flags.Changed("tls-port") || o.certFile == "" || o.keyFile == "" {
		return nil, errors.New("TLS needs all of --tls-port, --tls-cert-file and --tls-key-file")
	}
	cert, err := tls.LoadX509KeyPair(o.certFile, o.keyFile)
	if err != nil {
		return nil, fmt.Errorf("reading the TLS certificate and key: %w", err)
	}
	config := &tls.Config{Certificates: []tls.Certificate{cert}}
	switch strings.ToLower(o.authClients) {
	case "no":
		return config, nil
	case "yes":
		config.ClientAuth = tls.RequireAndVerifyClientCert
	case "optional":
		config.ClientAuth = tls.VerifyClientCertIfGiven
	default:
		return nil, fmt.Errorf("--tls-auth-clients wants yes, no or optional, not %q", o.authClients)
	}
	if o.caFile == "" {
		return nil, errors.New("checking clients' certificates needs --tls-ca-cert-file; or pass --tls-auth-clients no")
	}
	config.ClientCAs, err = target.ReadAuthorities(o.caFile)
	return config, err
}
