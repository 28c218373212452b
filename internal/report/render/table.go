// Package render shows a report: as text, Markdown, HTML, JUnit and CSV.
//
// What a summary says is written once, as tables and lists of plain text. Each
// format lays those out, and makes the text in them safe by its own rules.
package render

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/internal/base/wording"
)

// How much a summary lists. evaluation.json has the rest.
const (
	maxEntries = 50
	maxRows    = 20
)

// A table is rows of plain text. If it has no head, each row is a name and a value.
type table struct {
	head []string
	rows [][]string
	// cases holds the case ids that a row lists, by the row's name.
	cases map[string][]string
}

func (t *table) add(cells ...string) { t.rows = append(t.rows, cells) }

// addIDs adds a row that names some cases, if there are any.
func (t *table) addIDs(name string, ids []string) {
	list := wording.Clip(strings.Join(ids[:min(len(ids), maxEntries)], ", "), 3000)
	if more := len(ids) - maxEntries; more > 0 {
		list += fmt.Sprintf(" and %d more", more)
	}
	if len(ids) > 0 {
		t.add(name, list)
	}
}

// addCases is addIDs for cases that are in the report, and so can be linked to.
func (t *table) addCases(name string, ids []string) {
	if t.addIDs(name, ids); t.cases == nil {
		t.cases = map[string][]string{}
	}
	t.cases[name] = ids
}

// few returns t with only the first few ids in each row that lists cases.
func (t table) few() (short table) {
	for _, row := range t.rows {
		if ids := t.cases[row[0]]; ids != nil {
			row = []string{row[0], wording.Some(ids)}
		}
		short.add(row...)
	}
	return short
}

func nonEmpty(tables ...table) []table {
	return slices.DeleteFunc(tables, func(t table) bool { return len(t.rows) == 0 })
}
