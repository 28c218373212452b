package xlsx

import (
	"cmp"
	"encoding/xml"
	"fmt"
	"strconv"
	"strings"

	"github.com/xuri/excelize/v2"

	"example.com/assay/evaltest/sheet"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/table"
)

func (b *book) readSheet(into *sheet.Sheet, part string) error {
	var (
		at     sheet.Place // of the last cell
		ranges []string
	)
	err := b.scan(part, func(s *scanner, e xml.StartElement) (err error) {
		switch e.Name.Local {
		case "row":
			if s.depth <= 3 { // a deeper row element is the position of a drawing
				at, err = nextRow(at, attribute(e, "r"))
			}
		case "c":
			if at, err = nextCell(at, attribute(e, "r")); err == nil {
				err = b.readCell(s, e, into, at)
			}
		case "mergeCell":
			ranges = append(ranges, attribute(e, "ref"))
		}
		return err
	})
	if err != nil {
		return err
	}
	return b.fillMerged(into.Rows, ranges)
}

// nextRow returns the place just before a row's first cell. If number is empty,
// the row follows last.
func nextRow(last sheet.Place, number string) (sheet.Place, error) {
	line, err := strconv.Atoi(cmp.Or(number, strconv.Itoa(last.Line+1)))
	if err != nil || line <= last.Line || line > excelize.TotalRows {
		return last, fmt.Errorf("the row after %d is out of place", last.Line)
	}
	return sheet.Place{Line: line, Column: -1}, nil
}

// nextCell returns the place of a cell with a name such as B2. If name is empty,
// the cell follows last.
func nextCell(last sheet.Place, name string) (at sheet.Place, err error) {
	at = sheet.Place{Line: last.Line, Column: last.Column + 1}
	if name != "" {
		at, err = place(name)
	}
	if err != nil || at.Line == 0 || at.Line < last.Line || at.Line == last.Line && at.Column <= last.Column || at.Column >= table.MaxColumns {
		return last, fmt.Errorf("a cell in row %d is out of place", last.Line)
	}
	return at, nil
}

func place(name string) (sheet.Place, error) {
	column, line, err := excelize.CellNameToCoordinates(name)
	return sheet.Place{Line: line, Column: column - 1}, err
}

// A storedCell is a cell as the file has it.
type storedCell struct {
	kind, style, value string
	formula, hasValue  bool
}

func (b *book) readCell(s *scanner, e xml.StartElement, into *sheet.Sheet, at sheet.Place) error {
	c := storedCell{kind: attribute(e, "t"), style: attribute(e, "s")}
	err := s.children(func(name string) (err error) {
		switch name {
		case "f":
			c.formula = true
		case "v":
			c.value, err = s.text()
			c.hasValue = true
		case "is":
			c.value, err = s.richText()
			c.hasValue = true
		}
		return err
	})
	if err != nil {
		return err
	}
	if b.isUnsaved(c) {
		into.Unsaved = append(into.Unsaved, at)
		return nil
	}
	cell, err := b.show(c)
	if err != nil {
		return fmt.Errorf("the cell %s%d: %w", wording.Column(at.Column+1), at.Line, err)
	}
	if cell.Column = at.Column; cell.Text != "" {
		if len(into.Rows) == 0 || into.Rows[len(into.Rows)-1].Line != at.Line {
			into.Rows = append(into.Rows, sheet.Row{Line: at.Line})
		}
		row := &into.Rows[len(into.Rows)-1]
		row.Cells, b.written = append(row.Cells, cell), b.written+1
	}
	return nil
}

// isUnsaved reports whether c is a formula whose value was never computed. Libraries that
// write workbooks omit the value, or write 0. Only a text result can really be empty.
func (b *book) isUnsaved(c storedCell) bool {
	isText := c.kind == "str" || c.kind == "inlineStr"
	return c.formula && (!c.hasValue || !isText && (c.value == "" || c.value == "0" && c.kind != "s" && b.uncalculated))
}

// show returns a cell as its author sees it.
func (b *book) show(c storedCell) (cell sheet.Cell, err error) {
	value := tidy(c.value)
	switch {
	case value == "":
	case c.kind == "s":
		i, err := strconv.Atoi(value)
		if err != nil || i < 0 || i >= len(b.strings) {
			return cell, fmt.Errorf("its text, number %s, is missing", wording.Quote(value))
		}
		shared := &b.strings[i]
		cell.Repeated, shared.used = shared.used, true
		cell.Text, err = b.formats.text(shared.text, c.style)
		return cell, err
	case c.kind == "inlineStr":
		cell.Text, err = b.formats.text(value, c.style)
	case c.kind == "str", c.kind == "e":
		cell.Text = tidy(unescape(c.value))
	case c.kind == "b":
		cell.Text, cell.Stored = strings.ToUpper(strconv.FormatBool(isTrue(value))), value
	case c.kind == "d":
		cell.Text, err = b.formats.date(value, c.style)
	default:
		cell.Stored = value
		cell.Text, err = b.formats.number(value, c.style)
	}
	return cell, err
}
