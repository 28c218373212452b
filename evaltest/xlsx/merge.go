package xlsx

import (
	"fmt"
	"slices"
	"strings"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/table"
)

// mergedPerCell is how many cells merged ranges may fill for each cell in the
// file, in addition to [strict.FreeRepeats].
const mergedPerCell = 10

// A merge is a value and the rows below it that it is merged over.
type merge struct {
	cell sheet.Cell
	rows []sheet.Row
}

// fillMerged copies a value that is merged over several rows into each of them, as
// its author sees it. The file stores it only in the first row.
func (b *book) fillMerged(rows []sheet.Row, ranges []string) error {
	var merges []merge
	for _, name := range ranges {
		m, err := findMerge(rows, name)
		if err != nil {
			return err
		}
		if b.merged += len(m.rows); b.merged > strict.FreeRepeats+mergedPerCell*b.written {
			return fmt.Errorf("%w: its merged ranges fill more than %d times as many cells as it has; unmerge some", table.ErrLimit, mergedPerCell)
		}
		merges = append(merges, m)
	}
	slices.SortStableFunc(merges, func(a, b merge) int { return a.cell.Column - b.cell.Column }) // so that few cells have to move
	for _, m := range merges {
		for i := range m.rows {
			row := &m.rows[i]
			if at, found := row.Find(m.cell.Column); found {
				row.Cells[at] = m.cell
			} else {
				row.Cells = slices.Insert(row.Cells, at, m.cell)
			}
		}
	}
	return nil
}

func findMerge(rows []sheet.Row, name string) (m merge, _ error) {
	from, to, isRange := strings.Cut(name, ":")
	if !isRange {
		return m, nil
	}
	first, errFirst := place(from)
	last, errLast := place(to)
	if errFirst != nil || errLast != nil {
		return m, fmt.Errorf("the merged range %q is not one of cells", name)
	}
	find := func(line int) (int, bool) {
		return slices.BinarySearchFunc(rows, line, func(row sheet.Row, line int) int { return row.Line - line })
	}
	if top, found := find(min(first.Line, last.Line)); found {
		end, _ := find(max(first.Line, last.Line) + 1)
		if m.cell = rows[top].At(min(first.Column, last.Column)); m.cell.Text != "" {
			m.cell.Repeated, m.rows = true, rows[top+1:end]
		}
	}
	return m, nil
}
