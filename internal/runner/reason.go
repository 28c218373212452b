package runner

import (
	"slices"
	"strings"

	"example.com/assay/eval"
)

// maxReason bounds what a failure keeps in memory and prints.
const maxReason = 2000

// reason has a line or more for each thing that kept the case from passing.
func (m measurement) reason() string {
	if m.err != nil {
		return m.err.Error()
	}
	var lines []string
	for _, s := range m.scores {
		switch {
		case s.Severity == eval.Report || s.Verdict == eval.Pass || s.Verdict == eval.Skipped:
		case s.Type == dimensionsType && s.Verdict == eval.Fail:
			lines = append(lines, s.Reasoning) // it names each dimension
		default:
			lines = explain(lines, s, "")
		}
	}
	if lines == nil {
		return "no evaluator gave a gating verdict"
	}
	return strings.Join(lines, "\n")
}

// explain appends a line for s, and below a composite's, lines for the children that let it down.
func explain(lines []string, s eval.Score, indent string) []string {
	name := s.Name
	if s.Verdict == eval.Borderline && s.Type != agentType {
		name += " is borderline"
	}
	lines = append(lines, indent+name+": "+s.Reasoning)
	for _, child := range s.Children {
		if s.Type == "composite" && child.Verdict != eval.Pass && child.Severity != eval.Report && s.Verdict != eval.Invalid &&
			(len(s.Misses) == 0 || slices.Contains(s.Misses, child.Name)) {
			lines = explain(lines, child, indent+"  ")
		}
	}
	return lines
}
