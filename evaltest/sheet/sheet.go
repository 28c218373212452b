// Package sheet is what a reader of workbooks gives to a suite. You need it only to write such a reader.
package sheet

import (
	"slices"
)

// A Sheet holds the rows of a worksheet that are not empty.
type Sheet struct {
	Name   string
	Hidden bool
	Rows   []Row
	// Unsaved are the formulas that have no value in the file.
	Unsaved []Place
}

// A Place is where a cell is, as a [Row] and a [Cell] count.
type Place struct{ Line, Column int }

// A Row holds only the cells that are not empty, in order, as one far to the
// right would otherwise cost all those before it.
type Row struct {
	// Line is where it starts in its file, or its number in its sheet.
	Line  int
	Cells []Cell
}

// A Cell is a text without white space at its ends.
type Cell struct {
	// Column is 0 for the first.
	Column int
	Text   string
	// Stored is a workbook's number with every digit, where Text is as its format shows it.
	Stored string
	// Repeated marks text that a workbook holds once for several cells, in all but the first.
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

// Count returns how many of the cells have a text that counts.
func (r Row) Count(counts func(string) bool) (n int) {
	for _, cell := range r.Cells {
		if counts(cell.Text) {
			n++
		}
	}
	return n
}
