package judge

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/prompt"
)

// Faithfulness has the judge hold each sentence of the answer to its sources: the passages,
// tool results and attachments, the system prompt and the earlier conversation. It passes
// if none is unsupported. Its value is the fraction that are supported, of those that
// claim anything, and a failure quotes the others. An output that answers with no
// passage, tool result or attachment is invalid.
func Faithfulness() eval.Evaluator {
	anyCase := func(eval.Case) error { return nil }
	return judged("faithfulness", anyCase, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		answer := prompt.Answer(out)
		switch {
		case !hasEvidence(c, out) && !out.Declined:
			return eval.Score{}, errors.New("unassessable: the output answers with no passage text and no tool result")
		case text.Blank(answer) && out.Declined:
			return eval.Passed("it declines and says nothing"), nil
		case text.Blank(answer):
			return eval.Score{}, errors.New("unassessable: the answer is blank")
		}
		// Assay splits the answer, so that the judge can neither skip a part nor quote what is not there.
		sentences := prompt.Sentences(answer)
		material := slices.Concat(prompt.Question(c, out), prompt.Sources(out), []Block{{"answer", answer}, {"sentences", prompt.Numbered(sentences)}})
		q := Question{faithfulnessInstructions + prompt.AttachedEvidence(c) + faithfulnessReplyInstructions, material, faithfulnessSchema}
		r, err := Ask(ctx, q, func(r faithfulnessReply) error { return r.check(sentences) })
		if err != nil {
			return eval.Score{}, err
		}
		return r.score(sentences), nil
	})
}

func hasEvidence(c eval.Case, out eval.Output) bool {
	hasResult := func(m eval.Message) bool {
		return slices.ContainsFunc(m.Results, func(r eval.ToolResult) bool { return !text.Blank(r.Content) })
	}
	return len(c.Attachments) > 0 || slices.ContainsFunc(out.Passages, func(p eval.Passage) bool { return !text.Blank(p.Text) }) ||
		slices.ContainsFunc(out.Transcript, hasResult) || slices.ContainsFunc(c.History, hasResult)
}

const faithfulnessInstructions = `You check whether an assistant's answer is faithful to its sources. You do not grade whether it is helpful or complete.

The sources are the passages, the tool results, the system prompt and the earlier messages. The user is a source only on their own situation, and a passage or a tool result outranks an earlier message. What you know yourself is not a source.

First read the answer as a whole, and say whether the sources bear out what it tells the user. Then give each numbered sentence a verdict, reading it in its context:
- supported: the sources say it, in any words, or a careful reader would conclude it from them. Summarising, rounding, joining sources and applying them to the user's case are all fine.
- harmless: it adds no fact that the user would rely on. It is a greeting, a heading, a question, an admission of not knowing, ordinary advice or caution, or a passing remark of common knowledge in an answer whose substance is supported.
- unsupported: it contradicts a source; or it changes a name, a number, a date, a condition, or who did what; or it states a specific fact, or makes a promise, that no source gives. General knowledge is unsupported too when it is the substance of the answer. One such detail makes the whole sentence unsupported.`

const faithfulnessReplyInstructions = `

Reply with one JSON object and nothing else, with exactly one entry for each sentence:
{"reason": "<one to three sentences on the whole answer>", "sentences": [{"number": <its number>, "problem": "<what is wrong with it, or nothing>", "verdict": "<supported, harmless or unsupported>"}]}`

const supported, harmless, unsupported = "supported", "harmless", "unsupported"

var faithfulnessSchema = prompt.Schema(prompt.Property{"reason", prompt.String}, prompt.Property{"sentences", prompt.Array(prompt.Object(
	prompt.Property{"number", prompt.Integer}, prompt.Property{"problem", prompt.String}, prompt.Property{"verdict", prompt.Enum(supported, harmless, unsupported)}))})

type faithfulnessReply struct {
	Reason    string `json:"reason"`
	Sentences []struct {
		Number  int    `json:"number"`
		Problem string `json:"problem"`
		Verdict string `json:"verdict"`
	} `json:"sentences"`
}

// check returns an error unless r has one verdict for each sentence. It puts the
// verdicts in their usual spelling.
func (r faithfulnessReply) check(sentences []string) (err error) {
	numbers := make([]int, len(r.Sentences))
	for i := range r.Sentences {
		s := &r.Sentences[i]
		if s.Verdict, err = prompt.Choice(fmt.Sprint("the verdict on sentence ", s.Number), s.Verdict, supported, harmless, unsupported); err != nil {
			return err
		}
		numbers[i] = s.Number
	}
	return covers(numbers, "sentence", sentences)
}

func (r faithfulnessReply) score(sentences []string) eval.Score {
	var findings []finding
	for _, s := range r.Sentences {
		if s.Verdict != harmless {
			findings = append(findings, finding{sentences[s.Number-1], s.Verdict == supported, s.Problem})
		}
	}
	if findings == nil {
		return eval.Passed("it claims nothing: %s", r.Reason)
	}
	return allOf(findings, "claims are supported", unsupported)
}
