package judge

import (
	"cmp"
	"context"
	"fmt"

	"example.com/assay/eval"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/prompt"
)

// An Aggregator asks the judge to combine the scores of a composite's children.
// Pass it to check.Composite.
type Aggregator struct {
	// Prompt says how to weigh the results, and can use the variables of [Prompt].
	// If empty, the judge is asked whether they show a good answer on the whole.
	Prompt string
}

func (a Aggregator) template() template {
	return parseScored(cmp.Or(a.Prompt, "Taken together, the results show a good answer. Weigh each failure by how much it would matter to the user."))
}

// Needs returns [eval.NeedsJudge].
func (Aggregator) Needs() eval.Needs { return eval.NeedsJudge }

// Validate checks the prompt's variables.
func (a Aggregator) Validate(c eval.Case, _ []eval.Evaluator) error { return a.template().validate(c) }

// Aggregate shows the judge the answer and each child's result, and returns its score.
func (a Aggregator) Aggregate(ctx context.Context, c eval.Case, out eval.Output, children []eval.Score) (eval.Score, error) {
	t := a.template()
	material := append(prompt.Exchange(c, out), t.material(c)...)
	for _, s := range children {
		result := fmt.Sprintf("name: %s\nverdict: %s\nscore: %s", s.Name, s.Verdict, wording.Number(s.Value))
		if s.Judged && s.Children == nil {
			// Only a judge's reasoning is shown. A check's can hold a measured time, which
			// would never match a recording.
			result += "\nreasoning: " + s.Reasoning
		}
		material = append(material, Block{"result", result})
	}
	const instructions = "Several evaluators have graded an assistant's answer. You combine their results into one score, by one criterion.\n\nCriterion:\n"
	return askScore(WithAttachments(ctx, c.Attachments), instructions+t.text+scoreInstructions, material)
}
