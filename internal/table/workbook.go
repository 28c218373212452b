package table

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/text"
)

// A Workbook returns the sheets of an xlsx file, with each cell as it is shown
// or, if raw, as it is stored.
type Workbook = func(data []byte, raw bool) ([]Sheet, error)

// A Sheet holds every row of a worksheet, from the first.
type Sheet struct {
	Name   string
	Hidden bool
	Cells  [][]string
}

// formulaErrors are what a spreadsheet shows in place of a value.
var formulaErrors = []string{"#N/A", "#REF!", "#VALUE!", "#NAME?", "#DIV/0!", "#NUM!", "#NULL!", "#SPILL!"}

func (r Reader) workbook(path, name string) (tables []*Table, notes []string, _ error) {
	pos := doc.Pos{File: name}
	if r.Workbook == nil {
		return nil, nil, pos.Errorf(`to read workbooks, import "example.com/assay/evaltest/xlsx" and set Suite.Workbook to xlsx.Read; or save it as CSV UTF-8`)
	}
	data, err := text.ReadBytes(path)
	if err != nil {
		return nil, nil, doc.FileError(name, err)
	}
	sheets, err := r.Workbook(data, false)
	if err != nil {
		return nil, nil, pos.Errorf("not a workbook that can be read (%w); save it again as .xlsx, with no password", err)
	}
	stored := sync.OnceValues(func() ([]Sheet, error) { return r.Workbook(data, true) })
	rows, notes, err := r.pick(name, sheets)
	errs := []error{err}
	for i, sheet := range sheets {
		if rows[i] == nil {
			continue
		}
		label := name
		if len(sheets) > 1 {
			label += "#" + sheet.Name
		}
		t, err := r.newTable(label, rows[i], "name the column, or clear the cell")
		t.stored = func() ([][]string, error) {
			sheets, err := stored()
			if err != nil {
				return nil, doc.FileError(name, err)
			}
			return sheets[i].Cells, nil
		}
		tables, errs = append(tables, t), append(append(errs, err), t.failedFormulas()...)
	}
	return tables, notes, doc.Join(errs)
}

// pick returns the rows of each sheet that is to be read, and nil for the others.
func (r Reader) pick(name string, sheets []Sheet) (picked [][]Row, notes []string, err error) {
	picked = make([][]Row, len(sheets))
	var names []string
	var unknown []int
	for i, sheet := range sheets {
		var rows []Row
		for n, cells := range sheet.Cells {
			rows = appendRow(rows, n+1, cells)
		}
		names = append(names, sheet.Name)
		switch {
		case r.Sheet != "" && !strings.EqualFold(r.Sheet, sheet.Name), rows == nil:
		case r.Sheet == "" && sheet.Hidden:
			notes = append(notes, fmt.Sprintf("%s: the sheet %q was not read, as it is hidden", name, sheet.Name))
		default:
			picked[i] = rows
			if _, known := r.findHeader(rows); known == 0 {
				unknown = append(unknown, i)
			}
		}
	}
	if r.Sheet != "" && !slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, r.Sheet) }) {
		return picked, nil, doc.Pos{File: name}.Errorf("it has no sheet %q; %s", r.Sheet, text.Suggest(r.Sheet, names))
	}
	if len(unknown) < len(slices.DeleteFunc(slices.Clone(picked), func(rows []Row) bool { return rows == nil })) {
		for _, i := range unknown {
			picked[i], notes = nil, append(notes, fmt.Sprintf("%s: the sheet %q was not read, as it has no known column", name, names[i]))
		}
	}
	return picked, notes, nil
}

func (t *Table) failedFormulas() (errs []error) {
	for _, row := range t.Rows {
		for i, cell := range row.Cells {
			if strings.HasPrefix(cell, "#") && slices.Contains(formulaErrors, cell) {
				errs = append(errs, t.Errorf(row, i, "a formula gives %s; mend it, or type the value", cell))
			}
		}
	}
	return errs
}
