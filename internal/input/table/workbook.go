package table

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
)

// A Workbook returns the sheets of an xlsx file.
type Workbook = func(data []byte) ([]sheet.Sheet, error)

// ErrLimit is wrapped by a [Workbook]'s error for a file that is valid but too large.
var ErrLimit = errors.New("the workbook is past a limit")

// IsFormulaError reports whether s is a spreadsheet's error value, such as #REF!.
func IsFormulaError(s string) bool {
	return strings.HasPrefix(s, "#") && slices.Contains(formulaErrors, s)
}

var formulaErrors = strings.Fields(`#N/A #REF! #VALUE! #NAME? #DIV/0! #NUM! #NULL! #SPILL!
	#CALC! #FIELD! #BLOCKED! #CONNECT! #BUSY! #UNKNOWN! #PYTHON! #GETTING_DATA #ERROR!`)

func (r Reader) workbook(path, name string) (tables []*Table, notes []string, _ error) {
	pos := strict.Pos{File: name}
	if r.Workbook == nil {
		return nil, nil, pos.Errorf(`to read workbooks, import "example.com/assay/evaltest/xlsx" and set Suite.Workbook to xlsx.Read; or save it as CSV UTF-8`)
	}
	data, err := disk.ReadBytes(path)
	if err != nil {
		return nil, nil, strict.FileError(name, err)
	}
	sheets, err := r.Workbook(data)
	if errors.Is(err, ErrLimit) {
		return nil, nil, pos.Errorf("%w", err)
	} else if err != nil {
		return nil, nil, pos.Errorf("not a workbook that can be read (%w); save it again as .xlsx, with no password", err)
	}
	picked, notes, err := r.pick(name, sheets)
	errs := []error{err}
	for _, ws := range picked {
		label := name
		if len(sheets) > 1 {
			label += "#" + ws.Name
		}
		if len(ws.Rows) == 0 {
			errs = append(errs, unsavedError(label, ws.Unsaved[0]))
			continue
		}
		t, err := r.newTable(label, ws.Rows, "name the column, or clear the cell")
		tables, errs = append(tables, t), append(append(errs, err), r.failedFormulas(t, ws.Unsaved)...)
	}
	return tables, notes, strict.Join(errs)
}

// pick returns the sheets that are to be read.
func (r Reader) pick(name string, sheets []sheet.Sheet) (picked []sheet.Sheet, notes []string, err error) {
	var names []string
	for _, ws := range sheets {
		names = append(names, ws.Name)
		switch {
		case r.Sheet != "" && !strings.EqualFold(r.Sheet, ws.Name), len(ws.Rows)+len(ws.Unsaved) == 0:
		case r.Sheet == "" && ws.Hidden:
			notes = append(notes, fmt.Sprintf("%s: the sheet %q was not read, as it is hidden", name, ws.Name))
		default:
			picked = append(picked, ws)
		}
	}
	if r.Sheet != "" && !slices.ContainsFunc(names, func(n string) bool { return strings.EqualFold(n, r.Sheet) }) {
		return nil, nil, strict.Pos{File: name}.Errorf("it has no sheet %q; %s", r.Sheet, naming.Suggest(r.Sheet, names))
	}
	if !slices.ContainsFunc(picked, r.hasKnownColumn) {
		return picked, notes, nil // read them all, so that the errors name their unknown columns
	}
	return slices.DeleteFunc(picked, func(ws sheet.Sheet) bool {
		unknown := !r.hasKnownColumn(ws)
		if unknown {
			notes = append(notes, fmt.Sprintf("%s: the sheet %q was not read, as it has no known column", name, ws.Name))
		}
		return unknown
	}), notes, nil
}

func (r Reader) hasKnownColumn(ws sheet.Sheet) bool {
	_, known := r.findHeader(ws.Rows)
	return known > 0
}

func (r Reader) failedFormulas(t *Table, unsaved []sheet.Place) (errs []error) {
	for _, row := range t.Rows {
		for _, cell := range row.Cells {
			if IsFormulaError(cell.Text) {
				errs = append(errs, t.Errorf(row, cell.Column, "a formula gives %s; mend it, or type the value", cell.Text))
			}
		}
	}
	for _, at := range unsaved {
		column := t.Header.At(at.Column).Text
		if at.Line == t.Header.Line || at.Line > t.Header.Line && column != "" && (r.Ignores == nil || !r.Ignores(column)) {
			errs = append(errs, unsavedError(t.Name, at))
		}
	}
	return errs
}

func unsavedError(name string, at sheet.Place) error {
	return (&Table{Name: name}).Errorf(Row{Line: at.Line}, at.Column, "the formula has no saved value; open the workbook in a spreadsheet and save it, or type the value")
}
