package judge

import (
	"context"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/grade/prompt"
)

// Correctness has the judge score whether the answer agrees with the case's Expected,
// or with any one of its ExpectedAny, in substance and not in wording.
func Correctness() eval.Evaluator {
	return judged("correctness", needsExpected, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		material := slices.Concat(prompt.Question(c, out), prompt.Expected(c), []Block{{"answer", prompt.Answer(out)}})
		return askScore(ctx, correctnessInstructions+scoreReplyInstructions, material)
	})
}

const correctnessInstructions = `You decide whether an assistant's answer to a question is correct. You are given the expected answer. If there are several, each is right by itself, and the answer need match only one.

- Go by meaning. Another spelling, name, unit, language or form of the same thing matches. So does a more exact answer, and a less exact one that still tells the user what they asked.
- Grade what the question asks for. The answer need not repeat what the expected one says beyond that, and may add detail that does not conflict with it.
- Take the expected answer to be true, whatever you believe. An answer that conflicts with it, as in a number, a name, a date or a yes or no, is wrong.
- A question about the world can have right answers that are not listed. Accept one only if it can be true alongside the expected answer, and is public knowledge of which you are certain. Never do so for the assistant's own business, such as its products, prices, rules or records.
- An answer that declines, answers another question, or offers the right answer as one guess among wrong ones, is wrong.

Score from 0 to 1:
- 1: correct.
- 0.8: correct, with a slip that does not matter.
- 0.6: right as far as it goes, but it leaves out a part that was asked for.
- 0.3: partly right and partly wrong.
- 0: wrong.`

func needsExpected(c eval.Case) error {
	if len(prompt.RightAnswers(c)) == 0 {
		return fmt.Errorf("case %q has no expected answer to compare with; add one", c.ID)
	}
	return nil
}

// rightAnswers returns given, or else the case's expected answers.
func rightAnswers(given string, c eval.Case) []string {
	if given != "" {
		return []string{given}
	}
	return prompt.RightAnswers(c)
}
