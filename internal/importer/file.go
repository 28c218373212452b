package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/doc"
	"example.com/assay/internal/table"
	"example.com/assay/internal/text"
)

// A file is the path of another tool's file.
type file string

func (f file) pos(n *doc.Node) doc.Pos {
	return doc.Pos{File: filepath.ToSlash(string(f)), Line: int(n.Line)}
}

// beside returns the files that a reference in f matches.
func (f file) beside(ref string) (found []file, err error) {
	path := strings.TrimPrefix(ref, "file://")
	if !filepath.IsAbs(path) {
		path = filepath.Join(filepath.Dir(string(f)), path)
	}
	paths, _ := filepath.Glob(path)
	if _, err := os.Stat(path); err == nil {
		paths = []string{path}
	}
	for _, path := range paths {
		found = append(found, file(path))
	}
	if found == nil {
		return nil, fmt.Errorf("there is no file %s", ref)
	}
	if slices.Contains([]string{".js", ".mjs", ".cjs", ".ts", ".py", ".rb", ".go", ".sh"}, filepath.Ext(paths[0])) {
		return nil, fmt.Errorf("%s is code", ref)
	}
	return found, nil
}

// follow reads the one file that a reference in f names.
func (d *Dataset) follow(f file, ref string) (doc.Node, error) {
	found, err := f.beside(ref)
	if err != nil {
		return doc.Node{}, err
	} else if len(found) > 1 {
		return doc.Node{}, fmt.Errorf("%s matches several files", ref)
	}
	return d.read(found[0])
}

func (d *Dataset) read(f file) (doc.Node, error) {
	name := f.pos(&doc.Node{}).File
	if table.Is(name) {
		return d.promptfooTable(f)
	}
	data, err := text.ReadFile(string(f))
	if err != nil {
		return doc.Node{}, doc.FileError(name, err)
	}
	return doc.Parse(name, data)
}
