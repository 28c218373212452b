package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"sync"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/fixture"
	"example.com/assay/internal/report"
	"example.com/assay/internal/text"
	"example.com/assay/policy"
)

// maxRepeats bounds trials and samples, so that a slip of the finger costs little.
const maxRepeats = 1000

// settleTrials gives c the trials that it will run, and checks them.
func (s *Suite) settleTrials(c *dataset.Case) error {
	own := c.Trials
	if c.Label == "" {
		c.Trials = dataset.MergeTrials(own, s.cfg.Trials, c.SharedTrials)
	}
	c.Trials.Count = cmp.Or(len(c.Outputs), c.Trials.Count, 1)
	switch t := c.Trials; {
	case c.Outputs != nil && (c.Output != nil || len(c.Turns) > 0):
		return errors.New("it has outputs, and an output or turns beside them; keep one")
	case own.Count != 0 && own.Count != t.Count:
		return fmt.Errorf("it has %d outputs for %d trials; make them agree, or leave out the count", t.Count, own.Count)
	case t.Count < 1 || t.Count > maxRepeats:
		return fmt.Errorf("it has %d trials; want 1 to %d", t.Count, maxRepeats)
	case t.Pass < eval.All || t.Pass.Of(t.Count) > t.Count:
		return fmt.Errorf("%d of its %s must pass, so it never could; lower pass, or raise count", t.Pass, text.Count(t.Count, "trial"))
	}
	return nil
}

// trialOf returns c, which is whole, as its nth trial sees it.
func trialOf(c *dataset.Case, n int) *dataset.Case {
	if len(c.Outputs) == 0 {
		return c
	}
	trial := *c
	trial.Output = &c.Outputs[n]
	return &trial
}

// runTrials measures every trial of c, and returns them with their tapes. All
// are run even once the outcome is certain, as the estimators need them.
func (r *run) runTrials(ctx context.Context, c *dataset.Case, first *fixture.Tape) ([]measurement, []*fixture.Tape) {
	c, err := c.Whole()
	if err != nil {
		return []measurement{{err: err}}, nil
	}
	trials, tapes := make([]measurement, c.Trials.Count), make([]*fixture.Tape, c.Trials.Count)
	measure := func(n int) {
		trials[n] = r.attempt(ctx, c, tapes[n], func(ctx context.Context) measurement {
			return r.measure(ctx, r.target(c), trialOf(c, n), tapes[n])
		})
	}
	tapes[0] = first
	for n := 1; n < len(trials); n++ {
		tapes[n] = first.Trial(n)
	}
	if r.policy.Concurrency == 1 || len(trials) == 1 {
		for n := range trials {
			measure(n)
		}
		return trials, tapes
	}
	var wg sync.WaitGroup
	for n := range trials {
		wg.Go(func() { measure(n) })
	}
	wg.Wait()
	return trials, tapes
}

// noteTrials adds to a result what its several trials found, and returns how its reason starts.
func noteTrials(result *report.Case, c *dataset.Case, trials []measurement, shown int) string {
	for n, m := range trials {
		result.Trials = append(result.Trials, m.outcome)
		if n == shown {
			continue
		}
		other := report.Trial{Number: n + 1, Output: m.output, PerRule: m.scores}
		if m.outcome != policy.Pass {
			other.Reason = text.Clip(m.reason(), maxReason)
		}
		result.OtherTrials = append(result.OtherTrials, other)
	}
	rule := fmt.Sprintf("%d must", c.Trials.Pass.Of(len(trials)))
	if o := trials[shown].outcome; o.Blocks() {
		rule = fmt.Sprintf("one that is %s is never outvoted", o)
	}
	return fmt.Sprintf("%d of %d trials passed, and %s; in trial %d:\n", result.TrialsPassed(), len(trials), rule, shown+1)
}
