// Package xlsx lets a suite read its cases from Excel workbooks:
//
//	evaltest.Run(t, evaltest.Suite{Dataset: "datasets/cases.xlsx", Workbook: xlsx.Read})
//
// It is apart from evaltest so that only those who need it build its library.
package xlsx

import (
	"bytes"
	"errors"

	"github.com/xuri/excelize/v2"

	"example.com/assay/internal/table"
	"example.com/assay/internal/text"
)

// Read is the value for a Suite's Workbook.
func Read(data []byte, raw bool) (sheets []table.Sheet, err error) {
	f, err := excelize.OpenReader(bytes.NewReader(data), excelize.Options{
		UnzipSizeLimit:    text.MaxFile,
		UnzipXMLSizeLimit: text.MaxFile, // or it would copy users' cases to temporary files
		RawCellValue:      raw,
		ShortDatePattern:  "yyyy-mm-dd", // the file leaves it to the reader's locale
	})
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, f.Close()) }()
	merges := hasMerges(f)
	for _, name := range f.GetSheetList() {
		visible, _ := f.GetSheetVisible(name)
		sheet := table.Sheet{Name: name, Hidden: !visible}
		if sheet.Cells, err = f.GetRows(name); err != nil {
			return nil, err
		}
		if merges {
			fillMerged(f, &sheet)
		}
		sheets = append(sheets, sheet)
	}
	return sheets, nil
}

// hasMerges spares most workbooks a second parse, which asking for merged cells takes.
func hasMerges(f *excelize.File) (found bool) {
	f.Pkg.Range(func(_, part any) bool {
		xml, _ := part.([]byte)
		found = bytes.Contains(xml, []byte("mergeCell"))
		return !found
	})
	return found
}

// fillMerged repeats a value that is merged over several rows in each of them, as
// its author sees it. Only the first row stores it.
func fillMerged(f *excelize.File, sheet *table.Sheet) {
	merged, _ := f.GetMergeCells(sheet.Name, true) // a sheet that is only a chart has none
	for _, m := range merged {
		column, first, errFirst := excelize.CellNameToCoordinates(m.GetStartAxis())
		_, last, errLast := excelize.CellNameToCoordinates(m.GetEndAxis())
		if errFirst != nil || errLast != nil || first > len(sheet.Cells) || column > len(sheet.Cells[first-1]) {
			continue
		}
		for i := first; i < min(last, len(sheet.Cells)); i++ {
			if row := sheet.Cells[i]; len(row) > 0 {
				sheet.Cells[i] = append(row, make([]string, max(0, column-len(row)))...)
				sheet.Cells[i][column-1] = sheet.Cells[first-1][column-1]
			}
		}
	}
}
