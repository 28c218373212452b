package render

import (
	"slices"
	"strings"

	"example.com/assay/internal/report"
	"example.com/assay/policy"
)

// columns adds to a table's plain text. Each function is optional, and writes part of a row.
type columns struct {
	name func(row int) // in place of its name
	plot func(row int) // after its name
}

// table writes t. Each figure carries its column's name, for screens too narrow for columns.
func (s section) table(t table, with columns) {
	if len(t.rows) == 0 {
		return
	}
	if t.head == nil {
		s.f(`<table class="facts">`)
	} else {
		s.f(`<table class="figures"><thead><tr>`)
		for i, name := range t.head {
			if s.f(`<th scope="col">%s</th>`, name); i == 0 && with.plot != nil {
				s.f(`<td></td>`)
			}
		}
		s.f(`</tr></thead>`)
	}
	for i, row := range t.rows {
		if s.f(`<tr><th scope="row">`); with.name != nil {
			with.name(i)
		} else {
			s.f(`%s`, row[0])
		}
		if s.f(`</th>`); with.plot != nil {
			s.f(`<td class="plot">`)
			with.plot(i)
			s.f(`</td>`)
		}
		s.cells(t, row)
		s.f(`</tr>`)
	}
	s.f(`</table>`)
}

func (s section) cells(t table, row []string) {
	if ids := t.cases[row[0]]; ids != nil {
		s.links(row[0], ids)
		return
	}
	for i := 1; i < len(row); i++ {
		if t.head == nil {
			s.f(`<td class="text">%s</td>`, row[i])
		} else {
			s.f(`<td data-column="%s">%s</td>`, t.head[i], row[i])
		}
	}
}

// links writes a cell with links to the cases in ids. If there are many, the last
// link filters the list by mark.
func (s section) links(mark string, ids []string) {
	s.f(`<td class="links">`)
	for _, id := range ids[:min(len(ids), firstCases)] {
		s.link(id)
	}
	if len(ids) > firstCases {
		s.f(`<a href="%s">all %d</a>`, s.listing("show", mark), len(ids))
	}
	s.f(`</td>`)
}

// caseLinks writes a table with one row, which links to the cases that have mark.
func (s section) caseLinks(mark string, cases []*report.Case) {
	ids := make([]string, len(cases))
	for i, c := range cases {
		ids[i] = c.ID
	}
	var t table
	t.addCases(mark, ids)
	s.table(t, columns{})
}

// groupCard shows each group of a kind that is below its floor, and then the worst of the others.
func (s section) groupCard(title, kind string, all []report.Group) {
	if len(all) == 0 {
		return
	}
	var failed, others []report.Group
	for _, g := range all {
		if floor, own := floorOf(s.Policy, kind, g.Name); own && g.PassRate < floor {
			failed = append(failed, g)
		} else if len(others) < maxRows {
			others = append(others, g)
		}
	}
	shown := slices.Concat(failed, others)
	t := groups(kind, nil)
	for few := range slices.Chunk(shown, maxRows) {
		t.rows = append(t.rows, groups(kind, few).rows...)
	}
	s.card(title, func() {
		s.table(t, columns{
			name: func(i int) {
				s.f(`<a class="text" href="%s">%s</a>`, s.listing("group", groupKey(kind, shown[i].Name)), shown[i].Name)
			},
			plot: func(i int) {
				floor, _ := floorOf(s.Policy, kind, shown[i].Name)
				s.gauge(shown[i].Rate, floor)
			},
		})
		if more := len(all) - len(shown); more > 0 {
			s.f(`<p class="note">And %d more, none of them below a floor.</p>`, more)
		}
	})
}

// floorOf returns a group's floor or, if it has none, the suite's bar.
func floorOf(p policy.Policy, kind, group string) (floor float64, own bool) {
	floors := map[string]map[string]float64{"segment": p.Floors.Segments, "tag": p.Floors.Tags, "category": {}}
	for category, floor := range p.Floors.Categories {
		floors["category"][string(category)] = floor
	}
	for name, floor := range floors[kind] {
		if strings.EqualFold(name, group) {
			return floor, true
		}
	}
	return p.PassRate, false
}
