package measure

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/drive"
	"example.com/assay/internal/grade"
	"example.com/assay/internal/input/dataset"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay"
	"example.com/assay/internal/replay/throttle"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// A trial is one run of a case. If err is set, the trial is invalid, and the other
// fields hold whatever was done before the error.
type trial struct {
	tape   *replay.Tape
	driven *drive.Result
	graded *grade.Result
	err    error
	// answer is nil unless the app gave a whole output that people could label.
	answer    *report.Answer
	overruled *overruling
}

func (t trial) outcome() policy.Outcome {
	if t.err != nil || t.graded == nil {
		return policy.Invalid
	} else if t.overruled != nil {
		return t.overruled.outcome
	}
	return t.graded.Outcome
}

func (t trial) incomplete() bool { return t.err != nil || !t.graded.Complete() }

func (t trial) output() *eval.Output {
	if t.driven == nil {
		return nil
	}
	return &t.driven.Output
}

func (t trial) reason() string {
	if t.err != nil {
		return t.err.Error()
	} else if t.overruled != nil {
		return t.overruled.reason
	}
	return t.graded.Reason()
}

// runTrials compiles c and runs all its trials. It does not stop once the outcome
// is certain, because pass@k and pass^k need every trial.
func (s *Suite) runTrials(ctx context.Context, c *dataset.Case, first *replay.Tape) (plan.Case, []trial) {
	whole, err := c.Whole()
	if err != nil {
		return s.plan.Compile(c), []trial{{err: err}}
	}
	p, trials := s.plan.Compile(whole), make([]trial, c.Trials.Count)
	s.scheduler.Each(len(trials), func(n int) {
		tape, c := first, inTrial(whole, n)
		if p.Drive.App != nil {
			c = s.inSession(c, n, "")
		}
		if n > 0 {
			tape = first.Trial(n)
		}
		trials[n] = s.attempt(ctx, &p, tape, func(ctx context.Context) trial {
			driven, err := p.Drive.Run(ctx, c, tape)
			t := gradeTrial(ctx, p.Grade, c, &driven, err, tape)
			if t.err == nil && c.Label == "" {
				t.answer = identify(&p, &driven, tape)
			}
			return t
		})
		s.unseen.look(c.ID, &p, trials[n])
	})
	return p, trials
}

// inTrial returns c with Output set to the nth of its Outputs, if it has any.
func inTrial(c *dataset.Case, n int) *eval.Case {
	if len(c.Outputs) == 0 {
		return &c.Case
	}
	own := c.Case
	own.Output = &c.Outputs[n]
	return &own
}

// inSession returns c with the id of its nth trial's session. borrower is set if c runs to lend its
// answer to that case. The id is a UUID, as many frameworks want one for a thread.
func (s *Suite) inSession(c *eval.Case, n int, borrower string) *eval.Case {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q", s.plan.Name, c.ID, n, borrower))
	sum[6], sum[8] = sum[6]&0x0f|0x80, sum[8]&0x3f|0x80 // version 8, which is for ids of one's own making
	own := *c
	own.Session = fmt.Sprintf("%x-%x-%x-%x-%x", sum[:4], sum[4:6], sum[6:8], sum[8:10], sum[10:16])
	return &own
}

// gradeTrial grades what a driver returned, unless that was an error.
func gradeTrial(ctx context.Context, p grade.Plan, c *eval.Case, driven *drive.Result, err error, tape *replay.Tape) trial {
	if err != nil && driven.Ended != "" {
		return trial{driven: driven, err: err} // so that reports show the talk so far
	} else if err != nil {
		return trial{err: err}
	}
	graded := p.Grade(ctx, c, driven, tape)
	return trial{driven: driven, graded: graded, err: tape.AppErr()}
}

// attempt runs the user's code under the scheduler's guard, and again if
// [replay.Tape.ResetForRerun] says so.
func (s *Suite) attempt(ctx context.Context, c *plan.Case, tape *replay.Tape, code func(context.Context) trial) trial {
	for _, a := range c.Attachments {
		tape.Masks.Secrets.AddPath(a.Path) // an app may repeat it, and it is true of one machine only
	}
	t := new(trial) // separate for each attempt, as code that timed out may still write to it
	err := s.scheduler.Guard(ctx, tape, c.Timeout, func(guarded context.Context) {
		if ctx.Err() != nil || s.store.Live.Stopped() != nil {
			t.err = throttle.ErrStopped
		} else {
			*t = code(guarded)
		}
	})
	switch {
	case tape.ResetForRerun():
		return s.attempt(ctx, c, tape, code)
	case err != nil:
		return trial{tape: tape, err: err}
	}
	t.tape = tape
	return *t
}

// combine returns the outcome of a case from those of its trials. A blocking outcome in
// any trial decides it; otherwise the case passes if a quorum of trials do.
func combine(trials []policy.Outcome, quorum eval.Quorum) policy.Outcome {
	passed := 0
	for _, o := range trials {
		if o == policy.Pass {
			passed++
		}
	}
	switch worst := slices.Min(trials); {
	case worst.Blocks():
		return worst
	case passed >= max(1, quorum.Of(len(trials))):
		return policy.Pass
	}
	return policy.Miss
}

// noteTrials adds each trial's outcome and details to result, and returns the
// first line for its reason.
func noteTrials(result *report.Case, quorum eval.Quorum, trials []trial, shown int) string {
	for n, t := range trials {
		result.Trials = append(result.Trials, t.outcome())
		if n == shown {
			continue
		}
		other := report.Trial{Number: n + 1, Output: t.output()}
		if t.driven != nil {
			other.Ended = t.driven.Ended
		}
		if t.graded != nil {
			other.PerRule = t.graded.Scores
		}
		if t.outcome() != policy.Pass {
			other.Reason = wording.Clip(t.reason(), maxReason)
		}
		result.OtherTrials = append(result.OtherTrials, other)
	}
	rule := fmt.Sprintf("%d must", quorum.Of(len(trials)))
	if o := trials[shown].outcome(); o.Blocks() {
		rule = fmt.Sprintf("one that is %s is never outvoted", o)
	}
	return fmt.Sprintf("%d of %d trials passed, and %s; in trial %d:\n", result.TrialsPassed(), len(trials), rule, shown+1)
}
