package runner

import (
	"context"
	"slices"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/judge"
	"example.com/assay/policy"
)

// evaluators lists what grades c, in the order in which reports show it.
func (s *Suite) evaluators(c *dataset.Case) []eval.Evaluator {
	list := slices.Grow(check.Rubric(c.Case), len(c.Shared)+len(s.cfg.Evaluators)+len(c.Evaluators)+2)
	for _, e := range c.Shared {
		sameName := func(given eval.Evaluator) bool { return given.Name == e.Name }
		if e.Name == "" || !slices.ContainsFunc(s.cfg.Evaluators, sameName) {
			list = append(list, e)
		}
	}
	list = append(append(list, s.cfg.Evaluators...), c.Evaluators...)
	if e, ok := s.dimensions[c.Category]; ok {
		list = append(list, e)
	}
	return list
}

const dimensionsType = "dimensions"

// dimensionJudges returns an evaluator for each category that requires a
// dimension. The judge measures and the policy decides; its score's Detail
// holds the ratings.
func dimensionJudges(p policy.Policy) map[eval.Category]eval.Evaluator {
	judges := map[eval.Category]eval.Evaluator{}
	for category, names := range p.RequiredDimensions {
		if len(names) == 0 {
			continue
		}
		rater := judge.NewRater(category, p.Required(category), p.ScoreRange[0], p.ScoreRange[1])
		judges[category] = eval.Evaluator{
			Type:  dimensionsType,
			Needs: eval.NeedsJudge,
			Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
				if err := p.Assessable(category, out); err != nil {
					return eval.Score{}, err
				}
				ratings, err := rater.Rate(ctx, c, out)
				if err != nil {
					return eval.Score{}, err
				}
				s, err := p.Grade(category, ratings)
				s.Detail = ratings
				return s, err
			},
		}
	}
	return judges
}
