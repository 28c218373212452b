// Package dataset reads what users write: case files and policy.yaml.
package dataset

import (
	"cmp"
	"errors"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"sync"
	"sync/atomic"

	"example.com/assay/eval"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/spool"
	"example.com/assay/internal/table"
	"example.com/assay/internal/target"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
	"example.com/assay/policy"
)

// A Set is the cases of one suite, with what their headers say of it.
type Set struct {
	// Name is the header's, if the set is one file.
	Name       string
	Cases      []*Case
	Judge      Setting[[]Judge]
	Embeddings Setting[llm.Config]
	Policy     Setting[policy.Policy]
	// Redact and Normalize match text to be masked, and text that differs on every run.
	Redact, Normalize []*regexp.Regexp
	// Notes say what was passed over.
	Notes []string
	// Files are all that were read, in order.
	Files []string
}

// A Judge is a model that grades, by itself or in a panel.
type Judge struct {
	llm.Config
	// Samples is how many votes it has. The majority of all votes decides.
	Samples int `json:"samples"`
}

// A Case is an eval.Case and its origin. The texts of its outputs are to be read
// through [Case.Whole].
type Case struct {
	eval.Case
	Pos doc.Pos
	// Shared holds the evaluators of its file's header.
	Shared []eval.Evaluator
	// Target is the one that its file's header names, if any.
	Target *target.Spec
	// Stray is the place of the suite's target, if the case has a ready output and its file names no target.
	Stray *doc.Pos
	// SharedTrials are those of its file's header.
	SharedTrials eval.Trials

	// Index is its place in the suite.
	Index int

	checks  uint64      // for a case with no id, a digest of its evaluators as they were written
	shelf   *spool.File // if set, holds the texts of its outputs
	shelved spool.Extent
}

// IsScenario reports whether the case is an agent's run, with a goal or criteria.
func (c *Case) IsScenario() bool { return c.Goal != "" || len(c.Criteria) > 0 }

// Ready reports whether the case comes with an output.
func (c *Case) Ready() bool {
	return c.Output != nil || len(c.Outputs) > 0 || len(c.Turns) > 0 && c.Turns[0].Output != nil
}

// A Setting is something that a header says of the whole suite.
type Setting[T any] struct {
	Value *T // nil if no header says it
	Pos   doc.Pos
	node  *doc.Node
}

func setting[T any](d *doc.Decoder, n *doc.Node, value *T) Setting[T] {
	return Setting[T]{value, d.Pos(n), n}
}

// merge adds what one more header says. Headers may repeat a setting, but not differ on it.
func (s *Setting[T]) merge(key string, other Setting[T]) error {
	switch {
	case other.Value == nil:
	case s.Value == nil:
		*s = other
	case !reflect.DeepEqual(s.Value, other.Value):
		return other.Pos.Errorf("%s differs from the one at %s; a suite has one, so make them agree or run the files as two suites", key, s.Pos)
	}
	return nil
}

// Options are what a suite adds to the loader.
type Options struct {
	// Types adds to the built-in evaluator types, or replaces them.
	Types map[string]Type
	// Workbook, if set, reads xlsx files.
	Workbook table.Workbook
}

// A loader is one call of [Load].
type loader struct {
	Options
	root string
	// shelf returns nil if there can be none, which costs only memory.
	shelf func() *spool.File

	strays map[string]error // by path

	mu        sync.Mutex
	includes  map[includeKey]func() (included, error)
	fannedOut atomic.Int64 // see [includer]
}

// Load reads the file, folder or glob that pattern names, relative to root. It
// reports all the mistakes that it finds.
func Load(root, pattern string, options Options) (*Set, error) {
	l := &loader{Options: options, root: root, strays: map[string]error{}, includes: map[includeKey]func() (included, error){}}
	paths, err := l.find(root, pattern)
	if err != nil {
		return nil, doc.Join(append(l.strayErrors(new(uses)), err))
	}
	l.checkPoliciesBeside(paths)
	l.shelf = sync.OnceValue(func() *spool.File {
		f, _ := spool.New("")
		return f
	})
	files, used := l.loadAll(paths)
	set, errs := new(Set), l.strayErrors(used)
	for _, f := range files {
		errs = append(append(errs, f.errs...), set.add(&f.set))
	}
	if len(files) == 1 {
		set.Name = files[0].set.Name
	}
	set.shareTarget()
	set.Files = slices.Compact(slices.Sorted(slices.Values(append(paths, used.paths()...))))
	return set, doc.Join(errs)
}

// add takes in all of another set but its name.
func (s *Set) add(other *Set) error {
	s.Cases = append(s.Cases, other.Cases...)
	s.Redact, s.Normalize = append(s.Redact, other.Redact...), append(s.Normalize, other.Normalize...)
	s.Notes = append(s.Notes, other.Notes...)
	return errors.Join(
		s.Judge.merge("the judge", other.Judge),
		s.Embeddings.merge("the embedding model", other.Embeddings),
		s.Policy.merge("the policy", other.Policy))
}

// shareTarget gives a suite's one target to the cases that have no header to name
// it, as in JSON Lines, and no output of their own.
func (s *Set) shareTarget() {
	var first *target.Spec
	several := false
	for _, c := range s.Cases {
		if t := c.Target; t != nil && !t.IsNone() {
			first = cmp.Or(first, t)
			several = several || t != first
		}
	}
	for _, c := range s.Cases {
		switch {
		case c.Target != nil || first == nil:
		case c.Ready():
			c.Stray = &first.Pos
		case !several:
			c.Target = first
		}
	}
}

// display returns the name by which messages call path.
func display(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && (filepath.IsLocal(rel) || len(rel) < len(path)) {
		path = rel
	}
	return filepath.ToSlash(path)
}

// read returns the text of the file at path, which messages call name.
func read(path, name string) ([]byte, error) {
	data, err := text.ReadFile(path)
	return data, doc.FileError(name, err)
}
