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
	return defineFor(kind, refuse(invalid), run)
}

// defineFor is define for a check that some cases do not suit. run is called
// only for a case that validate accepts.
func defineFor(kind string, validate func(eval.Case) error, run func(eval.Case, eval.Output) (eval.Score, error)) eval.Evaluator {
	return eval.Evaluator{
		Type:     kind,
		Validate: validate,
		Run: func(_ context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			if validate != nil {
				if err := validate(c); err != nil {
					return eval.Score{}, err
				}
			}
			return run(c, out)
		},
	}
}

// refuse returns a Validate function that gives err, or none if err is nil.
func refuse(err error) func(eval.Case) error {
	if err == nil {
		return nil
	}
	return func(eval.Case) error { return err }
}
