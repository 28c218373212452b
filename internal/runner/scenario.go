package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/judge"
	"example.com/assay/policy"
)

const agentType = "agent"

// overrideGrading applies the -evaluator flag or ASSAY_EVALUATOR to every scenario.
func (s *Suite) overrideGrading() error {
	var mode eval.Mode
	if err := mode.UnmarshalText([]byte(cmp.Or(s.cfg.Evaluator, getenv("ASSAY_EVALUATOR")))); err != nil {
		return fmt.Errorf("-evaluator or ASSAY_EVALUATOR: %w", err)
	}
	for _, c := range s.cases {
		if mode != "" && c.IsScenario() && mode != cmp.Or(c.Grading.Mode, eval.Rule) {
			c.Grading.Mode, s.keepStale = mode, true
			s.note("every scenario is graded in the %s mode, whatever its dataset says", mode)
		}
		if c.Input == "" && len(c.Turns) == 0 {
			c.Input = c.Goal
		}
	}
	return nil
}

func validateScenario(c *dataset.Case) error {
	switch {
	case c.Grading.MaxMessages < 0:
		return errors.New("max_messages is negative; want 1 or more")
	case asksAgentJudge(c) && !c.IsScenario():
		return fmt.Errorf("the %s mode needs a goal or criteria to grade against; add them", c.Grading.Mode)
	}
	return c.Grading.Mode.UnmarshalText([]byte(c.Grading.Mode))
}

func asksAgentJudge(c *dataset.Case) bool { return c.Grading.Mode != "" && c.Grading.Mode != eval.Rule }

// agentJudge grades a whole run. Its score's Detail is the eval.AgentGrade.
func agentJudge() eval.Evaluator {
	return eval.Evaluator{
		Type:  agentType,
		Needs: eval.NeedsJudge,
		Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			grade, err := judge.GradeAgent(ctx, c, out)
			if err != nil {
				return eval.Score{}, err
			}
			s := policy.ScoreAgent(c.Grading.Mode, grade)
			s.Detail = grade
			return s, nil
		},
	}
}

// splitAgentGrade takes the model's grade, if it gave one, from the end of scores.
func splitAgentGrade(scores []eval.Score) ([]eval.Score, *eval.AgentGrade) {
	if last := len(scores) - 1; last >= 0 {
		if grade, ok := scores[last].Detail.(eval.AgentGrade); ok {
			return scores[:last], &grade
		}
	}
	return scores, nil
}
