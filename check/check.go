// Package check holds the evaluators that need no model.
//
// Most functions return an [eval.Evaluator], whose Type is the name of the same check in a
// dataset. A bad argument, such as an empty phrase, is reported when the suite loads.
//
// A check reads the answer without a leading block of reasoning, such as
// <think>…</think>. A check that forbids text also reads the reasoning and the
// transcript: see [NotContains].
package check

import (
	"context"
	"errors"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/phrase"
	"example.com/assay/internal/grade/prompt"
)

// A subject is what a check looks at.
type subject struct {
	ctx context.Context
	c   eval.Case
	out eval.Output
}

// negated reports whether the check is under [Not], so that its failure will be a pass.
func negated(ctx context.Context) bool { return prompt.Negated(ctx) }

func (s subject) answer() string {
	answer, _ := phrase.AfterReasoning(s.out.Answer)
	return answer
}

// absent returns the result of a check whose input is missing, such as JSON in a
// prose answer. That is a failure, except under [Not], where it would turn into an
// unearned pass and so is an error.
func (s subject) absent(failure eval.Score) (eval.Score, error) {
	if negated(s.ctx) {
		return eval.Score{}, errors.New("a negated check needs something to examine, and " + failure.Reasoning)
	}
	return failure, nil
}

// dependsOn returns score. If it passes, dependsOn declares that it depends only on texts,
// so that masking elsewhere in the output cannot change it.
func (s subject) dependsOn(score eval.Score, texts ...string) eval.Score {
	if score.Verdict == eval.Pass {
		evalkit.DependsOn(s.ctx, texts...)
	}
	return score
}

// define returns an evaluator that calls run. invalid, if not nil, says what is wrong with
// the check's arguments. settings are the arguments that its reasoning may not show.
func define(kind string, invalid error, run func(subject) (eval.Score, error), settings ...any) eval.Evaluator {
	return defineFor(kind, refuse(invalid), run, settings...)
}

// defineFor is like define, for a check that does not apply to every case. run is
// called only for a case that validate accepts.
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

// ofAnswer adapts a check that reads only the answer. An answer cut off inside its
// reasoning never passes, and a blank one never passes under [Not].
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

// refuse returns a Validate function that always returns err, or nil if err is nil.
func refuse(err error) func(eval.Case) error {
	if err == nil {
		return nil
	}
	return func(eval.Case) error { return err }
}
