// Command sellby is an in-memory Redis emulator whose speciality is expiry.
package main

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"

	"github.com/redis/go-redis/v9/logging"
	"github.com/spf13/cobra"
)

func main() {
	logging.Disable() // the client would print the errors that it also returns
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	err := newRootCommand().ExecuteContext(ctx)
	stop()
	if err != nil {
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:          "sellby",
		Short:        "An in-memory Redis emulator whose speciality is expiry",
		Version:      version(),
		SilenceUsage: true,
	}
	root.AddCommand(newServeCommand(), newTTLCommand(), newSweepCommand())
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		// The error for -url=redis://:password@host would repeat all of it.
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
