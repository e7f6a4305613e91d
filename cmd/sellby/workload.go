package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/audit"
	"github.com/sellby-dev/sellby/cmd/sellby/internal/lab"
)

// Unless --keys says otherwise, the load of an audit is scaled down to these.
const (
	mostKeysFromAudit  = 1_000_000
	mostBytesFromAudit = 500_000_000
)

// planLoad reads the flags that shape what the lab writes.
func (o *sweepOptions) planLoad(p *lab.Plan, flags *pflag.FlagSet) (err error) {
	p.Items, p.ValueBytes, p.TTL, p.Rate = int(o.keys), int(o.valueSize), time.Duration(o.ttl), int(o.rate)
	if p.Jitters, err = parseEach(o.jitters, parseJitter); err != nil {
		return err
	}
	if len(p.Jitters) == 0 {
		p.Jitters = []time.Duration{0}
	}
	if o.from == "" {
		p.Scenarios, err = parseEach(o.scenarios, lab.FindScenario)
	} else if err = o.planFromAudit(p, flags); err != nil {
		err = fmt.Errorf("--from %s: %w", o.from, err)
	}
	if err != nil {
		return err
	}
	shapesChurn := flags.Changed("ttl") || flags.Changed("rate")
	if len(p.Scenarios) == 0 {
		p.Scenarios = slices.DeleteFunc(slices.Clone(lab.Scenarios), func(s lab.Scenario) bool { return shapesChurn && !s.Steady })
	}
	switch {
	case shapesChurn && !slices.ContainsFunc(p.Scenarios, func(s lab.Scenario) bool { return s.Steady }):
		return errors.New("--ttl and --rate shape only the scenario churn")
	case p.Items < lab.MinItems || p.Items > lab.MaxItems:
		return fmt.Errorf("--keys wants a number from %d to %d", lab.MinItems, lab.MaxItems)
	case p.ValueBytes < 1 || p.ValueBytes > lab.MaxValueBytes:
		return errors.New("--value-size wants from 1 byte to 1mb")
	case p.Rate < 1 || p.Items/p.Rate > int(time.Hour/time.Second):
		return errors.New("--rate must write all the keys within an hour: raise it, or lower --keys")
	case max(p.TTL, slices.Max(p.Jitters)) > lab.MaxSpread:
		return fmt.Errorf("--ttl and --jitter want at most %v, since the lab waits for them", lab.MaxSpread)
	}
	return nil
}

func parseJitter(text string) (time.Duration, error) {
	if parsed, err := time.ParseDuration(text); err == nil && parsed == 0 {
		return 0, nil
	}
	var d duration
	if err := d.Set(text); err != nil {
		return 0, fmt.Errorf("--jitter: %w", err)
	}
	return time.Duration(d), nil
}

func (o *sweepOptions) planFromAudit(p *lab.Plan, flags *pflag.FlagSet) error {
	text, err := os.ReadFile(o.from)
	if err != nil {
		return err
	}
	var audited audit.Report
	if err := json.Unmarshal(bytes.TrimPrefix(text, []byte("\ufeff")), &audited); err != nil {
		return fmt.Errorf("want the output of sellby audit --json, in UTF-8: %w", err)
	}
	load, err := o.auditedLoad(audited)
	if err != nil {
		return err
	}
	p.Scenarios = []lab.Scenario{load.Scenario}
	if !flags.Changed("value-size") {
		p.ValueBytes = load.ValueBytes
	}
	if !flags.Changed("keys") {
		p.Items = max(lab.MinItems, min(load.Keys, mostKeysFromAudit, mostBytesFromAudit/max(1, p.ValueBytes)))
	}
	return nil
}

// auditedLoad prefers the cliff, which the steady expiry of hours would bury if it were compressed into seconds.
func (o *sweepOptions) auditedLoad(audited audit.Report) (lab.AuditedLoad, error) {
	switch strings.ToLower(strings.Join(o.scenarios, ",")) {
	case lab.CliffScenario:
		return lab.LargestCliff(audited)
	case lab.AuditScenario:
		return lab.AllDeadlines(audited)
	case "":
		if load, err := lab.LargestCliff(audited); err == nil {
			return load, nil
		}
		return lab.AllDeadlines(audited)
	}
	return lab.AuditedLoad{}, fmt.Errorf("it takes one scenario, %s or %s", lab.CliffScenario, lab.AuditScenario)
}
