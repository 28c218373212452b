package render

import (
	"fmt"
	"math"
	"net/url"
	"slices"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// A comparison is the part of a page that sets runs side by side. Its section is the first run's.
type comparison struct {
	section
	grid report.Grid
}

func comparisons(r *report.Report, sections []section) (list []comparison) {
	for _, g := range r.Grids {
		list = append(list, comparison{sections[slices.Index(r.Suites, g.Columns[0].Run)], g})
	}
	return list
}

// summary writes each run's figures and how it differs from the first. It leaves a place for
// page/grid.js to draw the first cases in which they differ.
func (c comparison) summary() {
	c.f(`<section class="comparison"><h2 class="text">%s</h2>`, gridTitle(c.grid))
	c.card("Quality, cost and latency", func() {
		c.table(transposed(gridFigures(c.grid)), columns{plot: func(i int) { c.gauge(c.grid.Columns[i].Rate, c.Policy.PassRate) }})
		c.findings()
		c.f(`<div class="first-lines" data-suite="%s"></div>`, c.title)
		c.f(`<a class="all" href="#%s">All the answers, side by side</a>`, url.Values{"view": {"variants"}, "suite": {c.title}}.Encode())
	})
	c.f("</section>\n")
}

func (c comparison) findings() {
	first, others, rows := c.grid.Columns[0], c.grid.Columns[1:], gridFindings(c.grid).rows
	c.f(`<ul class="findings">`)
	for i, column := range others {
		tone, finding := "skipped", "within noise"
		if column.Against.Is(policy.SignificantRegression) {
			tone, finding = "fail", "worse"
		} else if column.Against.Significant {
			tone, finding = "pass", "better"
		}
		c.f(`<li><span class="pill %s">%s</span> <b class="text">%s</b> %s%s%s</li>`, tone, finding, rows[i][0], rows[i][1],
			relative("mean latency", first.MeanLatencyMS, column.MeanLatencyMS), relative("cost", first.MeanCostUSD, column.MeanCostUSD))
	}
	c.f(`<li class="note">Only the verdicts are tested against noise`)
	for _, note := range rows[len(others):] {
		c.f(`; %s`, note[1])
	}
	c.f(`.</li></ul>`)
}

// relative returns a clause on how an amount differs from the first run's, or "" if that is unknown.
func relative(name string, first, other *float64) string {
	if first == nil || other == nil || *first == 0 {
		return ""
	}
	switch change := math.Round(100 * (*other / *first - 1)); {
	case change > 0:
		return fmt.Sprintf("; %s %s%% higher", name, wording.Number(change))
	case change < 0:
		return fmt.Sprintf("; %s %s%% lower", name, wording.Number(-change))
	}
	return "; the same " + name
}

// transposed gives each run a row, so that any number of them fit.
func transposed(t table) table {
	flipped := table{head: []string{"run"}}
	for _, name := range t.head[1:] {
		flipped.add(name)
	}
	for _, row := range t.rows {
		flipped.head = append(flipped.head, row[0])
		for i, cell := range row[1:] {
			flipped.rows[i] = append(flipped.rows[i], cell)
		}
	}
	return flipped
}

type indexGrid struct {
	Suite    string      `json:"suite"`
	Variants []string    `json:"variants"`
	Lines    []indexLine `json:"lines"`
}

type indexLine struct {
	Cells []int    `json:"cells"`
	Marks []string `json:"marks"`
}

// addGrid indexes a comparison of suites that have been added.
func (x *pageIndex) addGrid(c comparison) {
	g, marks := indexGrid{Suite: c.title}, map[string][]string{}
	mark := func(name string, ids []string) {
		for _, id := range ids {
			marks[id] = append(marks[id], name)
		}
	}
	mark("verdicts", c.grid.Differing)
	mark("answers", slices.Concat(c.grid.Differing, c.grid.Reworded))
	for _, column := range c.grid.Columns {
		if g.Variants = append(g.Variants, column.Name); column.Against != nil {
			mark("broke "+column.Name, column.Against.Broke)
			mark("fixed "+column.Name, column.Against.Fixed)
		}
	}
	for _, row := range c.grid.Rows() {
		line := indexLine{Marks: marks[row.ID]}
		for _, cell := range row.Cells {
			line.Cells = append(line.Cells, x.numbers[cell])
		}
		g.Lines = append(g.Lines, line)
	}
	x.Grids = append(x.Grids, g)
}
