// Package grade runs several evaluators on one output.
package grade

import (
	"context"
	"sync"

	"example.com/assay/eval"
)

// Into sets scores[i] for each evaluator i that pick selects. Those that call a
// model run at the same time; whatever is behind the model bounds the calls.
func Into(ctx context.Context, scores []eval.Score, evaluators []eval.Evaluator, pick func(i int) bool, c eval.Case, out eval.Output) {
	var wg sync.WaitGroup
	defer wg.Wait()
	last := len(evaluators) - 1
	for last >= 0 && !pick(last) {
		last--
	}
	for i, e := range evaluators[:last+1] {
		switch {
		case !pick(i):
		case e.Needs == 0 || i == last: // the last needs no goroutine: this one would only wait
			scores[i] = One(ctx, e, c, out)
		default:
			scores[i] = eval.Score{Name: e.String(), Type: e.Type, Severity: e.Severity, Reasoning: "it exited its goroutine"}
			start(ctx, &wg, &scores[i], e, c, out)
		}
	}
}

// start is apart from [Into] so that its arguments go to the heap only when it is called.
func start(ctx context.Context, wg *sync.WaitGroup, score *eval.Score, e eval.Evaluator, c eval.Case, out eval.Output) {
	wg.Go(func() { *score = e.Evaluate(ctx, c, out) })
}
