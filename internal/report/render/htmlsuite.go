package render

import (
	"maps"
	"slices"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
)

// summary writes a suite's part of the results. That of a later variant is folded away, unless it fails the run.
func (s section) summary() {
	if s.Variant.Compared() && !s.Verdict.Red() {
		s.f(`<details class="suite"><summary><h2><span class="text">%s</span> <span class="note">%s</span></h2></summary>`, s.title, s.Reason)
		s.cards()
		s.f("</details>\n")
		return
	}
	s.f(`<section class="suite"><h2><span class="pill %s">%[1]s</span> <span class="text">%s</span></h2>`, string(s.Verdict), s.title)
	s.cards()
	s.f("</section>\n")
}

// cards writes what changed, why the suite failed, and then its figures.
func (s section) cards() {
	s.f(`<div class="cards">`)
	if s.Baseline != nil {
		s.card("What changed", s.changes)
	}
	if s.Verdict.Red() {
		s.card("Why it failed", s.causes)
	}
	if s.Total > 0 {
		s.card("Pass rate", s.passRate)
	} else if len(s.Cases) > 0 {
		s.tableCard("The run", s.facts())
	}
	if s.Record != "" {
		s.card("Missing recordings", s.recordings)
	}
	if len(s.KnownFailures) > 0 {
		s.card("Known failures", s.knownFailures)
	}
	if len(s.Dimensions) > 0 {
		s.card("Dimensions, and how their ratings fall", func() {
			s.table(dimensions(s.Suite), columns{plot: func(i int) { s.spread(s.Dimensions[i].Name) }})
		})
	}
	s.groupCard("Segments, worst first", "segment", s.Segments)
	s.groupCard("Categories", "category", s.Categories)
	s.groupCard("Tags, worst first", "tag", s.Tags)
	s.tableCard("Trials", trials(s.Suite))
	s.tableCard("The judge against your labels", confusion(s.Agreement))
	if s.Mutation != nil {
		s.card("Mutants", s.mutants)
	}
	s.tableCard("Cost", usage(s.Suite))
	s.f("</div>")
}

func (p page) card(title string, body func()) {
	p.f(`<section class="card"><h3>%s</h3>`, title)
	body()
	p.f("</section>\n")
}

func (s section) tableCard(title string, t table) {
	if len(t.rows) > 0 {
		s.card(title, func() { s.table(t, columns{}) })
	}
}

// changes leaves a place for page/change.js to draw the cases that changed, and writes the rest.
func (s section) changes() {
	t := sinceBaseline(s.Suite)
	s.f(`<p class="finding">%s</p><div class="shifts" data-suite="%s"></div>`, t.rows[0][1], s.title)
	t.rows = slices.DeleteFunc(t.rows[1:], func(row []string) bool { return t.cases[row[0]] != nil && row[0] != "added" })
	s.table(t, columns{})
}

func (s section) passRate() {
	got, bar := wording.Percents(s.PassRate, s.Policy.PassRate)
	s.f(`<p class="headline"><b>%s</b> %s</p>`, got, tally(s.Suite))
	s.gauge(s.Rate, s.Policy.PassRate)
	s.f(`<p class="legend"><span><i class="key range"></i>95%% interval, %s</span> <span><i class="key bar"></i>the bar, %s</span></p>`, interval(s.Rate), bar)
	if s.CorrectedRate != nil && s.CorrectedInterval != nil {
		rate := report.Rate{PassRate: *s.CorrectedRate, Interval: *s.CorrectedInterval}
		s.f(`<p class="headline corrected"><b>%s</b> corrected, as people would judge it</p>`, wording.Percent(rate.PassRate))
		s.gauge(rate, s.Policy.PassRate)
		s.f(`<p class="legend"><span><i class="key range"></i>95%% interval, %s</span> <span>from a random sample of %d</span></p>`, interval(rate), s.Reviews.Sample)
	}
	s.table(s.facts(), columns{})
}

// facts is [circumstances] as the page has them: less what it draws in full, and with links to what a console lists.
func (s section) facts() table {
	t := circumstances(s.Suite)
	t.rows = slices.DeleteFunc(t.rows, func(row []string) bool { return row[0] == "known failures" || row[0] == "corrected rate" })
	delete(t.cases, "known failures")
	if r := s.Reviews; r != nil {
		var more table
		more.addCases("disputed", r.Disputed)
		more.addCases("new expected answer", r.Corrections)
		after := 1 + slices.IndexFunc(t.rows, func(row []string) bool { return row[0] == "people's verdicts" })
		t.rows = slices.Insert(t.rows, after, more.rows...)
		maps.Copy(t.cases, more.cases)
	}
	return t
}

func (s section) recordings() {
	s.f(`<p>This records all that is missing.</p><code class="command">%s</code>`, s.Record)
	s.caseLinks(unrecorded, where(s.Cases, func(c *report.Case) bool { return c.Record != "" }))
}

func (s section) knownFailures() {
	known := where(s.Cases, func(c *report.Case) bool { return c.KnownFailure != "" })
	s.f(`<p class="note">They are outside the pass rate, and fail the run once they pass.</p>`)
	s.someCases(known[:min(len(known), firstCases)], func(c *report.Case) string { return c.KnownFailure }, len(known), s.listing("show", knownFailure))
}

func (s section) mutants() {
	s.table(mutants(s.Suite), columns{})
	s.caseLinks(uncaughtMutant, where(s.Cases, func(c *report.Case) bool { return slices.ContainsFunc(c.Mutants, uncaught) }))
}
