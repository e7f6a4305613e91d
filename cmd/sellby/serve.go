package main

import (
	"context"
	"fmt"
	"log/slog"
	"os"
	"os/signal"
	"strconv"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/redisconf"
	"github.com/sellby-dev/sellby/engine"
	"github.com/sellby-dev/sellby/server"
)

const serveHelp = `Serve Redis clients, until SIGINT, SIGTERM or SHUTDOWN.
Send SELLBY HELP for the commands that move the clock.

Settings come from a redis.conf, from standard input with -, and then from flags.
Any setting of redis-server is a flag. The commonest are:

  --port 6379                   0 takes a free port
  --bind 127.0.0.1 -::1         the default is loopback; a leading - makes an address optional
  --unixsocket PATH
  --tls-port PORT --tls-cert-file FILE --tls-key-file FILE
  --requirepass PASSWORD        a file keeps it out of the process list
  --user NAME RULE...           with the rules of ACL SETUSER
  --dir FOLDER --dbfilename dump.rdb --save 900 1
                                with none of these, sellby serve never touches the disk
  --maxmemory 64mb --maxmemory-policy allkeys-lru
  --databases 16
  --logfile FILE --pidfile FILE --daemonize yes

The flags below are sellby's own, and may stand in the file too.`

// newServeCommand returns sellby's serve, or with the name of one of the products a command that follows Redis's conventions.
func newServeCommand(name string) *cobra.Command {
	o := newServeOptions(products[name])
	cmd := &cobra.Command{
		Use:   name + " [redis.conf] [flags] [-]",
		Short: "Serve Redis clients, from an empty keyspace or an RDB file",
		Long:  serveHelp,
		Example: "  sellby serve --port 0 --frozen\n  sellby serve redis.conf --save \"\"\n" +
			"  sellby serve --dbfilename dump.rdb --start-time saved --frozen",
		Args:               cobra.ArbitraryArgs,
		DisableFlagParsing: true, // redis-server's flags take any number of words
		SilenceUsage:       true,
		RunE:               o.run,
	}
	cmd.CompletionOptions.DisableDefaultCmd = true
	cmd.Flags().SortFlags = false
	cmd.Flags().AddFlagSet(o.own)
	return cmd
}

func (o *serveOptions) run(cmd *cobra.Command, args []string) error {
	if os.Getenv(daemonMarker) != "" {
		return o.runAsDaemon(cmd)
	}
	line, err := redisconf.ParseArgs(args)
	switch {
	case err != nil:
		return err
	case line.Has("help"):
		return cmd.Help()
	case line.Has("version"):
		_, err := fmt.Fprintln(cmd.OutOrStdout(), o.versionLine())
		return err
	}
	in, err := readInput(cmd.Context(), line, cmd.InOrStdin())
	if err != nil {
		return err
	}
	if err := o.apply(in); err != nil {
		return err
	}
	if o.server.Process["daemonize"] == "yes" && o.supervisor() == "" {
		return startDaemon(in)
	}
	return o.serve(cmd, func() {})
}

// versionLine has the form of redis-server's under that name, where harnesses take its first number for the version.
func (o *serveOptions) versionLine() string {
	if o.product == "" {
		return "sellby version " + version()
	}
	return fmt.Sprintf("%s server v=%s.0 sha=00000000:0 malloc=go bits=%d build=sellby-%s", o.product, latestRedis, strconv.IntSize, version())
}

// serve returns once the server has stopped. It calls onReady when clients can connect.
func (o *serveOptions) serve(cmd *cobra.Command, onReady func()) error {
	signal.Ignore(syscall.SIGPIPE) // a harness may close the log once it has read the ready line
	if o.product != "" {
		signal.Ignore(syscall.SIGHUP)
	}
	logger, err := o.openLog(cmd)
	if err != nil {
		return err
	}
	o.server.Logger = logger
	err = o.listenAndServe(cmd.Context(), onReady)
	if err != nil {
		o.logFailure(cmd, err)
	}
	return err
}

func (o *serveOptions) listenAndServe(ctx context.Context, onReady func()) error {
	ports, err := o.listen(ctx)
	if err != nil {
		return err
	}
	defer ports.close()
	engineConfig, err := o.server.ForEngine(o.engine)
	if err != nil {
		return err
	}
	e := engine.New(engineConfig)
	defer e.Close()
	srv, err := server.New(e, o.server)
	if err != nil {
		return withLoadHint(err)
	}
	defer srv.Close()
	if o.hasSentinel() {
		sentinel, err := o.startSentinel(srv, ports)
		if err != nil {
			return err
		}
		defer sentinel.Close()
	}
	removePIDFile, pidErr := o.writePIDFile()
	defer removePIDFile()
	if err := attach(srv.Attach, ports.server, ports.replica); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go followData(ctx, e)

	logger := o.server.Logger
	o.logReady(ctx, ports)
	// The server goes on, as Redis does, since stock files name a folder that only root may write.
	// The warning follows the ready line, before which harnesses take the word "denied" for a failure.
	if pidErr != nil {
		logger.Warn("there is no pidfile", "because", pidErr)
	}
	if err := o.notifySupervisor(); err != nil {
		logger.Warn("systemd was not told that the server is ready", "because", err)
	}
	onReady()
	select {
	case <-ctx.Done():
		stopCleanly(srv, logger)
	case <-srv.Done():
	}
	return nil
}

func (o *serveOptions) logReady(ctx context.Context, ports *ports) {
	message := "sellby is ready"
	if o.product != "" {
		message = "Ready to accept connections"
	}
	attrs := []slog.Attr{slog.String("version", version()), slog.Int("pid", os.Getpid())}
	for _, l := range ports.all() {
		attrs = append(attrs, slog.String(l.label, l.Addr().String()))
	}
	o.server.Logger.LogAttrs(ctx, slog.LevelInfo, message, attrs...)
}
