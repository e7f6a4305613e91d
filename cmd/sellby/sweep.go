package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/report"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/engine"
)

type sweepOptions struct {
	address           addressOptions
	scenarios, sweeps []string
	keys              count
	timeout, linger   duration
	json              bool
	html, charts      string
}

func newSweepCommand() *cobra.Command {
	o := sweepOptions{keys: 100_000, linger: duration(600 * time.Millisecond)}
	var long strings.Builder
	long.WriteString("Measure how late expired keys are reclaimed and what that costs, on sellby's own sweeps or on any\n" +
		"empty Redis server. The lab removes its keys and restores what it changed, also on Ctrl-C.\n\nScenarios:")
	for _, s := range lab.Scenarios {
		fmt.Fprintf(&long, "\n  %-8s%s", s.Name, s.Load)
	}
	cmd := &cobra.Command{
		Use:     "sweep",
		Short:   "Measure how late keys expire, and what that costs",
		Long:    long.String(),
		Example: "  sellby sweep --html sweep.html\n  sellby sweep --scenario mass --keys 1m --sweep sampled --url 127.0.0.1:6379",
		Args:    onlyFlags("name a server with --url, and a scenario with --scenario"),
		RunE:    func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&o.scenarios, "scenario", nil, "`name` of a scenario to run; repeatable (default all)")
	flags.Var(&o.keys, "keys", "how many keys, or fields in that scenario, such as 50000, 200k or 1m")
	flags.StringSliceVar(&o.sweeps, "sweep", nil, "`name` of a built-in sweep: sampled, ordered, redis or off; repeatable (default all, or none with --url)")
	flags.Var(&o.timeout, "timeout", "how long after the last deadline a run gives up (default 8s for a million keys, and at least 2s)")
	flags.Var(&o.linger, "linger", "how long to go on watching memory after a run")
	flags.BoolVar(&o.json, "json", false, "print JSON instead of tables")
	flags.StringVar(&o.html, "html", "", "write a page with tables and charts to this `file`")
	flags.StringVar(&o.charts, "charts", "", "write each chart as an SVG file into this `directory`")
	o.address.addFlags(flags, "`address` of an empty server to measure; repeatable")
	refuseRepeats(cmd)
	return cmd
}

func (o *sweepOptions) run(cmd *cobra.Command) error {
	plan, err := o.plan()
	if err != nil {
		return err
	}
	if err := o.prepareFiles(); err != nil {
		return err
	}
	ctx, stop := cmd.Context(), func() {}
	if !signal.Ignored(syscall.SIGHUP) { // clean up if the terminal is closed, but go on under nohup
		ctx, stop = signal.NotifyContext(ctx, syscall.SIGHUP)
	}
	defer stop()
	bar := progressBar{terminal(cmd.ErrOrStderr())}
	plan.Progress = bar.show
	results, err := plan.Run(ctx)
	bar.clear()
	if len(results.Results) == 0 {
		return err
	}
	return errors.Join(err, o.print(cmd.OutOrStdout(), results), o.writePage(results), o.writeCharts(results))
}

func (o *sweepOptions) plan() (p lab.Plan, err error) {
	if o.keys < lab.MinItems || o.keys > lab.MaxItems {
		return p, fmt.Errorf("--keys wants a number from %d to %d", lab.MinItems, lab.MaxItems)
	}
	p = lab.Plan{Items: int(o.keys), Timeout: time.Duration(o.timeout), Linger: time.Duration(o.linger)}
	if p.Timeout == 0 {
		p.Timeout = max(2*time.Second, time.Duration(o.keys)*8*time.Microsecond)
	}
	var errs [3]error
	p.Scenarios, errs[0] = parseEach(o.scenarios, lab.FindScenario)
	if o.address.given() {
		p.Targets, errs[1] = o.address.targets()
	} else if o.address.settings != (target.Settings{}) || o.address.db != 0 {
		errs[1] = errors.New("the flags for logging in and for TLS need a server: name it with --url, or -h and -p")
	}
	p.Sweeps, errs[2] = parseEach(o.sweeps, func(name string) (s engine.Sweep, err error) {
		err = s.UnmarshalText([]byte(name))
		return s, err
	})
	if len(p.Scenarios) == 0 {
		p.Scenarios = lab.Scenarios
	}
	if len(p.Sweeps)+len(p.Targets) == 0 {
		p.Sweeps = []engine.Sweep{engine.SweepSampled, engine.SweepOrdered, engine.SweepRedis, engine.SweepOff}
	}
	return p, errors.Join(errs[:]...)
}

// parseEach passes over what was named before, in whatever spelling.
func parseEach[T fmt.Stringer](words []string, parse func(string) (T, error)) (parsed []T, err error) {
	for _, word := range words {
		item, err := parse(word)
		if err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(parsed, func(earlier T) bool { return earlier.String() == item.String() }) {
			parsed = append(parsed, item)
		}
	}
	return parsed, nil
}

// prepareFiles keeps a path that cannot be written from costing a whole run.
func (o *sweepOptions) prepareFiles() (err error) {
	if o.html != "" {
		err = prepareFile(o.html)
	}
	if o.charts != "" && err == nil {
		err = prepareFile(filepath.Join(o.charts, "chart.svg"))
	}
	return err
}

// prepareFile makes a file's directory and checks that the file can be written, leaving it as it was.
func prepareFile(path string) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	_, statErr := os.Lstat(path)
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE, 0o666)
	if err != nil {
		return err
	}
	if err := file.Close(); err != nil || !errors.Is(statErr, os.ErrNotExist) {
		return err
	}
	return os.Remove(path)
}

func (o *sweepOptions) print(out io.Writer, results lab.Report) error {
	if o.json {
		return json.NewEncoder(out).Encode(results)
	}
	return report.Table(out, results)
}

func (o *sweepOptions) writePage(results lab.Report) error {
	if o.html == "" {
		return nil
	}
	page, err := report.Page(results)
	if err != nil {
		return err
	}
	return os.WriteFile(o.html, page, 0o666)
}

func (o *sweepOptions) writeCharts(results lab.Report) error {
	if o.charts == "" {
		return nil
	}
	charts, err := report.Charts(results)
	for _, c := range charts {
		if err := os.WriteFile(filepath.Join(o.charts, c.Name+".svg"), c.SVG, 0o666); err != nil {
			return err
		}
	}
	return err
}
