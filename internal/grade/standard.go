package grade

import (
	"cmp"
	"context"
	"slices"
	"strconv"

	"example.com/assay/eval"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/grade/prompt"
	"example.com/assay/internal/replay/mask"
)

// noting returns e, with what it holds an output to collected in s.
func noting(e eval.Evaluator, s *prompt.Standard) eval.Evaluator {
	if run := e.Run; e.Needs != 0 {
		e.Run = func(ctx context.Context, c eval.Case, out eval.Output) (eval.Score, error) {
			return run(prompt.WithStandard(ctx, s), c, out)
		}
	}
	return e
}

// identifyChecks gives an id to each judged check that gates. It follows what the check asks
// of an output, and not its name, its bar or the judge. A change to it lapses people's passes.
func (r *Result) identifyChecks(c *eval.Case, standards []prompt.Standard, masks *mask.Masker) {
	for i, s := range r.Scores {
		if s.Severity == eval.Report || !s.Judged && r.rules[i].Needs == 0 {
			continue
		}
		texts := standards[i].Texts()
		if texts == nil { // it was skipped, or has a model of its own
			texts = slices.Concat([]string{s.Name}, prompt.RightAnswers(*c), c.Criteria)
		}
		id := appendShape(strconv.AppendInt(make([]byte, 0, 1024), int64(r.rules[i].step), 10), &s)
		for _, t := range texts {
			id = append(append(id, masks.Normalized(masks.Text(text.LF(t)))...), 0)
		}
		r.checks = append(r.checks, judgedCheck{cmp.Or(s.Type, "evaluator") + " " + text.Digest(id, 6), s.Verdict == eval.Pass})
	}
}

// appendShape appends the type of s, and of each part of it that gates.
func appendShape(b []byte, s *eval.Score) []byte {
	b = append(append(b, '('), cmp.Or(s.Type, s.Name)...)
	for i := range s.Children {
		if s.Children[i].Severity != eval.Report {
			b = appendShape(b, &s.Children[i])
		}
	}
	return append(b, ')')
}

type judgedCheck struct {
	id     string
	passed bool
}

// JudgedChecks returns the ids of the judged checks that gate the output.
func (r *Result) JudgedChecks() (ids []string) {
	for _, c := range r.checks {
		ids = append(ids, c.id)
	}
	return ids
}

// FailsOther reports whether the output does not pass a judged check that is not among ids.
func (r *Result) FailsOther(ids []string) bool {
	return slices.ContainsFunc(r.checks, func(c judgedCheck) bool { return !c.passed && !slices.Contains(ids, c.id) })
}
