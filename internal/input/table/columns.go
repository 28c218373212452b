package table

import (
	"errors"
	"slices"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A Record holds a row's texts in the columns that were asked for.
type Record struct {
	Line  int
	Cells []string
}

// Columns returns the named columns of a table, or the named keys of a list of mappings in
// JSON, JSON Lines or YAML, where a.b names the key b inside the mapping a.
func Columns(path string, workbook Workbook, names []string) (rows []Record, err error) {
	if !Is(path) {
		return keys(path, names)
	}
	known := func(column string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return naming.Key(name) == naming.Key(column) })
	}
	ignores := func(column string) bool { return !known(column) }
	tables, _, err := Reader{Known: known, Ignores: ignores, Workbook: workbook}.Read(path, path)
	errs := []error{err}
	for _, t := range tables {
		more, err := t.columns(names)
		rows, errs = append(rows, more...), append(errs, err)
	}
	return rows, strict.Join(errs)
}

func (t *Table) columns(names []string) (rows []Record, _ error) {
	var header []string
	for _, cell := range t.Header.Cells {
		header = append(header, cell.Text)
	}
	at := make([]int, len(names))
	for i, name := range names {
		found := slices.Index(header, name)
		if found < 0 {
			found = slices.IndexFunc(header, func(column string) bool { return naming.Key(column) == naming.Key(name) })
		}
		if found < 0 {
			return nil, noColumn(strict.Pos{File: t.Name, Line: t.Header.Line}, name, header)
		}
		at[i] = t.Header.Cells[found].Column
	}
	var errs []error
	for _, row := range t.withoutTotals() {
		cells := make([]string, len(names))
		for i, column := range at {
			cells[i] = row.At(column).Text
			if _, err := text.ParseNumber(strings.TrimSuffix(cells[i], "%")); errors.Is(err, text.ErrAmbiguous) && !t.semicolons {
				errs = append(errs, t.Errorf(row, column, "%w", err))
			} else if errors.Is(err, text.ErrAmbiguous) {
				cells[i] = strings.Replace(cells[i], ",", ".", 1) // files separated by semicolons use decimal commas
			} else if err == nil {
				cells[i], err = t.Number(row, row.At(column))
				errs = append(errs, err)
			}
		}
		rows = append(rows, Record{row.Line, cells})
	}
	return rows, strict.Join(errs)
}

// withoutTotals returns the rows without any trailing summary rows, such as Total.
func (t *Table) withoutTotals() []Row {
	rows := t.Rows
	for len(rows) > 0 && slices.Contains([]string{"total", "totals", "sum", "average", "mean"}, strings.TrimSuffix(naming.Key(rows[len(rows)-1].At(0).Text), ":")) {
		rows = rows[:len(rows)-1]
	}
	return rows
}

func keys(path string, names []string) (rows []Record, _ error) {
	data, err := disk.ReadFile(path)
	if err != nil {
		return nil, strict.FileError(path, err)
	}
	root, err := strict.Parse(path, data)
	if err != nil {
		return nil, err
	}
	if root.Kind != strict.List || len(root.Items) == 0 {
		return nil, strict.Pos{File: path}.Errorf("it has no rows; give a .csv, .tsv or .xlsx file, or a list in .json, .jsonl or .yaml")
	}
	found := make([]bool, len(names))
	for _, item := range root.Items {
		cells := make([]string, len(names))
		for i, name := range names {
			n := lookUp(&item, name)
			if found[i] = found[i] || n != nil; n != nil && n.Scalar() {
				cells[i] = n.Value
			} else if n != nil && n.Kind != strict.Null {
				return nil, strict.Pos{File: path, Line: int(n.Line)}.Errorf("%s is %s; name one value in it, as in %[1]s.score", name, n.Kind)
			}
		}
		rows = append(rows, Record{int(item.Line), cells})
	}
	if i := slices.Index(found, false); i >= 0 {
		var known []string
		for _, n := range root.Items[0].Items {
			known = append(known, n.Key)
		}
		return nil, noColumn(strict.Pos{File: path}, names[i], known)
	}
	return rows, nil
}

func lookUp(n *strict.Node, name string) *strict.Node {
	if value := n.Get(name); value != nil {
		return value
	}
	if key, rest, dotted := strings.Cut(name, "."); dotted && n.Get(key) != nil {
		return lookUp(n.Get(key), rest)
	}
	return nil
}

func noColumn(pos strict.Pos, name string, known []string) error {
	return pos.Errorf("there is no column %s; %s", wording.Quote(name), naming.Suggest(name, known))
}
