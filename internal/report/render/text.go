package render

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// Text writes the whole summary: each suite's verdict and reason, what changed, its
// figures, and then its failures.
func Text(w io.Writer, r *report.Report) error { return Console{Verbose: true}.Write(w, r, "") }

func label(v report.Verdict, colour bool) string {
	label := wording.Line(strings.ToUpper(string(v)))
	switch {
	case !colour:
		return label
	case v == report.Partial:
		return "\x1b[1;33m" + label + "\x1b[0m"
	case v == report.Pass:
		return "\x1b[1;32m" + label + "\x1b[0m"
	}
	return "\x1b[1;31m" + label + "\x1b[0m"
}

// A console lays out plain text. Only its own headings start a line, so nothing
// from a model can pass for a test result.
type console struct{ bytes.Buffer }

func (b *console) report(r *report.Report, colour bool, suite func(*report.Suite), grid func(report.Grid)) {
	if !headedByFirst(r) {
		fmt.Fprintf(b, "\nassay: %s: %s\n", label(r.Verdict, colour), wording.Line(r.Reason))
	}
	var noted []string
	for _, s := range r.Suites {
		verdict := label(s.Verdict, colour)
		if onlyCompared(s) {
			verdict = "COMPARED"
		}
		fmt.Fprintf(b, "\nassay: %s %s: %s\n", verdict, wording.Line(title(r, s)), wording.Line(s.Reason))
		if b.problems(s); len(s.Cases) == 0 || s.Variant.Compared() && !s.Verdict.Red() { // the grid has the figures
			b.rows(asides(s, noted))
		} else {
			suite(s)
		}
		noted = append(noted, s.Notes...)
	}
	for _, g := range r.Grids {
		grid(g)
	}
}

// headedByFirst reports whether the first suite's heading gives the verdict of the whole run.
func headedByFirst(r *report.Report) bool {
	return len(r.Suites) > 0 && r.Suites[0].Verdict == r.Verdict && !slices.ContainsFunc(r.Suites[1:], func(s *report.Suite) bool { return !onlyCompared(s) })
}

// onlyCompared reports whether s is held to no bar, and leaves the verdict to the first variant.
func onlyCompared(s *report.Suite) bool { return s.Variant.Exempt() && !s.Verdict.Red() && !s.Ungated }

// asides returns what s spent and reached, and those of its notes that have not been given yet.
func asides(s *report.Suite, noted []string) table {
	t := spending(s)
	if s.Traffic != nil {
		t.add("other traffic", traffic(s.Traffic))
	}
	for _, note := range s.Notes {
		if !slices.Contains(noted, note) {
			t.add("note", note)
		}
	}
	return t
}

func (b *console) suite(s *report.Suite) {
	b.tables(overview(s), sinceBaseline(s))
	b.lists(answerLists(s))
	b.tables(figures(s)...)
	b.lists(lists(s))
	b.nextSteps(s)
}

func (b *console) problems(s *report.Suite) {
	if p := problems(s); p != "" {
		fmt.Fprintf(b, "\n  problems\n    | %s\n", wording.Block(p, "    "))
	}
}

// nextSteps says what recording would call, and how to record.
func (b *console) nextSteps(s *report.Suite) {
	if s.Mode == dryRun {
		calls, summary := plan(s)
		b.tables(calls)
		fmt.Fprintf(b, "\n  %s\n", strings.Join(summary, "\n  "))
	}
	if s.Record != "" {
		fmt.Fprintf(b, "\n  record all that is missing: %s\n", wording.Line(s.Record))
	}
}

func (b *console) lists(lists []list) {
	for _, l := range lists {
		for _, e := range l.entries {
			fmt.Fprintf(b, "\n  %s\n%s", e.heading(), e.lines("    "))
			for _, line := range e.diff {
				fmt.Fprintf(b, "    | %s\n", line)
			}
		}
		for _, sentence := range l.rest {
			fmt.Fprintf(b, "\n  %s\n", sentence)
		}
	}
}

// problems returns the suite's problems as text, or "" if its reason already says the same.
func problems(s *report.Suite) string {
	if all := strings.Join(s.Problems, "\n"); all != s.Reason {
		return all
	}
	return ""
}

// tables writes each table that has rows, after a blank line.
func (b *console) tables(tables ...table) {
	for _, t := range nonEmpty(tables...) {
		b.WriteByte('\n')
		b.rows(t)
	}
}

func (b *console) rows(t table) {
	w := tabwriter.NewWriter(b, 0, 0, 2, ' ', 0)
	for _, row := range slices.Insert(t.rows, 0, t.head) {
		cells := make([]string, len(row))
		for i := range row {
			cells[i] = wording.Line(row[i])
		}
		if len(cells) > 0 {
			cells[0] = wording.Lead(cells[0])
			fmt.Fprintf(w, "  %s\n", strings.Join(cells, "\t"))
		}
	}
	_ = w.Flush() // a bytes.Buffer does not fail
}

func (e entry) heading() string {
	return fmt.Sprintf("%s: %s (%s)", e.kind, wording.Line(e.ID), wording.Line(e.Source))
}

func (e entry) lines(indent string) string {
	s := indent + "| " + wording.Block(e.text, indent) + "\n"
	if e.brief {
		return s
	}
	if talk := talk(e.Case); talk != "" {
		s += indent + "| " + wording.Block(talk, indent) + "\n"
	}
	if e.command != "" {
		s += indent + e.verb + ": " + wording.Line(e.command) + "\n"
	}
	return s
}

// Explain returns lines for a log that say why the case failed and what to run
// next. For a scenario that passed, they give the agent judge's grade.
func Explain(c *report.Case) string { return describe(c).lines("") }
