// Package sheet defines the types that a workbook reader, such as xlsx.Read,
// returns to a suite. You need it only to write your own reader.
package sheet

import (
	"slices"
)

// A Sheet holds the rows of a worksheet that are not empty.
type Sheet struct {
	// Name is the name on the sheet's tab.
	Name string
	// Hidden marks a hidden sheet, which is read only if a dataset names it.
	Hidden bool
	// Rows are in order of line.
	Rows []Row
	// Unsaved locates the formulas that have no computed value in the file.
	Unsaved []Place
}

// A Place is the position of a cell. Line counts from 1, and Column from 0.
type Place struct{ Line, Column int }

// A Row is a sparse row of cells, so that one cell far to the right takes no
// memory for the empty ones before it.
type Row struct {
	// Line is the line on which the row starts in its file, or its number in its sheet, from 1.
	Line int
	// Cells holds the non-empty cells, in order of column.
	Cells []Cell
}

// A Cell is one cell of a [Row].
type Cell struct {
	// Column counts from 0.
	Column int
	// Text is the cell as it is displayed, without surrounding white space.
	Text string
	// Stored is a workbook's number at full precision, which Text may show rounded.
	Stored string
	// Repeated marks the second and later cells that share one stored text in a workbook.
	Repeated bool
}

// Find returns the index of the cell in a column, or else the index that it would have.
func (r Row) Find(column int) (i int, found bool) {
	return slices.BinarySearchFunc(r.Cells, column, func(c Cell, column int) int { return c.Column - column })
}

// At returns the cell in a column, which may be empty.
func (r Row) At(column int) Cell {
	if i, found := r.Find(column); found {
		return r.Cells[i]
	}
	return Cell{Column: column}
}

// Count returns the number of cells for whose text counts returns true.
func (r Row) Count(counts func(string) bool) (n int) {
	for _, cell := range r.Cells {
		if counts(cell.Text) {
			n++
		}
	}
	return n
}
