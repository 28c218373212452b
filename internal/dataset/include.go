package dataset

import (
	"fmt"
	"path/filepath"
	"strings"
	"sync"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/folder"
)

type includeKey struct {
	path   string
	asText bool
}

// include is the [doc.Includer] of case files. Each file is read once, however
// many cases share it.
func (l *loader) include(from, ref string, asText bool) (doc.Node, string, error) {
	dir := filepath.Dir(filepath.FromSlash(from))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(l.root, dir)
	}
	key := includeKey{filepath.Join(dir, strings.ReplaceAll(ref, `\`, "/")), asText}
	name := display(l.root, key.path)
	if filepath.IsAbs(ref) {
		return doc.Node{}, name, fmt.Errorf("%q works on one machine only; give the path from this file's folder", ref)
	}
	l.mu.Lock()
	content, ok := l.includes[key]
	if !ok {
		content = sync.OnceValues(func() (doc.Node, error) { return readIncluded(key, name, dir, l.root) })
		l.includes[key], l.used[key.path] = content, true
	}
	l.mu.Unlock()
	n, err := content()
	return n, name, err
}

func (l *loader) markUsed(path string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.used[path] = true
}

func readIncluded(key includeKey, name, dir, root string) (doc.Node, error) {
	// What is included goes to a provider, and into recordings that are committed.
	if !within(dir, key.path) && !within(root, key.path) && !within(folder.Repository(dir), key.path) {
		return doc.Node{}, fmt.Errorf("%s is hidden or outside the project; copy it beside the dataset", name)
	}
	data, err := read(key.path, name)
	if err != nil {
		return doc.Node{}, err
	}
	if key.asText {
		return doc.ParseText(name, data)
	}
	return doc.Parse(name, data)
}

// within reports whether path is below dir, and not under a name that starts with a dot.
func within(dir, path string) bool {
	rel, err := filepath.Rel(dir, path)
	return err == nil && !strings.Contains("/"+filepath.ToSlash(rel), "/.")
}
