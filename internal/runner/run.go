// Package runner schedules a suite's cases and guards the user's code. It knows
// nothing of what a case is, nor of package testing.
package runner

import (
	"context"
	"io"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/assay/eval"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/measure"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/report"
)

// A Host decides which cases run, and shows each result. It calls measure only
// if the case is selected, with the name that selects it again, and reports
// whether all went as the result says. It is called from several goroutines at once.
type Host func(id string, measure func(name string) *report.Case) (ok bool)

// Options say which cases run, and where.
type Options struct {
	measure.Options
	// Select, if set, picks the cases to offer to Host.
	Select func(*eval.Case) bool
	// Host, if nil, runs every case that it is offered.
	Host Host
	// Progress is the terminal on which a long run shows how far it is, if any.
	Progress io.Writer
}

// Run runs the suite once, and returns its result. When ctx ends, the cases that remain are invalid.
// Those that failfast keeps from starting are left out, as by a filter.
func Run(ctx context.Context, p *plan.Suite, options Options) *report.Suite {
	pool := newPool(workers(p))
	defer pool.close()
	suite, stop := measure.Start(ctx, p, options.Options, pool)
	defer stop()
	host := options.Host
	if host == nil {
		host = func(id string, measure func(string) *report.Case) bool { return measure(id) != nil }
	}

	brake := newBrake(p, options.Select)
	selected, owned := takeCases(p, options.Select)
	bar := startBar(options.Progress, p.Name, len(selected))
	defer bar.stop()
	results, ok := make([]*report.Case, len(selected)), make([]bool, len(selected))
	readAhead := readerAhead(suite, selected)
	var (
		next atomic.Int64
		wg   sync.WaitGroup
	)
	for range min(workers(p), len(selected)) {
		wg.Go(func() {
			ctx, cancel := context.WithCancel(ctx) // its own, or every trial would lock the same one
			defer cancel()
			for i := int(next.Add(1) - 1); i < len(selected) && !brake.holds(); i = int(next.Add(1) - 1) {
				ok[i] = host(selected[i].ID, func(name string) *report.Case {
					readAhead(i) // here, so that a filter that selects few cases has few files read
					results[i] = suite.Case(ctx, selected[i], name)
					brake.add(&selected[i].Case, results[i]) // before the host shows it, and go test starts to skip
					return results[i]
				})
				if results[i] == nil {
					brake.add(&selected[i].Case, nil)
				}
				selected[i] = nil // so that it is freed
				bar.add(results[i])
			}
		})
	}
	wg.Wait()
	stop() // before the verdict, as an app that stays up can still fail the suite as it ends

	var disputed []string
	for i, c := range results {
		if c != nil && !ok[i] {
			disputed = append(disputed, c.ID)
		}
	}
	results = slices.DeleteFunc(results, func(c *report.Case) bool { return c == nil })
	return brake.explain(suite.Conclude(ctx, results, len(results) < owned, disputed))
}

// takeCases takes the cases from p. It returns those to run, and how many fall to this shard.
func takeCases(p *plan.Suite, selects func(*eval.Case) bool) (selected []*dataset.Case, owned int) {
	for _, c := range p.Cases {
		if p.Owns(c.ID) {
			if owned++; selects == nil || selects(&c.Case) {
				selected = append(selected, c)
			}
		}
	}
	p.Cases = nil
	return selected, owned
}

// group is how many cases have their recordings read together.
const group = 128

// readerAhead returns the function to call as the ith case starts. The first of each group reads the next group's recordings.
func readerAhead(suite *measure.Suite, cases []*dataset.Case) func(i int) {
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.ID
	}
	return func(i int) {
		if next := i + group; i%group == 0 && next < len(ids) {
			suite.ReadAhead(ids[next:min(next+group, len(ids))])
		}
	}
}

// workers is how many cases run at once. Replay calls no provider, so it can use
// every core, unless the app is a service that Assay did not start.
func workers(p *plan.Suite) int {
	if p.Mode.Offline() && p.Policy.Concurrency > 1 && !p.HasService() {
		return max(p.Policy.Concurrency, runtime.GOMAXPROCS(0))
	}
	return p.Policy.Concurrency
}
