package judge

import (
	"context"
	"errors"
	"slices"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/prompt"
)

// Faithfulness has the judge split the answer into claims, and check each against
// the passages and any tool results or attachments. It passes if all are supported.
// Its value is the fraction that are, and a failure quotes the others. An output
// that answers with no such evidence is invalid.
func Faithfulness() eval.Evaluator {
	anyCase := func(eval.Case) error { return nil }
	return judged("faithfulness", anyCase, func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
		material := append(prompt.Question(c), prompt.Passages(out)...)
		evidence := len(c.Attachments) > 0 || slices.ContainsFunc(out.Passages, func(p eval.Passage) bool { return !text.Blank(p.Text) })
		for _, m := range out.Transcript {
			material = prompt.AppendBlock(material, "tool result", prompt.Describe(eval.Message{Results: m.Results}))
			evidence = evidence || len(m.Results) > 0
		}
		switch {
		case !evidence && !out.Declined:
			return eval.Score{}, errors.New("unassessable: the output answers with no passage text and no tool result")
		case text.Blank(out.Answer) && out.Declined:
			return eval.Passed("it declines and says nothing"), nil
		case text.Blank(out.Answer):
			return eval.Score{}, errors.New("unassessable: the answer is blank")
		}
		q := Question{faithfulnessInstructions + prompt.AttachedEvidence(c), append(material, Block{"answer", out.Answer}), claimsSchema}
		r, err := Ask(ctx, q, claimsReply.check)
		if err != nil {
			return eval.Score{}, err
		}
		var findings []finding
		for _, claim := range r.Claims {
			findings = append(findings, finding{claim.Quote, *claim.Supported, claim.Reason})
		}
		return allOf(findings, "claims are supported", "unsupported"), nil
	})
}

const faithfulnessInstructions = `You check an assistant's answer against its sources: the passages and any tool results.

List every factual claim in the answer, quoting the answer's own words. A claim is supported only if a source states it or it follows directly from one. What you know yourself does not count. If the answer makes no factual claim, list its first sentence as supported.

Reply with one JSON object and nothing else:
{"claims": [{"quote": "<the claim>", "reason": "<one sentence>", "supported": <true or false>}]}`

var claimsSchema = prompt.Schema(prompt.Property{"claims", prompt.Array(prompt.Object(
	prompt.Property{"quote", prompt.String}, prompt.Property{"reason", prompt.String}, prompt.Property{"supported", prompt.Boolean}))})

type claimsReply struct {
	Claims []struct {
		Quote     string `json:"quote"`
		Reason    string `json:"reason"`
		Supported *bool  `json:"supported"`
	} `json:"claims"`
}

func (r claimsReply) check() error {
	if len(r.Claims) == 0 {
		return errors.New("it lists no claim") // an empty list would pass with nothing checked
	}
	for _, claim := range r.Claims {
		if text.Blank(claim.Quote) || claim.Supported == nil {
			return errors.New("a claim has no quote or no verdict")
		}
	}
	return nil
}
