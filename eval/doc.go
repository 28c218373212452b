// Package eval defines the types that the rest of Assay shares.
//
// A [Case] is sent to an app, which returns an [Output]. Each [Evaluator] looks at both
// and returns a [Score]. Built-in evaluators are values of the same type as your own:
//
//	short := eval.Evaluator{
//		Name: "short",
//		Run: func(_ context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
//			if n := len(strings.Fields(out.Answer)); n > 80 {
//				return eval.Failed("%d words, want at most 80", n), nil
//			}
//			return eval.Passed("at most 80 words"), nil
//		},
//	}
package eval
