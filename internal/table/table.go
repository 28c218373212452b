// Package table reads CSV, TSV and workbooks as people save them, and finds the
// header in each.
package table

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/text"
)

// A Table is a header and the rows below it that are not empty.
type Table struct {
	// Name is what messages call it.
	Name   string
	Header Row
	Rows   []Row

	semicolons bool
	stored     func() ([][]string, error) // a sheet's cells without their formats
}

// A Row has as many cells as its header, each without white space at its ends.
type Row struct {
	// Line is where it starts in its file, or its number in its sheet.
	Line  int
	Cells []string
}

func (r Row) filled() int { return count(r.Cells, func(cell string) bool { return cell != "" }) }

func count(cells []string, counts func(string) bool) (n int) {
	for _, cell := range cells {
		if counts(cell) {
			n++
		}
	}
	return n
}

// A Reader reads the tables in a file.
type Reader struct {
	// Known recognises a column's name, which tells the header from a title above it.
	Known func(name string) bool
	// Workbook reads xlsx files, and Sheet names the one sheet to read, if not all.
	Workbook Workbook
	Sheet    string
}

// Is reports whether path has the extension of a table.
func Is(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(path)))
}

// Read returns the tables at path, which messages call name, and a note on each
// sheet that it passed over. With an error it still returns the rows that were sound.
func (r Reader) Read(path, name string) (tables []*Table, notes []string, err error) {
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		return r.workbook(path, name)
	}
	data, err := text.ReadFile(path)
	if err != nil {
		return nil, nil, doc.FileError(name, err)
	}
	t, err := r.delimited(name, data)
	if t == nil {
		return nil, nil, err
	}
	return []*Table{t}, nil, err
}

// titleRows is how far down the header is looked for.
const titleRows = 20

// findHeader returns the index of the header among rows, of which there are some,
// and how many of its names are known.
func (r Reader) findHeader(rows []Row) (at, known int) {
	for i, row := range rows[:min(len(rows), titleRows)] {
		if n := count(row.Cells, r.Known); n > known {
			at, known = i, n
		} else if known == 0 && row.filled() > rows[at].filled() && rows[at].filled() == 1 {
			at = i
		}
	}
	// A row above that is as full is no title, and must not be dropped as one.
	if i := slices.IndexFunc(rows[:at], func(row Row) bool { return row.filled() > 2 && row.filled() >= rows[at].filled() }); i >= 0 {
		return i, count(rows[i].Cells, r.Known)
	}
	return at, known
}

// appendRow trims the cells, and adds them unless all are empty.
func appendRow(rows []Row, line int, cells []string) []Row {
	for i := range cells {
		cells[i] = text.Trim(cells[i])
	}
	for len(cells) > 0 && cells[len(cells)-1] == "" {
		cells = cells[:len(cells)-1]
	}
	if len(cells) == 0 {
		return rows
	}
	return append(rows, Row{line, cells})
}

// newTable splits rows at the header. stray is the remedy for a cell under no name.
func (r Reader) newTable(name string, rows []Row, stray string) (*Table, error) {
	at, _ := r.findHeader(rows)
	t := &Table{Name: name, Header: rows[at], Rows: rows[at+1 : at+1]}
	names := t.Header.Cells
	var errs []error
	for i, column := range names {
		if first := slices.Index(names, column); first < i && column != "" {
			errs = append(errs, t.Errorf(t.Header, i, "%q is also the name of column %s; rename or remove one", column, text.Column(first+1)))
		}
	}
	for _, row := range rows[at+1:] {
		if slices.Equal(row.Cells, names) {
			continue // files that were joined repeat their header
		}
		if i := unnamed(names, row.Cells); i >= 0 {
			errs = append(errs, t.Errorf(row, i, "%s is under no column's name; %s", text.Quote(row.Cells[i]), stray))
			continue
		}
		row.Cells = append(row.Cells, make([]string, len(names)-len(row.Cells))...)
		t.Rows = append(t.Rows, row)
	}
	return t, doc.Join(errs)
}

// unnamed returns the index of the first cell that has text and no name above it, or -1.
func unnamed(names, cells []string) int {
	for i, cell := range cells {
		if cell != "" && (i >= len(names) || names[i] == "") {
			return i
		}
	}
	return -1
}

// Errorf returns an error at a row's cell i.
func (t *Table) Errorf(row Row, i int, format string, args ...any) error {
	return doc.Pos{File: t.Name, Line: row.Line}.Errorf("column %s: %w", text.Column(i+1), fmt.Errorf(format, args...))
}

// Number returns a row's cell i for a reader that wants a number: in a workbook
// with every digit, and not as its format rounds it.
func (t *Table) Number(row Row, i int) (string, error) {
	cell := row.Cells[i]
	if t.semicolons && text.Grouped(cell, ".") {
		return "", t.Errorf(row, i, "in a file with semicolons, %s could be thousands or a decimal; write it with no separator for thousands", cell)
	}
	if t.stored == nil || !strings.ContainsAny(cell, "0123456789") {
		return cell, nil
	}
	cells, err := t.stored()
	if err != nil || row.Line > len(cells) || i >= len(cells[row.Line-1]) {
		return cell, err
	}
	return text.Trim(cells[row.Line-1][i]), nil
}
