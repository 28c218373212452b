package grade

import (
	"context"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

func asksAgentJudge(c *eval.Case) bool { return c.Grading.Mode != "" && c.Grading.Mode != eval.Rule }

// agentRule returns the rule in which a model grades a scenario's whole run.
func agentRule(p policy.Policy, mode eval.Mode) rule {
	return rule{
		Evaluator: eval.Evaluator{Type: "agent", Needs: eval.NeedsJudge},
		last:      true,
		secondary: mode == eval.Hybrid, // in hybrid mode it can only overturn other rules, so the case needs some
		explain:   func(s eval.Score) string { return s.Name + ": " + s.Reasoning },
		find: func(ctx context.Context, c eval.Case, out eval.Output, f *Findings) (_ eval.Score, err error) {
			if err := evalkit.MaskedOnImport(c, out); err != nil {
				return eval.Score{}, err
			}
			if f.Agent, err = AskAgentJudge(guided(ctx, p), c, out); err != nil {
				return eval.Score{}, err
			}
			return scoreAgent(mode, f.Agent), nil
		},
	}
}

// overturn is the confidence that a model must exceed to fail a run whose rules passed.
const overturn = 0.8

// scoreAgent converts the model's grade to a score, with partial as borderline. In hybrid
// mode the other rules have already passed, and only a confident fail overturns them.
func scoreAgent(mode eval.Mode, g *report.AgentGrade) eval.Score {
	s := eval.Score{Judged: true, Reasoning: g.String()}
	switch g.Verdict {
	case "pass":
		s.Verdict, s.Value = eval.Pass, 1
	case "partial":
		s.Verdict, s.Value = eval.Borderline, 0.6
	case "fail":
		s.Verdict = eval.Fail
	default:
		return s
	}
	if mode == eval.Hybrid && (s.Verdict != eval.Fail || g.Confidence <= overturn) {
		s.Verdict = eval.Pass
	}
	return s
}

// outOfTurns returns the rule that makes a talk which did not end at best a miss.
func outOfTurns(turns int) rule {
	return rule{Evaluator: eval.Evaluator{Type: "max_turns", Severity: eval.Miss, Run: func(context.Context, eval.Case, eval.Output) (eval.Score, error) {
		return eval.Failed("the user was not done after %s", wording.Count(turns, "turn")), nil
	}}}
}
