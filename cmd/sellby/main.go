// Command sellby is an in-memory Redis emulator whose speciality is expiry.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

func main() {
	redis.SetLogger(silentLogger{})
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := commandNamed(os.Args[0]).ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

// A silentLogger keeps go-redis from printing the errors that it also returns.
type silentLogger struct{}

func (silentLogger) Printf(context.Context, string, ...any) {}

// products are the servers whose place sellby takes when it is run under their names.
var products = map[string]string{"redis-server": "Redis", "valkey-server": "Valkey"}

// commandNamed returns the command that the program is under a name, which may be that of a symbolic link.
func commandNamed(program string) *cobra.Command {
	name := strings.TrimSuffix(filepath.Base(program), ".exe")
	if products[name] != "" {
		return newServeCommand(name)
	}
	return newRootCommand()
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:          "sellby",
		Short:        "An in-memory Redis emulator whose speciality is expiry",
		Version:      version(),
		SilenceUsage: true,
	}
	root.AddCommand(newServeCommand("serve"), newTTLCommand(), newAuditCommand(), newSweepCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		var lacking *pflag.ValueRequiredError
		if errors.As(err, &lacking) && lacking.GetSpecifiedShortnames() == "h" { // with a value, -h names the host
			return pflag.ErrHelp
		}
		// The error for -server=redis://:password@host would repeat all of it.
		text, _, _ := strings.Cut(err.Error(), " in -")
		return fmt.Errorf("%s (see %s --help)", text, cmd.CommandPath())
	})
	return root
}

// version is the module's, as the Go tool stamped it from a tag or a commit.
func version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" {
		return info.Main.Version
	}
	return "(devel)"
}
