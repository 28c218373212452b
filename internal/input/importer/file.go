package importer

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"example.com/assay/internal/base/disk"
	"example.com/assay/internal/base/strict"
	"example.com/assay/internal/base/text"
	"example.com/assay/internal/input/table"
)

// A file is the path of another tool's file.
type file string

func (f file) pos(n *strict.Node) strict.Pos {
	return strict.Pos{File: filepath.ToSlash(string(f)), Line: int(n.Line)}
}

func (f file) dir() file { return file(filepath.Dir(string(f))) }

// is reports whether f has one of the extensions, which are separated by spaces.
func (f file) is(extensions string) bool {
	return slices.Contains(strings.Fields(extensions), strings.ToLower(filepath.Ext(string(f))))
}

// The kinds of file, by extension.
const (
	runnable   = ".js .mjs .cjs .ts .mts .cts .py"
	anyCode    = runnable + " .rb .go .sh"
	attachable = ".png .jpg .jpeg .gif .webp .pdf"
	structured = ".json .jsonl .yaml .yml"
)

func isReference(s string) bool { return strings.HasPrefix(s, "file://") }

var functionSuffix = text.LazyRegexp(`^(.*\.(?:[mc]?[jt]s|py|rb|go))(:[\w$.]+)$`)

// splitFunction splits a reference such as checks.py:grade. The function keeps its colon.
func splitFunction(ref string) (path, function string) {
	if m := functionSuffix().FindStringSubmatch(ref); m != nil {
		return m[1], m[2]
	}
	return ref, ""
}

func isCode(ref string) bool {
	path, _ := splitFunction(ref)
	return file(path).is(anyCode)
}

// matches returns the files that a reference in f matches.
func (f file) matches(ref string) (found []file, err error) {
	if strings.Contains(strings.TrimPrefix(ref, "file://"), "://") {
		return nil, fmt.Errorf("%s is not on this machine; save it as a file", strings.SplitN(ref, "?", 2)[0])
	}
	path, _ := splitFunction(strings.TrimPrefix(ref, "file://"))
	if !filepath.IsAbs(path) {
		path = filepath.Join(string(f.dir()), path)
	}
	paths := []string{path}
	if _, err := os.Stat(path); err != nil {
		paths = glob(path)
	}
	for _, path := range paths {
		found = append(found, file(path))
	}
	if found == nil {
		return nil, fmt.Errorf("there is no file %s", ref)
	}
	return found, nil
}

// glob is like [filepath.Glob], but ** stands for any number of folders.
func glob(pattern string) (paths []string) {
	before, after, deep := strings.Cut(pattern, "**"+string(filepath.Separator))
	if !deep {
		paths, _ = filepath.Glob(pattern)
		return paths
	}
	_ = filepath.WalkDir(filepath.Clean(before), func(dir string, entry os.DirEntry, err error) error {
		if err == nil && entry.IsDir() {
			paths = append(paths, glob(filepath.Join(dir, after))...)
		}
		return nil
	})
	return paths
}

// beside is like matches, for files of data.
func (f file) beside(ref string) ([]file, error) {
	if isCode(ref) {
		return nil, fmt.Errorf("%s is code, which importing does not run; save what it gives as a file", ref)
	}
	return f.matches(ref)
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

// inline returns n with each reference to a file of data replaced by its content.
func (d *Dataset) inline(f file, n strict.Node) (strict.Node, error) {
	return rewrite(n, func(n *strict.Node) error {
		if !isReference(n.Value) || isCode(n.Value) {
			return nil
		}
		content, err := d.follow(f, n.Value)
		content.Key, content.Line = n.Key, n.Line
		*n = content
		return err
	})
}

// read parses a file. A table is read as promptfoo's tests.
func (d *Dataset) read(f file) (content strict.Node, err error) {
	defer d.credit(f, &content)
	name := filepath.ToSlash(string(f))
	if table.Is(name) {
		return d.promptfooTable(f)
	}
	data, err := disk.ReadFile(string(f))
	if err != nil {
		return content, strict.FileError(name, err)
	}
	return strict.Parse(name, data)
}

// text returns what f holds, unparsed.
func (f file) text() (string, error) {
	data, err := disk.ReadFile(string(f))
	if err != nil {
		return "", strict.FileError(string(f), err)
	}
	n, err := strict.ParseText(string(f), data)
	return n.Value, err
}
