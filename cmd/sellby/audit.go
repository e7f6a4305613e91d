package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/audit"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/format"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/report"
)

type auditOptions struct {
	address addressOptions
	output  outputOptions
	audit   audit.Options
	rate    count
	failOn  []string
}

func newAuditCommand() *cobra.Command {
	var o auditOptions
	cmd := &cobra.Command{
		Use:   "audit [flags] [FILE.rdb]",
		Short: "Find keys that never expire, mistaken TTLs and cliffs",
		Long: "Find keys that never expire, TTLs that look mistaken, and seconds in which far too much falls due, and forecast\n" +
			"what Redis will hold. It reads a server, a cluster or an RDB file. It changes nothing, and fetches no value.",
		Example: "  sellby audit --url cache.example:6379 --html audit.html\n  sellby audit dump.rdb\n" +
			"  sellby audit --url 127.0.0.1:6379 --match 'session:*' --fail-on no-expiry",
		RunE: func(cmd *cobra.Command, files []string) error { return o.run(cmd, files) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&o.audit.Match, "match", nil, "audit only the keys that match this `pattern`; repeatable")
	flags.StringSliceVar(&o.failOn, "fail-on", nil, "end with status 1 on finding this `kind`: "+gateNames+"; repeatable")
	flags.Var(&o.rate, "rate", "the most keys to read from a server in a second (default no limit)")
	flags.BoolVar(&o.audit.Redact, "redact", false, "show group#1, group#2... instead of patterns")
	o.output.addFlags(flags)
	o.address.addFlags(flags, "`address` of the server")
	refuseRepeats(cmd)
	return cmd
}

func (o *auditOptions) run(cmd *cobra.Command, files []string) error {
	gates, err := parseEach(o.failOn, findGate)
	if err != nil {
		return err
	}
	if err := errors.Join(o.checkSource(files), o.output.prepare()); err != nil {
		return err
	}
	bar := progressBar{terminal(cmd.ErrOrStderr())}
	o.audit.Progress, o.audit.Rate = bar.counter(), int(o.rate)
	r, err := o.read(cmd.Context(), files)
	bar.clear()
	if r == nil {
		return err
	}
	err = errors.Join(err, o.output.write(cmd.OutOrStdout(), r, report.Audit(r)))
	for _, g := range gates {
		err = errors.Join(err, g.check(r))
	}
	return err
}

// checkSource does not repeat an argument, which may be an address with a password.
func (o *auditOptions) checkSource(files []string) error {
	switch {
	case len(files) == 0 && !o.address.given():
		return errors.New("name a server with --url, or an RDB file")
	case len(o.address.urls) > 1:
		return errors.New("--url is given twice, and takes one value")
	case len(files) == 0:
		return nil
	case len(files) > 1 || o.address.given():
		return errors.New("audit takes one file or one server; put a pattern in quotes after --match")
	case o.address.logsIn() || o.rate != 0:
		return errors.New("--rate, -n and the flags for logging in and for TLS are for a server, not a file")
	}
	file, err := os.Stat(files[0])
	if err != nil && strings.ContainsAny(files[0], ":@") {
		return errors.New("there is no such file; give a server's address with --url")
	}
	if page, _ := os.Stat(o.output.html); err == nil && page != nil && os.SameFile(file, page) {
		return errors.New("--html would overwrite the file that is audited")
	}
	return err
}

func (o *auditOptions) read(ctx context.Context, files []string) (*audit.Report, error) {
	if len(files) > 0 {
		return audit.File(ctx, files[0], o.audit)
	}
	targets, err := o.address.targets()
	if err != nil {
		return nil, err
	}
	return audit.Server(ctx, targets[0], o.audit)
}

// A gate is something that --fail-on can name.
type gate struct {
	name, noun string
	count      func(*audit.Report) int64
}

const gateNames = "no-expiry, lost-ttl, suspect or cliff"

var gates = []gate{
	{"no-expiry", "lasting key", func(r *audit.Report) int64 { return r.NoExpiry }},
	{"lost-ttl", "likely lost TTL", (*audit.Report).LostTTLs},
	{"suspect", "suspect group", func(r *audit.Report) int64 { return int64(len(r.Suspects)) }},
	{"cliff", "cliff", func(r *audit.Report) int64 { return int64(len(r.Cliffs)) }},
}

func findGate(name string) (gate, error) {
	for _, g := range gates {
		if strings.EqualFold(g.name, strings.ReplaceAll(name, "_", "-")) {
			return g, nil
		}
	}
	return gate{}, fmt.Errorf("--fail-on wants %s, not %q", gateNames, name)
}

func (g gate) String() string { return g.name }

func (g gate) check(r *audit.Report) error {
	switch found := g.count(r); {
	case found > 0:
		return fmt.Errorf("--fail-on %s: found %s", g, format.Counted(found, g.noun))
	case r.Incomplete:
		return fmt.Errorf("--fail-on %s: cannot tell, since the server kept some keys or databases from the audit", g)
	}
	return nil
}
