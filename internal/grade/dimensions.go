package grade

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/policy"
)

// dimensionRules returns the rule that rates dimensions, for each category that requires any.
func dimensionRules(p policy.Policy) map[eval.Category]rule {
	rules := map[eval.Category]rule{}
	for category, names := range p.RequiredDimensions {
		if len(names) > 0 {
			rules[category] = dimensionRule(p, category)
		}
	}
	return rules
}

func dimensionRule(p policy.Policy, category eval.Category) rule {
	rater := newRater(category, required(p, category), p.ScoreRange[0], p.ScoreRange[1])
	return rule{
		Evaluator: eval.Evaluator{Type: "dimensions", Needs: eval.NeedsJudge},
		secondary: !slices.ContainsFunc(rater.names, func(name string) bool { return slices.Contains(p.GatingDimensions, name) }),
		explain:   func(s eval.Score) string { return s.Reasoning }, // the reasoning already names each dimension
		find: func(ctx context.Context, c eval.Case, out eval.Output, f *Findings) (eval.Score, error) {
			f.Ratings = nil // discard the ratings of an earlier vote
			if err := assessable(p, c, out); err != nil {
				return eval.Score{}, err
			}
			ratings, err := rater.rate(guided(ctx, p), c, out)
			if err != nil {
				return eval.Score{}, err
			}
			f.Ratings = make(map[string]float64, len(ratings))
			for name, r := range ratings {
				f.Ratings[name] = r.value
			}
			s, err := scoreRatings(p, category, ratings)
			if len(out.Citations) == 0 && slices.Equal(s.Misses, []string{"citations"}) {
				s.Reasoning = uncited(p) // the same for every case, so that reports say it once
			}
			return s, err
		},
	}
}

// uncited explains the failure of an output whose only fault is to have no citations.
func uncited(p policy.Policy) string {
	others := slices.DeleteFunc(slices.Clone(p.GatingDimensions), func(name string) bool { return name == "citations" })
	return fmt.Sprintf("the app gives no citations; return the ids of the passages that it used, or if it is not meant to cite, set gating_dimensions: [%s] in policy.yaml",
		strings.Join(others, ", "))
}

// guided returns a context with the policy's guidance.
func guided(ctx context.Context, p policy.Policy) context.Context {
	return prompt.WithGuidance(ctx, eval.Guidance{Text: p.Guidance, Examples: p.Examples})
}

// required returns the dimensions that the judge must rate for a category, in
// the order of p.Dimensions.
func required(p policy.Policy, category eval.Category) []eval.Dimension {
	return slices.DeleteFunc(slices.Clone(p.Dimensions), func(d eval.Dimension) bool {
		return !slices.Contains(p.RequiredDimensions[category], d.Name)
	})
}

// assessable returns an error if c's category requires an evidence dimension and the
// evidence is missing: out answers with no passage text and no attachment, or cites a
// passage that has no text. The judge is then not asked, as no rating would be meaningful.
func assessable(p policy.Policy, c eval.Case, out eval.Output) error {
	cause := missingEvidence(c, out)
	if cause == "" {
		return nil
	}
	affected := slices.DeleteFunc(slices.Clone(p.RequiredDimensions[c.Category]), func(name string) bool {
		return !slices.Contains(p.EvidenceDimensions, name)
	})
	if len(affected) == 0 {
		return nil
	}
	return fmt.Errorf("%s unassessable: %s", strings.Join(affected, " and "), cause)
}

func missingEvidence(c eval.Case, out eval.Output) string {
	hasText, anyText := map[string]bool{}, false
	for _, p := range out.Passages {
		if !text.Blank(p.Text) {
			hasText[p.ID], anyText = true, true
		}
	}
	for _, id := range out.Citations {
		if !hasText[id] {
			return fmt.Sprintf("the cited passage %s has no text; return it in the output's passages", wording.Quote(id))
		}
	}
	if !anyText && !out.Declined && len(c.Attachments) == 0 {
		return "the output answers with no passage text; return the passages that were retrieved, or mark it as declined"
	}
	return ""
}

// scoreRatings turns the judge's ratings into a score with one child for each
// dimension that the category requires. It passes if every gating dimension
// reaches the bar, and its value is the lowest gating rating, scaled from 0 to 1.
// A required rating that is missing or out of range is an error.
func scoreRatings(p policy.Policy, category eval.Category, ratings map[string]rating) (eval.Score, error) {
	lo, hi, bar := p.ScoreRange[0], p.ScoreRange[1], *p.MinDimensionScore
	s := eval.Score{Verdict: eval.Pass, Value: 1, Judged: true}
	var low []string
	for _, d := range required(p, category) {
		r, ok := ratings[d.Name]
		if !ok {
			return eval.Score{}, fmt.Errorf("%s was not rated", d.Name)
		}
		if inRange := r.value >= lo && r.value <= hi; !inRange {
			return eval.Score{}, fmt.Errorf("%s was rated %v, outside %v to %v", d.Name, r.value, lo, hi)
		}
		child := eval.Score{Name: d.Name, Verdict: eval.Pass, Value: (r.value - lo) / (hi - lo), Reasoning: r.reason, Judged: true}
		if r.value < bar {
			child.Verdict = eval.Fail
		}
		switch {
		case !slices.Contains(p.GatingDimensions, d.Name):
			child.Severity = eval.Report
		case child.Verdict == eval.Fail:
			s.Verdict, s.Value, s.Misses = eval.Fail, min(s.Value, child.Value), append(s.Misses, d.Name)
			low = append(low, fmt.Sprintf("%s %s is below %s: %s", d.Name, wording.Number(r.value), wording.Number(bar), r.reason))
		default:
			s.Value, s.Hits = min(s.Value, child.Value), append(s.Hits, d.Name)
		}
		s.Children = append(s.Children, child)
	}
	switch {
	case len(low) > 0:
		s.Reasoning = strings.Join(low, "\n")
	case len(s.Hits) > 0:
		s.Reasoning = "every gating dimension is at least " + wording.Number(bar)
	default:
		s.Reasoning, s.Severity = "no rated dimension gates", eval.Report
	}
	return s, nil
}
