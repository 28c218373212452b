// Package dataset reads what users write: case files and policy.yaml.
package dataset

import (
	"errors"
	"io/fs"
	"path/filepath"
	"reflect"
	"regexp"

	"example.com/assay/eval"
	"example.com/assay/internal/doc"
	"example.com/assay/internal/target"
	"example.com/assay/internal/text"
	"example.com/assay/llm"
)

// A Set is the cases of one suite, with what their headers say of it.
type Set struct {
	// Name is the header's, if the set is one file.
	Name              string
	Cases             []Case
	Judge, Embeddings Setting[llm.Config]
	// Redact and Normalize match text to be masked, and text that differs on every run.
	Redact, Normalize []*regexp.Regexp
}

// A Case is an eval.Case and its origin.
type Case struct {
	eval.Case
	Pos doc.Pos
	// Shared holds the evaluators of its file's header.
	Shared []eval.Evaluator
	// Target is the one that its file's header names, if any.
	Target *target.Spec
}

// IsScenario reports whether the case is an agent's run, with a goal or criteria.
func (c *Case) IsScenario() bool { return c.Goal != "" || len(c.Criteria) > 0 }

// A Setting is something that a header says of the whole suite.
type Setting[T any] struct {
	Value *T // nil if no header says it
	Pos   doc.Pos
}

// merge adds what one more header says. Headers may repeat a setting, but not differ on it.
func (s *Setting[T]) merge(key string, value *T, pos doc.Pos) error {
	switch {
	case value == nil:
	case s.Value == nil:
		s.Value, s.Pos = value, pos
	case !reflect.DeepEqual(s.Value, value):
		return pos.Errorf("%s differs from the one at %s; a suite has one, so make them agree or run the files as two suites", key, s.Pos)
	}
	return nil
}

// Load reads the file, folder or glob that pattern names, relative to root. It
// reports all the mistakes that it finds. types adds to the built-in evaluator
// types, or replaces them.
func Load(root, pattern string, types map[string]Type) (*Set, error) {
	paths, err := find(root, pattern)
	if err != nil {
		return nil, err
	}
	set := new(Set)
	var errs []error
	for _, path := range paths {
		f := &file{name: display(root, path), dir: filepath.Dir(path), types: typeTable(filepath.Dir(path), types), set: set}
		errs = append(errs, f.load(path)...)
	}
	if len(paths) > 1 {
		set.Name = ""
	}
	set.shareTarget()
	return set, doc.Join(errs)
}

// shareTarget gives a suite's one target to the cases that have no header to name
// it, as in JSON Lines, and no output of their own.
func (s *Set) shareTarget() {
	var only *target.Spec
	for i := range s.Cases {
		if t := s.Cases[i].Target; only != nil && t != nil && t != only {
			return
		} else if t != nil {
			only = t
		}
	}
	for i := range s.Cases {
		if c := &s.Cases[i]; c.Output == nil && (len(c.Turns) == 0 || c.Turns[0].Output == nil) {
			c.Target = only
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
	if cause, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, doc.Pos{File: name}.Errorf("%w", cause.Err)
	}
	return data, err
}
