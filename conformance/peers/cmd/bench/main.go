//go:build linux

// Bench measures sellby beside Redis, Valkey and miniredis, and prints Markdown tables.
//
// It builds sellby and starts every server itself, with default settings apart
// from persistence. $SELLBY_REDIS and $SELLBY_VALKEY name redis-server and
// valkey-server, where they are not in PATH.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/pflag"
)

type section struct {
	name string
	run  func(*bench)
	turn time.Duration // how long a server is under load in each round
}

var sections = []section{
	{"sweeps", (*bench).sweeps, 0},
	{"model", (*bench).model, 0},
	{"audit", (*bench).audit, 0},
	{"pipelined", (*bench).pipelined, 200 * time.Millisecond},
	{"nothing", (*bench).nothing, 200 * time.Millisecond},
	{"unpipelined", (*bench).unpipelined, 200 * time.Millisecond},
	{"memory", (*bench).memory, 0},
	{"eviction", (*bench).eviction, 200 * time.Millisecond},
	{"users", (*bench).users, 100 * time.Millisecond},
	{"scale", (*bench).scale, 200 * time.Millisecond},
	{"types", (*bench).types, 100 * time.Millisecond},
	{"growth", (*bench).growth, 20 * time.Millisecond},
	{"lua", (*bench).lua, 200 * time.Millisecond},
	{"ordered", (*bench).ordered, 100 * time.Millisecond},
	{"miniredis", (*bench).miniredis, 100 * time.Millisecond},
	{"fixture", (*bench).fixture, 200 * time.Millisecond},
	{"interfaces", (*bench).interfaces, 50 * time.Millisecond},
	{"files", (*bench).files, 25 * time.Millisecond},
	{"corners", (*bench).corners, 40 * time.Millisecond},
}

// A bench is one run of the command.
type bench struct {
	ctx      context.Context
	match    *regexp.Regexp
	quick    bool
	turn     time.Duration
	charts   string    // the directory for them, if they are wanted
	dir      string    // temporary
	programs []program // sellby, Redis, Valkey
	failures []error   // of single rows, which do not stop the run
}

func main() {
	if err := run(); err != nil {
		fmt.Fprintln(os.Stderr, "bench:", err)
		os.Exit(1)
	}
}

func run() (err error) {
	var names []string
	for _, s := range sections {
		names = append(names, s.name)
	}
	only := pflag.StringSlice("only", names, "sections to run")
	match := pflag.String("match", "", "measure only the rows whose name matches this `regexp`, in any letter case")
	quick := pflag.Bool("quick", false, "fewer and shorter rounds, and a tenth of the largest sizes")
	charts := pflag.String("charts", "", "write the charts of sweeps as SVG files into this `directory`")
	pflag.Parse()
	for _, name := range *only {
		if !slices.Contains(names, name) {
			return fmt.Errorf("unknown section %q: want one of %s", name, strings.Join(names, ", "))
		}
	}
	if pflag.NArg() > 0 {
		return fmt.Errorf("unexpected argument %q: name a section with --only", pflag.Arg(0))
	}

	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGPIPE)
	defer stop()
	b := &bench{ctx: ctx, quick: *quick, charts: *charts}
	if b.match, err = regexp.Compile("(?i)" + *match); err != nil {
		return err
	}
	if b.dir, err = os.MkdirTemp("", "sellby-bench"); err != nil {
		return err
	}
	defer os.RemoveAll(b.dir)
	printMachine()
	if err := b.findPrograms(); err != nil {
		return err
	}
	for _, s := range sections {
		if !slices.Contains(*only, s.name) {
			continue
		}
		start := time.Now()
		b.turn = pick(b, s.turn, s.turn/4)
		s.run(b)
		if ctx.Err() != nil {
			return context.Cause(ctx)
		}
		fmt.Fprintf(os.Stderr, "(%s took %v)\n", s.name, time.Since(start).Round(time.Second))
	}
	return errors.Join(b.failures...)
}

func printMachine() {
	model := "unknown CPU"
	cpus, _ := os.ReadFile("/proc/cpuinfo")
	if m := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(cpus); m != nil {
		model = string(m[1])
	}
	fmt.Printf("- %s, %d cores, %s/%s, %s\n", model, runtime.NumCPU(), runtime.GOOS, runtime.GOARCH, runtime.Version())
}

// pick returns what a full run uses, or what a quick one does.
func pick[T any](b *bench, full, quick T) T {
	if b.quick {
		return quick
	}
	return full
}

// million is the size of the largest inputs.
func (b *bench) million() int { return pick(b, 1_000_000, 100_000) }
