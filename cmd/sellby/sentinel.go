package main

import (
	"errors"

	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/server"
)

type sentinelOptions struct {
	port, replicaPort port
	name              string
}

func (o *sentinelOptions) addFlags(flags *pflag.FlagSet) {
	flags.Var(&o.port, "sentinel-port", "`port` of a Sentinel that watches the server, or 0 for a free one")
	flags.StringVar(&o.name, "sentinel-name", "mymaster", "`name` by which the Sentinel knows the master")
	flags.Var(&o.replicaPort, "sentinel-replica-port", "second `port` over the same data, to which a failover moves the master (default a free one)")
}

func (o *serveOptions) hasSentinel() bool { return o.own.Changed("sentinel-port") }

func (o *serveOptions) checkSentinel() error {
	for _, name := range []string{"sentinel-name", "sentinel-replica-port"} {
		if o.own.Changed(name) && !o.hasSentinel() {
			return o.refuse(name, errors.New("this needs --sentinel-port"))
		}
	}
	if o.hasSentinel() && (o.server.Replica || o.server.Settings["cluster-enabled"] == "yes") {
		return o.refuse("sentinel-port", errors.New("a Sentinel watches a master, so the server cannot pose as a replica or a cluster"))
	}
	return nil
}

func (o *serveOptions) startSentinel(srv *server.Server, ports *ports) (*server.Sentinel, error) {
	sentinel, err := server.NewSentinel(srv, server.SentinelConfig{
		Name: o.sentinel.name, MasterPort: portOf(ports.server), ReplicaPort: portOf(ports.replica),
		Unprotected: o.server.Settings["protected-mode"] == "no",
	})
	if err != nil {
		return nil, o.refuse("sentinel-name", err)
	}
	if err := attach(sentinel.Attach, ports.sentinel); err != nil {
		sentinel.Close()
		return nil, err
	}
	return sentinel, nil
}
