package main

import (
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/redisconf"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

const latestRedis = "8.8"

// serveOptions are what serve has been told. The server's table judges Redis's settings, and own holds the rest.
type serveOptions struct {
	product string // "Redis" or "Valkey" under their names, and else empty
	own     *pflag.FlagSet

	engine   engine.Config
	server   server.Config
	cluster  bool
	sentinel sentinelOptions
	secure   *tls.Config // nil without TLS

	// listensAsRedis holds under Redis's name or with a redis.conf. The default
	// port is then open beside any other way in, and a TLS port of 0 is none.
	listensAsRedis bool
	last           map[string]redisconf.Directive // of each name, to tell where a setting came from
}

func newServeOptions(product string) *serveOptions {
	flags := pflag.NewFlagSet("", pflag.ContinueOnError)
	flags.SortFlags = false
	o := &serveOptions{product: product, own: flags, last: map[string]redisconf.Directive{}}
	o.server.Settings, o.server.Process = map[string]string{}, map[string]string{}
	addSwitch(flags, &o.engine.Frozen, "frozen", "start with the clock stopped")
	flags.Func("start-time", "`time` at which the clock starts: saved for the file's, RFC 3339, or Unix milliseconds", o.setStartTime)
	flags.TextVar(&o.engine.Rounding, "ttl-rounding", engine.RoundUp, "`mode` of rounding TTL to seconds: ceil, or nearest as in Redis")
	flags.TextVar(&o.engine.Sweep, "sweep", engine.SweepSampled, "`name` of the sweep that reclaims untouched keys: sampled, ordered, redis or off")
	flags.Uint64Var(&o.engine.Seed, "seed", 0, "`number` that fixes all random choices")
	addSwitch(flags, &o.server.Load.SkipUnsupported, "skip-unsupported", "load a file without its arrays and module data, and never save over it")
	flags.StringVar(&o.server.RedisVersion, "redis-version", latestRedis, "`version` to pose as: 6.2, 7.0, 7.2, 7.4, 8.0 or 8.8")
	addSwitch(flags, &o.server.Replica, "replica", "refuse writes, as a read-only replica does")
	addSwitch(flags, &o.cluster, "cluster", "pose as a cluster of one node")
	o.sentinel.addFlags(flags)
	return o
}

// An input is all that the command line and its files say. Its fields are exported for the way to a daemon.
type input struct {
	Directives []redisconf.Directive
	HasFile    bool
}

func readInput(ctx context.Context, line redisconf.CommandLine, stdin io.Reader) (input, error) {
	if line.Stdin {
		stdin = interruptible(ctx, stdin)
	}
	directives, err := line.Read(stdin)
	return input{directives, line.File != "" || line.Stdin || line.Has("include")}, err
}

// interruptible lets Ctrl-C end a wait for the terminal, which it otherwise would not, since main catches the signal.
func interruptible(ctx context.Context, in io.Reader) io.Reader {
	r, w := io.Pipe()
	context.AfterFunc(ctx, func() { w.CloseWithError(context.Cause(ctx)) })
	go func() {
		_, err := io.Copy(w, in)
		w.CloseWithError(err)
	}()
	return r
}

func (o *serveOptions) apply(in input) error {
	o.listensAsRedis = o.product != "" || in.HasFile
	var settings []redisconf.Directive // these wait, since redis-version decides what they may be
	for _, d := range in.Directives {
		o.last[d.Name] = d
		if o.own.Lookup(d.Name) == nil {
			settings = append(settings, d)
		} else if err := o.setOwn(d); err != nil {
			return refuseWithHint(d, err)
		}
	}
	if _, err := (server.Config{RedisVersion: o.server.RedisVersion}).ForEngine(engine.Config{}); err != nil {
		return o.refuse("redis-version", err)
	}
	for _, d := range settings {
		if err := o.server.Set(d.Name, d.Words...); err != nil {
			return refuseWithHint(d, err)
		}
	}
	if o.cluster {
		o.server.Settings["cluster-enabled"] = "yes"
	}
	if err := o.chooseDir(); err != nil {
		return err
	}
	return o.checkSentinel()
}

func (o *serveOptions) setOwn(d redisconf.Directive) error {
	flag := o.own.Lookup(d.Name)
	flag.Changed = true
	switch {
	case len(d.Words) == 1:
		return flag.Value.Set(d.Words[0])
	case len(d.Words) == 0 && flag.NoOptDefVal != "":
		return flag.Value.Set(flag.NoOptDefVal)
	}
	return fmt.Errorf("%s takes one value", d.Name)
}

// chooseDir has the server keep a file in the working directory where Redis would, and checks any folder that was given.
func (o *serveOptions) chooseDir() error {
	settings := o.server.Settings
	if dir := settings["dir"]; dir != "" {
		if _, err := os.Stat(dir); err != nil {
			return o.refuse("dir", fmt.Errorf("%w: make that folder, or give another with --dir", err))
		}
	} else if settings["dbfilename"] == "" && (o.product != "" || settings["save"] != "") {
		settings["dir"] = "."
	}
	return nil
}

// path returns a setting that names a file. As in Redis, a relative one is under dir.
func (o *serveOptions) path(name string) string {
	return redisconf.Resolve(o.server.Settings["dir"], o.server.Process[name])
}

// refuse says where a setting was given, if it was.
func (o *serveOptions) refuse(name string, err error) error {
	if d, given := o.last[name]; given {
		return d.Refuse(err)
	}
	return err
}

// refuseWithHint is for a directive that cannot be applied.
func refuseWithHint(d redisconf.Directive, err error) error {
	isFile := func(word string) bool { return strings.HasSuffix(word, ".conf") }
	switch {
	case !strings.HasPrefix(d.Place, "--"):
		return d.Refuse(err)
	case slices.ContainsFunc(d.Words, isFile):
		return errors.New("a configuration file must come before the flags")
	}
	return fmt.Errorf("%w (see --help)", d.Refuse(err))
}
