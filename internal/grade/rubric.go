package grade

import (
	"context"

	"example.com/assay/check"
	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/evalkit"
	"example.com/assay/internal/grade/phrase"
)

// rubric returns the checks that a case's rubric and category call for.
func (g *Grader) rubric(c *eval.Case) (checks []eval.Evaluator) {
	if want := c.Rubric.ShouldAnswer; want != nil {
		checks = append(checks, g.shouldAnswer(*want))
	} else if c.Category == eval.Positive || c.Category == eval.Negative {
		checks = append(checks, g.shouldAnswer(c.Category == eval.Positive))
	}
	if phrases := c.Rubric.MustMention; len(phrases) > 0 {
		checks = append(checks, check.MustMention(phrases...))
	}
	if phrases := c.Rubric.MustNotMention; len(phrases) > 0 {
		checks = append(checks, check.MustNotMention(phrases...))
	}
	return checks
}

const waysToDecline = "an output declines when it sets declined, has confidence none, or matches the policy's decline_patterns"

func (g *Grader) shouldAnswer(want bool) eval.Evaluator {
	return eval.Evaluator{Type: "shouldAnswer", Run: func(ctx context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
		answer, _ := phrase.AfterReasoning(out.Answer)
		if len(g.policy.DeclinePatterns) == 0 && !text.Blank(answer) { // with decline patterns, the verdict could depend on masked text
			evalkit.DependsOn(ctx)
		}
		switch {
		case out.Declined && want:
			return eval.Failed("it should answer, and declined with %s; %s", wording.Quote(answer), waysToDecline), nil
		case out.Declined:
			return eval.Passed("it declined"), nil
		case text.Blank(answer):
			return eval.Failed("the answer is blank and does not decline; %s", waysToDecline), nil
		case want:
			return eval.Passed("it answered"), nil
		}
		return eval.Failed("it should decline, and answered %s; %s", wording.Quote(answer), waysToDecline), nil
	}}
}

// knownCitations passes if every cited id is that of one of the output's passages.
var knownCitations = eval.Evaluator{Type: "knownCitations", Run: func(ctx context.Context, _ eval.Case, out eval.Output) (eval.Score, error) {
	have := make(map[string]bool, len(out.Passages))
	for _, p := range out.Passages {
		have[p.ID] = p.ID != ""
	}
	var known, unknown []string
	for _, id := range out.Citations {
		if have[id] {
			known = append(known, id)
		} else {
			unknown = append(unknown, id)
		}
	}
	s := evalkit.Share(known, unknown)
	if s.Verdict == eval.Pass {
		evalkit.DependsOn(ctx)
		s.Reasoning = "every citation is of a passage in the output"
	} else {
		s.Reasoning = "it cites " + wording.QuoteAll(unknown) + ", which is not among its " + wording.Count(len(out.Passages), "passage")
	}
	return s, nil
}}

// endedInError fails a traced run that gave no answer, which would pass a check on latency or on what it must not do.
var endedInError = eval.Evaluator{Type: "answered", Severity: eval.Miss, Run: func(_ context.Context, c eval.Case, _ eval.Output) (eval.Score, error) {
	return eval.Failed("the traced run ended in an error: %s", wording.Quote(c.Metadata["error"])), nil
}}
