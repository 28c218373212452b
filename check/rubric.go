package check

import (
	"example.com/assay/eval"
	"example.com/assay/internal/grade/phrase"
)

// MustMention passes if the answer has every phrase, as for the field of [eval.Rubric].
// A phrase matches across letter case and typography, and never inside a longer number.
func MustMention(phrases ...string) eval.Evaluator {
	return search{kind: "mustMention", values: phrases, place: phrase.OutsideNumbers, rule: all}.evaluator(IgnoreCase)
}

// MustNotMention is [NotContains] for several phrases, in any letter case.
func MustNotMention(phrases ...string) eval.Evaluator {
	return search{kind: "mustNotMention", values: phrases, forbids: true, rule: none}.evaluator(IgnoreCase)
}
