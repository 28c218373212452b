// Package check holds the evaluators that need no model.
//
// Each function returns an [eval.Evaluator], and has a twin in datasets under
// the name in its Type. A bad argument, such as an empty phrase, is reported
// when the suite loads.
package check

import (
	"context"

	"example.com/assay/eval"
)

// define makes an evaluator of a function that needs no context. A non-nil
// invalid is what is wrong with its arguments.
func define(kind string, invalid error, run func(eval.Case, eval.Output) (eval.Score, error)) eval.Evaluator {
	e := eval.Evaluator{Type: kind}
	if invalid != nil {
		e.Validate = func(eval.Case) error { return invalid }
		run = func(eval.Case, eval.Output) (eval.Score, error) { return eval.Score{}, invalid }
	}
	e.Run = func(_ context.Context, c eval.Case, out eval.Output) (eval.Score, error) { return run(c, out) }
	return e
}
