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

// evaluators lists what grades c, in the order in which reports show it. steps
// are its turns as they went, or nil before it has run.
func (s *Suite) evaluators(c *dataset.Case, steps []step) []eval.Evaluator {
	// In the agent mode the model decides, and the evaluators are only reported.
	rules := func(list []eval.Evaluator) []eval.Evaluator {
		if c.Grading.Mode == eval.Agent {
			list = slices.Clone(list)
			for i := range list {
				list[i].Severity, list[i].Required = eval.Report, false
			}
		}
		return list
	}
	list := make([]eval.Evaluator, 0, len(c.Shared)+len(s.cfg.Evaluators)+len(c.Evaluators))
	for i := range c.Turns {
		st := step{c: turnCase(c.Case, i, nil)}
		if steps != nil {
			st = steps[i]
		}
		list = append(list, turnEvaluators(i, st, rules)...)
	}
	list = append(list, check.Rubric(c.Case)...)
	for _, e := range rules(c.Shared) {
		sameName := func(given eval.Evaluator) bool { return given.Name == e.Name }
		if e.Name == "" || !slices.ContainsFunc(s.cfg.Evaluators, sameName) {
			list = append(list, e)
		}
	}
	list = append(append(list, rules(s.cfg.Evaluators)...), rules(c.Evaluators)...)
	if e, ok := s.dimensions[c.Category]; ok {
		list = append(list, e)
	}
	if asksAgentJudge(c) {
		list = append(list, agentJudge())
	}
	if c.Label != "" { // only the judge is on trial
		return slices.DeleteFunc(list, func(e eval.Evaluator) bool { return e.Needs == 0 || e.Severity == eval.Report })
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
