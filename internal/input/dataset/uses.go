package dataset

import (
	"maps"
	"slices"
	"sync"

	"example.com/assay/internal/base/strict"
)

// uses records the files that one case file includes or reads cases from, at any depth.
type uses struct {
	mu     sync.Mutex
	parsed map[string]bool // by path; false for a file that is only included as text
}

func (u *uses) add(path string, asText bool) {
	u.mu.Lock()
	defer u.mu.Unlock()
	if u.parsed == nil {
		u.parsed = map[string]bool{}
	}
	u.parsed[path] = u.parsed[path] || !asText
}

func (u *uses) addAll(other *uses) {
	for path, parsed := range other.parsed {
		u.add(path, !parsed)
	}
}

func (u *uses) has(path string) bool {
	_, ok := u.parsed[path]
	return ok
}

func (u *uses) paths() []string { return slices.Collect(maps.Keys(u.parsed)) }

// loadAll reads the case files among paths. A file that another one uses is not
// also read on its own; used holds all such files.
func (l *loader) loadAll(paths []string) (files []*file, used *uses) {
	// Files that can have a header go first, so that a large table that one names is
	// read only once.
	loaded, byAny := map[string]*file{}, new(uses)
	for _, headed := range []bool{true, false} {
		for _, path := range paths {
			if formatOf(path).headed == headed && (headed || !byAny.parsed[path]) {
				loaded[path] = l.load(path, nil, new(uses))
				byAny.addAll(loaded[path].uses)
			}
		}
	}
	// Count only the uses of files that are certain to be read. Otherwise two files
	// that include each other would both be dropped.
	used = new(uses)
	for path, f := range loaded {
		if f.draws || !byAny.has(path) {
			used.addAll(f.uses)
		}
	}
	for _, path := range paths {
		f := loaded[path]
		if used.parsed[path] && (f == nil || !f.draws) {
			continue
		} else if f == nil {
			f = l.load(path, nil, new(uses))
		}
		if f.draws || !used.has(path) {
			files = append(files, f)
		} else if slices.ContainsFunc(f.set.Cases, (*Case).hasChecks) {
			f.errs = []error{strict.Pos{File: f.name}.Errorf(
				"it is included as text, so its own cases would not run; add it to a header's cases, or start its name with _ if they are not to")}
			files = append(files, f)
		}
	}
	for _, f := range files {
		used.addAll(f.uses)
	}
	return files, used
}

// hasChecks reports whether c has any check, which distinguishes a real case from
// data that happens to have an id or an input.
func (c *Case) hasChecks() bool {
	return c.File != nil && len(c.File.Evaluators) > 0 || len(c.Evaluators)+len(c.Rubric.MustMention)+len(c.Rubric.MustNotMention)+len(c.Turns) > 0 ||
		c.Rubric.ShouldAnswer != nil || c.Category != "" || c.Grading.Mode != ""
}
