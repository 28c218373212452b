// Package measure executes plans. It drives and grades each trial of a case,
// grades its mutants, and combines the results for the case and the suite.
package measure

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"time"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/endpoint"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/report"
	"example.com/assay/internal/settings"
)

// A Scheduler says when trials run, and guards them.
type Scheduler interface {
	// Each calls trial for each number from 0 to n-1, possibly concurrently.
	Each(n int, trial func(int))
	// Guard runs the user's code, whose calls go to tape. It returns an error if the code
	// panics, exits its goroutine, or runs for limit with no model call. A limit of 0 is none.
	Guard(ctx context.Context, tape *replay.Tape, limit time.Duration, code func(context.Context)) error
}

// Options are what the caller of a run provides.
type Options struct {
	// Spool takes each case's result as it ends.
	Spool *spool.File
	// Shared is what the run shares with the process's other suites.
	Shared *replay.Shared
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
	unseen    unseen
}

// Start begins a run of p, which lasts until ctx ends or stop is called.
func Start(ctx context.Context, p *plan.Suite, options Options, scheduler Scheduler) (_ *Suite, stop func()) {
	s := &Suite{plan: p, options: options, scheduler: scheduler, store: newStore(p.Suite, placeOf(p, cmp.Or(options.Shared, new(replay.Shared))))}
	s.store.KeepStale = p.KeepStale
	s.store.Judgments = p.Judgments
	release := context.AfterFunc(ctx, func() { s.store.Live.Stop(context.Cause(ctx)) })
	unwatch := func() {}
	if s.store.InProcess = p.Code.HasApp(); s.store.InProcess {
		unwatch = s.store.Watch(p.Policy.Concurrency == 1)
	}
	return s, sync.OnceFunc(func() {
		release()
		unwatch()
		p.Close()
		endpoint.CloseIdle(s.store.Transport)
	})
}

func placeOf(p *plan.Suite, shared *replay.Shared) replay.Place {
	place := replay.Place{Shared: shared, Root: p.Root, Suite: p.Name, Dataset: p.DatasetName()}
	if p.Variant.Compared() {
		place.Variant = p.Variant.Name
	}
	return place
}

func newStore(s *settings.Suite, place replay.Place) *replay.Store {
	// The app's calls keep whatever the test has set up on the default transport.
	transport := http.DefaultTransport
	if t, ok := transport.(*http.Transport); ok {
		t = t.Clone()
		t.MaxIdleConnsPerHost = s.Policy.Concurrency
		transport = t
	}
	store := &replay.Store{
		Place: place, Mode: s.Mode, Partial: s.Shard != nil || s.Filter != [2]string{}, Record: s.Record, MaxCalls: s.Policy.MaxCalls, Masks: s.Masks,
		Batch: place.Shared.Batch, Transport: transport, Live: throttle.NewGate(s.Policy, &place.Shared.Meter),
	}
	if !s.NoTimeout {
		store.HangLimit = s.Policy.RequestTimeout
	}
	return store
}

// Conclude applies the policy to the results of the cases that ran, once the run is stopped. filtered
// reports that some were not selected. disputed names the cases whose subtest
// failed for a reason outside their result, such as a data race.
func (s *Suite) Conclude(ctx context.Context, cases []*report.Case, filtered bool, disputed []string) *report.Suite {
	result := report.Suite{
		Name:     s.plan.Variant.SuiteName(s.plan.Name),
		Variant:  s.plan.Variant,
		Dir:      disk.InRepository(s.plan.Root),
		Root:     s.plan.Root,
		Shard:    s.plan.Shard,
		Mode:     string(s.plan.Mode),
		Judge:    s.plan.Grader.JudgeName(),
		Policy:   s.plan.Policy,
		Baseline: s.plan.Comparison,
		Accepted: writesBaseline(s.plan) && !filtered, // until Finish cannot, so that a regression stops nothing and hides no other repetition
		Notes:    slices.Concat(s.plan.Notes, s.unseen.notes(), s.plan.StrayNotes(cases)),
		Filtered: filtered,
		HasApp:   s.plan.HasApp(),
		Cases:    cases,
	}
	if slices.ContainsFunc(cases, func(c *report.Case) bool { return c.Record != "" && !strings.HasPrefix(c.Record, confirm) }) {
		result.Record = s.options.Command("", true)
	}
	cutShort := slices.ContainsFunc(cases, func(c *report.Case) bool { return c.Stopped })
	if cause := cmp.Or(s.store.Live.Stopped(), context.Cause(ctx)); cause != nil && (cutShort || ctx.Err() == nil) {
		result.Problems = append(result.Problems, "the run was stopped: "+s.plan.Masks.ForCase().Text(cause.Error()))
	}
	if disputed != nil {
		result.Problems = append(result.Problems, "these cases failed outside their evaluators, such as in a data race: "+wording.Some(disputed))
	}
	whole := !filtered && s.plan.Shard == nil && !cutShort
	return With(&result, s.store.End(whole))
}

// CloseBatch ends the run's batch, if it has one, and tells of it in the last of the results.
func CloseBatch(shared *replay.Shared, results []*report.Suite) {
	if summary := shared.CloseBatch(); shared.Batch != nil && len(results) > 0 {
		results[len(results)-1] = With(results[len(results)-1], summary)
	}
}

// With returns result with what was done outside its cases, decided anew.
func With(result *report.Suite, summary replay.Summary) *report.Suite {
	s := *result
	s.Setup, s.Unseen, s.Traffic = s.Setup.Plus(summary.Setup), s.Unseen || summary.Unseen, s.Traffic.Plus(summary.Traffic)
	s.Problems, s.Notes = slices.Concat(s.Problems, summary.Problems), slices.Concat(s.Notes, summary.Notes)
	for _, kind := range []struct {
		files  map[string]int
		format string
	}{
		{summary.Dropped, "removed %s that the suite no longer makes, from %s"},
		{summary.Unasked, "the app did not make %s, in %s; see that it does not go around Assay, and drop them with ASSAY_MODE=refresh"},
	} {
		total := 0
		for _, n := range kind.files {
			total += n
		}
		if total > 0 {
			s.Notes = append(s.Notes, fmt.Sprintf(kind.format, wording.Count(total, "recorded call"), wording.Some(text.SortedKeys(kind.files))))
		}
	}
	return report.Decide(s)
}
