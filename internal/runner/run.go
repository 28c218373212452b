package runner

import (
	"context"
	"net/http"
	"os"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/assay/internal/fixture"
	"example.com/assay/internal/live"
	"example.com/assay/internal/report"
	"example.com/assay/internal/secret"
	"example.com/assay/internal/text"
)

// A Host decides which cases run, and shows each result. It calls measure only
// if the named case is selected, and reports whether all went as the result
// says. It is called from several goroutines at once.
type Host func(name string, measure func() *report.Case) (ok bool)

// A run is one pass over a suite.
type run struct {
	*Suite
	store *fixture.Store
	spool *report.Spool
}

// Run runs the cases that host selects and returns the suite's result, decided.
// When ctx ends, the cases that remain are invalid.
func (s *Suite) Run(ctx context.Context, spool *report.Spool, host Host) *report.Suite {
	r := &run{s, s.store(), spool}
	defer closeIdle(r.store.Transport, s.judge.client)
	defer context.AfterFunc(ctx, func() { r.store.Limiter.Stop(context.Cause(ctx)) })()

	results := make([]*report.Case, len(s.cases))
	ok := make([]bool, len(s.cases))
	var (
		next atomic.Int64
		wg   sync.WaitGroup
	)
	for range min(s.workers(), len(s.cases)) {
		wg.Go(func() {
			for i := int(next.Add(1) - 1); i < len(s.cases); i = int(next.Add(1) - 1) {
				name := text.Portable(s.cases[i].ID)
				ok[i] = host(name, func() *report.Case {
					results[i] = r.runCase(ctx, &s.cases[i], name)
					return results[i]
				})
			}
		})
	}
	wg.Wait()
	return r.conclude(ctx, results, ok)
}

func (r *run) conclude(ctx context.Context, results []*report.Case, ok []bool) *report.Suite {
	result := &report.Suite{
		Name:   r.cfg.Name,
		Mode:   string(r.mode),
		Judge:  r.judge.cfg.Model,
		Policy: r.policy,
		Notes:  slices.Clone(r.notes),
	}
	var disputed []string
	stopped := false
	for i, c := range results {
		if !ok[i] {
			disputed = append(disputed, r.cases[i].ID)
		}
		if c == nil {
			result.Filtered = true
			continue
		}
		if c.Record != "" {
			result.Record = r.cfg.Command("", true)
		}
		stopped = stopped || c.Stopped
		result.Cases = append(result.Cases, c)
	}
	if stopped {
		r.store.Limiter.Stop(context.Cause(ctx)) // if ctx has only just ended
		result.Problems = append(result.Problems, "the run was stopped: "+r.store.Secrets.Scrub(r.store.Limiter.Stopped().Error()))
	}
	if disputed != nil {
		result.Problems = append(result.Problems, "these cases failed outside their evaluators, such as in a data race: "+text.Some(disputed))
	}
	result.Decide()
	return result
}

// workers is how many cases run at once. Replay calls no provider, so it can use every core.
func (s *Suite) workers() int {
	if s.mode == fixture.Replay && s.policy.Concurrency > 1 {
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
		Secrets:   secret.FromEnv(os.Environ()),
		Redact:    s.cfg.Redact,
		Normalize: s.cfg.Normalize,
	}
}

func closeIdle(clients ...any) {
	for _, c := range clients {
		if c, ok := c.(interface{ CloseIdleConnections() }); ok {
			c.CloseIdleConnections()
		}
	}
}

// Prune deletes the recordings of cases that have left the suite, if the run
// that gave result recorded the whole of it.
func (s *Suite) Prune(result *report.Suite) {
	if !s.mode.Records() || s.keepStale || result.Filtered || len(result.Problems) > 0 {
		return
	}
	ids := make([]string, len(s.cases))
	for i := range s.cases {
		ids[i] = s.cases[i].ID
	}
	removed, err := s.store().Prune(ids)
	if err != nil {
		result.Problem("removing old recordings: %v", err)
	} else if removed != nil {
		result.Notes = append(result.Notes, "removed the recordings of cases that have left the suite: "+text.Some(removed))
	}
}
