package dataset

import (
	"cmp"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/table"
)

// tables reads a case from each row of a CSV file, a TSV file or a workbook.
func (f *file) tables() {
	r := table.Reader{Known: f.source.knows, Ignores: f.source.ignores, Workbook: f.Workbook}
	if f.source != nil {
		r.Sheet = f.source.Sheet
	}
	tables, notes, err := r.Read(f.path, f.name)
	f.ok(err)
	f.set.Notes = append(f.set.Notes, notes...)
	var repeats strict.Repeats
	for _, t := range tables {
		columns, allKnown := f.columns(t)
		if !f.ok(countRepeats(t, columns, &repeats)) {
			return
		}
		isHeader := f.headerTest(t)
		for _, title := range t.Titles {
			if isHeader(title) {
				f.ok(secondHeader(t, title))
			} else if isCaseRow(t, title, columns) {
				f.ok(strict.Pos{File: t.Name, Line: title.Line}.Errorf(
					"the row looks like a case, and is above the header on line %d; move it below, or keep a title to one cell", t.Header.Line))
			}
		}
		f.rows(t, columns, allKnown, repeats.Repeated < repeats.Written)
	}
}

// batchRows is how many rows of a large table are decoded at a time.
const batchRows = 1000

// rows decodes a table's rows, and lets go of each batch as it is done. unloads
// is false for a table whose cells share most of their text.
func (f *file) rows(t *table.Table, columns []column, allKnown, unloads bool) {
	isHeader, paths := f.headerTest(t), map[int][]nested{}
	for _, name := range t.Header.Cells {
		paths[name.Column] = f.source.pathsInto(name.Text)
	}
	for batch := range slices.Chunk(t.Rows, batchRows) {
		first := len(f.set.Cases)
		f.decodeCases(t.Name, len(batch), func(w *worker, i int) (strict.Node, bool) {
			if isHeader(batch[i]) {
				w.Add(secondHeader(t, batch[i]))
				return strict.Node{}, false
			}
			row := w.row(t, batch[i], columns, paths)
			if allKnown && isRemark(&row) {
				w.Errorf(&row, "the row has no input and no answer; fill it in, or remove it")
			}
			return row, true
		})
		if clear(batch); unloads {
			f.unload(first)
		}
	}
}

// columns returns the field that each of the table's columns fills, indexed by column number.
func (f *file) columns(t *table.Table) (columns []column, allKnown bool) {
	names := t.Header.Cells
	columns, allKnown = make([]column, names[len(names)-1].Column+1), true
	seen, setBy := map[string]bool{}, map[column]string{}
	for _, name := range names {
		if seen[name.Text] {
			continue // package table has reported the duplicate
		}
		seen[name.Text] = true
		c, err := f.source.column(name.Text)
		if err != nil {
			allKnown = f.ok(t.Errorf(t.Header, name.Column, "%w", err))
		} else if first, taken := setBy[c]; taken && c.key != "" {
			f.ok(t.Errorf(t.Header, name.Column, "%q and %q both set %s; remove one, or map it elsewhere", name.Text, first, c.key))
		} else {
			columns[name.Column], setBy[c] = c, name.Text
		}
	}
	return columns, allKnown
}

// countRepeats applies the expansion limit of YAML aliases to a workbook's shared strings.
func countRepeats(t *table.Table, columns []column, repeats *strict.Repeats) error {
	for _, row := range t.Rows {
		for _, cell := range row.Cells {
			c, size := columns[cell.Column], strict.TextSize(cell.Text)
			if !cell.Repeated || c.key == "" {
				repeats.Written += size
				continue
			}
			if c.takesJSON(cell.Text) {
				size += strings.Count(cell.Text, ",")
			}
			if c.isList() {
				size += strings.Count(cell.Text, "\n")
			}
			repeats.Written, repeats.Repeated = repeats.Written+2, repeats.Repeated+size // a repeated cell counts as two written values, like a key and its alias
			if err := repeats.Check(); err != nil {
				return t.Errorf(row, cell.Column, "cells with the same text %w", err)
			}
		}
	}
	return nil
}

// isRemark reports whether a row has no input and no answer, such as a row of totals.
func isRemark(row *strict.Node) bool {
	return !row.Has("input", "goal", "turns", "outputs") && !row.At("output").Has("answer", "declined", "transcript", "tool_calls", "passages", strict.IncludeKey)
}

// isCaseRow reports whether a row above the header is a case, put there by sorting
// or pasting, and not a title. A title is one cell, a label and its value, or much
// emptier than the rows below.
func isCaseRow(t *table.Table, row table.Row, columns []column) bool {
	var asks, answers, checks, isQuestion bool
	for i, cell := range row.Cells {
		if t.Header.At(cell.Column).Text == "" || i == 0 && strings.HasSuffix(cell.Text, ":") {
			return false
		}
		switch c := columns[cell.Column]; cmp.Or(c.group, c.key) {
		case "input", "goal", "turns":
			asks, isQuestion = true, strings.HasSuffix(cell.Text, "?")
		case "output", "outputs", "expected":
			answers = true
		case "rubric", "evaluators", "criteria":
			checks = true
		}
	}
	below := 0
	for _, row := range t.Rows {
		below += len(row.Cells)
	}
	isAsFull := len(row.Cells) >= below/max(len(t.Rows), 1)
	return (asks || answers) && (checks || isAsFull && (len(row.Cells) > 1 || isQuestion)) || asks && answers && (len(row.Cells) > 2 || isQuestion)
}

// headerTest returns a function that detects the header of a second table. That
// table's cells would otherwise be read under the first one's column names.
func (f *file) headerTest(t *table.Table) func(table.Row) bool {
	names, longest := map[string]bool{}, 0
	for _, name := range t.Header.Cells {
		names[naming.Key(name.Text)], longest = true, max(longest, len(name.Text))
	}
	isName := func(cell string) bool { return len(cell) <= 2*longest && names[naming.Key(cell)] }
	return func(row table.Row) bool {
		same := row.Count(isName)
		return same > 0 && len(row.Cells) > 1 && (2*same > len(row.Cells) || row.Count(f.source.knows) == len(row.Cells))
	}
}

func secondHeader(t *table.Table, row table.Row) error {
	return strict.Pos{File: t.Name, Line: row.Line}.Errorf(
		"the row is a header that differs from the one on line %d; make the two the same, or give each table a file or a sheet", t.Header.Line)
}
