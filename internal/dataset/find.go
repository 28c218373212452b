package dataset

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/text"
)

// find returns the case files that pattern names, in order.
func find(root, pattern string) ([]string, error) {
	full := filepath.FromSlash(pattern)
	if !filepath.IsAbs(full) {
		full = filepath.Join(root, full)
	}
	matches := []string{full}
	if info, err := os.Stat(full); err == nil && !info.IsDir() {
		return matches, nil
	} else if err != nil {
		if matches, err = glob(root, pattern); err != nil {
			return nil, fmt.Errorf("the dataset %q: %w", pattern, err)
		}
	}
	if len(matches) == 0 {
		return nil, fmt.Errorf("the dataset %q does not exist%s", pattern, nearby(full))
	}
	var paths []string
	for _, match := range matches {
		found, err := walk(match)
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("the dataset %q has no case files; they end in %s", pattern, extensions())
	}
	return paths, nil
}

// glob keeps root out of the pattern, as a folder's name can hold a [ or a *.
func glob(root, pattern string) ([]string, error) {
	if strings.Contains(pattern, "**") {
		return nil, errors.New("** is not supported; name the folder, which is read with all its subfolders")
	}
	if !filepath.IsAbs(pattern) {
		pattern = filepath.Join(strings.NewReplacer("[", "[[]", "*", "[*]", "?", "[?]").Replace(root), pattern)
	}
	matches, err := filepath.Glob(pattern)
	return slices.DeleteFunc(matches, func(path string) bool { return ignored(filepath.Base(path)) }), err
}

// unreadable marks spreadsheets that most likely hold cases, which a folder must not pass over in silence.
var unreadable = map[string]bool{".xls": true, ".xlsm": true, ".ods": true, ".numbers": true}

// walk returns the case files at or below path. It follows links, so that a
// linked folder of cases is not passed over in silence.
func walk(path string) ([]string, error) {
	info, err := os.Stat(path)
	if err != nil || !info.IsDir() {
		if ext := strings.ToLower(filepath.Ext(path)); formatOf(path).read == nil && !unreadable[ext] || ext == ".md" && !isScenario(path) {
			return nil, nil
		}
		return []string{path}, err
	}
	entries, err := os.ReadDir(path)
	if err != nil {
		return nil, err
	}
	var paths []string
	for _, entry := range slices.DeleteFunc(entries, func(e fs.DirEntry) bool { return ignored(e.Name()) }) {
		found, err := walk(filepath.Join(path, entry.Name()))
		if err != nil {
			return nil, err
		}
		paths = append(paths, found...)
	}
	return paths, nil
}

// ignored reports whether a folder or a glob passes over this name: an editor's
// droppings, what Go's own tools ignore, and Assay's other files.
func ignored(name string) bool {
	return strings.ContainsAny(name[:1], "._~") ||
		strings.HasSuffix(name, ".golden.json") || strings.HasSuffix(name, ".baseline.json") || strings.HasSuffix(name, ".schema.json") ||
		slices.Contains(policyNames, strings.ToLower(name))
}

func nearby(path string) string {
	entries, _ := os.ReadDir(filepath.Dir(path))
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if name := text.Nearest(filepath.Base(path), names); name != "" {
		return fmt.Sprintf("; did you mean %q?", name)
	}
	return "; its path starts from the package's folder"
}

func extensions() string { return strings.Join(slices.Sorted(maps.Keys(formats())), ", ") }
