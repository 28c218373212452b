package app

import (
	"context"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/judge"
)

// firstPrompt is llm_judge as the first release worded it, written as a user's own evaluator.
func firstPrompt(decode func(any) error) (eval.Evaluator, error) {
	var o struct{ Prompt string }
	err := decode(&o)
	return eval.Evaluator{Needs: eval.NeedsJudge, Run: func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		q := judge.Question{Instructions: beforeCriterion + o.Prompt + afterCriterion, Schema: []byte(scoreSchema)}
		if c.Input != "" {
			q.Material = []judge.Block{{Name: "question", Text: c.Input}}
		}
		for i, m := range out.Transcript {
			q.Material = append(q.Material, judge.Block{Name: fmt.Sprintf("message m%d, %s", i+1, m.Role), Text: m.Text})
		}
		q.Material = append(q.Material, judge.Block{Name: "answer", Text: out.Answer})
		r, err := judge.Ask(ctx, q, func(scoreReply) error { return nil })
		return eval.Scored(r.Score, "as recorded"), err
	}}, err
}

type scoreReply struct {
	Score float64 `json:"score"`
}

const (
	beforeCriterion = "You grade an assistant's answer against one criterion.\n\nCriterion:\n"
	afterCriterion  = `

Score from 0 to 1:
- 1: fully met.
- 0.8: met, with a flaw that does not matter.
- 0.6: mostly met, with a flaw that matters.
- 0.3: mostly not met.
- 0: not met.

Reply with one JSON object and nothing else: {"reason": "<one sentence>", "score": <number>}`
	scoreSchema = `{"type":"object","properties":{"reason":{"type":"string"},"score":{"type":"number"}},"required":["reason","score"],"additionalProperties":false}`
)
