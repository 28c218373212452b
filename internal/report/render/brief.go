package render

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// How much a brief summary shows.
const (
	briefFailures = 5   // in full, of a suite that failed
	briefOthers   = 3   // of any other kind of case
	briefGist     = 240 // bytes of a reason that gets one line
)

// A Console writes the summary that ends a run.
type Console struct {
	Colour bool
	// Verbose asks for every table and list, as [Text] gives them.
	Verbose bool
}

// Write writes the summary of r. path is where the report is stored, or "" if that failed.
func (c Console) Write(w io.Writer, r *report.Report, path string) error {
	var b console
	hint := ""
	if c.Verbose {
		b.report(r, c.Colour, b.suite, b.grid)
	} else {
		b.report(r, c.Colour, b.briefSuite, b.briefGrid)
		hint = " (for more, add -v or run assay report)"
	}
	if path != "" {
		fmt.Fprintf(&b, "\nassay: report in %s%s\n", path, hint)
	}
	_, err := b.WriteTo(w)
	return err
}

// briefSuite leaves out the tables, and counts the cases that it has no room for.
// It keeps every caveat, since a reader must not need -v to know what a pass is worth.
func (b *console) briefSuite(s *report.Suite) {
	diffs := firstOf(briefOthers, answerLists(s))
	if s.Verdict.Red() {
		b.rows(otherFailedGates(s))
		b.lists(append(causes(s), diffs))
		b.tables(briefFacts(s))
		b.gists(concerns(s))
	} else {
		b.rows(briefFacts(s))
		b.gists(append([]list{groupedFailures(s, manyAlike, briefOthers), disagreements(s, briefOthers)}, concerns(s)...))
		b.lists([]list{diffs})
	}
	b.nextSteps(s)
}

func briefFacts(s *report.Suite) (t table) {
	if s.Total > 0 {
		t.add("pass rate", passRate(s)+"; 95% interval "+interval(s.Rate))
	}
	for _, row := range slices.Concat(sinceBaseline(s).few().rows, circumstances(s).few().rows) {
		switch row[0] {
		case "judge":
		case "calls":
			if s.Judge != "" {
				row[1] += "; judge " + s.Judge
			}
			t.rows = append(append(t.rows, row), spending(s).rows...)
		default:
			t.add(row...)
		}
	}
	var cut []string
	for _, c := range where(s.Cases, func(c *report.Case) bool { return c.Agent != nil && c.Agent.LeftOut > 0 }) {
		cut = append(cut, c.ID)
	}
	if cut != nil {
		t.add("note", "the judge was not shown the early messages of "+wording.Some(cut)+"; raise max_messages")
	}
	return t
}

// otherFailedGates gives the reason of each failed rule that the suite's heading does not give.
func otherFailedGates(s *report.Suite) (t table) {
	for _, g := range failedGates(s) {
		if first, _, _ := strings.Cut(g.Reason, "\n"); !strings.Contains(s.Reason, first) {
			t.add("also failed", g.Name+": "+first)
		}
	}
	return t
}

// causes returns the cases behind a suite's failed rules.
func causes(s *report.Suite) []list {
	all := []list{groupedFailures(s, manyAlike, briefFailures), disagreements(s, briefOthers)}
	if slices.ContainsFunc(failedGates(s), func(g policy.Gate) bool { return g.Name == "min_caught" }) {
		all = append(all, survivors(s, briefOthers))
	}
	return all
}

// concerns returns the cases that fail no rule, but that someone should act on.
func concerns(s *report.Suite) []list {
	return append([]list{knownFailures(s, briefOthers)}, reviewLists(s, briefOthers)...)
}

// firstOf returns the first few entries of some lists whose cases are all named elsewhere.
func firstOf(few int, lists []list) (first list) {
	for _, l := range lists {
		first.entries = append(first.entries, l.entries[:min(len(l.entries), few-len(first.entries))]...)
	}
	return first
}

// gists writes a line for each entry.
func (b *console) gists(lists []list) {
	for _, l := range lists {
		for _, e := range l.entries {
			gist := e.gist()
			if e.brief { // each line is a reviewer's, and one alone would mislead
				gist = strings.ReplaceAll(e.text, "\n", "; ")
			}
			fmt.Fprintf(b, "  %s: %s\n", e.heading(), wording.Line(wording.Clip(gist, briefGist)))
		}
		for _, sentence := range l.rest {
			fmt.Fprintf(b, "  %s\n", sentence)
		}
	}
}

func (b *console) briefGrid(g report.Grid) {
	fmt.Fprintf(b, "\nassay: %s\n", wording.Line(gridTitle(g)))
	b.rows(gridFindings(g))
}
