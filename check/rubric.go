package check

import (
	"example.com/assay/eval"
	"example.com/assay/internal/grade/phrase"
)

// MustMention passes if the answer contains every phrase. It is the check behind
// [eval.Rubric.MustMention]. Matching ignores letter case and typography, and a
// phrase never matches inside a longer number.
func MustMention(phrases ...string) eval.Evaluator {
	return search{kind: "mustMention", values: phrases, place: phrase.OutsideNumbers, rule: all}.evaluator(IgnoreCase)
}

// MustNotMention is [NotContains] for several phrases, in any letter case.
func MustNotMention(phrases ...string) eval.Evaluator {
	return search{kind: "mustNotMention", values: phrases, forbids: true, rule: none}.evaluator(IgnoreCase)
}
