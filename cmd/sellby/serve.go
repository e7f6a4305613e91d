package main

import (
	"context"
	"log/slog"
	"os"

	"github.com/spf13/cobra"

	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

type serveOptions struct {
	engine    engine.Config
	server    server.Config
	listen    listenOptions
	protected yesNo
}

func newServeCommand() *cobra.Command {
	o := serveOptions{protected: true}
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve Redis clients, from an empty keyspace or an RDB file",
		Long: "Serve Redis clients, until SIGINT, SIGTERM or SHUTDOWN.\n" +
			"Without --dir or --dbfilename it starts empty and never touches the disk.\n" +
			"Send SELLBY HELP for the commands that move the clock.",
		Example: "  sellby serve\n  sellby serve --port 0 --frozen\n  sellby serve --bind 0.0.0.0 --requirepass secret\n" +
			"  sellby serve --dbfilename dump.rdb --start-time saved --frozen",
		Args: onlyFlags("write --port 6380, --bind 127.0.0.1,::1 or a bare --frozen; it reads no redis.conf"),
		RunE: func(cmd *cobra.Command, _ []string) error {
			o.server.Logger = slog.New(slog.NewTextHandler(cmd.ErrOrStderr(), nil))
			return serve(cmd.Context(), o)
		},
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	o.listen.addFlags(flags)
	flags.StringVar(&o.server.Password, "requirepass", "", "`password` that clients must send")
	flags.Var(&o.protected, "protected-mode", "refuse clients on other machines while no password is set")
	flags.TextVar(&o.engine.Rounding, "ttl-rounding", engine.RoundUp, "`mode` of rounding TTL to seconds: ceil, or nearest as in Redis")
	flags.TextVar(&o.engine.Sweep, "sweep", engine.SweepSampled, "`name` of the sweep that reclaims untouched keys: sampled, ordered, redis or off")
	flags.BoolVar(&o.engine.Frozen, "frozen", false, "start with the clock stopped")
	flags.Uint64Var(&o.engine.Seed, "seed", 0, "`number` that fixes all random choices")
	flags.StringVar(&o.server.RedisVersion, "redis-version", "8.8", "`version` to pose as: 6.2, 7.0, 7.2, 7.4, 8.0 or 8.8")
	flags.BoolVar(&o.server.Replica, "replica", false, "refuse writes, as a read-only replica does")
	flags.BoolVar(&o.server.Cluster, "cluster", false, "pose as a cluster of one node")
	addPersistenceFlags(flags, &o)
	addMemoryFlags(flags, &o.server)
	return cmd
}

func serve(ctx context.Context, o serveOptions) error {
	e := engine.New(o.engine)
	defer e.Close()
	o.server.Unprotected = !bool(o.protected)
	srv, err := server.New(e, o.server)
	if err != nil {
		return withLoadHint(err)
	}
	defer srv.Close()
	listeners, err := o.listen.open(ctx)
	if err != nil {
		return err
	}

	attrs := []slog.Attr{slog.String("version", version()), slog.Int("pid", os.Getpid())}
	for _, l := range listeners {
		attrs = append(attrs, slog.String(l.label, l.Addr().String()))
		if err := srv.Attach(l.Listener); err != nil {
			return err
		}
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go followData(ctx, e)
	o.server.Logger.LogAttrs(ctx, slog.LevelInfo, "sellby is ready", attrs...)
	select {
	case <-ctx.Done():
		stopCleanly(srv, o.server.Logger)
	case <-srv.Done():
	}
	return nil
}
