package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/inspect"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
)

type ttlOptions struct {
	query            inspect.Query
	url, unit, field string
	watch            duration
	json             bool
}

var serverURL = regexp.MustCompile(`(?i)^(rediss?|unix)://`)

func newTTLCommand() *cobra.Command {
	var o ttlOptions
	cmd := &cobra.Command{
		Use:   "ttl [flags] KEY...",
		Short: "Tell whether keys are missing, lasting or expiring",
		Long: "Tell whether keys are missing, have no expiry or are expiring, on sellby, Redis, Valkey or a cluster.\n" +
			"Each key costs one read-only command. A password can come from REDISCLI_AUTH.",
		Example: "  sellby ttl session:42 lock:report\n  sellby ttl --url cache.example:6380 --unit ms --watch 500ms lock:report\n" +
			"  sellby ttl --field token --why --json session:42",
		RunE: func(cmd *cobra.Command, keys []string) error { return o.run(cmd, keys) },
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVar(&o.url, "url", "127.0.0.1:6379", "`address` of the server: "+target.Forms)
	flags.StringVar(&o.unit, "unit", "s", "`unit` of the reply: s asks with TTL, and ms with PTTL")
	flags.StringVar(&o.field, "field", "", "ask about the hash field of this `name` in each key")
	flags.BoolVar(&o.json, "json", false, "print a line of JSON for each sample")
	flags.Var(&o.watch, "watch", "ask again at this interval, such as 500ms, until Ctrl-C")
	flags.BoolVar(&o.query.Why, "why", false, "ask a sellby server what removed the key or its TTL")
	flags.BoolVar(&o.query.Redact, "redact", false, "show key#1, key#2... instead of names")
	return cmd
}

func (o *ttlOptions) run(cmd *cobra.Command, keys []string) (err error) {
	q, unit := o.query, strings.ToLower(o.unit)
	switch {
	case len(keys) == 0:
		return errors.New("name at least one key")
	case !cmd.Flags().Changed("url") && slices.ContainsFunc(keys, serverURL.MatchString):
		return errors.New("give the server's address with --url") // and do not print its password as a key
	case unit != "s" && unit != "ms":
		return fmt.Errorf("--unit wants s or ms, not %q", o.unit)
	}
	q.Keys, q.Millis = keys, unit == "ms"
	if cmd.Flags().Changed("field") {
		q.Field = &o.field
	}
	if q.Target, err = target.Parse(o.url); err != nil {
		return err
	}
	show := inspect.Table(cmd.OutOrStdout(), q)
	if o.json {
		show = inspect.JSONLines(cmd.OutOrStdout())
	}
	return sample(cmd.Context(), q, time.Duration(o.watch), show)
}

// sample asks about every key, once or at an interval. A failure does not stop it, but is returned at the end.
func sample(ctx context.Context, q inspect.Query, every time.Duration, show inspect.Printer) error {
	inspector := inspect.New(q)
	defer inspector.Close()
	var (
		asked, failed int
		firstFailure  string
	)
	for ctx.Err() == nil {
		nextRound := time.After(every)
		for n := range q.Keys {
			s := inspector.Sample(ctx, n)
			if ctx.Err() != nil && s.Error != "" {
				break
			}
			if asked++; s.Error != "" {
				failed, firstFailure = failed+1, cmp.Or(firstFailure, s.Error)
			}
			if err := show(s); err != nil {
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
	case failed > 0:
		return fmt.Errorf("%d of %d queries failed: %s", failed, asked, firstFailure)
	case asked < len(q.Keys):
		return errors.New("interrupted")
	}
	return nil
}
