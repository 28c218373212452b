// Package eval is Assay's vocabulary.
//
// A [Case] is put to an app, which gives an [Output]. Each [Evaluator] looks at
// the two and gives a [Score]. Built-in evaluators are values of the same type
// as your own:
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
