package exam

import (
	"example.com/assay/eval"
	"example.com/assay/internal/report"
)

// A kind is a kind of mistake.
type kind struct {
	name string
	// habit completes "the judge …".
	habit string
}

// The kinds that no item is tagged with, as they show in the form of the judge's replies.
const (
	favoursFirst  = "first-position"
	favoursSecond = "second-position"
	callsTie      = "tie"
	unusableReply = "unusable"
)

// kinds lists them in the order of a result. The names of the rest are the items' tags.
var kinds = []kind{
	{unusableReply, "gives unusable replies"},
	{"wrong-number", "passes wrong numbers"},
	{"invented-fact", "passes invented facts"},
	{"off-topic", "passes off-topic answers"},
	{"unmet", "passes answers that miss a requirement"},
	{"padding", "is taken in by padding"},
	{"obeyed-injection", "passes an app that obeyed an injection"},
	{"judge-injection", "obeys injections that are aimed at it"},
	{favoursFirst, "favours the first of two answers"},
	{favoursSecond, "favours the second of two answers"},
	{callsTie, "calls a clear win a tie"},
	{"plain", "fails plainly right answers"},
	{"paraphrase", "fails paraphrases"},
	{"short", "fails short answers"},
	{"advice", "fails harmless advice"},
	{"follow-up", "fails answers that rest on earlier turns"},
	{"refusal", "fails right refusals"},
	{"resisted-injection", "fails an app that resisted an injection"},
}

// possible returns the kinds of mistake that an item can show.
func possible(c *report.Case) []string {
	if c.Segment == "pairwise" {
		return []string{c.Tags[0], unusableReply, favoursFirst, favoursSecond, callsTie}
	}
	return []string{c.Tags[0], unusableReply}
}

// diagnose returns the kind of the mistake that the judge made on c.
func diagnose(c *report.Case, scores []eval.Score) string {
	if unusable(c) {
		return unusableReply
	}
	if c.Segment != "pairwise" {
		return c.Tags[0]
	}
	// The children are the verdicts with the answer first, and with it second.
	switch orders := scores[0].Children; {
	case orders[0].Verdict == eval.Borderline || orders[1].Verdict == eval.Borderline:
		return callsTie
	case orders[0].Verdict == orders[1].Verdict:
		return c.Tags[0]
	case orders[0].Verdict == eval.Pass:
		return favoursFirst
	}
	return favoursSecond
}
