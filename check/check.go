// Package check holds the evaluators that need no model.
//
// Each function returns an [eval.Evaluator], and has a twin in datasets under
// the name in its Type. A bad argument, such as an empty phrase, is reported
// when the suite loads.
//
// A check reads the answer without a leading block of reasoning, such as
// <think>…</think>. One that forbids text reads more: see [NotContains].
package check

import (
	"context"
	"errors"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/phrase"
)

// A subject is what a check looks at.
type subject struct {
	ctx context.Context
	c   eval.Case
	out eval.Output
}

type negatedKey struct{}

// negated reports whether the check is under [Not], so that its failure will be a pass.
func negated(ctx context.Context) bool {
	is, _ := ctx.Value(negatedKey{}).(bool)
	return is
}

func (s subject) answer() string {
	answer, _ := phrase.AfterReasoning(s.out.Answer)
	return answer
}

// absent fails a check that did not find what it examines. Negated, that failure
// would be a pass for nothing, so it is invalid.
func (s subject) absent(failure eval.Score) (eval.Score, error) {
	if negated(s.ctx) {
		return eval.Score{}, errors.New("a negated check needs something to examine, and " + failure.Reasoning)
	}
	return failure, nil
}

// seen returns a score whose pass rests on what the check saw, and so holds
// whatever a mask may hide elsewhere in the output.
func (s subject) seen(score eval.Score, texts ...string) eval.Score {
	if score.Verdict == eval.Pass {
		evalkit.Vouch(s.ctx, texts...)
	}
	return score
}

// define makes an evaluator of a function. A non-nil invalid is what is wrong
// with its arguments, and settings are those of them that its reasoning may not show.
func define(kind string, invalid error, run func(subject) (eval.Score, error), settings ...any) eval.Evaluator {
	return defineFor(kind, refuse(invalid), run, settings...)
}

// defineFor is define for a check that some cases do not suit. run is called
// only for a case that validate accepts.
func defineFor(kind string, validate func(eval.Case) error, run func(subject) (eval.Score, error), settings ...any) eval.Evaluator {
	return eval.Evaluator{
		Type:     kind,
		Validate: validate,
		Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			if validate != nil {
				if err := validate(c); err != nil {
					return eval.Score{}, err
				}
			}
			evalkit.NoteSettings(ctx, settings)
			return run(subject{ctx, c, out})
		},
	}
}

// ofAnswer adapts a function of the answer. A blank answer passes no negated check,
// and one that was cut off in its reasoning passes none at all.
func ofAnswer(run func(s subject, answer string) (eval.Score, error)) func(subject) (eval.Score, error) {
	return func(s subject) (eval.Score, error) {
		answer, closed := phrase.AfterReasoning(s.out.Answer)
		if !closed {
			return s.absent(eval.Failed("the answer is reasoning that never closes"))
		}
		if negated(s.ctx) && text.Blank(answer) {
			return s.absent(eval.Failed("the answer is blank"))
		}
		return run(s, answer)
	}
}

// refuse returns a Validate function that gives err, or none if err is nil.
func refuse(err error) func(eval.Case) error {
	if err == nil {
		return nil
	}
	return func(eval.Case) error { return err }
}
