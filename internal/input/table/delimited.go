package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// delimited reads CSV or TSV, with whichever separator gives the best header.
func (r Reader) delimited(name string, data []byte) (*Table, error) {
	if err := strict.CheckUTF8(name, data); err != nil {
		return nil, err
	}
	data = text.CRToLF(data)
	separator := r.separator(data[:min(len(data), sampleSize)])
	rows, err := records(name, data, separator, math.MaxInt)
	if len(rows) == 0 || errors.Is(err, errTooWide) {
		return nil, err
	}
	// Report only a merge conflict if there is one, as it is the cause of any other errors.
	for _, row := range rows {
		if first := row.Cells[0]; first.Column == 0 && strict.IsConflictMarker(first.Text) {
			return nil, strict.Pos{File: name, Line: row.Line}.Errorf("%w", strict.ErrConflict)
		}
	}
	t, strays := r.newTable(name, rows, "name the column, or put text that holds the separator in quotation marks")
	t.semicolons = separator == ';'
	return t, strict.Join([]error{err, strays})
}

// sampleSize is how much of a file decides its separator. Each candidate parses the
// sample again, and a wrong one takes a whole line for one cell.
const sampleSize = 1 << 20

// separator picks the one that gives the most known names and then the most cells.
func (r Reader) separator(data []byte) rune {
	const perKnown = MaxColumns + 2
	separator, best := ',', -1
	for _, candidate := range ",;\t|" {
		rows, err := records("", data, candidate, titleRows)
		if len(rows) == 0 && err == nil { // every cell is blank
			return candidate
		}
		at, known := r.findHeader(rows)
		merit := -1
		if errors.Is(err, errTooWide) {
			merit = known*perKnown + MaxColumns + 1
		} else if len(rows) > 0 && (known > 0 || at == 0 || best < 0) {
			merit = known*perKnown + len(rows[at].Cells)
		}
		if merit > best {
			separator, best = candidate, merit
		}
	}
	return separator
}

var errTooWide = errors.New("the row has more than the limit of 16,384 columns; remove some, or look for line breaks that were lost")

// records reads up to limit rows. Malformed rows count toward the limit.
func records(name string, data []byte, separator rune, limit int) (rows []Row, _ error) {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	r.ReuseRecord = true
	var errs []error
	for len(rows)+len(errs) < limit {
		start := r.InputOffset()
		if rest := bytes.TrimLeft(data[start:], "\r\n"); tooWide(rest, byte(separator)) {
			line := 1 + bytes.Count(data[:len(data)-len(rest)], []byte("\n"))
			return rows, strict.Pos{File: name, Line: line}.Errorf("%w", errTooWide)
		}
		cells, err := r.Read()
		if errors.Is(err, io.EOF) {
			break
		}
		broken, _ := errors.AsType[*csv.ParseError](err)
		if broken == nil {
			line, _ := r.FieldPos(0)
			rows = appendRow(rows, line, cells)
		} else if cells, ok := unquoted(string(data[start:r.InputOffset()]), separator); ok {
			rows = appendRow(rows, broken.StartLine, cells)
		} else {
			errs = append(errs, strict.Pos{File: name, Line: broken.StartLine}.Errorf(
				`a quotation mark is unclosed or out of place; put the whole cell in quotation marks, and write each one inside it as ""`))
		}
	}
	return rows, strict.Join(errs)
}

// tooWide reports whether the first row of data has too many cells. It runs before
// encoding/csv, which allocates about fifty bytes for each separator.
func tooWide(data []byte, separator byte) bool {
	if line, _, _ := bytes.Cut(data, []byte("\n")); bytes.Count(line, []byte{separator}) < MaxColumns && bytes.Count(line, []byte(`"`))%2 == 0 {
		return false
	}
	cells, quoted, opens := 1, false, true
	for _, b := range data {
		switch {
		case b == '"' && (quoted || opens):
			quoted, opens = !quoted, true // a doubled quotation mark reopens the cell
		case quoted:
		case b == '\n':
			return false
		case b == separator:
			if cells, opens = cells+1, true; cells > MaxColumns {
				return true
			}
		case b != ' ':
			opens = false
		}
	}
	return false
}

// unquoted splits a line such as `a 5" disk,yes`, if no cell starts with a
// quotation mark. [csv.Reader.LazyQuotes] would accept that too, but would let an
// unclosed quotation mark swallow later rows.
func unquoted(line string, separator rune) (cells []string, ok bool) {
	cells = strings.Split(line, string(separator))
	return cells, !slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(strings.TrimSpace(cell), `"`) })
}
