package main

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"strings"
	"sync"

	"github.com/spf13/cobra"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

// logLevels are the values of loglevel. The default, notice, is slog's zero.
var logLevels = map[string]slog.Level{
	"debug": slog.LevelDebug, "verbose": slog.LevelDebug, "notice": slog.LevelInfo, "warning": slog.LevelWarn, "nothing": slog.LevelError + 1,
}

// openLog returns sellby's log on standard error, or under Redis's name one like Redis's on standard output. A logfile replaces either stream.
func (o *serveOptions) openLog(cmd *cobra.Command) (*slog.Logger, error) {
	out := cmd.ErrOrStderr()
	if o.product != "" {
		out = cmd.OutOrStdout()
	}
	if path := o.path("logfile"); path != "" {
		out = logFile(path)
		if _, err := out.Write(nil); err != nil {
			return nil, o.refuse("logfile", fmt.Errorf(`%w: give another, or --logfile "" for none`, err))
		}
	}
	level := logLevels[o.server.Settings["loglevel"]]
	if o.product != "" {
		return slog.New(newRedisLog(out, level)), nil
	}
	return slog.New(slog.NewTextHandler(out, &slog.HandlerOptions{Level: level})), nil
}

// logFailure puts the reason for not starting where harnesses look for Redis's. They go
// by the first words that they know, so the general one, "error", comes last.
func (o *serveOptions) logFailure(cmd *cobra.Command, err error) {
	toFile := o.path("logfile") != ""
	if toFile || o.product != "" {
		o.server.Logger.Error(err.Error() + "; this is a fatal error")
		cmd.SilenceErrors = !toFile && o.server.Logger.Enabled(cmd.Context(), slog.LevelError) // or a terminal would show it twice
	}
}

// A logFile is opened for each line, as Redis's is, so that it can be rotated without a signal.
type logFile string

func (path logFile) Write(line []byte) (int, error) {
	file, err := os.OpenFile(string(path), os.O_WRONLY|os.O_APPEND|os.O_CREATE, 0o644)
	if err != nil {
		return 0, err
	}
	n, err := file.Write(line)
	return n, errors.Join(err, file.Close())
}

// A redisLog starts each line as Redis does, and has a text handler add the attributes.
type redisLog struct {
	slog.Handler // writes to line

	mu   *sync.Mutex
	line *bytes.Buffer
	out  io.Writer
}

func newRedisLog(out io.Writer, level slog.Level) redisLog {
	onlyAttributes := func(_ []string, a slog.Attr) slog.Attr {
		if a.Key == slog.TimeKey || a.Key == slog.LevelKey || a.Key == slog.MessageKey {
			return slog.Attr{}
		}
		return a
	}
	line := new(bytes.Buffer)
	return redisLog{slog.NewTextHandler(line, &slog.HandlerOptions{Level: level, ReplaceAttr: onlyAttributes}), new(sync.Mutex), line, out}
}

func (l redisLog) Handle(ctx context.Context, r slog.Record) error {
	mark := '#'
	switch {
	case r.Level < slog.LevelInfo:
		mark = '-'
	case r.Level < slog.LevelWarn:
		mark = '*'
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.line.Reset()
	if err := l.Handler.Handle(ctx, r); err != nil {
		return err
	}
	text := strings.TrimSpace(target.Printable(r.Message) + " " + l.line.String())
	_, err := fmt.Fprintf(l.out, "%d:M %s %c %s\n", os.Getpid(), r.Time.Format("02 Jan 2006 15:04:05.000"), mark, text)
	return err
}

func (l redisLog) WithAttrs(attrs []slog.Attr) slog.Handler {
	l.Handler = l.Handler.WithAttrs(attrs)
	return l
}

func (l redisLog) WithGroup(name string) slog.Handler {
	l.Handler = l.Handler.WithGroup(name)
	return l
}
