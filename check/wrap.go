package check

import (
	"context"
	"errors"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
)

// AtLeast gives e its own bar: it passes when its value is at least threshold,
// from 0 to 1, and is never borderline.
func AtLeast(threshold float64, e eval.Evaluator) eval.Evaluator {
	return wrap(e, validThreshold(threshold), func(s eval.Score) eval.Score {
		s.Verdict = eval.Pass
		if s.Value < threshold {
			s.Verdict = eval.Fail
			s.Reasoning = fmt.Sprintf("%s is below %s: %s", text.Against(s.Value, threshold), text.Number(threshold), s.Reasoning)
		}
		return s
	})
}

// wrap returns e with change applied to its score. An invalid score stays as it is.
func wrap(e eval.Evaluator, invalid error, change func(eval.Score) eval.Score) eval.Evaluator {
	inner := e
	if invalid != nil {
		e.Validate = func(eval.Case) error { return invalid }
	}
	if e.Run == nil {
		return e
	}
	e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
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
