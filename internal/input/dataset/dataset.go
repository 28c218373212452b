// Package dataset reads what users write: case files and policy.yaml.
package dataset

import (
	"cmp"
	"path/filepath"
	"sync"
	"sync/atomic"

	"example.com/assay/eval"
	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/spool"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/attach"
	"example.com/assay/internal/input/table"
	"example.com/assay/llm"
)

// A Set is the cases of one suite, with the suite's settings from their headers.
type Set struct {
	// Name is the name in the header. It is set only if the dataset is one file.
	Name  string
	Cases []*Case
	SuiteKeys
	// Notes tell the user what was skipped, such as a hidden sheet.
	Notes []string
	// Files are the sorted paths of every file that was read.
	Files []string

	// origins holds where each of the SuiteKeys was given.
	origins map[string]origin
}

// A Judge is a model that grades, by itself or in a panel.
type Judge struct {
	llm.Config
	// Samples is how many times this judge votes. The majority of all votes decides.
	Samples int `json:"samples"`
}

// A Case is an [eval.Case] and where it came from. The texts of its outputs may be
// on disk, so call [Case.Whole] before reading them.
type Case struct {
	eval.Case
	Pos strict.Pos
	// File holds the settings from the header of the case's file. It is never nil.
	File *FileKeys
	// Target is the app that answers the case: the one that its file names, or else
	// the suite's only one.
	Target *Target
	// OtherTarget is where another file names a target. It is set if this case has its
	// own output and its file names no target, which may be a mistake.
	OtherTarget *strict.Pos

	// Attached describes the case's attachments, once they are resolved.
	Attached []attach.File

	// FormerID is the id that the case would have been given with nothing masked, if that
	// is another. Recordings and baselines may still know it by that.
	FormerID string
	// Index is the case's position in the suite.
	Index int

	relevance map[string]float64 // the grade of each expected passage, if it gives them
	checks    uint64             // for a case with no id, a digest of its evaluators as they were written
	spill     *spool.File        // if set, holds the texts of its outputs
	spilled   spool.Extent
}

// IsScenario reports whether the case is an agent's run, with a goal or criteria.
func (c *Case) IsScenario() bool { return c.Goal != "" || len(c.Criteria) > 0 }

// Ready reports whether the case comes with an output.
func (c *Case) Ready() bool {
	return c.Output != nil || len(c.Outputs) > 0 || len(c.Turns) > 0 && c.Turns[0].Output != nil
}

// Options are what a suite adds to the loader.
type Options struct {
	// Types adds to the built-in evaluator types, or replaces them.
	Types map[string]Type
	// Workbook, if set, reads xlsx files.
	Workbook table.Workbook
	// Attachments, if set, remembers the files that were checked.
	Attachments *Attachments

	keep int64 // if set, it replaces keptInMemory
}

// A loader holds the state of one call of [Load].
type loader struct {
	Options
	root string
	// spill returns the file that large outputs are moved to. It returns nil if that
	// cannot be created, and the outputs then stay in memory.
	spill   func() *spool.File
	outputs atomic.Int64 // the bytes of ready outputs so far

	strays map[string]error // by path, the errors for files that look like cases but would not be read

	mu        sync.Mutex
	includes  map[includeKey]func() (included, error)
	fannedOut atomic.Int64 // how far includes have exceeded their allowance; see [includer]
}

// Load reads the file, folder or glob that pattern names, relative to root. It
// reports all the mistakes that it finds.
func Load(root, pattern string, options Options) (*Set, error) {
	options.Attachments = cmp.Or(options.Attachments, NewAttachments(root))
	l := &loader{Options: options, root: root, strays: map[string]error{}, includes: map[includeKey]func() (included, error){}}
	paths, err := l.find(root, pattern)
	if err != nil {
		return nil, strict.Join(append(l.strayErrors(new(uses)), err))
	}
	l.checkPoliciesBeside(paths)
	l.spill = sync.OnceValue(func() *spool.File {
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
	noHeader := new(FileKeys)
	for _, c := range set.Cases {
		c.File = cmp.Or(c.File, noHeader)
		c.gradeRelevance()
	}
	set.shareTarget()
	set.Files = text.Distinct(append(paths, used.paths()...))
	return set, strict.Join(errs)
}

// add merges another set into s, except for its Name and Files.
func (s *Set) add(other *Set) error {
	s.Cases = append(s.Cases, other.Cases...)
	s.Notes = append(s.Notes, other.Notes...)
	return s.addKeys(&other.SuiteKeys, other.origins)
}

// display returns path as error messages show it.
func display(root, path string) string {
	if rel, err := filepath.Rel(root, path); err == nil && (filepath.IsLocal(rel) || len(rel) < len(path)) {
		path = rel
	}
	return filepath.ToSlash(path)
}

// read returns the text of the file at path. Errors refer to the file as name.
func read(path, name string) ([]byte, error) {
	data, err := disk.ReadFile(path)
	return data, strict.FileError(name, err)
}
