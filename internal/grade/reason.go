package grade

import (
	"slices"
	"strings"

	"example.com/assay/eval"
)

// Reason explains why the output did not pass, with one or more lines for each failure.
func (r *Result) Reason() string {
	var lines []string
	for i, s := range r.Scores {
		switch rule := &r.rules[i]; {
		case s.Severity == eval.Report || s.Verdict == eval.Pass || s.Verdict == eval.Skipped:
		case rule.explain != nil && s.Verdict != eval.Invalid:
			lines = append(lines, rule.explain(s))
		default:
			lines = explain(lines, &rule.Evaluator, s, "")
		}
	}
	if lines == nil {
		return "no evaluator gave a gating verdict"
	}
	return strings.Join(lines, "\n")
}

// explain appends a line for e's score and, if e is a composite, lines for the
// children that made it fail.
func explain(lines []string, e *eval.Evaluator, s eval.Score, indent string) []string {
	name := s.Name
	if s.Verdict == eval.Borderline {
		name += " is borderline"
	}
	lines = append(lines, indent+name+": "+s.Reasoning)
	if s.Verdict == eval.Invalid || len(e.Children) != len(s.Children) {
		return lines
	}
	for i, child := range s.Children {
		if child.Verdict != eval.Pass && child.Severity != eval.Report && (len(s.Misses) == 0 || slices.Contains(s.Misses, child.Name)) {
			lines = explain(lines, &e.Children[i], child, indent+"  ")
		}
	}
	return lines
}
