package measure

import (
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/plan"
	"example.com/assay/policy"
)

// An overruling is the outcome that people give a trial in place of the judge's, and why, if they fail it.
type overruling struct {
	outcome policy.Outcome
	reason  string
}

// outcomeIf returns the outcome that the trial would have if people gave it verdict. They stand
// in for its judges, so they can do no more than a judge could have.
func (t *trial) outcomeIf(c *plan.Case, verdict eval.Label) policy.Outcome {
	switch outcome := t.outcome(); {
	case outcome == policy.Invalid:
		return outcome
	case verdict == eval.Good && !slices.ContainsFunc(t.graded.Scores, holds):
		return policy.Pass
	case verdict != eval.Bad || outcome != policy.Pass || !slices.ContainsFunc(t.graded.Scores, isGatingJudge):
		return outcome
	case c.Critical:
		return policy.Critical
	}
	return policy.Miss
}

// outcomeIf returns the outcome that the case would have if people gave each trial verdict.
func outcomeIf(c *plan.Case, trials []trial, verdict eval.Label) policy.Outcome {
	outcomes := make([]policy.Outcome, len(trials))
	for n := range trials {
		outcomes[n] = trials[n].outcomeIf(c, verdict)
	}
	return combine(outcomes, c.Trials.Pass)
}

// overrulable reports whether people's verdicts can decide the case. Call it before they have.
func overrulable(c *plan.Case, trials []trial) bool {
	return outcomeIf(c, trials, eval.Good) == policy.Pass && outcomeIf(c, trials, eval.Bad) != policy.Pass
}

func isGatingJudge(s eval.Score) bool { return s.Judged && s.Severity != eval.Report }

// holds reports whether s keeps an output from passing, whatever people say.
func holds(s eval.Score) bool {
	switch {
	case s.Severity == eval.Report || s.Verdict == eval.Pass:
		return false
	case s.Verdict == eval.Skipped:
		return s.Type != "agent" // only it is skipped for a judge's miss; any other may have a check inside
	}
	return !s.Judged || hidesCheck(s.Children)
}

// hidesCheck reports whether a composite counts as judged though a deterministic check may be why it
// failed: it takes a child of severity miss for a judge, and lets a judge outweigh a critical one.
func hidesCheck(children []eval.Score) bool {
	return slices.ContainsFunc(children, func(s eval.Score) bool {
		switch {
		case s.Severity == eval.Report:
			return false
		case s.Severity == eval.Miss, s.Severity == eval.Critical && s.Verdict != eval.Pass:
			return hasCheck(s)
		}
		return hidesCheck(s.Children)
	})
}

// hasCheck reports whether s is a deterministic check, or a composite with one inside.
func hasCheck(s eval.Score) bool {
	return !s.Judged && s.WhatIf == nil || s.WhatIf != nil && slices.ContainsFunc(s.Children, hasCheck)
}
