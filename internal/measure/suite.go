// Package measure executes plans. It drives and grades each trial of a case,
// grades its mutants, and combines the results for the case and the suite.
package measure

import (
	"cmp"
	"context"
	"net/http"
	"slices"
	"time"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/cost"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/report"
)

// A Scheduler says when trials run, and guards them.
type Scheduler interface {
	// Each calls trial for each number from 0 to n-1, possibly concurrently.
	Each(n int, trial func(int))
	// Guard runs the user's code, whose calls go to tape. It returns an error if the code
	// panics, exits its goroutine, or runs for limit with no live call in progress.
	Guard(ctx context.Context, tape *replay.Tape, limit time.Duration, code func(context.Context)) error
}

// Options are what the caller of a run provides.
type Options struct {
	// Spool takes each case's result as it ends.
	Spool *spool.File
	// Meter holds what the run's other suites have spent, if it has any.
	Meter *cost.Meter
	// Command returns the command that runs the case of that name, or with no name
	// the whole suite. With update, the command records it.
	Command func(name string, update bool) string
}

// A Suite is one run of a plan.
type Suite struct {
	plan      *plan.Suite
	options   Options
	scheduler Scheduler
	store     *replay.Store
}

// Start begins a run of p, which lasts until ctx ends or stop is called.
func Start(ctx context.Context, p *plan.Suite, options Options, scheduler Scheduler) (_ *Suite, stop func()) {
	// The app's calls keep whatever the test has set up on the default transport.
	transport := http.DefaultTransport
	if t, ok := transport.(*http.Transport); ok {
		t = t.Clone()
		t.MaxIdleConnsPerHost = p.Policy.Concurrency
		transport = t
	}
	s := &Suite{p, options, scheduler, &replay.Store{
		Root: p.Root, Suite: p.Name, Mode: p.Mode, Masks: p.Masks, Transport: transport,
		Live: throttle.NewGate(p.Policy, cmp.Or(options.Meter, new(cost.Meter))),
	}}
	release := context.AfterFunc(ctx, func() { s.store.Live.Stop(context.Cause(ctx)) })
	return s, func() {
		release()
		endpoint.CloseIdle(transport)
		p.Close()
	}
}

// Conclude applies the policy to the results of the cases that ran. filtered
// reports that some were not selected. disputed names the cases whose subtest
// failed for a reason outside their result, such as a data race.
func (s *Suite) Conclude(ctx context.Context, cases []*report.Case, filtered bool, disputed []string) *report.Suite {
	result := report.Suite{
		Name:     s.plan.Name,
		Dir:      disk.InRepository(s.plan.Root),
		Shard:    s.plan.Shard,
		Mode:     string(s.plan.Mode),
		Judge:    s.plan.Grader.JudgeName(),
		Policy:   s.plan.Policy,
		Baseline: s.plan.Comparison,
		Notes:    slices.Clone(s.plan.Notes),
		Filtered: filtered,
		Cases:    cases,
	}
	if slices.ContainsFunc(cases, func(c *report.Case) bool { return c.Record != "" }) {
		result.Record = s.options.Command("", true)
	}
	cutShort := slices.ContainsFunc(cases, func(c *report.Case) bool { return c.Stopped })
	if cause := cmp.Or(s.store.Live.Stopped(), context.Cause(ctx)); cause != nil && (cutShort || ctx.Err() == nil) {
		result.Problems = append(result.Problems, "the run was stopped: "+s.plan.Masks.ForCase().Text(cause.Error()))
	}
	if disputed != nil {
		result.Problems = append(result.Problems, "these cases failed outside their evaluators, such as in a data race: "+wording.Some(disputed))
	}
	return report.Decide(result)
}
