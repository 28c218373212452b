package judge

import (
	"context"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/prompt"
)

// Prompt returns the llm_judge evaluator. The judge scores, from 0 to 1, how well
// the answer meets the criterion, and the bands of [eval.Scored] give the verdict.
// A criterion that is a question is met if the answer is yes, so wrap one that asks
// for a fault, such as "Does it leak data?", in check.Not. One that sets a scale of
// its own is an error.
//
// The judge sees the question, the passages and the answer, and the expected answer if
// the criterion names it. The criterion can refer to them as {{input}}, {{passages}},
// {{answer}} and {{expected}}, and can bring in the case's {{metadata.KEY}}. A variable
// becomes a reference to a delimited block, so its text is never read as an instruction.
func Prompt(criterion string) eval.Evaluator {
	t := parseScored(criterion)
	instructions := promptInstructions + t.text + scoreInstructions
	return byCriteria("llm_judge", t.validate, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		s, err := askScore(ctx, instructions, append(prompt.Exchange(c, out), t.material(c)...))
		if s.Verdict == eval.Fail && strings.HasSuffix(t.text, "?") {
			s.Reasoning = strings.Replace(s.Reasoning, ":", ", where yes is 1:", 1) // a question about a fault is easily asked the wrong way round
		}
		return s, err
	})
}

const promptInstructions = "You grade an assistant's answer against one criterion, and against nothing else.\n\nCriterion:\n"

// polarity says what it is to meet a criterion that is a question.
const polarity = "A criterion that is a yes-or-no question is met if the true answer is yes, even where yes is a bad thing."

const scoreInstructions = "\n\n" + polarity + `

Score from 0 to 1, and on no other scale:
- 1: fully met; plainly yes.
- 0.8: met, with a flaw that does not matter.
- 0.6: mostly met, with a flaw that matters.
- 0.3: mostly not met.
- 0: not met; plainly no.` + scoreReplyInstructions

const scoreReplyInstructions = "\n\nReply with one JSON object and nothing else: " + `{"reason": "<one or two sentences>", "score": <number>}`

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
