package spec

import (
	"fmt"
	"strings"

	"github.com/sellby-dev/sellby/engine"
)

// Errorf formats an error reply, code included. As in Redis, a word that it quotes ends at a zero byte.
func Errorf(format string, args ...any) error {
	for i, arg := range args {
		if word, ok := arg.(string); ok {
			args[i], _, _ = strings.Cut(word, "\x00")
		}
	}
	return engine.Error(fmt.Sprintf(format, args...))
}

// Known reports whether what [Version.Find] gave for some words is the command that they name.
func Known(cmd *Command, words []string) bool {
	return cmd != nil && (!cmd.HasSubcommands() || len(words) == 1)
}

// WellFormed reports whether a command exists, and has a number of words that it accepts.
func (v Version) WellFormed(cmd *Command, words []string) bool {
	return Known(cmd, words) && cmd.Accepts(len(words)) && (v >= cmd.OldArity.Before || len(words) == cmd.OldArity.Words)
}

// Malformed is the reply to a command that is not well formed.
func (v Version) Malformed(cmd *Command, words []string) error {
	switch {
	case cmd == nil:
		return v.unknownCommand(words)
	case v < v7_0 && (!Known(cmd, words) || cmd.NameWords > 1): // Redis 6.2 does not tell these two apart
		return v.BadSubcommand(cmd, words[1])
	case !Known(cmd, words):
		return Errorf("ERR unknown subcommand '%.128s'. Try %s HELP.", words[1], strings.ToUpper(cmd.Name))
	}
	return cmd.ArityError()
}

// ArityError is the reply to a wrong number of words.
func (r *Row) ArityError() error {
	return Errorf("ERR wrong number of arguments for '%s' command", r.Name)
}

// BadSubcommand is the reply to a subcommand whose arguments make no sense.
func (v Version) BadSubcommand(cmd *Command, name string) error {
	unknown := "unknown"
	if v < v7_0 {
		unknown = "Unknown"
	}
	return Errorf("ERR %s subcommand or wrong number of arguments for '%.128s'. Try %s HELP.", unknown, name, strings.ToUpper(cmd.Container.Name))
}

func (v Version) unknownCommand(words []string) error {
	quote, separator := "'", " "
	if v < v7_0 {
		quote, separator = "`", ", "
	}
	message, args := fmt.Sprintf("ERR unknown command %s%.128s%[1]s", quote, words[0]), ""
	for _, word := range words[1:] {
		if len(args) < 128 {
			args += quote + word[:min(len(word), 128-len(args))] + quote + separator
		}
	}
	if args != "" || v < v8_8 {
		message += ", with args beginning with: " + args
	}
	return engine.Error(message)
}
