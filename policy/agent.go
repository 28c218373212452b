package policy

import (
	"fmt"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
)

// overturn is the confidence that a model must exceed to fail a run whose rules passed.
const overturn = 0.8

// ScoreAgent turns a model's grade of an agent's run into a score.
//
// In the [eval.Agent] mode the grade is the verdict, and partial is borderline.
// In the [eval.Hybrid] mode the rules have passed already, and only a fail with
// confidence above 0.8 overturns them.
func ScoreAgent(mode eval.Mode, g eval.AgentGrade) eval.Score {
	s := eval.Score{Judged: true, Reasoning: fmt.Sprintf("%s, with confidence %s: %s", g.Verdict, text.Number(g.Confidence), g.Rationale)}
	if len(g.EvidenceRefs) > 0 {
		s.Reasoning += " [" + strings.Join(g.EvidenceRefs, ", ") + "]"
	}
	if g.LeftOut > 0 {
		s.Reasoning += fmt.Sprintf(" (the first %s left out)", text.Count(g.LeftOut, "message"))
	}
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
