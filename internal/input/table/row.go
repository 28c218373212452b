package table

import (
	"slices"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/base/text"
)

type (
	// A Row is a row of a table, in any file format.
	Row = sheet.Row
	// A Cell is a non-empty cell of a [Row].
	Cell = sheet.Cell
)

// MaxColumns is Excel's limit on the number of columns.
const MaxColumns = 16384

func sameCells(r, other Row) bool {
	return slices.EqualFunc(r.Cells, other.Cells, func(a, b Cell) bool { return a.Column == b.Column && a.Text == b.Text })
}

// appendRow adds a row of the texts, unless all are blank.
func appendRow(rows []Row, line int, texts []string) []Row {
	cells := make([]Cell, 0, min(len(texts), 16))
	for i, s := range texts {
		if s = text.Trim(s); s != "" {
			cells = append(cells, Cell{Column: i, Text: s})
		}
	}
	if len(cells) == 0 {
		return rows
	}
	return append(rows, Row{Line: line, Cells: cells})
}
