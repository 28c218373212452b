package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/naming"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
)

// find returns the case files that pattern names, relative to dir, in order. It
// adds to l.strays any files that look like cases but would not be read.
func (l *loader) find(dir, pattern string) ([]string, error) {
	full := filepath.Clean(filepath.FromSlash(pattern))
	if !filepath.IsAbs(full) {
		full = filepath.Join(dir, full)
	}
	matches, isGlob := []string{full}, false
	if info, err := os.Stat(full); err == nil && !info.IsDir() {
		return matches, nil
	} else if _, err := os.Lstat(full); err != nil {
		isGlob = true
		if matches, err = l.glob(dir, pattern); err != nil {
			return nil, fmt.Errorf("the dataset %q: %w", pattern, err)
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("the dataset %q does not exist%s", pattern, nearby(full, "the package's folder"))
	}
	w := walker{loader: l, walked: map[string]bool{}}
	for _, match := range matches {
		top := match
		if isGlob {
			top = filepath.Dir(match)
		}
		w.top, _ = resolve(top) // the walk reports what cannot be reached
		w.walk(match)
	}
	if len(w.paths) == 0 {
		return nil, fmt.Errorf("the dataset %q has no case files; they end in %s", pattern, extensions())
	}
	return w.paths, nil
}

// glob is like [filepath.Glob] relative to dir, but dir itself may contain [ or *,
// and a folder that cannot be read is reported and not skipped.
func (l *loader) glob(dir, pattern string) ([]string, error) {
	if strings.Contains(pattern, "**") {
		return nil, errors.New("** is not supported; name the folder, which is read with all its subfolders")
	}
	if pattern = filepath.Clean(pattern); filepath.IsAbs(pattern) {
		dir = filepath.VolumeName(pattern) + string(filepath.Separator)
		pattern = pattern[len(dir):]
	}
	matches := []string{dir}
	for part := range strings.SplitSeq(pattern, string(filepath.Separator)) {
		if _, err := filepath.Match(part, ""); err != nil {
			return nil, err
		}
		var below []string
		for _, folder := range matches {
			below = append(below, l.match(folder, part)...)
		}
		matches = below
	}
	return slices.DeleteFunc(matches, func(path string) bool { return ignored(filepath.Base(path)) }), nil
}

// match returns the paths in folder whose names match one part of a glob.
func (l *loader) match(folder, part string) (paths []string) {
	if info, err := os.Stat(folder); err != nil || !info.IsDir() {
		if !ignored(filepath.Base(folder)) {
			l.unreadable(folder, err)
		}
		return nil
	}
	if !strings.ContainsAny(part, `*?[\`) {
		path := filepath.Join(folder, part)
		if _, err := os.Lstat(path); errors.Is(err, fs.ErrNotExist) {
			return nil
		}
		return []string{path}
	}
	entries, err := os.ReadDir(folder)
	l.unreadable(folder, err)
	for _, entry := range entries {
		if ok, _ := filepath.Match(part, entry.Name()); ok { // the pattern is valid
			paths = append(paths, filepath.Join(folder, entry.Name()))
		}
	}
	return paths
}

// A walker collects case files. It follows symbolic links, so that a linked folder
// of cases is not silently skipped.
type walker struct {
	*loader
	// top is the dataset's folder, and walked holds the folders already read. Both
	// have their links resolved.
	top    string
	walked map[string]bool
	paths  []string
}

// walk adds what is at or below path.
func (w *walker) walk(path string) {
	switch info, err := os.Stat(path); {
	case err != nil:
		w.unreadable(path, err)
	case info.IsDir():
		w.unreadable(path, w.folder(path))
	case isPolicy(path):
		w.checkPolicy(path)
	case w.isCaseFile(path, info):
		w.paths = append(w.paths, path)
	}
}

func (w *walker) folder(path string) error {
	resolved, err := resolve(path)
	if err != nil || w.walked[resolved] {
		return err
	}
	if w.walked[resolved] = true; isBelow(resolved, w.top) {
		w.stray(path, 0, "it is a link to a folder above the dataset; remove it, or link to the cases themselves")
		return nil
	}
	entries, err := os.ReadDir(path)
	for _, entry := range entries {
		if !ignored(entry.Name()) {
			w.walk(filepath.Join(path, entry.Name()))
		}
	}
	return err
}

func resolve(path string) (string, error) {
	path, err := filepath.Abs(path)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(path)
}

// isBelow reports whether path is within dir, and is not dir itself.
func isBelow(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && rel != "." && filepath.IsLocal(rel)
}

// ignored reports whether a name is skipped in a folder or a glob: editors'
// temporary files, names that Go's own tools ignore, and Assay's other files.
func ignored(name string) bool {
	return strings.ContainsAny(name[:1], "._~") ||
		strings.HasSuffix(name, ".golden.json") || strings.HasSuffix(name, ".baseline.json") ||
		strings.HasSuffix(name, ".label.json") || strings.HasSuffix(name, ".schema.json")
}

// unreadable records err for path, unless err is nil or the extension rules out cases.
func (l *loader) unreadable(path string, err error) {
	if err == nil || neverCases[extension(path)] {
		return
	}
	if to, linkErr := os.Readlink(path); linkErr == nil && !errors.Is(err, fs.ErrPermission) {
		l.stray(path, 0, "it is a link to %s, which leads nowhere; restore that, or remove the link", to)
	} else {
		l.strays[path] = fmt.Errorf("%w; make it readable, or %s", strict.FileError(display(l.root, path), err), hideIt)
	}
}

// nearby returns advice on a path that does not exist, which was given from start.
func nearby(path, start string) string {
	entries, _ := os.ReadDir(filepath.Dir(path))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if name := naming.Nearest(filepath.Base(path), names); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return "; its path starts from " + start
}

func extensions() string { return strings.Join(text.SortedKeys(formats()), ", ") }
