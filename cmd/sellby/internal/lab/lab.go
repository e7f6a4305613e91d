// Package lab measures how late a Redis server reclaims what has expired, and
// what that costs. It sees every server from the outside, through the same commands.
package lab

import (
	"context"
	"fmt"
	"os"
	"runtime"
	"time"

	"github.com/sellby-dev/sellby/cmd/sellby/internal/target"
	"github.com/sellby-dev/sellby/engine"
)

// A Plan says what to measure: every scenario on every server with every jitter, one run at a time.
type Plan struct {
	Workload
	Scenarios []Scenario
	Sweeps    []engine.Sweep // each run starts this program's own server with one
	Launchers []Launcher
	Targets   []target.Target
	Items     int // keys, or fields in the scenario of that name
	Rounds    int
	Timeout   time.Duration // how long after the last deadline a run gives up
	Linger    time.Duration // how long memory is watched after that
	// Progress is told of each run as it starts.
	Progress func(done, total int, what string)
}

// A Report is the outcome of a plan.
type Report struct {
	Verdict    []string  `json:"verdict"`
	Started    time.Time `json:"started"`
	Machine    string    `json:"machine"` // that the lab ran on
	KeyBytes   int       `json:"key_bytes"`
	ValueBytes int       `json:"value_bytes"`
	Rounds     int       `json:"rounds"`
	Results    []Result  `json:"results"`
}

// ByScenario returns the results of each scenario.
func (r Report) ByScenario() (all [][]Result) {
	for i, result := range r.Results {
		if i == 0 || result.Scenario != r.Results[i-1].Scenario {
			all = append(all, nil)
		}
		all[len(all)-1] = append(all[len(all)-1], result)
	}
	return all
}

// A subject is a server to measure, under the name that the report gives it.
type subject struct {
	name   string
	target string
	open   func(context.Context) (*server, error)
}

// A contender is a column of the report, with the rounds that it has had.
type contender struct {
	subject
	scenario Scenario
	jitter   time.Duration
	rounds   []Result
}

// Run carries out the plan. With an error, it returns the runs that had ended.
func (p Plan) Run(ctx context.Context) (Report, error) {
	report := Report{
		Started:  time.Now().Truncate(time.Second),
		Machine:  fmt.Sprintf("%s/%s, %d CPUs", runtime.GOOS, runtime.GOARCH, runtime.NumCPU()),
		KeyBytes: keyBytes, ValueBytes: p.ValueBytes, Rounds: p.Rounds,
	}
	subjects, err := p.subjects(ctx)
	if err != nil {
		return report, err
	}
	var contenders []*contender
	for _, scenario := range p.Scenarios {
		for _, s := range subjects {
			for _, jitter := range p.Jitters {
				contenders = append(contenders, &contender{subject: s, scenario: scenario, jitter: jitter})
			}
		}
	}
	// Contenders take turns, so that a busy spell of the machine does not fall on one alone.
	for run, runs := 0, p.Rounds*len(contenders); run < runs && err == nil; run++ {
		c := contenders[run%len(contenders)]
		what := c.scenario.Name + " on " + c.name
		p.Progress(run, runs, what)
		if err = p.measure(ctx, c); err != nil {
			err = fmt.Errorf("%s: %w", what, err)
		}
	}
	for _, c := range contenders {
		if len(c.rounds) > 0 {
			report.Results = append(report.Results, combine(c.rounds))
			report.Rounds = min(report.Rounds, len(c.rounds))
		}
	}
	report.Verdict = report.verdict()
	return report, err
}

// subjects visits every target, so that one that is unfit is refused before anything is written to any.
func (p Plan) subjects(ctx context.Context) (subjects []subject, err error) {
	self, err := os.Executable()
	if err != nil {
		return nil, err
	}
	load := p.Items * itemBytes(p.ValueBytes)
	launch := func(l Launcher, where string) {
		subjects = append(subjects, subject{l.name, where, func(ctx context.Context) (*server, error) { return l.start(ctx, load) }})
	}
	for _, sweep := range p.Sweeps {
		launch(Launcher{"sellby " + sweep.String(), []string{self, "serve", "--sweep", sweep.String()}}, BuiltIn)
	}
	for _, l := range p.Launchers {
		launch(l, Launched)
	}
	for _, t := range p.Targets {
		s, err := connect(ctx, t, load)
		if err != nil {
			return nil, err
		}
		s.close()
		subjects = append(subjects, subject{s.software, t.String(), func(ctx context.Context) (*server, error) { return connect(ctx, t, load) }})
	}
	tellApart(subjects)
	return subjects, nil
}

// tellApart adds its address, or else its place, to the name of each subject that shares one.
func tellApart(subjects []subject) {
	uses := map[string]int{}
	for _, s := range subjects {
		uses[s.name]++
	}
	for i, s := range subjects {
		switch {
		case uses[s.name] == 1 || s.target == BuiltIn:
		case s.target == Launched:
			subjects[i].name += fmt.Sprintf(" (%d)", i+1)
		default:
			subjects[i].name += " at " + s.target
		}
	}
}

// measure gives a contender one more round.
func (p Plan) measure(ctx context.Context, c *contender) error {
	s, err := c.open(ctx)
	if err != nil {
		return err
	}
	defer s.close()
	r, err := newTrial(p, s, c.scenario, c.jitter).run(ctx)
	if err != nil {
		return err
	}
	r.Scenario, r.Load, r.Server, r.Target = c.scenario.Name, c.scenario.Load, c.name, c.target
	r.Software, r.Hz, r.Effort, r.Jitter = s.software, s.hz, s.effort, millis(c.jitter)
	r.shaped = c.scenario.Steady || c.scenario.shape != nil
	c.rounds = append(c.rounds, r)
	return nil
}
