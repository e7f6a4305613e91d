package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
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
	if p.Scenarios, err = parseEach(o.scenarios, lab.FindScenario); err != nil {
		return err
	}
	if o.from != "" {
		if err := o.planFromAudit(p, flags); err != nil {
			return fmt.Errorf("--from %s: %w", o.from, err)
		}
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
	scenario, keys, valueBytes, err := lab.FromAudit(audited)
	if err != nil {
		return err
	}
	p.Scenarios = append(p.Scenarios, scenario)
	if !flags.Changed("value-size") {
		p.ValueBytes = valueBytes
	}
	if !flags.Changed("keys") {
		p.Items = max(lab.MinItems, min(keys, mostKeysFromAudit, mostBytesFromAudit/max(1, p.ValueBytes)))
	}
	return nil
}
