package runner

import (
	"context"
	"slices"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/dataset"
	"example.com/assay/internal/grade"
	"example.com/assay/policy"
)

// grade runs the deterministic checks, and then the judges that are still worth paying for.
func (s *Suite) grade(ctx context.Context, given *dataset.Case, out eval.Output, evaluators []eval.Evaluator) []eval.Score {
	c := given.Case
	if len(out.Citations) > 0 && c.Label == "" {
		evaluators = slices.Insert(evaluators, 0, check.KnownCitations())
	}
	scores := make([]eval.Score, len(evaluators))
	for i, e := range evaluators {
		scores[i] = eval.Score{
			Name: e.String(), Type: e.Type, Verdict: eval.Skipped, Severity: e.Severity, Judged: true,
			Reasoning: "not called, because a check had already failed the case",
		}
	}
	isAgentJudge := func(i int) bool { return asksAgentJudge(given) && i == len(evaluators)-1 }
	grade.Into(ctx, scores, evaluators, func(i int) bool { return evaluators[i].Needs == 0 }, c, out)
	sofar := s.worst(c, scores)
	grade.Into(ctx, scores, evaluators, func(i int) bool {
		// A tolerated failure must not hide one that would fail the run.
		e := &evaluators[i]
		couldBlock := e.Severity == eval.Critical || e.Severity == "" && e.Children != nil
		return e.Needs != 0 && !isAgentJudge(i) && (sofar == policy.Pass || sofar == policy.Miss && couldBlock)
	}, c, out)
	if asksAgentJudge(given) && s.worst(c, scores) == policy.Pass {
		grade.Into(ctx, scores, evaluators, isAgentJudge, c, out)
	}
	return scores
}

// worst returns the worst outcome among the gating scores that are in, or Pass.
func (s *Suite) worst(c eval.Case, scores []eval.Score) policy.Outcome {
	outcome := policy.Pass
	for i, score := range scores {
		if score.Verdict != eval.Skipped && score.Severity != eval.Report {
			outcome = min(outcome, s.policy.Classify(c, scores[i:i+1]))
		}
	}
	return outcome
}
