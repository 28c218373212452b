package runner

import (
	"cmp"
	"context"
	"maps"
	"net/http"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/assay/internal/cost"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/endpoint"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/folder"
	"example.com/assay/internal/live"
	"example.com/assay/internal/progress"
	"example.com/assay/internal/report"
	"example.com/assay/internal/spool"
	"example.com/assay/internal/target"
	"example.com/assay/internal/text"
	"example.com/assay/policy"
)

// A Host decides which cases run, and shows each result. It calls measure only
// if the case is selected, with the name that selects it again, and reports
// whether all went as the result says. It is called from several goroutines at once.
type Host func(id string, measure func(name string) *report.Case) (ok bool)

// A run is one pass over a suite.
type run struct {
	*Suite
	store *fixture.Store
	spool *spool.File
	// guards holds those that are free. It bounds how many trials run at once,
	// however they fall among cases.
	guards chan *guard
}

// Run runs the cases that host selects, once, and returns the suite's result, decided.
// When ctx ends, the cases that remain are invalid.
func (s *Suite) Run(ctx context.Context, details *spool.File, host Host) *report.Suite {
	r := &run{s, s.store(), details, make(chan *guard, s.workers())}
	for range cap(r.guards) {
		r.guards <- new(guard)
	}
	defer r.close()
	defer context.AfterFunc(ctx, func() { r.store.Limiter.Stop(context.Cause(ctx)) })()

	var selected []*dataset.Case
	owned := 0
	for _, c := range s.cases {
		if s.owns(c.ID) {
			if owned++; s.cfg.Select == nil || s.cfg.Select(&c.Case) {
				selected = append(selected, c)
			}
		}
	}
	s.cases = nil // so that each is freed as it ends
	bar := progress.Start(s.cfg.Progress, s.cfg.Name, len(selected))
	defer bar.Stop()

	results := make([]*report.Case, len(selected))
	ok := make([]bool, len(selected))
	var (
		next atomic.Int64
		wg   sync.WaitGroup
	)
	for range min(s.workers(), len(selected)) {
		wg.Go(func() {
			for i := int(next.Add(1) - 1); i < len(selected); i = int(next.Add(1) - 1) {
				ok[i] = host(selected[i].ID, func(name string) *report.Case {
					growStack()
					results[i] = r.runCase(ctx, selected[i], name)
					return results[i]
				})
				selected[i] = nil
				if c := results[i]; c != nil {
					bar.Done(c.Outcome() != policy.Pass)
				} else {
					bar.Skip()
				}
			}
		})
	}
	wg.Wait()
	return r.conclude(ctx, owned, results, ok)
}

// growStack gives a subtest's new goroutine the stack that it will need, while
// there is next to nothing to copy.
//
//go:noinline
func growStack() {
	var frame [10 << 10]byte
	runtime.KeepAlive(&frame)
}

// conclude decides on the results of those of the owned cases that ran.
func (r *run) conclude(ctx context.Context, owned int, results []*report.Case, ok []bool) *report.Suite {
	result := &report.Suite{
		Name:     r.cfg.Name,
		Dir:      folder.InRepository(r.cfg.Root),
		Shard:    r.shard,
		Mode:     string(r.mode),
		Judge:    judgeName(r.seats),
		Policy:   r.policy,
		Baseline: r.comparison,
		Notes:    slices.Clone(r.notes),
	}
	var disputed []string
	stopped := false
	for i, c := range results {
		if c == nil {
			continue
		}
		if !ok[i] {
			disputed = append(disputed, c.ID)
		}
		if c.Record != "" {
			result.Record = r.cfg.Command("", true)
		}
		stopped = stopped || c.Stopped
		result.Cases = append(result.Cases, c)
	}
	result.Filtered = len(result.Cases) < owned
	if cause := cmp.Or(r.store.Limiter.Stopped(), context.Cause(ctx)); cause != nil && (stopped || ctx.Err() == nil) {
		result.Problems = append(result.Problems, "the run was stopped: "+r.store.Tape("").Scrub(cause.Error()))
	}
	if disputed != nil {
		result.Problems = append(result.Problems, "these cases failed outside their evaluators, such as in a data race: "+text.Some(disputed))
	}
	result.Decide()
	return result
}

// workers is how many cases run at once. Replay calls no provider, so it can
// use every core, unless the app is a service, whose every call is live.
func (s *Suite) workers() int {
	service := slices.ContainsFunc(slices.Collect(maps.Keys(s.targets)), func(t *target.Spec) bool { return t.HTTP != nil })
	if s.mode.Offline() && s.policy.Concurrency > 1 && !service {
		return max(s.policy.Concurrency, runtime.GOMAXPROCS(0))
	}
	return s.policy.Concurrency
}

func (s *Suite) store() *fixture.Store {
	// The app's calls keep whatever the test has set up on the default transport.
	transport := http.DefaultTransport
	if t, ok := transport.(*http.Transport); ok {
		t = t.Clone()
		t.MaxIdleConnsPerHost = s.policy.Concurrency
		transport = t
	}
	return &fixture.Store{
		Root:      s.cfg.Root,
		Suite:     s.cfg.Name,
		Mode:      s.mode,
		Limiter:   live.NewLimiter(s.policy.Concurrency, s.policy.RequestTimeout, *s.policy.MaxRetries),
		Transport: transport,
		Secrets:   s.secrets,
		Prices:    s.policy.Prices,
		Budget:    s.policy.Budget,
		Meter:     cmp.Or(s.cfg.Meter, new(cost.Meter)),
		Redact:    s.redact,
		Normalize: s.normalize,
	}
}

func (r *run) close() {
	for range cap(r.guards) {
		(<-r.guards).dismiss()
	}
	endpoint.CloseIdle(r.store.Transport, r.embedder)
	for _, s := range r.seats {
		endpoint.CloseIdle(s.client)
	}
	for _, t := range r.targets {
		t.Close()
	}
}
