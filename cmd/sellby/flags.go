package main

import (
	"errors"
	"fmt"
	"math"
	"regexp"
	"strconv"
	"strings"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/engine/clock"
)

// onlyFlags refuses arguments with a hint. It does not repeat them, as one may hold a password.
func onlyFlags(hint string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("%s takes only flags: %s", cmd.Name(), hint)
		}
		return nil
	}
}

// refuseRepeats makes it an error to give twice a flag that holds one value. The
// check follows the parsing, whose errors would show the value, which may be a password.
func refuseRepeats(cmd *cobra.Command) {
	var err error
	cmd.Flags().VisitAll(func(f *pflag.Flag) {
		if _, repeatable := f.Value.(pflag.SliceValue); repeatable || f.NoOptDefVal != "" {
			return
		}
		f.Value = watchedValue{f.Value, func() {
			if f.Changed {
				err = fmt.Errorf("--%s is given twice, and takes one value", f.Name)
			}
		}}
	})
	cmd.PreRunE = func(*cobra.Command, []string) error { return err }
}

// A watchedValue reports each time that its flag is given.
type watchedValue struct {
	pflag.Value
	onSet func()
}

func (v watchedValue) Set(s string) error {
	v.onSet()
	return v.Value.Set(s)
}

// A yesNo is a switch that may also be given a value, as in a redis.conf.
type yesNo bool

func addSwitch(flags *pflag.FlagSet, on *bool, name, usage string) {
	flags.VarPF((*yesNo)(on), name, "", usage).NoOptDefVal = "true"
}

func (*yesNo) Type() string     { return "bool" }
func (b *yesNo) String() string { return strconv.FormatBool(bool(*b)) }

func (b *yesNo) Set(s string) error {
	switch strings.ToLower(s) {
	case "yes", "true", "t", "on", "1":
		*b = true
	case "no", "false", "f", "off", "0":
		*b = false
	default:
		return errors.New("want yes or no")
	}
	return nil
}

// A duration is a flag that takes units, or a bare number of milliseconds as SELLBY ADVANCE does.
type duration time.Duration

func (*duration) Type() string { return "duration" }

func (d *duration) String() string {
	if *d == 0 {
		return "0" // which the help leaves out
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(s string) error {
	// Whoever writes 1 or 30 most likely means seconds.
	if n, err := strconv.ParseFloat(s, 64); err == nil && n < 100 {
		return fmt.Errorf("a number under 100 needs a unit, as in %ss or %[1]sms", s)
	}
	parsed, err := clock.ParseDuration(s)
	if err != nil || parsed < time.Millisecond {
		return errors.New("want 1ms or more, such as 500ms, 2s or a number of milliseconds")
	}
	*d = duration(parsed)
	return nil
}

// A count is a flag that takes a whole number as people write large ones.
type count int

func (*count) Type() string     { return "number" }
func (c *count) String() string { return strconv.Itoa(int(*c)) }

// countForm leaves out 1,5k and 100.000, whose separators mean different things to different people.
var countForm = regexp.MustCompile(`(?i)^\d+(([,_]\d{3})*|(\.\d+)?([km]|e\d+))$`)

func (c *count) Set(s string) error {
	plain := strings.NewReplacer(",", "", "_", "", "k", "e3", "m", "e6").Replace(strings.ToLower(s))
	n, _ := strconv.ParseFloat(plain, 64)
	if !countForm.MatchString(s) || n != float64(int32(n)) {
		return errors.New("want a whole number such as 50000, 200k or 1m")
	}
	*c = count(n)
	return nil
}

// A byteSize is a flag that takes bytes, or a unit as in redis.conf.
type byteSize int

func (*byteSize) Type() string     { return "size" }
func (b *byteSize) String() string { return strconv.Itoa(int(*b)) }

func (b *byteSize) Set(s string) error {
	n, err := humanize.ParseBytes(strings.NewReplacer("kb", "kib", "mb", "mib").Replace(strings.ToLower(s)))
	if err != nil || n > math.MaxInt32 {
		return errors.New("want a size such as 200 or 4kb")
	}
	*b = byteSize(n)
	return nil
}

// A port is a flag whose error names its range.
type port uint16

func (*port) Type() string     { return "port" }
func (p *port) String() string { return strconv.Itoa(int(*p)) }

func (p *port) Set(s string) error {
	n, err := strconv.ParseUint(s, 10, 16)
	if err != nil {
		return errors.New("want a number from 0 to 65535")
	}
	*p = port(n)
	return nil
}
