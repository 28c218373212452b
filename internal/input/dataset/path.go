package dataset

import (
	"strconv"
	"strings"

	"example.com/assay/internal/base/jsonval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/table"
)

// A nested is a mapping whose name is a path into a column's value, such as inputs.question.
type nested struct {
	*mapping
	path jsonval.Path // below the column
}

// findPaths notes the mapped names that can be read as paths. A column that has such a
// name as it stands is still found by it.
func (s *source) findPaths() {
	s.paths = map[string][]nested{}
	for _, key := range text.SortedKeys(s.mapped) {
		if path, _ := jsonval.ParsePath(s.mapped[key].name); len(path) > 1 {
			s.paths[naming.Key(path[0])] = append(s.paths[naming.Key(path[0])], nested{s.mapped[key], path[1:]})
		}
	}
}

// pathsInto returns the paths that lead into the named column. s may be nil.
func (s *source) pathsInto(name string) []nested {
	if s == nil {
		return nil
	}
	return s.paths[naming.Key(name)]
}

// putNested puts in row what the paths find in a column's value.
func putNested(row, value *strict.Node, paths []nested) {
	for _, p := range paths {
		if found := follow(value, p.path); found != nil {
			p.seen.Store(true)
			p.column(p.path[len(p.path)-1]).put(row, *found)
		}
	}
}

// putNestedCell is like [putNested] for a cell, which holds JSON or a Python value.
func (w *worker) putNestedCell(row *strict.Node, cell table.Cell, paths []nested) bool {
	value, err := w.parser.Parse(strict.Pos{}, []byte(cell.Text))
	if ok := err == nil; !ok {
		if value, ok = table.Python(cell.Text); !ok {
			return false
		}
	}
	place(&value, int(row.Line), cell.Column+1)
	putNested(row, &value, paths)
	return true
}

// follow returns the value at path in n, or nil. A negative index counts from the end.
func follow(n *strict.Node, path jsonval.Path) *strict.Node {
	for _, step := range path {
		i, err := strconv.Atoi(step)
		if i < 0 {
			i += len(n.Items)
		}
		switch {
		case n.Kind == strict.Map && n.Get(step) != nil:
			n = n.Get(step)
		case n.Kind == strict.List && err == nil && 0 <= i && i < len(n.Items):
			n = &n.Items[i]
		default:
			return nil
		}
	}
	return n
}

// rowsIn reads the cases at the source's path in a document.
func (f *file) rowsIn(d *strict.Decoder, root *strict.Node) {
	path, err := jsonval.ParsePath(f.source.Rows)
	if err != nil {
		f.ok(f.source.pos.Errorf("rows: %w", err))
	} else if rows := follow(root, path); rows == nil || rows.Kind != strict.List {
		f.ok(d.Pos(root).Errorf("it has no list at %s, which %s gives as rows; name the key that holds the cases", strings.Join(path, "."), f.source.pos))
	} else {
		f.cases(rows.Items)
	}
}
