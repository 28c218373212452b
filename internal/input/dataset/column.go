package dataset

import (
	"reflect"
	"slices"
	"strings"

	"example.com/assay/eval"
	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
)

// A column says which field of a case a table's column fills. The zero column is ignored.
type column struct {
	group, key string // the group is "", rubric, output, user or metadata
	kind       reflect.Type
	fromFile   bool // the cell names a file that holds the value
}

// maxName is the longest cell that is tried as a column's name. It avoids
// comparing a long text with every key.
const maxName = 200

// groups are the parts of a case whose keys can be columns.
func groups() []*strict.Field {
	fields := strict.FieldsOf(reflect.TypeFor[eval.Case]())
	return []*strict.Field{{StructField: reflect.StructField{Type: reflect.TypeFor[eval.Case]()}}, fields.Find("rubric"), fields.Find("output"), fields.Find("user")}
}

// findColumn resolves a name such as Input, Must Mention, output.answer,
// metadata.plan or Transcript File.
func findColumn(name string) (column, bool) {
	prefix, rest, dotted := strings.Cut(name, ".")
	if dotted && naming.Key(prefix) == "metadata" && rest != "" {
		return column{group: "metadata", key: rest, kind: reflect.TypeFor[string]()}, true
	}
	if len(name) > maxName {
		return column{}, false
	}
	for _, g := range groups() {
		key := name
		if dotted && naming.Key(prefix) == g.Key {
			key = rest
		} else if g.Key == "user" {
			continue // a column named persona is more often a segment
		}
		if f := strict.FieldsOf(strict.Deref(g.Type)).Find(key); f != nil {
			return column{group: g.Key, key: f.Key, kind: strict.Deref(f.Type)}, true
		}
	}
	if stem, ok := strings.CutSuffix(naming.Key(name), "file"); ok && !strings.HasSuffix(stem, "file") {
		c, ok := findColumn(stem)
		c.fromFile = true
		return c, ok
	}
	return column{}, false
}

func columnNames() (names []string) {
	for _, g := range groups() {
		for _, key := range strict.FieldsOf(strict.Deref(g.Type)).Keys {
			if g.Key == "user" {
				key = "user." + key
			}
			names = append(names, key)
		}
	}
	return names
}

// put stores value in the column's field of row, the case being built.
func (c column) put(row *strict.Node, value strict.Node) {
	if c.key == "" || value.Kind == strict.Null {
		return
	}
	if c.fromFile {
		value = inclusion(value)
	}
	group := c.group
	if value.Key = c.key; c.key == "output" && c.group == "" && value.Scalar() {
		group, value.Key = "output", "answer"
	}
	items := []strict.Node{value}
	if group == "" && value.Kind == strict.Map && !c.fromFile && slices.Contains([]string{"rubric", "output", "user", "metadata"}, c.key) {
		group, items = c.key, value.Items // other columns may add to it
	}
	if group != "" {
		i := slices.IndexFunc(row.Items, func(n strict.Node) bool { return n.Key == group && n.Kind == strict.Map })
		if i < 0 {
			i, row.Items = len(row.Items), append(row.Items, strict.Node{Kind: strict.Map, Key: group, Line: row.Line})
		}
		row = &row.Items[i]
	}
	row.Items = append(row.Items, items...)
}

// inclusion turns a path, or each path in a list, into a {$file: PATH} include.
func inclusion(n strict.Node) strict.Node {
	paths := slices.Clone(n.AsList())
	for i, path := range paths {
		path.Key = strict.IncludeKey
		paths[i].Kind, paths[i].Items = strict.Map, []strict.Node{path}
	}
	if len(paths) == 1 {
		return paths[0]
	}
	n.Items = paths
	return n
}
