package main

import (
	"errors"
	"fmt"
	"os/signal"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/report"
	"github.com/sellby-dev/sellby/engine"
)

type sweepOptions struct {
	address                             addressOptions
	output                              outputOptions
	scenarios, sweeps, servers, jitters []string
	from                                string
	keys, rate, rounds                  count
	valueSize                           byteSize
	ttl, timeout, linger                duration
}

func newSweepCommand() *cobra.Command {
	o := sweepOptions{keys: 100_000, rate: lab.DefaultRate, rounds: 1, valueSize: lab.DefaultValueBytes, linger: duration(600 * time.Millisecond)}
	var long strings.Builder
	long.WriteString("Measure how late expired keys are reclaimed and what that costs, on sellby's own sweeps or on any\n" +
		"empty Redis server. The lab removes its keys and restores what it changed, also on Ctrl-C.\n\nScenarios:")
	for _, s := range lab.Scenarios {
		fmt.Fprintf(&long, "\n  %-8s%s", s.Name, s.Load)
	}
	fmt.Fprintf(&long, "\n  %-8swith --from: the audit's largest cliff, which is the default if it has one", lab.CliffScenario)
	fmt.Fprintf(&long, "\n  %-8swith --from: all the audit's deadlines, compressed into seconds", lab.AuditScenario)
	cmd := &cobra.Command{
		Use:   "sweep",
		Short: "Measure how late keys expire, and what that costs",
		Long:  long.String(),
		Example: "  sellby sweep --html sweep.html\n  sellby sweep --scenario mass --keys 1m --sweep sampled --url 127.0.0.1:6379\n" +
			"  sellby sweep --from audit.json --server redis=redis-server --jitter 0 --jitter 60s",
		Args: onlyFlags("name a server with --url, and a scenario with --scenario"),
		RunE: func(cmd *cobra.Command, _ []string) error { return o.run(cmd) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringSliceVar(&o.scenarios, "scenario", nil, "`name` of a scenario to run; repeatable (default all)")
	flags.Var(&o.keys, "keys", "how many keys, or fields in that scenario, such as 50000, 200k or 1m")
	flags.Var(&o.valueSize, "value-size", "the size of each value, such as 200 or 4kb")
	flags.Var(&o.ttl, "ttl", "the TTL of the keys that fall due in churn (default from 50ms to 500ms)")
	flags.Var(&o.rate, "rate", "writes a second in churn")
	flags.StringSliceVar(&o.jitters, "jitter", nil, "add up to this `duration` to each deadline; repeat it to compare, with 0 for none")
	flags.StringVar(&o.from, "from", "", "take the load from this `file`, the output of sellby audit --json")
	flags.StringArrayVar(&o.servers, "server", nil, "`NAME=COMMAND` that starts a fresh server for each run, such as 'fast=redis-server --hz 100'; repeatable")
	flags.Var(&o.rounds, "rounds", "how often each run is made, for medians and their spread")
	flags.StringSliceVar(&o.sweeps, "sweep", nil, "`name` of a built-in sweep: sampled, ordered, redis or off; repeatable (default all, or none with --url or --server)")
	flags.Var(&o.timeout, "timeout", "how long after the last deadline a run gives up (default 8s for a million keys, and at least 2s)")
	flags.Var(&o.linger, "linger", "how long to go on watching memory after a run")
	o.output.addFlags(flags)
	o.address.addFlags(flags, "`address` of an empty server to measure; repeatable")
	refuseRepeats(cmd)
	return cmd
}

func (o *sweepOptions) run(cmd *cobra.Command) error {
	plan, err := o.plan(cmd.Flags())
	if err != nil {
		return err
	}
	if err := o.output.prepare(); err != nil {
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
	return errors.Join(err, o.output.write(cmd.OutOrStdout(), results, report.Sweep(results)))
}

func (o *sweepOptions) plan(flags *pflag.FlagSet) (p lab.Plan, err error) {
	p = lab.Plan{Rounds: int(o.rounds), Timeout: time.Duration(o.timeout), Linger: time.Duration(o.linger)}
	err = errors.Join(o.planLoad(&p, flags), o.planServers(&p))
	if p.Timeout == 0 {
		p.Timeout = max(2*time.Second, time.Duration(p.Items)*8*time.Microsecond)
	}
	if p.Rounds < 1 {
		err = errors.Join(err, errors.New("--rounds wants 1 or more"))
	}
	return p, err
}

func (o *sweepOptions) planServers(p *lab.Plan) (err error) {
	if o.address.given() {
		p.Targets, err = o.address.targets()
	} else if o.address.logsIn() {
		err = errors.New("the flags for logging in and for TLS need a server: name it with --url, or -h and -p")
	}
	if err != nil {
		return err
	}
	for _, text := range o.servers {
		launcher, err := lab.ParseLauncher(text)
		if err != nil {
			return err
		}
		p.Launchers = append(p.Launchers, launcher)
	}
	p.Sweeps, err = parseEach(o.sweeps, func(name string) (s engine.Sweep, err error) {
		err = s.UnmarshalText([]byte(name))
		return s, err
	})
	if len(p.Sweeps)+len(p.Launchers)+len(p.Targets) == 0 {
		p.Sweeps = []engine.Sweep{engine.SweepSampled, engine.SweepOrdered, engine.SweepRedis, engine.SweepOff}
	}
	return err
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
