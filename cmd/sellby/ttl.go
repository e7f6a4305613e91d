package main

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/inspect"
)

type ttlOptions struct {
	address  addressOptions
	query    inspect.Query
	patterns []string
	unit     string
	watch    duration
	json     bool
}

var (
	serverURL        = regexp.MustCompile(`(?i)^(rediss?|valkeys?|unix)://`)
	looksLikePattern = regexp.MustCompile(`[*?]|\[.+\]`)
)

func newTTLCommand() *cobra.Command {
	var o ttlOptions
	cmd := &cobra.Command{
		Use:   "ttl [flags] KEY...",
		Short: "Tell whether keys are missing, lasting or expiring",
		Long: "Tell whether keys are missing, have no expiry or are expiring, on sellby, Redis, Valkey or a cluster.\n" +
			"Each key costs one read-only command. A KEY of - reads keys from standard input, one to a line.",
		Example: "  sellby ttl session:42 lock:report\n  sellby ttl -h cache.example -p 6380 --unit ms --watch 500ms lock:report\n" +
			"  sellby ttl --match 'cart:*'\n  sellby ttl --field token --why --json session:42",
		RunE: func(cmd *cobra.Command, keys []string) error { return o.run(cmd, keys) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringArrayVar(&o.patterns, "match", nil, "also ask about the keys that match this `pattern`, found with SCAN; repeatable")
	flags.StringVar(&o.unit, "unit", "s", "`unit` of the reply: s asks with TTL, and ms with PTTL")
	flags.StringArrayVar(&o.query.Fields, "field", nil, "ask about the hash field of this `name` in each key; repeatable")
	flags.BoolVar(&o.json, "json", false, "print a line of JSON for each sample")
	flags.Var(&o.watch, "watch", "ask again at this interval, such as 500ms, until Ctrl-C")
	flags.BoolVar(&o.query.Why, "why", false, "ask a sellby server what removed the key or its TTL")
	flags.BoolVar(&o.query.Redact, "redact", false, "show key#1, key#2... instead of names")
	o.address.addFlags(flags, "`address` of the server (default 127.0.0.1:6379)")
	refuseRepeats(cmd)
	return cmd
}

func (o *ttlOptions) run(cmd *cobra.Command, args []string) error {
	inspector, err := o.inspector(args)
	if err != nil {
		return err
	}
	defer inspector.Close()
	keys, err := namedKeys(cmd, args)
	if err != nil {
		return err
	}
	named := len(keys)
	for _, pattern := range o.patterns {
		matching, err := inspector.Match(cmd.Context(), pattern)
		if err != nil {
			return err
		}
		keys = append(keys, matching...)
	}
	if len(keys) == 0 {
		cmd.PrintErrln("No key matches, or none was given.")
		return nil
	}

	r := ttlReport{out: bufio.NewWriter(cmd.OutOrStdout()), keys: keys[:named], perKey: max(1, len(o.query.Fields))}
	if o.json {
		r.print = inspect.JSONLines(r.out)
	} else {
		r.print = inspector.Table(r.out, keys)
	}
	err = r.sample(cmd.Context(), inspector, keys, time.Duration(o.watch))
	if r.missedPattern {
		cmd.PrintErrln("A missing key looks like a pattern. To ask about the keys that match one, use --match PATTERN.")
	}
	return err
}

func (o *ttlOptions) inspector(args []string) (*inspect.Inspector, error) {
	unit := strings.ToLower(o.unit)
	switch {
	case len(args)+len(o.patterns) == 0:
		return nil, errors.New("name at least one key, or a pattern with --match")
	case !o.address.given() && slices.ContainsFunc(args, serverURL.MatchString):
		return nil, errors.New("give the server's address with --url") // and do not print its password as a key
	case len(o.address.urls) > 1:
		return nil, errors.New("--url is given twice, and takes one value")
	case unit != "s" && unit != "ms":
		return nil, fmt.Errorf("--unit wants s or ms, not %q", o.unit)
	}
	targets, err := o.address.targets()
	if err != nil {
		return nil, err
	}
	o.query.Target, o.query.Millis, o.query.KeyTTL = targets[0], unit == "ms", !o.json
	return inspect.New(o.query), nil
}

// namedKeys returns the arguments, with the lines of standard input in place of a "-" that does not follow "--".
func namedKeys(cmd *cobra.Command, args []string) ([]string, error) {
	at, literalFrom := slices.Index(args, "-"), cmd.ArgsLenAtDash()
	if at < 0 || literalFrom >= 0 && at >= literalFrom {
		return args, nil
	}
	type input struct {
		bytes []byte
		err   error
	}
	read := make(chan input, 1)
	go func() { // so that Ctrl-C is obeyed while a terminal is being read
		bytes, err := io.ReadAll(cmd.InOrStdin())
		read <- input{bytes, err}
	}()
	select {
	case <-cmd.Context().Done():
		return nil, errInterrupted
	case in := <-read:
		lines, err := keyLines(string(in.bytes))
		return slices.Concat(args[:at], lines, args[at+1:]), cmp.Or(in.err, err)
	}
}

// keyLines passes over empty lines, and over the byte order mark and carriage returns of Windows.
func keyLines(text string) (keys []string, err error) {
	if strings.HasPrefix(text, "\xff\xfe") || strings.HasPrefix(text, "\xfe\xff") {
		return nil, errors.New("the keys on standard input are in UTF-16: save them as UTF-8")
	}
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		if key := strings.TrimRight(line, "\r\n"); key != "" {
			keys = append(keys, key)
		}
	}
	return keys, nil
}

var errInterrupted = errors.New("interrupted")

// A ttlReport prints samples, and keeps what is to be said of them at the end.
type ttlReport struct {
	out    *bufio.Writer
	print  inspect.Printer
	keys   []string // that the user named, which come first
	perKey int      // samples

	asked, failed int
	firstFailure  string
	missedPattern bool
}

// sample asks about every key, once or at an interval. A failure does not stop it, but is returned at the end.
func (r *ttlReport) sample(ctx context.Context, inspector *inspect.Inspector, keys []string, every time.Duration) error {
	for ctx.Err() == nil {
		nextRound := time.After(every)
		for samples := range inspector.Samples(ctx, keys) {
			if ctx.Err() != nil {
				break
			}
			if err := r.add(samples); err != nil {
				return err
			}
		}
		if every == 0 {
			break
		}
		select {
		case <-ctx.Done():
		case <-nextRound:
		}
	}
	switch {
	case r.failed > 0:
		return fmt.Errorf("%d of %d queries failed: %s", r.failed, r.asked, r.firstFailure)
	case r.asked < len(keys)*r.perKey:
		return errInterrupted
	}
	return nil
}

func (r *ttlReport) add(samples []inspect.Sample) error {
	for _, s := range samples {
		if n := r.asked / r.perKey; n < len(r.keys) && s.State == inspect.Missing && looksLikePattern.MatchString(r.keys[n]) {
			r.missedPattern = true
		}
		r.asked++
		if s.Error != "" {
			r.failed++
			r.firstFailure = cmp.Or(r.firstFailure, s.Error)
		}
		if err := r.print(s); err != nil {
			return err
		}
	}
	return r.out.Flush()
}
