package policy

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
)

// Required returns the dimensions that the judge must rate for a category, in
// the order of p.Dimensions.
func (p Policy) Required(category eval.Category) []eval.Dimension {
	p = p.whole()
	return slices.DeleteFunc(slices.Clone(p.Dimensions), func(d eval.Dimension) bool {
		return !slices.Contains(p.RequiredDimensions[category], d.Name)
	})
}

// Assessable applies the evidence rule. It returns an error if the category
// requires an evidence dimension, and out answers with no passage text or cites
// a passage that has none. No rating can make up for that.
func (p Policy) Assessable(category eval.Category, out eval.Output) error {
	cause := missingEvidence(out)
	if cause == "" {
		return nil
	}
	p = p.whole()
	affected := slices.DeleteFunc(slices.Clone(p.RequiredDimensions[category]), func(name string) bool {
		return !slices.Contains(p.EvidenceDimensions, name)
	})
	if len(affected) == 0 {
		return nil
	}
	return fmt.Errorf("%s unassessable: %s", strings.Join(affected, " and "), cause)
}

func missingEvidence(out eval.Output) string {
	hasText, anyText := map[string]bool{}, false
	for _, p := range out.Passages {
		if !text.Blank(p.Text) {
			hasText[p.ID], anyText = true, true
		}
	}
	for _, id := range out.Citations {
		if !hasText[id] {
			return fmt.Sprintf("the cited passage %s has no text; return it in the output's passages", text.Quote(id))
		}
	}
	if !anyText && !out.Declined {
		return "the output answers with no passage text; return the passages that were retrieved, or mark it as declined"
	}
	return ""
}

// Grade turns the judge's ratings into a score with one child for each
// dimension that the category requires. It passes if every gating dimension
// reaches the bar, and its value is the lowest of theirs, scaled from 0 to 1. A
// required rating that is missing or out of range is an error.
func (p Policy) Grade(category eval.Category, ratings map[string]eval.Rating) (eval.Score, error) {
	p = p.whole()
	lo, hi, bar := p.ScoreRange[0], p.ScoreRange[1], *p.MinDimensionScore
	s := eval.Score{Verdict: eval.Pass, Value: 1, Judged: true}
	var low []string
	for _, d := range p.Required(category) {
		r, ok := ratings[d.Name]
		if !ok {
			return eval.Score{}, fmt.Errorf("%s was not rated", d.Name)
		}
		if inRange := r.Value >= lo && r.Value <= hi; !inRange {
			return eval.Score{}, fmt.Errorf("%s was rated %v, outside %v to %v", d.Name, r.Value, lo, hi)
		}
		child := eval.Score{Name: d.Name, Verdict: eval.Pass, Value: (r.Value - lo) / (hi - lo), Reasoning: r.Reason, Judged: true}
		if r.Value < bar {
			child.Verdict = eval.Fail
		}
		switch {
		case !slices.Contains(p.GatingDimensions, d.Name):
			child.Severity = eval.Report
		case child.Verdict == eval.Fail:
			s.Verdict, s.Value, s.Misses = eval.Fail, min(s.Value, child.Value), append(s.Misses, d.Name)
			low = append(low, fmt.Sprintf("%s %s is below %s: %s", d.Name, text.Number(r.Value), text.Number(bar), r.Reason))
		default:
			s.Value, s.Hits = min(s.Value, child.Value), append(s.Hits, d.Name)
		}
		s.Children = append(s.Children, child)
	}
	switch {
	case len(low) > 0:
		s.Reasoning = strings.Join(low, "\n")
	case len(s.Hits) > 0:
		s.Reasoning = "every gating dimension is at least " + text.Number(bar)
	default:
		s.Reasoning, s.Severity = "no rated dimension gates", eval.Report
	}
	return s, nil
}
