package table

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"math"
	"slices"
	"strings"

	"example.com/assay/internal/doc"
)

// delimited reads CSV or TSV, with whichever separator gives the best header.
func (r Reader) delimited(name string, data []byte) (*Table, error) {
	if err := doc.CheckUTF8(name, data); err != nil {
		return nil, err
	}
	if !bytes.Contains(data, []byte("\n")) {
		data = bytes.ReplaceAll(data, []byte("\r"), []byte("\n")) // Excel's "Macintosh CSV"
	}
	separator, best := ',', -1
	for _, candidate := range ",;\t|" {
		if rows, _ := records(name, data, candidate, titleRows); len(rows) > 0 {
			at, known := r.findHeader(rows)
			if merit := known*1000 + rows[at].filled(); merit > best && (known > 0 || at == 0 || best < 0) {
				separator, best = candidate, merit
			}
		}
	}
	rows, err := records(name, data, separator, math.MaxInt)
	if len(rows) == 0 {
		return nil, err
	}
	t, strays := r.newTable(name, rows, "name the column, or put text that holds the separator in quotation marks")
	t.semicolons = separator == ';'
	return t, doc.Join([]error{err, strays})
}

// records reads up to limit rows, and counts one that is broken among them.
func records(name string, data []byte, separator rune, limit int) (rows []Row, _ error) {
	r := csv.NewReader(bytes.NewReader(data))
	r.Comma, r.FieldsPerRecord, r.TrimLeadingSpace = separator, -1, separator != '\t'
	var errs []error
	for len(rows)+len(errs) < limit {
		start := r.InputOffset()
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
			errs = append(errs, doc.Pos{File: name, Line: broken.StartLine}.Errorf(
				`a quotation mark is unclosed or out of place; put the whole cell in quotation marks, and write each one inside it as ""`))
		}
	}
	return rows, doc.Join(errs)
}

// unquoted splits a line such as `a 5" disk,yes`, if no cell opens with a quotation
// mark. The library's LazyQuotes would also let an unclosed one swallow later rows.
func unquoted(line string, separator rune) (cells []string, ok bool) {
	cells = strings.Split(line, string(separator))
	return cells, !slices.ContainsFunc(cells, func(cell string) bool { return strings.HasPrefix(strings.TrimSpace(cell), `"`) })
}
