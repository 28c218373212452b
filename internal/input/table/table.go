// Package table reads CSV, TSV and workbooks as people save them, and finds the
// header in each.
package table

import (
	"fmt"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A Table is a header and the rows below it that are not empty.
type Table struct {
	// Name identifies the table in error messages.
	Name   string
	Header Row
	// Titles are the rows above the header, and Rows those below it. Every cell of
	// Rows is in a named column.
	Titles, Rows []Row

	semicolons bool
}

// A Reader reads the tables in a file.
type Reader struct {
	// Known reports whether name is a column's name. It is used to find the header
	// below any title rows.
	Known func(name string) bool
	// Ignores, if set, reports whether the named column is unused.
	Ignores func(name string) bool
	// Workbook reads xlsx files, and Sheet names the one sheet to read, if not all.
	Workbook Workbook
	Sheet    string
}

// Is reports whether path has the extension of a table.
func Is(path string) bool {
	return slices.Contains([]string{".csv", ".tsv", ".xlsx"}, strings.ToLower(filepath.Ext(path)))
}

// Read returns the tables at path, and a note for each sheet that it skipped.
// Errors refer to the file as name. Even with an error, it returns the valid rows.
func (r Reader) Read(path, name string) (tables []*Table, notes []string, err error) {
	if strings.EqualFold(filepath.Ext(path), ".xlsx") {
		return r.workbook(path, name)
	}
	data, err := disk.ReadFile(path)
	if err != nil {
		return nil, nil, strict.FileError(name, err)
	}
	large := len(data) > 16<<20
	t, err := r.delimited(name, data)
	if large {
		runtime.GC() // the last collection found both the text and the rows in use, and would let the heap grow to twice their sum
	}
	if t == nil {
		return nil, nil, err
	}
	return []*Table{t}, nil, err
}

// titleRows is how many rows are searched for the header.
const titleRows = 20

// findHeader returns the index of the header among rows, and how many of its names are known.
func (r Reader) findHeader(rows []Row) (at, known int) {
	for i, row := range rows[:min(len(rows), titleRows)] {
		if n := row.Count(r.Known); n > known {
			at, known = i, n
		} else if known == 0 && len(row.Cells) > 1 && len(rows[at].Cells) == 1 {
			at = i
		}
	}
	// An earlier row with as many cells is not a title. Take it as the header, so that
	// it is not silently dropped.
	if i := slices.IndexFunc(rows[:at], func(row Row) bool { return len(row.Cells) > 2 && len(row.Cells) >= len(rows[at].Cells) }); i >= 0 {
		return i, rows[i].Count(r.Known)
	}
	return at, known
}

// newTable splits rows at the header. stray is the advice to give for a cell in an
// unnamed column.
func (r Reader) newTable(name string, rows []Row, stray string) (*Table, error) {
	at, _ := r.findHeader(rows)
	t := &Table{Name: name, Header: rows[at], Titles: rows[:at], Rows: rows[at+1 : at+1]}
	dropIndex(&t.Header, rows[at+1:])
	var errs []error
	columns := map[string]int{}
	for _, cell := range t.Header.Cells {
		if first, taken := columns[cell.Text]; taken {
			errs = append(errs, t.Errorf(t.Header, cell.Column, "%s is also the name of column %s; rename or remove one", wording.Quote(cell.Text), wording.Column(first+1)))
		} else {
			columns[cell.Text] = cell.Column
		}
	}
	unnamed := func(cell Cell) bool { return t.Header.At(cell.Column).Text == "" }
	for _, row := range rows[at+1:] {
		if i := slices.IndexFunc(row.Cells, unnamed); i >= 0 {
			errs = append(errs, t.Errorf(row, row.Cells[i].Column, "%s is under no column's name; %s", wording.Quote(row.Cells[i].Text), stray))
		} else if !sameCells(row, t.Header) { // concatenated files repeat their header
			t.Rows = append(t.Rows, row)
		}
	}
	return t, strict.Join(errs)
}

// Errorf returns an error at a row's cell in column i.
func (t *Table) Errorf(row Row, i int, format string, args ...any) error {
	return strict.Pos{File: t.Name, Line: row.Line}.Errorf("column %s: %w", wording.Column(i+1), fmt.Errorf(format, args...))
}

// Number returns the text of a cell that should hold a number. For a workbook that
// is the stored value, not the rounded one that the cell's format shows.
func (t *Table) Number(row Row, cell Cell) (string, error) {
	if t.semicolons && text.Grouped(cell.Text, ".") {
		return "", t.Errorf(row, cell.Column, "in a file with semicolons, %s could be thousands or a decimal; write it with no separator for thousands", cell.Text)
	}
	if cell.Stored != "" && strings.ContainsAny(cell.Text, "0123456789") {
		return cell.Stored, nil
	}
	return cell.Text, nil
}
