package main

import (
	"crypto/tls"
	"errors"
	"fmt"
	"strings"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

func (o *serveOptions) wantsTLS() bool {
	if o.listensAsRedis {
		port := o.server.Process["tls-port"]
		return port != "" && port != "0"
	}
	for name := range o.server.Process {
		if strings.HasPrefix(name, "tls-") { // any of them, or one alone would leave the server in plain text unnoticed
			return true
		}
	}
	return false
}

// tlsConfig returns nil if TLS is not asked for.
func (o *serveOptions) tlsConfig() (*tls.Config, error) {
	if !o.wantsTLS() {
		return nil, nil
	}
	certFile, keyFile, caFile := o.path("tls-cert-file"), o.path("tls-key-file"), o.path("tls-ca-cert-file")
	if o.server.Process["tls-port"] == "" || certFile == "" || keyFile == "" {
		return nil, o.refuse("tls-port", errors.New("TLS needs all of --tls-port, --tls-cert-file and --tls-key-file"))
	}
	cert, err := tls.LoadX509KeyPair(certFile, keyFile)
	if err != nil {
		return nil, o.refuse("tls-cert-file", fmt.Errorf("reading the TLS certificate and key: %w", err))
	}
	config := &tls.Config{Certificates: []tls.Certificate{cert}, ClientAuth: tls.RequireAndVerifyClientCert}
	switch o.server.Process["tls-auth-clients"] {
	case "no":
		config.ClientAuth = tls.NoClientCert
		return config, nil
	case "optional":
		config.ClientAuth = tls.VerifyClientCertIfGiven
	}
	if caFile == "" {
		return nil, o.refuse("tls-port", errors.New("checking clients' certificates needs --tls-ca-cert-file; or pass --tls-auth-clients no"))
	}
	config.ClientCAs, err = target.ReadAuthorities(caFile)
	return config, o.refuse("tls-ca-cert-file", err)
}
