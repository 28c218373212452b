package render

import (
	"maps"
	"math"
	"net/url"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// firstFailures is how many failures a suite's section shows, above the list of all cases.
const firstFailures = 5

func (p page) suite(name string, s *report.Suite) {
	p.f(`<section class="suite"><h2><span class="pill %s">%[1]s</span> %s</h2><div class="cards">`, string(s.Verdict), name)
	if s.Verdict.Red() {
		p.card("Why it failed", func() { p.causes(name, s) })
	}
	if s.Total > 0 {
		p.card("Pass rate", func() { p.passRate(name, s) })
	} else if len(s.Cases) > 0 {
		p.tableCard("The run", name, circumstances(s), nil)
	}
	p.tableCard("Changes from the baseline", name, changes("baseline", s.Baseline), nil)
	p.tableCard("Dimensions, and how their ratings fall", name, dimensions(s), func(i int) { p.spread(s, s.Dimensions[i].Name) })
	p.groupCard("Segments, worst first", "segment", name, s, s.Segments)
	p.groupCard("Categories", "category", name, s, s.Categories)
	p.groupCard("Tags, worst first", "tag", name, s, s.Tags)
	p.tableCard("Trials", name, trials(s), nil)
	p.tableCard("The judge against your labels", name, confusion(s.Agreement), nil)
	p.tableCard("Mutants", name, mutants(s), nil)
	p.tableCard("Cost", name, usage(s), nil)
	p.f("</div></section>\n")
}

func (p page) card(title string, body func()) {
	p.f(`<section class="card"><h3>%s</h3>`, title)
	body()
	p.f("</section>\n")
}

func (p page) causes(name string, s *report.Suite) {
	p.f(`<ul class="gates">`)
	for _, g := range failedGates(s) {
		p.f(`<li><code>%s</code><div>`, g.Name)
		for line := range strings.SplitSeq(g.Reason, "\n") {
			p.f(`<p>%s</p>`, line)
		}
		p.f(`</div></li>`)
	}
	p.f(`</ul><ul class="worst">`)
	entries := failures(s).entries
	for _, e := range entries[:min(len(entries), firstFailures)] {
		p.f(`<li><span class="pill %s">%[1]s</span> `, e.kind)
		p.link(name, e.ID)
		p.f(`<p>%s</p></li>`, wording.Clip(e.gist(), 200))
	}
	p.f(`</ul>`)
	if all := len(s.Failed()); all > firstFailures {
		p.f(`<a href="#%s">All %d that did not pass</a>`, url.Values{"suite": {name}, "show": {"not passing"}}.Encode(), all)
	}
}

func (p page) passRate(name string, s *report.Suite) {
	got, bar := wording.Percents(s.PassRate, s.Policy.PassRate)
	p.f(`<p class="headline"><b>%s</b> %s</p>`, got, tally(s))
	p.gauge(s.Rate, s.Policy.PassRate)
	p.f(`<p class="legend"><span><i class="key range"></i>95%% interval, %s</span> <span><i class="key bar"></i>the bar, %s</span></p>`, interval(s.Rate), bar)
	p.table(name, circumstances(s), nil)
}

// gauge plots a rate and its interval against the bar, from 0 to 100%.
func (p page) gauge(r report.Rate, bar float64) {
	side := markup("pass")
	if r.PassRate < bar {
		side = "fail"
	}
	p.f(`<div class="gauge %s" role="img" aria-label="%s, against a bar of %s">`, side, wording.Percent(r.PassRate), wording.Percent(bar))
	p.f(`<i class="range" style="left:%.2f%%;width:%.2f%%"></i><i class="bar" style="left:%.2f%%"></i><i class="point" style="left:%.2f%%"></i></div>`,
		100*r.Interval[0], 100*(r.Interval[1]-r.Interval[0]), 100*bar, 100*r.PassRate)
}

func (p page) groupCard(title, kind, suite string, s *report.Suite, list []report.Group) {
	p.tableCard(title, suite, groups(kind, list), func(i int) {
		if i < maxRows {
			filter := url.Values{"suite": {suite}, "group": {groupKey(kind, list[i].Name)}}
			p.f(`<a href="#%s" title="Show the cases of %s">`, filter.Encode(), list[i].Name)
			p.gauge(list[i].Rate, barOf(s.Policy, kind, list[i].Name))
			p.f(`</a>`)
		}
	})
}

// barOf returns a group's floor or, if it has none, the suite's bar.
func barOf(p policy.Policy, kind, group string) float64 {
	floors := map[string]map[string]float64{"segment": p.Floors.Segments, "tag": p.Floors.Tags, "category": {}}
	for category, floor := range p.Floors.Categories {
		floors["category"][string(category)] = floor
	}
	for name, floor := range floors[kind] {
		if strings.EqualFold(name, group) {
			return floor
		}
	}
	return p.PassRate
}

// spread plots the distribution of a dimension's ratings, lowest first.
func (p page) spread(s *report.Suite, dimension string) {
	lo, hi, bar := s.Policy.ScoreRange[0], s.Policy.ScoreRange[1], *s.Policy.MinDimensionScore
	counts := map[float64]int{}
	for _, c := range s.Cases {
		if rating, ok := c.Scores[dimension]; ok && c.Label == "" {
			// Round ratings to twenty steps, but never across the pass mark.
			step := lo + math.Round((rating-lo)/(hi-lo)*20)*(hi-lo)/20
			if hi-lo <= 20 && rating == math.Trunc(rating) || (step < bar) != (rating < bar) {
				step = rating
			}
			counts[step]++
		}
	}
	p.f(`<div class="spread">`)
	for _, rating := range slices.Sorted(maps.Keys(counts)) {
		side, depth := markup("pass"), (rating-bar+1)/(hi-bar+1)
		if rating < bar {
			side, depth = "fail", (bar-rating)/(bar-lo)
		}
		p.f(`<i class="%s" style="flex-grow:%d;--depth:%.0f%%" title="%[2]d rated %[4]s">%[4]s</i>`, side, counts[rating], 15+35*depth, wording.Against(rating, bar))
	}
	p.f(`</div>`)
}

func (p page) tableCard(title, suite string, t table, plot func(row int)) {
	if len(t.rows) > 0 {
		p.card(title, func() { p.table(suite, t, plot) })
	}
}

// table writes t, with a plot after the name in each row if plot is set.
func (p page) table(suite string, t table, plot func(row int)) {
	p.f(`<div class="scroll"><table>`)
	if t.head != nil {
		p.f(`<thead><tr>`)
		for i, name := range t.head {
			if p.f(`<th scope="col">%s</th>`, name); i == 0 && plot != nil {
				p.f(`<td></td>`)
			}
		}
		p.f(`</tr></thead>`)
	}
	for i, row := range t.rows {
		p.f(`<tr><th scope="row">%s</th>`, row[0])
		if plot != nil {
			p.f(`<td class="plot">`)
			plot(i)
			p.f(`</td>`)
		}
		if ids := t.cases[row[0]]; ids != nil {
			p.links(suite, row[0], ids)
			row = row[:1]
		}
		for _, cell := range row[1:] {
			p.f(`<td>%s</td>`, cell)
		}
		p.f(`</tr>`)
	}
	p.f(`</table></div>`)
}

// links writes a cell with links to the cases in ids. If there are many, the last
// link filters the list by mark.
func (p page) links(suite, mark string, ids []string) {
	p.f(`<td class="links">`)
	for _, id := range ids[:min(len(ids), maxRows/2)] {
		p.link(suite, id)
	}
	if len(ids) > maxRows/2 {
		p.f(`<a href="#%s">all %d</a>`, url.Values{"suite": {suite}, "show": {mark}}.Encode(), len(ids))
	}
	p.f(`</td>`)
}
