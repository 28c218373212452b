package dataset

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/base/wording"
)

// A source is an entry in a header's cases that names other files to read cases from.
type source struct {
	// File is a file, a folder or a glob, relative to this file's folder.
	File string `json:"file" doc:"shorthand,required,alias=$file"`
	// Sheet names the one sheet of a workbook to read.
	Sheet string `json:"sheet"`
	// Rows is the path of the list of cases in a JSON or YAML file that has other keys too.
	Rows string `json:"rows"`
	// Columns maps each column name in the file, or a path such as inputs.question, to a key of a case, to "metadata" or to "ignore".
	Columns map[string]string `json:"columns"`
	// Others says what becomes of the columns that are neither known nor mapped.
	Others string `json:"other_columns" doc:"enum=metadata|ignore"`

	pos    strict.Pos
	mapped map[string]*mapping // by naming.Key
	paths  map[string][]nested // by the naming.Key of the column that they start from
}

type mapping struct {
	name, to string
	seen     atomic.Bool
}

// column returns the field that m fills. Under metadata, its key is name.
func (m *mapping) column(name string) (c column) {
	switch naming.Key(m.to) {
	case ignore:
	case "metadata":
		c, _ = findColumn("metadata." + name)
	default:
		c, _ = findColumn(m.to)
	}
	return c
}

func isSource(n strict.Node) bool {
	return n.Kind == strict.Text || slices.ContainsFunc(n.Items, func(item strict.Node) bool {
		return n.Kind == strict.Map && (strings.EqualFold(item.Key, "file") || item.Key == strict.IncludeKey)
	})
}

// readSource adds the cases of the source that n describes.
func (f *file) readSource(n *strict.Node) {
	f.draws = true
	d := strict.NewDecoder(f.name)
	defer func() { f.errs = append(f.errs, d.Errors()...) }()
	s := &source{pos: d.Pos(n), mapped: map[string]*mapping{}}
	if !d.Decode(n, s) || !s.checkColumns(d, n.At("columns")) {
		return
	}
	paths, err := f.find(filepath.Dir(f.path), s.File)
	if paths = slices.DeleteFunc(paths, func(path string) bool { return path == f.path }); err == nil && len(paths) == 0 {
		err = errors.New("the file draws on itself alone; name another")
	}
	if err != nil {
		d.Errorf(n, "%w", err)
		return
	}
	for _, path := range paths {
		f.uses.add(path, false)
		drawn := f.load(path, s, f.uses)
		f.errs = append(f.errs, drawn.errs...)
		d.Add(f.set.add(&drawn.set))
	}
	for _, key := range text.SortedKeys(s.mapped) {
		if m := s.mapped[key]; !m.seen.Load() && len(f.set.Cases) > 0 {
			d.Errorf(n.At("columns").At(m.name), "%s has no column %q; the file's name for a column goes first, as in {Question: input}", s.File, m.name)
		}
	}
}

func (s *source) checkColumns(d *strict.Decoder, n *strict.Node) bool {
	for _, name := range text.SortedKeys(s.Columns) {
		to := s.Columns[name]
		if _, ok := findColumn(to); !ok && naming.Key(to) != ignore {
			d.Errorf(n.At(name), "columns: %q is no key of a case; %s", to, naming.Suggest(to, append(columnNames(), ignore)))
		}
		if other := s.mapped[naming.Key(name)]; other != nil && other.to != to {
			d.Errorf(n.At(name), "columns: %q and %q are one name, as letter case and spacing do not count; rename one in the file", other.name, name)
		}
		s.mapped[naming.Key(name)] = &mapping{name: name, to: to}
	}
	s.findPaths()
	return len(d.Errors()) == 0
}

const ignore = "ignore"

// knows reports whether name is a built-in column or one that s maps. s may be nil.
func (s *source) knows(name string) bool {
	_, ok := findColumn(name)
	return ok || s != nil && s.mapped[naming.Key(name)] != nil || s.pathsInto(name) != nil
}

// column returns the field that the named column fills.
func (s *source) column(name string) (column, error) {
	c, known := findColumn(name)
	switch key := naming.Key(name); {
	case s != nil && s.mapped[key] != nil:
		s.mapped[key].seen.Store(true)
		c = s.mapped[key].column(name)
	case s.pathsInto(name) != nil: // the paths say what is wanted of it
		c = column{}
	case s != nil && s.Others != "" && (!known && !isMisspeltCheck(name) || commonWords[key]):
		c = (&mapping{to: s.Others}).column(name)
	case !known:
		return c, s.unknown(name)
	}
	return c, nil
}

// commonWords are keys of a case that exports often have in another sense, such as a
// user's name or a US state. other_columns takes them, unless they are mapped.
var commonWords = map[string]bool{"user": true, "state": true, "initialstate": true, "attachments": true}

// isMisspeltCheck reports whether name looks like a misspelt check, such as mustMentoin.
// other_columns must not absorb it, or the cases would silently lose that check.
func isMisspeltCheck(name string) bool {
	key := strings.TrimPrefix(naming.Key(wording.Clip(name, maxName)), "rubric.")
	return strings.HasPrefix(key, "must") && strings.Contains(key, "mention") ||
		slices.ContainsFunc([]string{"mustmention", "mustnotmention", "shouldanswer", "evaluators", "criteria", "critical"}, func(check string) bool {
			_, near := naming.Distance(key, check, len(check)/5)
			return near
		})
}

// ignores reports whether nothing is read from the column of that name.
func (s *source) ignores(name string) bool {
	c, err := s.column(name)
	return err == nil && c.key == "" && s.pathsInto(name) == nil
}

func (s *source) unknown(name string) error {
	name = wording.Clip(name, maxName)
	remedy := fmt.Sprintf("add columns: {%q: KEY}, where KEY is one such as input, or metadata, or ignore", name)
	if s == nil {
		remedy = fmt.Sprintf("write a YAML file with cases: {file: THIS_FILE, columns: {%q: KEY}}, where KEY is one such as input, or metadata, or ignore", name)
	}
	if near := naming.Nearest(name, columnNames()); near != "" {
		return fmt.Errorf("unknown column %s; did you mean %q? If not, %s", wording.Quote(name), near, remedy)
	}
	return fmt.Errorf("unknown column %s; to map it, %s", wording.Quote(name), remedy)
}

// rename applies the column mapping to the keys of a JSON or YAML case.
func (s *source) rename(d *strict.Decoder, n strict.Node) strict.Node {
	if s == nil || s.Columns == nil && s.Others == "" || n.Kind != strict.Map {
		return n
	}
	row := strict.Node{Kind: strict.Map, Line: n.Line}
	for _, item := range n.Items {
		if c, err := s.column(item.Key); err != nil {
			d.Errorf(&item, "%w", err)
		} else {
			c.put(&row, item)
			putNested(&row, &item, s.pathsInto(item.Key))
		}
	}
	return row
}
