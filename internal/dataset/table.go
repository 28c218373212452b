package dataset

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/table"
	"example.com/assay/internal/text"
)

// tables reads a case from each row of a CSV file, a TSV file or a workbook.
func (f *file) tables() {
	r := table.Reader{Known: f.source.knows, Workbook: f.Workbook}
	if f.source != nil {
		r.Sheet = f.source.Sheet
	}
	tables, notes, err := r.Read(f.path, f.name)
	f.ok(err)
	f.set.Notes = append(f.set.Notes, notes...)
	for _, t := range tables {
		columns, allKnown := f.columns(t)
		f.decodeCases(t.Name, len(t.Rows), func(w *worker, i int) (doc.Node, bool) {
			row := w.row(t, t.Rows[i], columns)
			if allKnown && isRemark(&row) {
				w.Errorf(&row, "the row has no input and no answer; fill it in, or remove it")
			}
			return row, true
		})
	}
}

// isRemark recognises a row such as a total, which would otherwise pass for a case.
func isRemark(row *doc.Node) bool {
	return !row.Has("input", "goal", "turns", "outputs") && !row.At("output").Has("answer", "declined", "transcript", "tool_calls", "passages", doc.IncludeKey)
}

func (f *file) columns(t *table.Table) (columns []column, allKnown bool) {
	columns, allKnown = make([]column, len(t.Header.Cells)), true
	for i, name := range t.Header.Cells {
		if name == "" || slices.Contains(t.Header.Cells[:i], name) {
			continue // the table has dealt with it
		}
		c, err := f.source.column(name)
		same := func(other column) bool {
			return c.key != "" && other.group == c.group && other.key == c.key && other.fromFile == c.fromFile
		}
		if err != nil {
			allKnown = f.ok(t.Errorf(t.Header, i, "%w", err))
		} else if first := slices.IndexFunc(columns, same); first >= 0 {
			f.ok(t.Errorf(t.Header, i, "%q and %q both set %s; remove one, or map it elsewhere", name, t.Header.Cells[first], c.key))
		} else {
			columns[i] = c
		}
	}
	return columns, allKnown
}

// row returns the case in a row, as the mapping that its twin in YAML would be.
func (w *worker) row(t *table.Table, row table.Row, columns []column) doc.Node {
	n := doc.Node{Kind: doc.Map, Line: int32(row.Line), Items: make([]doc.Node, 0, len(columns))}
	for i, c := range columns {
		cell := row.Cells[i]
		if cell == "" || c.key == "" {
			continue
		}
		if c.kind.Kind() == reflect.Float64 || c.kind.Kind() == reflect.Int {
			var err error
			if cell, err = t.Number(row, i); err != nil {
				w.Add(err)
				continue
			}
		}
		value, err := w.cell(c, text.LF(cell))
		if err != nil {
			w.Add(t.Errorf(row, i, "%w", err))
			continue
		}
		place(&value, row.Line, i+1)
		c.put(&n, value)
	}
	return n
}

// cell reads a cell as text or, where its column takes more, as JSON or one item a line.
func (w *worker) cell(c column, cell string) (doc.Node, error) {
	n := doc.Node{Kind: doc.Text, Value: cell}
	list, first, last := c.kind.Kind() == reflect.Slice, cell[0], cell[len(cell)-1]
	item := c.kind
	if list {
		item = item.Elem()
	}
	objects := item.Kind() == reflect.Struct || item.Kind() == reflect.Map
	if list && first == '[' || objects && first == '{' {
		parsed, err := w.parser.Parse(doc.Pos{}, []byte(cell))
		switch line, _, _ := strings.Cut(cell, "\n"); {
		case c.key == "output" && (err != nil || parsed.Get("answer") == nil): // the answer is itself JSON
		case err == nil:
			return parsed, nil
		case first == '{' || strings.HasPrefix(line, `["`) || strings.HasPrefix(line, "[{") || line == "[" ||
			last == ']' && strings.Count(cell, "]") == 1 && strings.ContainsAny(cell, ",;'\"“‘"):
			return n, fmt.Errorf(`%s looks like a list or an object, and is %w; write it like ["a", "b"], or one item a line`, text.Quote(cell), errors.Unwrap(err))
		}
	}
	if list {
		n = doc.Node{Kind: doc.List}
		for line := range strings.SplitSeq(cell, "\n") {
			if line = text.Trim(line); line != "" {
				n.Items = append(n.Items, doc.Node{Kind: doc.Text, Value: line})
			}
		}
	}
	return n, nil
}

// place puts n, and all within it, at a cell.
func place(n *doc.Node, line, column int) {
	n.Line, n.Column = int32(line), uint16(column)
	for i := range n.Items {
		place(&n.Items[i], line, column)
	}
}
