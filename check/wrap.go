package check

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/big"

	"example.com/assay/eval"
	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/prompt"
)

// Not passes where e fails and fails where e passes, with one minus e's value. A
// borderline or invalid verdict is unchanged.
//
// A built-in check is invalid under Not if what it examines is not there, such as
// the JSON of a [JSONPath]. A check that looks for text then forbids it, and
// searches everything that [NotContains] does.
func Not(e eval.Evaluator) eval.Evaluator {
	if run := e.Run; run != nil {
		e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			return run(prompt.Negate(ctx), c, out)
		}
	}
	e = wrap(e, nil, negate)
	e.Type = "not " + cmp.Or(e.Type, "evaluator")
	return e
}

func negate(s eval.Score) eval.Score {
	s.Value, _ = new(big.Rat).Sub(big.NewRat(1, 1), jsonval.Decimal(s.Value)).Float64()
	s.Hits, s.Misses = s.Misses, s.Hits
	switch s.Verdict {
	case eval.Pass:
		s.Verdict, s.Reasoning = eval.Fail, "this must not hold, and does: "+s.Reasoning
	case eval.Fail:
		s.Verdict = eval.Pass
	}
	if inner := s.WhatIf; inner != nil {
		s.WhatIf = func(best bool) eval.Score { return negate(inner(!best)) }
	}
	return s
}

// AtLeast gives e its own pass mark: it passes when its value is at least
// threshold, from 0 to 1, and is never borderline. For a composite, use [Bar].
func AtLeast(threshold float64, e eval.Evaluator) eval.Evaluator {
	invalid := validThreshold(threshold)
	if e.Children != nil {
		invalid = errors.New("AtLeast would overrule a required child; put Bar around the aggregator")
	}
	return wrap(e, invalid, func(s eval.Score) eval.Score { return holdTo(threshold, s) }, threshold)
}

func holdTo(threshold float64, s eval.Score) eval.Score {
	s.Verdict = eval.Pass
	if s.Value < threshold {
		s.Verdict = eval.Fail
		s.Reasoning = fmt.Sprintf("%s is below %s: %s", wording.Against(s.Value, threshold), wording.Number(threshold), s.Reasoning)
	}
	return s
}

// wrap returns e with change applied to its score. An invalid score stays as it is.
func wrap(e eval.Evaluator, invalid error, change func(eval.Score) eval.Score, settings ...any) eval.Evaluator {
	inner := e
	inner.Severity = "" // only the wrapper has a severity, which the caller may still change
	if invalid != nil {
		e.Validate = refuse(invalid)
	}
	if e.Run == nil {
		return e
	}
	e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		evalkit.NoteSettings(ctx, settings)
		s := inner.Evaluate(ctx, c, out)
		if s.Verdict == eval.Invalid {
			return s, errors.New(s.Reasoning)
		}
		return change(s), invalid
	}
	return e
}

func validThreshold(t float64) error {
	if t >= 0 && t <= 1 {
		return nil
	}
	return fmt.Errorf("the threshold %v is not between 0 and 1; write 50%% as 0.5", t)
}
