package render

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// Grid writes runs side by side, for a console.
func Grid(w io.Writer, g report.Grid) error {
	var b console
	b.grid(g)
	_, err := b.WriteTo(w)
	return err
}

func (b *console) grid(g report.Grid) {
	fmt.Fprintf(b, "\nassay: %s\n", wording.Line(gridTitle(g)))
	b.tables(gridFigures(g), gridFindings(g), gridCases(g))
}

func gridTitle(g report.Grid) string {
	return fmt.Sprintf("%s, side by side: the verdicts differ in %s, and only the answers in %d",
		g.Name, wording.Count(len(g.Differing), "case"), len(g.Reworded))
}

func gridHead(g report.Grid, corner string) table {
	t := table{head: []string{corner}}
	for _, c := range g.Columns {
		t.head = append(t.head, c.Name)
	}
	return t
}

// gridFigures returns each run's quality beside what it cost.
func gridFigures(g report.Grid) table {
	sides := make([]report.Side, len(g.Columns))
	for i, c := range g.Columns {
		sides[i] = c.Side
	}
	return sideBySide(gridHead(g, ""), sides...)
}

// sideBySide adds the sides' figures to t, which has a column for each.
func sideBySide(t table, sides ...report.Side) table {
	row := func(name string, show func(report.Side) string) {
		cells := []string{name}
		for _, s := range sides {
			cells = append(cells, show(s))
		}
		t.add(cells...)
	}
	some := func(has func(report.Side) bool) bool { return slices.ContainsFunc(sides, has) }
	row("pass rate", func(s report.Side) string { return wording.Percent(s.PassRate) + " (" + outOf(s.Passed, s.Total) + ")" })
	row("95% interval", func(s report.Side) string { return interval(s.Rate) })
	if some(func(s report.Side) bool { return s.Unmeasured > 0 }) {
		row("unmeasured", func(s report.Side) string { return strconv.Itoa(s.Unmeasured) })
	}
	if some(func(s report.Side) bool { return !s.Complete }) {
		row("complete", func(s report.Side) string { return strconv.FormatBool(s.Complete) })
	}
	if some(func(s report.Side) bool { return s.Judge != sides[0].Judge }) {
		row("judge", func(s report.Side) string { return s.Judge })
	}
	row("latency, mean", func(s report.Side) string { return milliseconds(s.MeanLatencyMS) })
	row("latency, 95th percentile", func(s report.Side) string { return milliseconds(s.P95LatencyMS) })
	row("app's cost, a case", func(s report.Side) string { return dollars(s.MeanCostUSD) })
	if some(func(s report.Side) bool { return s.JudgeCalls.Calls > 0 }) {
		row("judge's cost, in all", func(s report.Side) string { return dollars(s.JudgeCalls.USD) })
	}
	return t
}

// gridFindings says of each run but the first whether it differs by more than noise.
func gridFindings(g report.Grid) (t table) {
	for _, c := range g.Columns[1:] {
		t.add(c.Name+" against "+g.Columns[0].Name, c.Against.String())
	}
	if n := len(t.rows); n > 1 {
		t.add("note", fmt.Sprintf("each p allows for there being %d comparisons", n))
	}
	return t
}

// gridCases returns the outcomes of the first few cases on which the runs disagree.
func gridCases(g report.Grid) table {
	t := gridHead(g, "case")
	shown := g.Differing[:min(len(g.Differing), maxRows)]
	for _, row := range g.Rows() {
		if !slices.Contains(shown, row.ID) {
			continue
		}
		cells := []string{row.ID}
		for _, c := range row.Cells {
			if c == nil {
				cells = append(cells, "not run")
			} else {
				cells = append(cells, c.Outcome().String())
			}
		}
		t.add(cells...)
	}
	if more := len(g.Differing) - len(shown); more > 0 {
		t.add(append([]string{fmt.Sprintf("and %d more", more)}, make([]string, len(g.Columns))...)...)
	}
	return t
}

func markdownGrid(g report.Grid) string {
	var b strings.Builder
	fmt.Fprintf(&b, "### %s\n", inline(gridTitle(g)))
	for _, t := range nonEmpty(gridFigures(g), gridFindings(g), gridCases(g)) {
		markdownTable(&b, t)
	}
	return b.String() + "\n"
}
