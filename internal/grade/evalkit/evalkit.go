// Package evalkit holds helpers that the built-in evaluators and their callers
// share. It runs groups of evaluators, and finds what the assistant said and did
// in response to a case.
package evalkit

import (
	"context"
	"sync"

	"example.com/assay/eval"
)

// A Task is an evaluator and what it is to grade.
type Task struct {
	eval.Evaluator
	Case   *eval.Case
	Output *eval.Output
}

// Run sets scores[i] for each task i that pick selects. Tasks that call a model
// run concurrently; limiting the calls is up to the model.
func Run(ctx context.Context, tasks []Task, scores []eval.Score, pick func(i int) bool) {
	last := len(tasks) - 1
	for last >= 0 && !pick(last) {
		last--
	}
	if last < 0 {
		return
	}
	var wg sync.WaitGroup
	defer wg.Wait()
	for i := range last + 1 {
		switch t := &tasks[i]; {
		case i < last && !pick(i):
		case t.Needs == 0 || i == last: // run the last here, as this goroutine would otherwise only wait
			scores[i] = t.evaluate(ctx)
		default:
			scores[i] = eval.Score{Name: t.String(), Type: t.Type, Severity: t.Severity, Reasoning: "it exited its goroutine"}
			wg.Go(func() { scores[i] = t.evaluate(ctx) })
		}
	}
}

// All runs every evaluator on one output.
func All(ctx context.Context, evaluators []eval.Evaluator, c eval.Case, out eval.Output) []eval.Score {
	tasks, scores := make([]Task, len(evaluators)), make([]eval.Score, len(evaluators))
	for i, e := range evaluators {
		tasks[i] = Task{e, &c, &out}
	}
	Run(ctx, tasks, scores, func(int) bool { return true })
	return scores
}

// Share returns a score that passes only if there are no misses. Its value is the
// fraction of hits.
func Share(hits, misses []string) eval.Score {
	if len(misses) == 0 {
		return eval.Score{Verdict: eval.Pass, Value: 1, Hits: hits}
	}
	value := float64(len(hits)) / float64(len(hits)+len(misses))
	return eval.Score{Verdict: eval.Fail, Value: value, Hits: hits, Misses: misses}
}
