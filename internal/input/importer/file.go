package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/input/table"
)

// A file is the path of another tool's file.
type file string

func (f file) pos(n *strict.Node) strict.Pos {
	return strict.Pos{File: filepath.ToSlash(string(f)), Line: int(n.Line)}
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
func (d *Dataset) follow(f file, ref string) (strict.Node, error) {
	found, err := f.beside(ref)
	if err != nil {
		return strict.Node{}, err
	} else if len(found) > 1 {
		return strict.Node{}, fmt.Errorf("%s matches several files", ref)
	}
	return d.read(found[0])
}

func (d *Dataset) read(f file) (strict.Node, error) {
	name := f.pos(&strict.Node{}).File
	if table.Is(name) {
		return d.promptfooTable(f)
	}
	data, err := disk.ReadFile(string(f))
	if err != nil {
		return strict.Node{}, strict.FileError(name, err)
	}
	return strict.Parse(name, data)
}
