package redisconf

import (
	"errors"
	"regexp"
	"slices"
	"strings"
)

// A CommandLine is redis-server's: [file] [--name value ...] [-]. Later settings
// win, in the order file, standard input, flags.
type CommandLine struct {
	File  string // "" if none is named
	Stdin bool
	Flags []Directive
}

var shortFlags = map[string]string{"-h": "--help", "-v": "--version"}

// ParseArgs reads a command line, and opens no file.
func ParseArgs(args []string) (c CommandLine, err error) {
	for i, arg := range args {
		last := len(c.Flags) - 1
		if last >= 0 && c.Flags[last].awaitsPassword() {
			c.Flags[last].Words = []string{arg}
			continue
		}
		if long, isShort := shortFlags[arg]; isShort {
			arg = long
		}
		switch {
		case arg == "-":
			c.Stdin = true
		case strings.HasPrefix(arg, "--"):
			d, err := parseFlag(arg)
			if err != nil {
				return c, err
			}
			c.Flags = append(c.Flags, d)
		case last >= 0:
			c.Flags[last].Words = append(c.Flags[last].Words, arg)
		case i == 0 && arg != "" && arg[0] != '-' && !strings.Contains(arg, "://"):
			c.File = arg
		default:
			return c, errors.New("give at most one file, and then flags with two dashes, such as --port 6380")
		}
	}
	return c, nil
}

// Has reports whether a flag is given.
func (c CommandLine) Has(name string) bool {
	return slices.ContainsFunc(c.Flags, func(d Directive) bool { return d.Name == name })
}

// awaitsPassword reports whether the next argument is a value even if it looks like a flag.
func (d Directive) awaitsPassword() bool {
	return len(d.Words) == 0 && (strings.HasSuffix(d.Name, "pass") || strings.HasSuffix(d.Name, "auth"))
}

var flagName = regexp.MustCompile(`^--[\w.-]*`)

// parseFlag reads --name, --name=value, or "--name value" as one argument, which is how some programs start Redis.
func parseFlag(arg string) (Directive, error) {
	flag := flagName.FindString(arg)
	if value, found := strings.CutPrefix(arg, flag+"="); found {
		return Directive{Place: flag, Name: strings.ToLower(flag[2:]), Words: []string{value}}, nil
	}
	return parseLine(flag, arg[2:])
}
