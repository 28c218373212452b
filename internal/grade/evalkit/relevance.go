package evalkit

import (
	"context"
	"slices"

	"example.com/assay/eval"
)

type relevanceKey struct{}

// WithRelevance returns evaluators that are told how relevant each of a case's
// expected passages is.
func WithRelevance(evaluators []eval.Evaluator, grades map[string]float64) []eval.Evaluator {
	evaluators = slices.Clone(evaluators)
	for i, e := range evaluators {
		if e.Run != nil {
			evaluators[i].Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
				return e.Run(context.WithValue(ctx, relevanceKey{}, grades), c, out)
			}
		}
	}
	return evaluators
}

// Relevance returns the grade of an expected passage, which is 1 unless its case gives another.
func Relevance(ctx context.Context, id string) float64 {
	grades, _ := ctx.Value(relevanceKey{}).(map[string]float64)
	if grade, ok := grades[id]; ok {
		return grade
	}
	return 1
}
