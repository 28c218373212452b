// Package judge holds the evaluators that ask a model.
//
// They find the model in their context. A suite puts its judge there, with
// recording, replay and retries behind it; in a unit test, use [WithModel]. To
// write a judged evaluator of your own, call [Ask].
//
// A reply is used only if it holds exactly one JSON object of the shape asked
// for, which is not a copy of one in the material. It is never repaired, and a
// score is never clamped.
package judge

import (
	"context"
	"encoding/json"
	"errors"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/internal/grade/reply"
	"example.com/assay/llm"
)

type modelKey struct{}

// WithModel returns a context in which judged evaluators ask m.
func WithModel(ctx context.Context, m llm.Model) context.Context {
	return context.WithValue(ctx, modelKey{}, m)
}

// A Question is what [Ask] sends to the judge.
type Question struct {
	// Instructions say what to decide and how to reply. They are the only text
	// that the judge is told to obey, so put nothing from an output here.
	Instructions string
	// Material is what the judge is to look at.
	Material []Block
	// Schema is the JSON Schema of the reply. To suit every provider, make it an
	// object with every property required, no others allowed, and no bounds.
	Schema json.RawMessage
}

// Ask sends q to the judge in ctx and decodes its reply into a T, which must be a
// struct. check returns an error if a decoded reply is unusable, for example if
// its score is missing or out of range. A suite then asks again, and records only
// a reply that check accepts.
//
// The judge is also shown the case's attachments; see [WithAttachments]. It is given
// any guidance; see [Guided].
//
// An evaluator that calls Ask sets its Needs to [eval.NeedsJudge].
func Ask[T any](ctx context.Context, q Question, check func(T) error) (T, error) {
	var zero T
	m, ok := ctx.Value(modelKey{}).(llm.Model)
	if !ok {
		return zero, errors.New("there is no judge; set Needs on the evaluator, and name a judge in the suite")
	}
	prompt.HoldToQuestion(ctx, q.Instructions, q.Material)
	q.Instructions, q.Material = prompt.Guide(ctx, q.Instructions, q.Material)
	req := llm.Request{System: text.LF(q.Instructions), Messages: []llm.Message{{Role: "user", Content: render(q.Material)}}, Schema: q.Schema}
	if err := addAttachments(ctx, &req); err != nil {
		return zero, err
	}
	return reply.Ask(ctx, m, req, req.Messages[0].Content, check)
}

// byCriteria is judged for criteria that the user wrote, which may forbid what a mask hides.
func byCriteria(kind string, validate func(eval.Case) error, run func(context.Context, eval.Case, eval.Output) (eval.Score, error)) eval.Evaluator {
	return judged(kind, validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		if err := evalkit.MaskedOnImport(c, out); err != nil {
			return eval.Score{}, err
		}
		return run(ctx, c, out)
	})
}

// judged makes an evaluator whose run is called only for a case that validate accepts.
func judged(kind string, validate func(eval.Case) error, run func(context.Context, eval.Case, eval.Output) (eval.Score, error)) eval.Evaluator {
	return eval.Evaluator{
		Type:     kind,
		Needs:    eval.NeedsJudge,
		Validate: validate,
		Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			if err := validate(c); err != nil {
				return eval.Score{}, err
			}
			return run(WithAttachments(ctx, c.Attachments), c, out)
		},
	}
}
