package judge

import (
	"context"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/prompt"
)

// Guided returns e with g added to every question that it puts to the judge. It
// works on any evaluator that calls [Ask], and on a composite of them.
func Guided(e eval.Evaluator, g eval.Guidance) eval.Evaluator {
	if err := g.Validate(); err != nil {
		e.Validate = func(eval.Case) error { return err }
	}
	if run := e.Run; run != nil && (g.Text != "" || g.Examples != nil) {
		e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			return run(prompt.WithGuidance(ctx, g), c, out)
		}
	}
	return e
}
