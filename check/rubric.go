package check

import (
	"example.com/assay/eval"
	"example.com/assay/internal/phrase"
	"example.com/assay/internal/text"
)

// Rubric returns the checks that a case's rubric and category call for. A suite
// adds them to each case by itself.
func Rubric(c eval.Case) []eval.Evaluator {
	var checks []eval.Evaluator
	if r := c.Rubric; r.ShouldAnswer != nil {
		checks = append(checks, shouldAnswer(*r.ShouldAnswer))
	} else if c.Category == eval.Positive || c.Category == eval.Negative {
		checks = append(checks, shouldAnswer(c.Category == eval.Positive))
	}
	if values := c.Rubric.MustMention; len(values) > 0 {
		checks = append(checks, search{kind: "mustMention", values: values, place: phrase.OutsideNumbers, rule: all}.evaluator(IgnoreCase))
	}
	if values := c.Rubric.MustNotMention; len(values) > 0 {
		checks = append(checks, search{kind: "mustNotMention", values: values, forbids: true, rule: none}.evaluator(IgnoreCase))
	}
	return checks
}

const waysToDecline = "an output declines when it sets declined, has confidence none, or matches the policy's decline_patterns"

func shouldAnswer(want bool) eval.Evaluator {
	return define("shouldAnswer", nil, func(s subject) (eval.Score, error) {
		answer := s.answer()
		switch {
		case s.out.Declined && want:
			return eval.Failed("it should answer, and declined with %s; %s", text.Quote(answer), waysToDecline), nil
		case s.out.Declined:
			return s.seen(eval.Passed("it declined")), nil
		case text.Blank(answer):
			return eval.Failed("the answer is blank and does not decline; %s", waysToDecline), nil
		case want:
			return s.seen(eval.Passed("it answered")), nil
		}
		return eval.Failed("it should decline, and answered %s; %s", text.Quote(answer), waysToDecline), nil
	})
}

// KnownCitations passes if every cited id is that of one of the output's
// passages. A suite adds it by itself wherever an output cites anything.
func KnownCitations() eval.Evaluator {
	return define("knownCitations", nil, func(s subject) (eval.Score, error) {
		out := s.out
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
		score := share(known, unknown)
		score.Reasoning = "every citation is of a passage in the output"
		if score.Verdict != eval.Pass {
			score.Reasoning = "it cites " + quoteAll(unknown) + ", which is not among its " + text.Count(len(out.Passages), "passage")
		}
		return s.seen(score), nil
	})
}
