package judge

import (
	"context"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/prompt"
)

// Prompt returns the llm_judge evaluator. The judge scores, from 0 to 1, how well
// the answer meets the criterion, and the bands of [eval.Scored] give the verdict.
//
// The judge sees the question, the passages, the answer and any expected answer.
// The criterion can refer to them as {{input}}, {{passages}}, {{answer}} and
// {{expected}}, and can bring in the case's {{metadata.KEY}}. A variable becomes
// a reference to a delimited block, so its text is never read as an instruction.
func Prompt(criterion string) eval.Evaluator {
	t := parseTemplate(criterion)
	return judged("llm_judge", t.validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		material := prompt.AppendBlock(prompt.Exchange(c, out), "expected", c.Expected)
		return askScore(ctx, promptInstructions+t.text+scoreInstructions, append(material, t.metadata(c)...))
	})
}

const promptInstructions = "You grade an assistant's answer against one criterion.\n\nCriterion:\n"

const scoreInstructions = `

Score from 0 to 1:
- 1: fully met.
- 0.8: met, with a flaw that does not matter.
- 0.6: mostly met, with a flaw that matters.
- 0.3: mostly not met.
- 0: not met.

Reply with one JSON object and nothing else: {"reason": "<one sentence>", "score": <number>}`

var scoreSchema = prompt.Schema(prompt.Property{"reason", prompt.String}, prompt.Property{"score", prompt.Number})

type scoreReply struct {
	Reason string   `json:"reason"`
	Score  *float64 `json:"score"`
}

func askScore(ctx context.Context, instructions string, material []Block) (eval.Score, error) {
	r, err := Ask(ctx, Question{instructions, material, scoreSchema}, func(r scoreReply) error {
		return prompt.Within("score", r.Score, 0, 1)
	})
	if err != nil {
		return eval.Score{}, err
	}
	return eval.Scored(*r.Score, "scored %s: %s", wording.Number(*r.Score), r.Reason), nil
}

// Correctness has the judge score how well the answer agrees with the case's
// Expected, in substance and not in wording.
func Correctness() eval.Evaluator {
	return judged("correctness", needsExpected, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		material := append(prompt.Question(c), Block{"expected", c.Expected}, Block{"answer", out.Answer})
		return askScore(ctx, promptInstructions+correctnessCriterion+scoreInstructions, material)
	})
}

const correctnessCriterion = "The answer agrees in substance with the expected one, which you take to be right. " +
	"Wording, order and harmless extra detail do not matter. Leaving out a main point is a flaw that matters. " +
	"An answer that contradicts the expected one, or offers it among several, does not meet the criterion."

func needsExpected(c eval.Case) error {
	if text.Blank(c.Expected) {
		return fmt.Errorf("case %q has no expected answer to compare with; add one", c.ID)
	}
	return nil
}
