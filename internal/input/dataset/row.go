package dataset

import (
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
	"example.com/assay/internal/input/table"
)

// row converts a table's row to the mapping that the same case would be in YAML.
func (w *worker) row(t *table.Table, row table.Row, columns []column, paths map[int][]nested) strict.Node {
	n := strict.Node{Kind: strict.Map, Line: int32(row.Line), Items: make([]strict.Node, 0, len(row.Cells))}
	for _, cell := range row.Cells {
		c, content := columns[cell.Column], cell.Text
		if paths[cell.Column] != nil && !w.putNestedCell(&n, cell, paths[cell.Column]) {
			w.Add(t.Errorf(row, cell.Column, "a path leads into %s, which is neither JSON nor a Python value; correct the cell, or map the whole column", wording.Quote(content)))
		}
		if c.key == "" {
			continue
		}
		if c.kind.Kind() == reflect.Float64 || c.kind.Kind() == reflect.Int {
			var err error
			if content, err = t.Number(row, cell); err != nil {
				w.Add(err)
				continue
			}
		}
		if !cell.Repeated {
			content = strings.Clone(content) // or an id would keep the text of its whole row in memory
		}
		value, err := w.cell(c, text.LF(content))
		if err != nil {
			w.Add(t.Errorf(row, cell.Column, "%w", err))
			continue
		}
		place(&value, row.Line, cell.Column+1)
		c.put(&n, value)
	}
	return n
}

func (c column) isList() bool { return c.kind.Kind() == reflect.Slice }

// takesJSON reports whether the column's cell is to be tried as JSON.
func (c column) takesJSON(cell string) bool {
	item := c.kind
	if c.isList() {
		item = item.Elem()
	}
	return (c.isList() && cell[0] == '[' || c.key == "expected_passages" && cell[0] == '{') || (item.Kind() == reflect.Struct || item.Kind() == reflect.Map) && cell[0] == '{'
}

// cell parses a cell as text. If its column holds a list or a mapping, the cell
// can be JSON, and a list can have one item per line.
func (w *worker) cell(c column, cell string) (strict.Node, error) {
	if c.takesJSON(cell) {
		parsed, err := w.parser.Parse(strict.Pos{}, []byte(cell))
		if err != nil {
			if value, ok := table.Python(cell); ok {
				parsed, err = value, nil
			}
		}
		switch line, _, _ := strings.Cut(cell, "\n"); {
		case c.key == "output" && (err != nil || parsed.Get("answer") == nil): // the answer is itself JSON
		case err == nil:
			return parsed, nil
		case errors.Is(err, strict.ErrTooDeep):
			return parsed, strict.ErrTooDeep
		case cell[0] == '{' || strings.HasPrefix(line, `["`) || strings.HasPrefix(line, "[{") || line == "[" ||
			strings.HasSuffix(cell, "]") && strings.Count(cell, "]") == 1 && strings.ContainsAny(cell, ",;'\"“‘"):
			return parsed, fmt.Errorf(`%s looks like a list or an object, and is %w; write it like ["a", "b"], or one item a line`, wording.Quote(cell), errors.Unwrap(err))
		}
	}
	if !c.isList() {
		return strict.Node{Kind: strict.Text, Value: cell}, nil
	}
	n := strict.Node{Kind: strict.List}
	for line := range strings.SplitSeq(cell, "\n") {
		if line = text.Trim(line); line != "" {
			n.Items = append(n.Items, strict.Node{Kind: strict.Text, Value: line, Bare: true})
		}
	}
	// Bullets would keep a phrase or an id from matching. Criteria are prose for a
	// model, so they keep theirs.
	if c.kind.Elem().Kind() == reflect.String && c.key != "criteria" {
		removeBullets(n.Items)
	}
	return n, checkLines(c, n.Items)
}

var bullet = text.LazyRegexp(`^(?:(?:[-*+–—>]|\(?\d{1,3}[.)]|\(?[a-z]\))\p{Zs}|[-*+]\t|\d{1,3}[.)]\t|[•◦‣⁃▪▫■□●○·・►▸➢➤→✓✔☐\x{f0b7}\x{f0a7}])[\p{Zs}\t]*(?:\[[ xX]\] +)?`)

// removeBullets strips bullets if there are several items and each has one. A lone
// one may be part of the text, as in "1. FC Köln".
func removeBullets(items []strict.Node) {
	isPlain := func(n strict.Node) bool {
		return !bullet().MatchString(n.Value) || bullet().FindString(n.Value) == n.Value
	}
	if len(items) > 1 && !slices.ContainsFunc(items, isPlain) {
		for i := range items {
			items[i].Value = items[i].Value[len(bullet().FindString(items[i].Value)):]
		}
	}
}

// place sets the position of n and all its descendants to a cell.
func place(n *strict.Node, line, column int) {
	n.Line, n.Column = int32(line), uint16(column)
	for i := range n.Items {
		place(&n.Items[i], line, column)
	}
}
