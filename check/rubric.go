package check

import (
	"strings"

	"example.com/assay/eval"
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
		checks = append(checks, phrases("mustMention", values, text.Fold, mentions, all))
	}
	if values := c.Rubric.MustNotMention; len(values) > 0 {
		checks = append(checks, phrases("mustNotMention", values, text.Fold, strings.Contains, none))
	}
	return checks
}

// mentions is strings.Contains, except that "130 days" does not mention "30 days".
func mentions(answer, phrase string) bool {
	digit := func(s string, i int) bool { return i >= 0 && i < len(s) && s[i] >= '0' && s[i] <= '9' }
	for from := 0; ; {
		i := strings.Index(answer[from:], phrase)
		if i < 0 {
			return false
		}
		start, end := from+i, from+i+len(phrase)
		runsOn := digit(phrase, 0) && digit(answer, start-1) || digit(phrase, len(phrase)-1) && digit(answer, end)
		if !runsOn {
			return true
		}
		from = start + 1
	}
}

const waysToDecline = "an output declines when it sets declined, has confidence none, or matches the policy's decline_patterns"

func shouldAnswer(want bool) eval.Evaluator {
	return define("shouldAnswer", nil, func(_ eval.Case, out eval.Output) (eval.Score, error) {
		switch {
		case out.Declined && want:
			return eval.Failed("it should answer, and declined with %s; %s", text.Quote(out.Answer), waysToDecline), nil
		case out.Declined:
			return eval.Passed("it declined"), nil
		case text.Blank(out.Answer):
			return eval.Failed("the answer is blank and does not decline; %s", waysToDecline), nil
		case want:
			return eval.Passed("it answered"), nil
		}
		return eval.Failed("it should decline, and answered %s; %s", text.Quote(out.Answer), waysToDecline), nil
	})
}

// KnownCitations passes if every cited id is that of one of the output's
// passages. A suite adds it by itself wherever an output cites anything.
func KnownCitations() eval.Evaluator {
	return define("knownCitations", nil, func(_ eval.Case, out eval.Output) (eval.Score, error) {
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
		s := share(known, unknown)
		s.Reasoning = "every citation is of a passage in the output"
		if s.Verdict != eval.Pass {
			s.Reasoning = "it cites " + quoteAll(unknown) + ", which is not among its " + text.Count(len(out.Passages), "passage")
		}
		return s, nil
	})
}
