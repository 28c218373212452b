package report

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"example.com/assay/eval"
	"example.com/assay/internal/text"
	"example.com/assay/policy"
)

// How much the summary lists. evaluation.json has the rest.
const (
	maxFailures = 50
	maxGroups   = 20
)

// WriteText writes the summary for a console: each suite's verdict and reason,
// then its figures, then its failures. Only its own headings start a line, so
// nothing from a model can pass for a test result.
func (r *Report) WriteText(w io.Writer, colour bool) error {
	var b bytes.Buffer
	if len(r.Suites) != 1 {
		fmt.Fprintf(&b, "\nassay: %s: %s\n", r.Verdict.label(colour), text.Line(r.Reason))
	}
	for _, s := range r.Suites {
		s.writeText(&b, colour)
	}
	_, err := w.Write(b.Bytes())
	return err
}

func (v Verdict) label(colour bool) string {
	label := strings.ToUpper(string(v))
	switch {
	case !colour:
		return label
	case v == Pass:
		return "\x1b[1;32m" + label + "\x1b[0m"
	}
	return "\x1b[1;31m" + label + "\x1b[0m"
}

func (s *Suite) writeText(b *bytes.Buffer, colour bool) {
	fmt.Fprintf(b, "\nassay: %s %s: %s\n", s.Verdict.label(colour), text.Line(s.Name), text.Line(s.Reason))
	if len(s.Problems) > 1 || len(s.Problems) == 1 && s.Problems[0] != s.Reason {
		fmt.Fprintf(b, "\n  problems\n    | %s\n", text.Block(strings.Join(s.Problems, "\n"), "    "))
	}
	if s.Total == 0 {
		return
	}
	table(b, s.overview())
	rows := [][]string{{"dimension", "role", "mean", "lowest", "below " + text.Number(*s.Policy.MinDimensionScore)}}
	for _, d := range s.Dimensions {
		rows = append(rows, []string{d.Name, d.Role(), fmt.Sprintf("%.2f", d.Mean), text.Number(d.Min), fmt.Sprintf("%d of %d", d.Below, d.Rated)})
	}
	if len(rows) > 1 {
		table(b, rows)
	}
	groupTable(b, "category", s.Categories)
	groupTable(b, "segment", s.Segments)
	s.writeUsage(b)
	s.writeGrades(b)
	s.writeFailures(b)
	if s.Mode == dryRun {
		s.writePlan(b)
	}
	if s.Record != "" {
		fmt.Fprintf(b, "\n  record all that is missing: %s\n", text.Line(s.Record))
	}
}

// writeGrades shows the model's rationale for each scenario that passed. For the
// others it is in the reason.
func (s *Suite) writeGrades(b *bytes.Buffer) {
	graded := slices.DeleteFunc(slices.Clone(s.Cases), func(c *Case) bool { return c.Agent == nil || c.Outcome() != policy.Pass })
	for _, c := range graded[:min(len(graded), maxFailures)] {
		fmt.Fprintf(b, "\n  pass: %s (%s)\n%s", text.Line(c.ID), text.Line(c.Source), c.Explain("    "))
	}
	if more := len(graded) - maxFailures; more > 0 {
		fmt.Fprintf(b, "\n  and %s, in evaluation.json\n", text.Count(more, "more grade"))
	}
}

// Role says whether the dimension can fail a case.
func (d Dimension) Role() string {
	if d.Gating {
		return "gating"
	}
	return "reported"
}

// Tally counts the suite's outcomes, as in "17 of 20, 1 invalid, 2 miss".
func (s *Suite) Tally() string {
	parts := []string{fmt.Sprintf("%d of %d", s.Passed, s.Total)}
	for o := range policy.Pass {
		if n := s.Failures[o]; n > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", n, o))
		}
	}
	return strings.Join(parts, ", ")
}

func (s *Suite) overview() [][]string {
	got, bar := text.Percents(s.PassRate, s.Policy.PassRate)
	rows := [][]string{{"pass rate", fmt.Sprintf("%s (%s); the bar is %s", got, s.Tally(), bar)}}
	var failed []string
	for _, g := range s.Gates {
		if !g.OK {
			failed = append(failed, g.Name)
		}
	}
	if failed != nil {
		rows = append(rows, []string{"failed gates", strings.Join(failed, ", ")})
	}
	if s.Filtered {
		rows = append(rows, []string{"filtered", "only the selected cases ran, so this is no verdict on the whole suite"})
	}
	if s.Judge != "" {
		rows = append(rows, []string{"judge", s.Judge})
	}
	rows = append(rows, []string{"calls", fmt.Sprintf("%d replayed, %d live (mode %s)", s.Usage.Both().Replayed.Calls, s.Usage.Both().Spent.Calls, s.Mode)})
	for _, note := range s.Notes {
		rows = append(rows, []string{"note", note})
	}
	return rows
}

func groupTable(b *bytes.Buffer, title string, groups []Group) {
	if len(groups) == 0 {
		return
	}
	rows := [][]string{{title, "passed", "rate"}}
	for _, g := range groups[:min(len(groups), maxGroups)] {
		rows = append(rows, []string{text.Clip(g.Name, 60), fmt.Sprintf("%d of %d", g.Passed, g.Total), text.Percent(g.PassRate)})
	}
	if more := len(groups) - maxGroups; more > 0 {
		rows = append(rows, []string{fmt.Sprintf("and %d no worse", more)})
	}
	table(b, rows)
}

func table(b *bytes.Buffer, rows [][]string) {
	b.WriteByte('\n')
	w := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	for _, row := range rows {
		for i := range row {
			row[i] = text.Line(row[i])
		}
		row[0] = text.Lead(row[0])
		fmt.Fprintf(w, "  %s\n", strings.Join(row, "\t"))
	}
	_ = w.Flush() // a bytes.Buffer does not fail
}

// Failed returns the cases that did not pass, the worst class first.
func (s *Suite) Failed() []*Case {
	failed := slices.DeleteFunc(slices.Clone(s.Cases), func(c *Case) bool { return c.Outcome() == policy.Pass })
	slices.SortStableFunc(failed, func(a, b *Case) int { return cmp.Compare(a.Outcome(), b.Outcome()) })
	return failed
}

func (s *Suite) writeFailures(b *bytes.Buffer) {
	all := slices.DeleteFunc(s.Failed(), func(c *Case) bool { return s.Mode == dryRun && c.Record != "" }) // the plan lists those
	failed := slices.DeleteFunc(slices.Clone(all), func(c *Case) bool { return c.Stopped })
	for _, c := range failed[:min(len(failed), maxFailures)] {
		fmt.Fprintf(b, "\n  %s: %s (%s)\n%s", c.Outcome(), text.Line(c.ID), text.Line(c.Source), c.Explain("    "))
	}
	if more := len(failed) - maxFailures; more > 0 {
		fmt.Fprintf(b, "\n  and %s, in evaluation.json\n", text.Count(more, "more failure"))
	}
	if stopped := len(all) - len(failed); stopped > 0 {
		fmt.Fprintf(b, "\n  invalid: %s did not finish, because the run was stopped\n", text.Count(stopped, "case"))
	}
}

// Explain returns indented lines that say why the case failed and what to run
// next or, for a scenario that passed, what the model made of it.
func (c *Case) Explain(indent string) string {
	reason := c.Reason
	if reason == "" && c.Agent != nil {
		reason = "agent: " + text.Clip(policy.ScoreAgent(eval.Agent, *c.Agent).Reasoning, 2000)
	}
	s := indent + "| " + text.Block(reason, indent) + "\n"
	if c.Record != "" {
		return s + indent + "record: " + text.Line(c.Record) + "\n"
	}
	if c.Rerun != "" {
		return s + indent + "rerun: " + text.Line(c.Rerun) + "\n"
	}
	return s
}
