// Package lab measures how late a Redis server reclaims what has expired, and
// what that costs. It sees every server from the outside, through the same commands.
package lab

import (
	"context"
	"fmt"
	"runtime"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/engine"
)

// A Plan says what to measure: every scenario on every server, one run at a time.
type Plan struct {
	Scenarios []Scenario
	Sweeps    []engine.Sweep // each run starts this program's own server with one
	Targets   []target.Target
	Items     int           // keys, or fields in the scenario of that name
	Timeout   time.Duration // how long after the last deadline a run gives up
	Linger    time.Duration // how long memory is watched after that
	// Progress is told of each run as it starts.
	Progress func(done, total int, what string)
}

// A Report is the outcome of a plan.
type Report struct {
	Started    time.Time `json:"started"`
	Machine    string    `json:"machine"` // that the lab ran on
	KeyBytes   int       `json:"key_bytes"`
	ValueBytes int       `json:"value_bytes"`
	Results    []Result  `json:"results"`
}

// A subject is a server to measure, under the name that the report gives it.
type subject struct {
	name string
	open func(context.Context) (*server, error)
}

// Run carries out the plan. With an error, it returns the runs that had ended.
func (p Plan) Run(ctx context.Context) (Report, error) {
	report := Report{
		Started:  time.Now().Truncate(time.Second),
		Machine:  fmt.Sprintf("%s/%s, %d CPUs", runtime.GOOS, runtime.GOARCH, runtime.NumCPU()),
		KeyBytes: keyBytes, ValueBytes: len(value),
	}
	subjects, err := p.subjects(ctx)
	if err != nil {
		return report, err
	}
	for _, scenario := range p.Scenarios {
		for _, s := range subjects {
			p.Progress(len(report.Results), len(p.Scenarios)*len(subjects), scenario.Name+" on "+s.name)
			result, err := p.measure(ctx, s, scenario)
			if err != nil {
				return report, fmt.Errorf("%s on %s: %w", scenario.Name, s.name, err)
			}
			report.Results = append(report.Results, result)
		}
	}
	return report, nil
}

// subjects visits every target, so that one that is unfit is refused before anything is written to any.
func (p Plan) subjects(ctx context.Context) (subjects []subject, err error) {
	taken := map[string]bool{}
	add := func(name string, open func(context.Context) (*server, error)) {
		unique := name
		for n := 2; taken[unique]; n++ {
			unique = fmt.Sprintf("%s (%d)", name, n)
		}
		taken[unique] = true
		subjects = append(subjects, subject{unique, open})
	}
	for _, sweep := range p.Sweeps {
		add("sellby "+sweep.String(), func(ctx context.Context) (*server, error) { return startChild(ctx, sweep, p.Items) })
	}
	for _, t := range p.Targets {
		s, err := connect(ctx, t, p.Items)
		if err != nil {
			return nil, err
		}
		s.close()
		add(s.software, func(ctx context.Context) (*server, error) { return connect(ctx, t, p.Items) })
	}
	return subjects, nil
}

func (p Plan) measure(ctx context.Context, of subject, scenario Scenario) (Result, error) {
	s, err := of.open(ctx)
	if err != nil {
		return Result{}, err
	}
	defer s.close()
	result, err := newTrial(p, s, scenario).run(ctx)
	result.Scenario, result.Server, result.Target = scenario.Name, of.name, s.location()
	return result, err
}
