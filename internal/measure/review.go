package measure

import (
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/labels"
	"example.com/assay/internal/plan"
	"example.com/assay/internal/replay/mask"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// review applies people's verdicts to the trials, and returns what came of them, or nil if there are none.
func review(c *plan.Case, trials []trial, masks *mask.Masker) *report.Review {
	if len(c.Labels) == 0 {
		return nil
	}
	r := &report.Review{Judged: outcomeIf(c, trials, ""), Blind: blindVerdict(c, trials)}
	for n := range trials {
		t := &trials[n]
		given := t.labels(c)
		// A reviewer's second thoughts take the place of their blind verdict.
		standing := slices.DeleteFunc(slices.Clone(given), func(l labels.Label) bool {
			return l.Sample && slices.ContainsFunc(given, func(other labels.Label) bool {
				return !other.Sample && naming.Fold(other.Reviewer) == naming.Fold(l.Reviewer)
			})
		})
		verdict, disputed := consensus(standing)
		r.Disputed = r.Disputed || disputed
		if outcome := t.outcomeIf(c, verdict); outcome != t.outcome() {
			t.overruled = &overruling{outcome, objections(standing)}
		}
	}
	if outcome := outcomeIf(c, trials, ""); outcome > r.Judged {
		r.Overruled = eval.Good
	} else if outcome < r.Judged {
		r.Overruled = eval.Bad
	}

	var current, lapsed bool
	for _, l := range c.Labels {
		o := report.Opinion{Reviewer: l.Reviewer, Verdict: l.Verdict, Note: masks.Text(l.Note), Digest: l.Digest, Sample: l.Sample}
		o.Lapsed = !slices.ContainsFunc(trials, func(t trial) bool { return t.answer == nil || t.isUnder(l) })
		if o.Lapsed && c.Compared {
			continue // it may have been given on another variant's output
		}
		if isPending(l, c.Expected, masks) {
			o.Expected = masks.Text(l.Expected)
		}
		if r.Opinions = append(r.Opinions, o); l.Verdict != "" {
			current, lapsed = current || !o.Lapsed, lapsed || o.Lapsed
		}
	}
	if r.Lapsed = lapsed && !current; r.Opinions == nil {
		return nil
	}
	return r
}

// labels returns the verdicts on the trial's output.
func (t *trial) labels(c *plan.Case) []labels.Label {
	return slices.DeleteFunc(slices.Clone(c.Labels), func(l labels.Label) bool {
		return t.answer == nil || !t.isUnder(l) || l.Verdict == ""
	})
}

// isUnder reports whether l is about the trial's output, and has not lapsed. A pass lapses rather
// than overrule a judged check that was added or changed after it, as nobody has weighed that one.
func (t *trial) isUnder(l labels.Label) bool {
	wouldOverrule := l.Verdict == eval.Good && t.graded.Outcome != policy.Invalid && !slices.ContainsFunc(t.graded.Scores, holds)
	return l.Digest == t.answer.Digest && (!wouldOverrule || !t.graded.FailsOther(l.Checks))
}

// consensus returns the verdict of some reviewers. One fail outweighs any number of passes.
func consensus(given []labels.Label) (verdict eval.Label, disputed bool) {
	for _, l := range given {
		if disputed = disputed || verdict != "" && l.Verdict != verdict; verdict != eval.Bad {
			verdict = l.Verdict
		}
	}
	return verdict, disputed
}

// objections words why people fail an output.
func objections(given []labels.Label) string {
	var lines []string
	for _, l := range given {
		if l.Verdict == eval.Bad {
			lines = append(lines, strings.TrimSuffix("the judge passed it, and "+wording.Line(l.Reviewer)+" failed it: "+l.Note, ": "))
		}
	}
	return strings.Join(lines, "\n")
}

// blindVerdict returns the verdict on the case that follows from the blind ones on its outputs, if each has one.
func blindVerdict(c *plan.Case, trials []trial) eval.Label {
	outcomes := make([]policy.Outcome, len(trials))
	for n := range trials {
		switch verdict, _ := consensus(slices.DeleteFunc(trials[n].labels(c), func(l labels.Label) bool { return !l.Sample })); verdict {
		case eval.Good:
			outcomes[n] = trials[n].outcomeIf(c, verdict)
		case eval.Bad:
			outcomes[n] = policy.Miss // even where it cannot overrule, as the sample asks what people would say
		default:
			return ""
		}
	}
	if combine(outcomes, c.Trials.Pass) == policy.Pass {
		return eval.Good
	}
	return eval.Bad
}

// isPending reports whether l corrects an expected answer that the dataset still has.
func isPending(l labels.Label, expected string, masks *mask.Masker) bool {
	is := func(s string) bool {
		s = text.Trim(text.LF(s))
		return s == text.Trim(text.LF(expected)) || s == text.Trim(text.LF(masks.Text(expected)))
	}
	return l.Expected != "" && !is(l.Expected) && (l.Replaces == nil || is(*l.Replaces))
}
